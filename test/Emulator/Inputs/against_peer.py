"""against_peer.py ABI-DUMP LIBRARY PEER FOLDER: two decoders read a run alike."""

import os
import sys
from pathlib import Path

import harness
from proof import Subject, Variant

abi_dump, library, peer, folder = *sys.argv[1:4], Path(sys.argv[4])


def records(decoder, capture):
    trace, code = next(capture.glob("*.att")), next(capture.glob("*.out"))
    environment = os.environ | {"SQTT_DECODER_COMPAT": "0.1.6"}
    command = [abi_dump, "dump", "--lib", decoder, "--code-object", f"{code},id=1", trace]
    lines = harness.call(*command, env=environment).decode().splitlines()
    return [line for line in lines if line.split()[0] in ("info", "inst", "shaderdata")]


def check(subject, code_object, kernel):
    harness.run(code_object, kernel, subject.data, folder / "capture")
    ours, theirs = (records(decoder, folder / "capture") for decoder in (library, peer))
    if {line.split()[0] for line in theirs} != {"inst", "shaderdata"}:
        raise harness.Failure(f"the peer gives a notice, or lacks a kind of record: {theirs[:1]}")
    if ours != theirs:
        pairs = zip([*ours, ""], [*theirs, ""], strict=False)
        raise harness.Failure(next(f"'{a}', not '{b}'" for a, b in pairs if a != b))


tally = harness.Tally()
for target in harness.TARGETS:
    for level, mode in ((0, "barriers"), (3, "compact")):
        subject = Subject(harness.HERE / "marked.hip", target, level, folder)
        code_object = subject.instrument(Variant(mode, "all", "fence+sched"))
        for kernel in subject.results:
            tally.check(f"{kernel} on {target} at -O{level}", check, subject, code_object, kernel)
tally.finish()
