"""pattern_words.py FOLDER: each load in patterns.hip takes the words of its pattern."""

import sys
from pathlib import Path

import harness
from proof import Subject, Variant

SHARED_WORDS = {"load": 1, "lds_load": 0, "buffer_load": 3}


def check(kernel, waves, lanes):
    words_of_pattern = {
        "unit": 1,
        "uniform": 1,
        "strided": 2,
        "tiled": 4,
        "scattered": lanes,
        "wide": 2 * lanes - 1,
    }
    word_counts = {
        len(record["payload"]) - lanes // 32 - SHARED_WORDS[kind]
        for records in waves.values()
        for record in records
        if (kind := (record.get("name") or "").removeprefix("addr_trace_compact_")) in SHARED_WORDS
    }
    if word_counts != {words_of_pattern[kernel.partition("_")[0]]}:
        raise harness.Failure(f"its patterns have {word_counts} words")


tally = harness.Tally()
for target in harness.TARGETS:
    subject = Subject(harness.HERE / "patterns.hip", target, 3, Path(sys.argv[1]))
    for kernel, waves in subject.check(Variant("compact", "all", "fence+sched")).items():
        tally.check(f"{kernel} on {target}", check, kernel, waves, harness.lanes_of(target))
tally.finish()
