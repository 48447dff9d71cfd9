import gc
import json
import pickle
import weakref
from pathlib import Path

import numpy as np
import pytest
import sqtt


def rows(table):
    return [
        dict(zip(table.columns, row, strict=True))
        for row in zip(*(table[n].tolist() for n in table.columns), strict=True)
    ]


def test_instructions_have_the_values_that_the_trace_was_written_with(loop):
    table = loop.instructions
    assert table["time"].tolist() == [20, 28, 32, 136, 140, 144, 148, 252, 256, 260]
    assert table["stall"].sum() == 208
    assert [text.split()[0] for text in table["instruction"][:3]] == [
        "s_mov_b32",
        "global_load_dword",
        "s_waitcnt",
    ]
    assert table["category"][:3].tolist() == ["salu", "flat", "immed"]
    assert (table["pc_code_object"][0], table["pc_address"][0], table["dispatch"][0]) == (
        7,
        0x1000,
        3,
    )


def test_source_lines(shell):
    shell("trace 1_50_shader_engine_0_3.att; listing ui_output_agent_50_dispatch_3")
    capture = sqtt.open(".")
    assert capture.instructions["source"][4] == "/src/loop.hip:11"
    table = capture.hotspots().table("instructions")
    assert table["source_line"][table["pc_address"] == 0x1014].tolist() == [11]


def test_waves(loop):
    place = {"dispatch": 3, "engine": 0, "wave": 0, "cu": 1, "simd": 0, "slot": 0}
    place |= {"process": str(Path("run é/1").absolute()), "agent": 50}
    life = {"begin": 0, "end": 272, "finished": 1, "instructions": 10, "kernel": "loop"}
    assert rows(loop.waves) == [place | life]


def test_markers(shell):
    shell("marked run")
    markers = [
        (r["action"], r["name"], r["time"], r["depth"], r["value"])
        for r in rows(sqtt.open("run").markers)
    ]
    assert markers == [
        ("enter", "tile", 12, 0, 0),
        ("enter", "load", 24, 1, 0),
        ("exit", "load", 144, 1, 0),
        ("point", "size", 156, 1, 6),
        ("exit", "tile", 180, 0, 0),
    ]


def test_engines_and_dispatches_agree_with_the_dump(shell):
    shell("process run/1; trace run/1_50_shader_engine_2_3.att 's/1 # waves/3/'; marked other")
    capture = sqtt.open("other", "run")
    assert [(d.number, d.agent, d.kernel) for d in capture.dispatches] == [
        (3, 50, "phases"),
        (3, 50, "loop"),
    ]
    records = json.loads(shell("sqtt dump --instructions --json run"))["records"]
    dumped = [record for record in records if record["record"] == "inst"]
    table = capture.dispatches[1].instructions
    for name in ("time", "stall", "duration", "category"):
        assert table[name].tolist() == [record[name] for record in dumped]
    assert table["engine"].tolist() == [0] * 10 + [2] * 30
    assert table["wave"][::10].tolist() == [0, 0, 1, 2]
    assert len(capture.instructions) == len(table) + len(capture.dispatches[0].instructions)
    assert len(sqtt.open("run", "other", kernel="loop", engine=2).waves) == 3


def test_a_column_is_no_copy_and_keeps_its_memory(many):
    capture = sqtt.open(many(50_000))
    table = capture.instructions
    stall = table["stall"]
    assert np.shares_memory(stall, table["stall"])
    assert not stall.flags.owndata and not stall.flags.writeable
    codes, labels = table.codes("instruction")
    gone = weakref.ref(table)
    del capture, table
    gc.collect()
    assert gone() is None
    assert stall.sum() == 208 * 50_000
    assert labels[codes[-1]] == "s_endpgm"


def test_batches_add_up_to_the_whole(many):
    capture = sqtt.open(many(1000))
    for name in ("waves", "instructions"):
        table = getattr(capture, name)
        assert len(table) >= 1000
        batches = list(table.batches(rows=300))
        assert max(map(len, batches)) == 300
        assert rows(sqtt.concat(batches)) == rows(table)


