import datetime
import decimal
import json
import subprocess
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nearkin as nk

TYPES = [pa.string(), pa.large_string(), pa.string_view(), pa.dictionary(pa.int8(), pa.string())]


@pytest.mark.parametrize("kind", [*TYPES, pa.binary()], ids=str)
def test_columns_tables_and_streams_of_every_string_type(texts, truth, kind):
    column = pa.array(["cut off", *texts, "short", "short"], kind).slice(1)
    expected = [*truth, (60, 61, 1)]
    chunks = pa.chunked_array([column[:7], column[:0], column[7:]])
    table = pa.table({"id": [[0]] * 62, "Text": chunks})
    for documents in column, chunks, table, table.to_reader(max_chunksize=5):
        assert nk.pairs(documents) == expected
    nested = pa.table({"a": pa.StructArray.from_arrays([column], ["b"])}).slice(1)
    assert nk.pairs(nested, text_field="a.b") == [(i - 1, j - 1, s) for i, j, s in expected]


def test_an_array_longer_than_a_batch_is_read_once_through():
    assert nk.pairs(pa.array(map(str, [*range(20_000), 9_000]))) == [(9_000, 20_000, 1)]


@pytest.mark.parametrize(
    "values",
    [
        pa.array([-3, 10], pa.int8()),
        pa.array([9, 2**63], pa.uint64()),
        pa.array([9.5, 10], pa.float32()),
        pa.array([None, 0.1]),
        pa.array([False, True]),
        pa.array([decimal.Decimal("9.99"), decimal.Decimal("10.01")]),
        pa.array([datetime.date(1969, 1, 1), datetime.date(2020, 1, 1)]),
        pa.array([datetime.datetime(1999, 1, 1), datetime.datetime(2020, 1, 1)]),
    ],
    ids=lambda values: str(values.type),
)
def test_any_scalar_column_can_order_what_is_kept(values):
    table = pa.table({"text": ["same", "same"], "score": values})
    assert nk.dedup(table, keep="max:score").kept == [1]
    assert nk.dedup(table.take([1, 0]), keep="max:score").kept == [0]


def test_a_table_gives_an_index_its_ids(tmp_path):
    with nk.Index(tmp_path / "index") as index:
        index.add_many(pa.table({"id": [-7, 2**40], "text": ["a", "b"]}))
        index.add_many(
            pa.table({"k": pa.array([b"\0\xff"], pa.binary(2)), "text": ["c"]}), id_field="k"
        )
        assert index.ids() == ["-7", str(2**40), "00ff"]


def test_wrong_columns_and_broken_streams_are_named():
    with pytest.raises(ValueError, match='no field is named "text"; found "body", "n"'):
        nk.pairs(pa.table({"body": ["a"], "n": [1]}))
    with pytest.raises(ValueError, match="does not hold strings"):
        nk.pairs(pa.array([1, 2]))

    def batches():
        yield pa.record_batch({"text": ["a"]})
        raise RuntimeError("the source broke")

    with pytest.raises(ValueError, match="the source broke$"):
        nk.pairs(pa.RecordBatchReader.from_batches(pa.schema({"text": pa.string()}), batches()))


def table_of(texts, kind=TYPES[0]):
    rows = range(len(texts))
    columns = {
        "id": [100 + i for i in rows],
        "text": pa.array(texts, kind),
        "tags": [[{"n": i}] for i in rows],
        "seen": pa.array(rows, pa.timestamp("ms", "UTC")),
    }
    return pa.table(columns).replace_schema_metadata({"origin": "test"})


@pytest.mark.parametrize("kind", TYPES, ids=str)
def test_dedup_keeps_a_parquet_files_schema_and_rows(tmp_path, texts, truth, kind):
    source = tmp_path / "in.parquet"
    pq.write_table(table_of([*texts, None], kind), source, row_group_size=25, compression="zstd")
    with pytest.warns(nk.InputWarning, match='in.parquet:61: its "text" is null'):
        nk.dedup(source, tmp_path / "out")
    whole, kept = pq.ParquetFile(source), pq.ParquetFile(tmp_path / "out/kept/in.parquet")
    rows, gone = whole.read().to_pylist(), {j for _, j, _ in truth}
    assert kept.read().to_pylist() == [rows[i] for i in range(60) if i not in gone]
    assert kept.schema_arrow.equals(whole.schema_arrow, check_metadata=True)
    assert (kept.num_row_groups, kept.metadata.row_group(0).column(1).compression) == (3, "ZSTD")
    assert pq.read_table(tmp_path / "out/unreadable/in.parquet").to_pylist() == rows[60:]
    removed = map(json.loads, (tmp_path / "out/removed.jsonl").read_text().splitlines())
    assert [(int(r["kept"]) - 100, int(r["id"]) - 100, r["similarity"]) for r in removed] == truth


