import json
import subprocess
from pathlib import Path

import pytest
import sqtt

VIEWS = "info summary hotspots annotate loops waits barriers occupancy advise scopes memory"


@pytest.mark.filterwarnings("ignore::sqtt.SqttWarning")
@pytest.mark.parametrize("name", VIEWS.split())
def test_a_view_is_its_command(name, shell):
    shell("marked run")
    view = getattr(sqtt.open("run"), name)()
    assert view == json.loads(shell(f'sqtt {name.replace("scopes", "markers")} --json "$PWD/run"'))
    assert view.table()["dispatch"].tolist() == [3]


def test_flags_and_tables(loop):
    table = loop.hotspots(by="instruction", top=1, from_=0).table("instructions")
    assert (len(table), table["stall"][0], table["pc_code_object"][0]) == (1, 208, 7)
    assert table["instruction"][0].startswith("s_waitcnt")
    with pytest.raises(KeyError, match=r"there is no list 'rows'; there are .*instructions"):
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
    said = subprocess.run(
        ["sqtt", "info", Path(path).absolute(), *flags], capture_output=True, text=True, check=False
    ).stderr
    with pytest.raises(sqtt.Error) as raised:
        sqtt.open(path, **choice)
    assert f"sqtt: error: {raised.value}".split() == said.split()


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
    with pytest.raises(sqtt.Error, match="Unknown command line argument '--tpo=1'"):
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


def test_lists_that_are_nested_or_empty(loop):
    assert loop.annotate().table("functions.instructions")["hits"].tolist() == [1, 2, 2, 2, 2, 1]
    assert loop.barriers().table("barriers")["hits"].tolist() == []