def test_results_are_pickled_and_merged(loop, shell):
    shell("marked other")
    other = sqtt.open("other")
    hotspots, waves, capture = pickle.loads(pickle.dumps((loop.hotspots(), loop.waves, loop)))
    assert rows(waves) == rows(capture.waves) == rows(loop.waves)
    merged = sqtt.concat({"a": waves, Path("b"): other.waves}, key="run")
    assert [(r["run"], r["kernel"], r["end"]) for r in rows(merged)] == [
        ("a", "loop", 272),
        ("b", "phases", 196),
    ]
    ragged = sqtt.concat([hotspots.table("instructions"), waves])
    assert ragged["hits"][-1] is np.ma.masked and ragged["kernel"][0] == ""
    assert len(sqtt.concat([])) == 0


def test_a_schema_is_known_before_decoding_and_survives_pickles(loop):
    table = loop.instructions
    assert table.schema["stall"][:3] == ("int32", False, "cycles")
    assert table.schema["source"][:3] == ("str", False, "")
    assert "not read yet" in repr(table)
    for table in (loop.instructions, loop.waves, loop.hotspots().table("instructions")):
        assert all(field.meaning for field in table.schema.values())
        assert pickle.loads(pickle.dumps(table)).schema == table.schema


def test_concat_makes_a_column_nullable_if_a_table_lacks_it(loop):
    merged = sqtt.concat({7: loop.instructions, 9: loop.waves})
    assert merged.schema["stall"][:3] == ("int32", True, "cycles")
    assert not merged.schema["wave"].nullable
    assert merged["capture"].tolist() == [7] * 10 + [9]
    again = sqtt.concat([pickle.loads(pickle.dumps(merged))] * 2)
    assert again["stall"].mask.nonzero()[0].tolist() == [10, 21]
    assert again["kernel"].tolist() == ([""] * 10 + ["loop"]) * 2
    with pytest.raises(TypeError, match="'capture' holds text in one table"):
        sqtt.concat([merged, sqtt.concat({"a": loop.waves})])


def test_a_capture_without_code_or_markers_has_tables(shell):
    shell("trace bare.att")
    capture = sqtt.open("bare.att")
    with pytest.warns(sqtt.SqttWarning):
        assert set(capture.instructions["instruction"]) == {""}
        assert capture.markers["name"].tolist() == []


def test_a_cut_trace_gives_what_it_has_and_warns(many):
    trace = Path(many(1000), "1_50_shader_engine_0_3.att")
    trace.write_bytes(trace.read_bytes()[:10_001])
    with pytest.warns(sqtt.SqttWarning, match="dispatch 3 of .*many/1: ") as warnings:
        assert 0 < len(sqtt.open("many").waves) < 1000
    assert warnings[0].filename == __file__


def test_wrong_names(loop):
    with pytest.raises(KeyError, match="there is no column 'stal'; there are process"):
        loop.instructions["stal"]
    with pytest.raises(TypeError, match="holds numbers"):
        loop.instructions.codes("stall")


def test_a_wave_counts_the_wait_that_stitching_adds(shell):
    Path("bar.s").write_text("s_barrier_signal -1\ns_barrier_wait -1\nv_mov_b32 v0, 0\ns_endpgm\n")
    Path("bar.sqtt").write_text(
        "wave_start count=127\n.run barrier_signal\n.wait 9\n.run valu\nwave_end\n"
    )
    shell("written bar gfx1201")
    shell("sqtt dump bar | sed 's/^header/& no_barrier_wait=1/' > text; sqtt-as text -o bar/*.att")
    capture = sqtt.open("bar")
    assert "s_barrier_wait" in " ".join(capture.instructions["instruction"])
    assert capture.waves["instructions"].tolist() == [len(capture.instructions)]
