import json
import pickle
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sqtt

# Makes a capture whose listing has source lines.
LISTED = "trace listed/1_50_shader_engine_0_3.att; listing listed/ui_output_agent_50_dispatch_3"
VIEWS = (
    "info summary limits hotspots annotate loops waits barriers occupancy critical_path what_if "
    "advise scopes memory phases iteration"
)


@pytest.mark.filterwarnings("ignore::sqtt.SqttWarning")
@pytest.mark.parametrize("name", VIEWS.split())
def test_a_view_is_its_command(name, shell):
    shell("marked run")
    view = getattr(sqtt.open("run"), name)()
    command = name.replace("scopes", "markers").replace("_", "-")
    assert view == json.loads(shell(f'sqtt {command} --json "$PWD/run"'))
    assert view.table()["dispatch"].tolist() == [3]


def test_flags_and_tables(loop):
    table = loop.hotspots(by="instruction", top=1, from_=0).table("instructions")
    assert (len(table), table["stall"][0], table["pc_code_object"][0]) == (1, 208, 7)
    assert table["instruction"][0].startswith("s_waitcnt")
    with pytest.raises(KeyError, match=r"there is no table 'rows'; there are .*instructions"):
        loop.hotspots().table("rows")


def test_diff_report_and_export(loop, shell):
    shell("process slow/2; trace slow/2_50_shader_engine_0_3.att 's/wait 100/wait 200/'")
    after = sqtt.open("slow")
    expected = json.loads(shell('sqtt diff --json "$PWD/run é" "$PWD/slow"'))
    assert loop.diff(after) == loop.dispatches[0].diff(after.dispatches[0]) == expected
    loop.report("-r.html")
    assert "<script" in Path("-r.html").read_text()
    loop.export(Path("s.csv"), "csv")
    assert "s_waitcnt" in Path("s.csv").read_text()


@pytest.mark.parametrize(
    ("path", "choice", "flags"),
    [
        ("missing", {}, []),
        ("text.att", {}, []),
        ("run é", {"dispatch": 9}, ["--dispatch=9"]),
        ("run é", {"kernel": "gemm"}, ["--kernel=gemm"]),
        ("run é", {"engine": [4]}, ["--engine=4"]),
    ],
)
def test_errors_have_the_message_of_the_command(loop, path, choice, flags):
    Path("text.att").write_text("no trace\n" * 9)
    stderr = subprocess.run(
        ["sqtt", "info", Path(path).absolute(), *flags], capture_output=True, text=True, check=False
    ).stderr
    with pytest.raises(sqtt.Error) as raised:
        sqtt.open(path, **choice)
    assert f"sqtt: error: {raised.value}".split() == stderr.split()


def test_only_info_answers_for_an_empty_capture(shell):
    shell("trace empty.att '/^.kernel/,$d'")
    empty = sqtt.open("empty.att")
    with pytest.warns(sqtt.SqttWarning, match="holds no waves"):
        assert empty.info()["dispatches"][0]["state"] == "empty"
    with pytest.raises(sqtt.Error, match="empty or wholly damaged"):
        empty.hotspots()


def test_outputs_replace_no_trace(loop):
    (trace,) = Path("run é").glob("*.att")
    before = trace.read_bytes()
    for write in (loop.report, loop.profile, lambda path: loop.export(path, "CSV")):
        with pytest.raises(sqtt.Error, match="part of the capture"):
            write(trace)
    assert trace.read_bytes() == before


def test_bad_flags_are_errors(loop):
    with pytest.raises(sqtt.Error, match=r"^--simd is 0, 1, 2 or 3$"):
        loop.waits(simd=7)
    with pytest.raises(sqtt.Error, match="there is no flag --tpo"):
        loop.waits(tpo=1)


def test_two_processes_of_one_folder(shell):
    shell("process run/1; process run/2; trace run/2_*.att 's/wait 100/wait 200/'")
    capture = sqtt.open("run")
    first, second = capture.dispatches
    assert first.diff(second) == json.loads(
        shell('sqtt diff --json --process=1 --after-process=2 "$PWD/run" "$PWD/run"')
    )
    assert first.diff(second) != first.diff(first)
    processes = [first.process, second.process]
    assert (
        capture.waves["process"].tolist() == capture.info().table()["process"].tolist() == processes
    )
    assert capture.instructions["process"][::10].tolist() == processes


def test_a_nested_table_names_its_parents(loop):
    view = pickle.loads(pickle.dumps(loop.annotate()))
    table = view.table("functions.instructions")
    assert table["hits"].tolist() == [1, 2, 2, 2, 2, 1]
    assert table["dispatch"].tolist() == [3] * 6
    assert view.table("functions")["name"][table["functions_row"]].tolist() == ["loop"] * 6


def test_an_empty_table_has_its_columns_and_no_others(loop):
    table = loop.barriers().table("barriers")
    assert (table["meetings"].tolist(), table["meetings"].dtype) == ([], np.int64)
    with pytest.raises(KeyError, match="there is no column 'hist'"):
        table["hist"]


def test_columns_do_not_depend_on_the_data(shell):
    shell(f"marked plain; {LISTED}")
    without_lines = sqtt.open("plain").hotspots().table("instructions")
    with_lines = sqtt.open("listed").hotspots().table("instructions")
    assert without_lines.schema == with_lines.schema
    assert with_lines.schema["source_line"][:2] == ("int64", True)
    assert without_lines["source_line"].dtype == with_lines["source_line"].dtype == np.int64
    assert without_lines["source_line"].mask.all() and 11 in with_lines["source_line"]
    assert set(without_lines["source_file"]) == {""}
    assert hex(with_lines["pc_address"].min()) == "0x1000"


@pytest.mark.filterwarnings("ignore::sqtt.SqttWarning")
@pytest.mark.parametrize("name", VIEWS.split())
def test_saved_json_of_an_earlier_release_has_tables(name, loop):
    view = getattr(loop, name)()
    saved = json.loads(json.dumps(view))
    del saved["dispatches"][0]["part"]
    table = sqtt.View(saved).table()
    assert table.columns == view.table().columns and table["dispatch"].tolist() == [3]
    assert set(view["dispatches"][0]) >= {column for column in table.columns if "_" not in column}


@pytest.mark.filterwarnings("ignore::sqtt.SqttWarning")
@pytest.mark.parametrize("name", VIEWS.split())
def test_every_table_of_a_view_can_be_made(name, shell):
    shell(f"marked marked; {LISTED}")
    view = getattr(sqtt.open("marked" if name == "scopes" else "listed"), name)()
    with pytest.raises(KeyError) as raised:
        view.table("?")
    for path in raised.value.args[0].partition("there are ")[2].split(", "):
        values = view.get("dispatches", [view])
        for key in [] if path == "dispatches" else path.split("."):
            members = (value.get(key) or [] for value in values)
            values = [v for m in members for v in (m if isinstance(m, list) else [m])]
        table = view.table(path)
        assert {len(table[column]) for column in table.columns} == {len(values)}, path


def test_methods_describe_their_flags():
    assert set(VIEWS.split()) <= set(dir(sqtt.Capture))
    assert "`sqtt markers`" in sqtt.Capture.scopes.__doc__
    assert re.search(r"from_=<cycle>: Only", sqtt.Capture.waits.__doc__)
    assert "fail_above=" in sqtt.Capture.diff.__doc__
