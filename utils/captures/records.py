"""The drop-in gives the records of AMD's decoder 0.1.6."""

from corpus import Capture, engine_of
from deviations import DEVIATIONS, NOT_A_TRACE, REJECTED_BY_LLVM, STALE_OBJECT
from programs import DropIn, expected_records
from tally import Tally

NOTICES = {"data_lost", "stitch_incomplete", "wave_incomplete"}
NEED_CODE = {"pc", "stitch_incomplete"}
# Its s_barrier_wait leaves no token, so the record is made up while stitching.
HAS_SILENT_BARRIER = "gfx1201-tg-lds"


def kinds_left_out(capture: Capture, tally: Tally) -> set[str]:
    if capture.is_complete:
        return set()
    tally.leave_out("pcs and the notice of stitching, for want of the code objects")
    if capture.name == HAS_SILENT_BARRIER:
        tally.leave_out("waves, since it takes the code to find s_barrier_wait")
        return NEED_CODE | {"wave", "state", "inst"}
    viewer = capture.viewer_folder
    if viewer and "v_mfma_scale" in (viewer / "code.json").read_text():
        tally.leave_out("instructions, since it takes the code to time v_mfma_scale")
        return NEED_CODE | {"inst"}
    return NEED_CODE


def check_compatible(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    deviation = DEVIATIONS.get(capture.name)
    left_out = kinds_left_out(capture, tally)
    deviates = False
    for trace in capture.traces:
        allowed = deviation.kinds(engine_of(trace)) if deviation else set()
        expected = expected_records(trace)
        tally.check(expected, f"{trace.name} has no expected file")
        for command, theirs in expected.items():
            ours = drop_in.decode(command, capture, trace)
            for kind in sorted({*ours, *theirs} - left_out):
                if kind not in allowed:
                    tally.equal(ours[kind], theirs[kind], f"{trace.name}: {kind} in the {command}")
                deviates |= ours[kind] != theirs[kind]
            if "stitch_incomplete" in allowed:
                tally.check(not theirs["stitch_incomplete"], "the notice may only be gained")
            tally.counts["dumps" if command == "dump" else "summaries"] += 1
            if command == "dump":
                tally.counts["waves in dumps"] += len(theirs["wave"])
                if "inst" not in left_out:
                    tally.counts["instructions in dumps"] += len(theirs["inst"])
    if deviation:
        print(f"Exception {capture.name}: {deviation.reason}.")
        tally.check(deviates or not capture.is_complete, "it is listed, but does not differ")
        deviation.check_truth(capture, drop_in, tally)
        tally.counts["exceptions"] += 1


def check_no_notice(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    can_stitch = capture.has_objects and capture.name not in (STALE_OBJECT, *REJECTED_BY_LLVM)
    for trace in capture.traces:
        ours = drop_in.decode("summary", capture, trace, compat=False)
        raised = NOTICES & set(ours) - (set() if can_stitch else NEED_CODE)
        tally.equal(ours["status"], [["ok"]], f"{trace.name}: status under the default rules")
        tally.equal(raised, set(), f"{trace.name}: notices under the default rules")
        if can_stitch:
            tally.equal(ours["pc"][0][0], ours["inst"][0][0], f"{trace.name}: records with a pc")
        tally.counts["traces under the default rules"] += 1


def check_records(capture: Capture, drop_in: DropIn, tally: Tally) -> None:
    check_compatible(capture, drop_in, tally)
    if capture.name != NOT_A_TRACE:
        check_no_notice(capture, drop_in, tally)
