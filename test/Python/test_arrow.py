import gc
from pathlib import Path

import pytest
import sqtt

pa, pq, pd, pl, duckdb = map(
    pytest.importorskip, ["pyarrow", "pyarrow.parquet", "pandas", "polars", "duckdb"]
)
WAVES = 30_000


@pytest.fixture
def table(many):
    return sqtt.open(many(WAVES)).instructions


def test_a_stream_comes_in_valid_batches_and_leaves_the_table_unread(table):
    batches = list(pa.RecordBatchReader.from_stream(table))
    assert len(batches) == 3 and "not read yet" in repr(table)
    whole = pa.Table.from_batches(batches)
    whole.validate(full=True)
    for name in table.columns:
        assert whole[name].to_pylist() == table[name].tolist()


def test_arrow_shares_a_table_that_was_read_and_outlives_it(many):
    table = sqtt.open(many(WAVES)).instructions
    address = table["stall"].ctypes.data
    stall = pa.table(table)["stall"].chunk(0)
    del table
    gc.collect()
    assert stall.buffers()[1].address == address and stall.to_numpy().sum() == 208 * WAVES


def test_pandas(table):
    frame = pd.DataFrame.from_arrow(table)
    assert frame.groupby("category")["stall"].sum()["immed"] == 208 * WAVES


def test_polars(table):
    frame = pl.DataFrame(table)
    assert frame.filter(pl.col("instruction") == "s_endpgm").height == WAVES


def test_duckdb(table):
    instructions = table  # noqa: F841 (DuckDB finds it by its name.)
    query = (
        "select category, sum(stall) as s from instructions group by all order by s desc limit 1"
    )
    assert duckdb.sql(query).fetchall() == [("immed", 208 * WAVES)]
    assert len(duckdb.sql("from instructions limit 2").fetchall()) == 2


def test_parquet(table):
    stream = pa.RecordBatchReader.from_stream(table)
    with pq.ParquetWriter("t.parquet", stream.schema) as writer:
        for batch in stream:
            writer.write_batch(batch)
    assert pq.read_table("t.parquet")["instruction"].to_pylist() == table["instruction"].tolist()


@pytest.mark.filterwarnings("ignore::sqtt.SqttWarning")
def test_views_and_empty_tables(loop):
    assert pa.table(loop.hotspots().table("instructions"))["stall"].to_pylist()[0] == 208
    for empty in (loop.markers, sqtt.concat([loop.markers])):
        pa.table(empty).validate(full=True)
        assert pl.DataFrame(empty).shape == (0, len(empty.columns))


def test_nulls_booleans_and_metadata(loop):
    table = pa.table(sqtt.concat([loop.info().table(), loop.waves]))
    table.validate(full=True)
    assert (table["lower_bound"].type, table["lower_bound"].to_pylist()) == (
        pa.bool_(),
        [False, None],
    )
    assert (table["end"].type, table["end"].to_pylist()) == (pa.int64(), [None, 272])
    assert table["kernel"].to_pylist() == [None, "loop"]
    end = pa.table(loop.waves).schema.field("end")
    assert not end.nullable and end.metadata[b"unit"] == b"cycles"
    assert end.metadata[b"meaning"].decode() == loop.waves.schema["end"].meaning
    lines = pl.DataFrame(loop.hotspots().table("instructions"))["source_line"]
    assert (lines.dtype, lines.null_count()) == (pl.Int64, 6)


def test_a_stream_warns_of_loss(many):
    trace = Path(many(1000), "1_50_shader_engine_0_3.att")
    trace.write_bytes(trace.read_bytes()[:10_001])
    with pytest.warns(sqtt.SqttWarning):
        assert sum(
            batch.num_rows for batch in pa.RecordBatchReader.from_stream(sqtt.open("many").waves)
        )


@pytest.mark.parametrize("consumer", ["pyarrow.table", "polars.DataFrame"])
def test_a_signal_interrupts_a_stream(consumer, many, python):
    # The trace's last wave is cut, so a stream that went on to the end would warn.
    program = f"""
import signal, sqtt, warnings, {consumer.split(".")[0]}
{consumer}(sqtt.concat([]))
warnings.showwarning = lambda *_: print("read to the end")
table = sqtt.open("many").instructions
signal.signal(signal.SIGALRM, signal.default_int_handler)
try:
    signal.setitimer(signal.ITIMER_REAL, 0.01)
    {consumer}(table)
    print("not interrupted")
except KeyboardInterrupt:
    print("interrupted")
"""
    trace = Path(many(1_000_000), "1_50_shader_engine_0_3.att")
    trace.write_bytes(trace.read_bytes()[:-1001])
    assert python(program) == "interrupted\n"