def test_annotating_parquet_adds_two_columns(tmp_path):
    pq.write_table(table_of(["a", "b", "a"]), tmp_path / "in.parquet")
    nk.dedup(tmp_path / "in.parquet", tmp_path / "out", annotate=True)
    nk.dedup(tmp_path / "out/kept", tmp_path / "again", annotate=True)
    for folder in "out", "again":
        marked = pq.read_table(tmp_path / folder / "kept/in.parquet")
        assert marked.drop_columns(table_of([]).column_names).to_pydict() == {
            "nearkin_group": ["100", "101", "100"],
            "nearkin_duplicate": [False, False, True],
        }


def test_empty_parquet_files_stay_empty_files(tmp_path):
    (tmp_path / "in").mkdir()
    pq.write_table(table_of(["a"]).slice(0, 0), tmp_path / "in/no-rows.parquet")
    pq.write_table(pa.table({}), tmp_path / "in/no-columns.parquet")
    pq.ParquetWriter(tmp_path / "in/no-groups.parquet", table_of(["a"]).schema).close()
    assert nk.dedup(tmp_path / "in", tmp_path / "out")["documents"] == 0
    for source in (tmp_path / "in").iterdir():
        assert pq.read_table(tmp_path / "out/kept" / source.name).equals(pq.read_table(source))


def damage(path, group, column):
    start = pq.read_metadata(path).row_group(group).column(column).data_page_offset
    with path.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 20)


def test_damaged_parquet_is_set_aside_whole_and_the_rest_goes_on(tmp_path, texts):
    (tmp_path / "in").mkdir()
    broken, cut = tmp_path / "in/broken.parquet", tmp_path / "in/cut.parquet"
    pq.write_table(table_of(texts[::3]), broken, row_group_size=8)
    cut.write_bytes(broken.read_bytes()[:-100])
    damage(broken, 1, 1)
    with pytest.warns(nk.InputWarning, match="(broken|cut).parquet"):
        assert nk.dedup(tmp_path / "in", tmp_path / "out")["unreadable"] == 2
    assert pq.read_table(tmp_path / "out/kept/broken.parquet")["text"].to_pylist() == texts[:24:3]
    for path in broken, cut:
        assert (tmp_path / "out/unreadable" / path.name).read_bytes() == path.read_bytes()


def test_rows_that_were_kept_but_cannot_be_copied_fail_the_run(tmp_path, texts):
    pq.write_table(table_of(texts), tmp_path / "in.parquet", row_group_size=8)
    damage(tmp_path / "in.parquet", 1, 3)
    with pytest.raises(OSError, match="in.parquet: cannot copy row 9"):
        nk.dedup(tmp_path / "in.parquet", tmp_path / "out")
    assert not (tmp_path / "out/summary.json").exists()


def test_commands_read_parquet_as_they_read_jsonl(nearkin, command, texts):
    pq.write_table(table_of(texts), nearkin.folder / "in.parquet")
    nearkin.write("in.jsonl", {100 + i: text for i, text in enumerate(texts)})
    assert command.json("index", "index", "in.parquet")[0]["added"] == 60
    for words in ["query", "index"], ["pairs"], ["stats"]:
        assert command.json(*words, "in.parquet") == nearkin.json(*words, "in.jsonl")


def test_without_pyarrow_the_remedy_is_named_and_nothing_is_lost(nearkin):
    source = nearkin.folder / "in.parquet"
    pq.write_table(table_of(["a"]), source)
    remedy = 'pip install ".[parquet]"'
    assert remedy in nearkin.error("dedup", "in.parquet", "-o", "a", code=1)
    script = "import sys, nearkin; sys.modules['pyarrow'] = None; nearkin.dedup('in.parquet', 'b')"
    done = subprocess.run([sys.executable, "-c", script], cwd=nearkin.folder, capture_output=True)
    assert "pip install pyarrow" in done.stderr.decode()
    for out in "ab":
        assert (nearkin.folder / out / "unreadable/in.parquet").read_bytes() == source.read_bytes()


def test_a_misspelt_column_is_an_error_that_names_its_keyword(tmp_path):
    table = pa.table({"key": ["k"], "text": ["a"]})
    with nk.Index(tmp_path / "index") as index:
        for keyword in "text_field", "id_field":
            with pytest.raises(ValueError, match=f"`{keyword}[`=]"):
                index.add_many(table, **{keyword: "kye"})
        assert len(index) == 0
