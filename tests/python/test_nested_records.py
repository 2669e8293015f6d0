"""Paths, several fields and vectors, in tables, dicts and Parquet."""

import datetime
import json
import math
import random
import uuid
from decimal import Decimal
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nearkin as nk

TURN = pa.struct({"role": pa.string(), "content": pa.string()})


@pytest.fixture
def chats(prose):
    """Only the third is a copy, though all begin alike."""
    question, one, two = prose(40), prose(40), prose(40)
    return [
        [{"role": "user", "content": question}, None, {"role": "bot", "content": answer}]
        for answer in (one, two, one)
    ]


@pytest.mark.parametrize(
    "kind", [pa.list_(TURN), pa.large_list(TURN), pa.list_(TURN, 3), pa.list_view(TURN)]
)
def test_a_path_leads_into_any_kind_of_list(chats, kind):
    table = pa.table({"messages": pa.array([chats[1], *chats], kind)}).slice(1)
    assert nk.pairs(table, text_field="messages[].content") == [(0, 2, 1.0)]
    assert len(nk.pairs(table, text_field="messages[0].content")) == 3


def test_dicts_tables_and_files_give_the_same_texts(chats, tmp_path):
    records = [{"n": i, "messages": chat, "meta": {"tag": "é"}} for i, chat in enumerate(chats)]
    schema = {"n": pa.int8(), "messages": pa.list_(TURN), "meta": pa.map_(pa.string(), pa.string())}
    table = pa.Table.from_pylist(records, pa.schema(schema))
    pq.write_table(table, tmp_path / "a.parquet")
    (tmp_path / "a.json").write_text(json.dumps(records))
    texts = [f"{c[2]['content']}\n\né\n\n{i}" for i, c in enumerate(chats)]
    for documents in records, iter(records), table, tmp_path / "a.parquet", tmp_path / "a.json":
        found = nk.signatures(documents, text_field=["messages[-1].content", "meta.tag", "n"])
        assert (found == nk.signatures(texts)).all()


def test_system_prompts_and_filters_hold_in_parquet_and_dicts(chats, prose, tmp_path):
    prompts = [prose(900)] * 3 + [prose(9)]
    records = [
        {"messages": [{"role": "system", "content": prompt}, *chat]}
        for prompt, chat in zip(prompts, [*chats, chats[1]], strict=True)
    ]
    table = pa.Table.from_pylist(records)
    pq.write_table(table, tmp_path / "a.parquet")
    for documents in records, table, tmp_path / "a.parquet":
        assert len(nk.pairs(documents, text_field="messages[].content")) == 1
        for turns in "?role!=system", "1:":
            assert len(nk.pairs(documents, text_field=f"messages[{turns}].content")) == 2
    own = "messages[?role!=system].content"
    nk.trim(tmp_path / "a.parquet", tmp_path / "out", text_field=own, words=40)
    kept = pq.read_table(tmp_path / "out/kept/a.parquet").to_pylist()
    assert [turn and turn["content"] for turn in kept[1]["messages"]] == [
        prompts[1],
        "",
        None,
        chats[1][2]["content"],
    ]


def test_the_message_shows_the_keyword_to_give(chats, prose, tmp_path):
    pq.write_table(pa.table({"id": [1, 2, 3], "messages": chats}), tmp_path / "a.parquet")
    for options in {}, {"text_field": "messages"}:
        with pytest.raises(ValueError, match=r'text_field="messages\[\].content"'):
            nk.pairs(tmp_path / "a.parquet", **options)
    records = [{"input": "", "output": prose(9)}, {"input": prose(9), "output": prose(9)}]
    for documents in records, pa.Table.from_pylist(records):
        with pytest.raises(ValueError, match=r'text_field=\["input", "output"\]'):
            nk.pairs(documents)
        with pytest.raises(ValueError, match='names "outptu"'):
            nk.pairs(documents, text_field=["input", "outptu"])


@pytest.mark.parametrize("kind", [np.float16, np.float32, np.float64, np.int8])
def test_vectors_come_from_lists_of_any_number(kind):
    vectors = [np.array(v, kind) for v in ([3, -4], [4, 3], [6, -8], [1, 2, 3], [0, 0])]
    for documents in pa.table({"v": vectors}), [{"v": vector} for vector in vectors]:
        with pytest.warns(nk.InputWarning) as warned:
            assert nk.pairs(documents, vector_field="v") == [(0, 2, pytest.approx(1))]
        assert ["has 3 numbers" in str(warning.message) for warning in warned] == [True, False]


def test_a_stream_that_spills_keeps_its_vectors_and_faults():
    vectors = np.random.default_rng(1).normal(size=(17000, 1024)).astype(np.float32)
    vectors[-1], vectors[-2] = vectors[0], 0
    table = pa.table({"v": pa.FixedSizeListArray.from_arrays(vectors.ravel(), 1024)})
    with pytest.warns(nk.InputWarning, match="16999: .* all zeros"):
        assert nk.pairs(table.to_reader(), vector_field="v") == [(0, 16999, pytest.approx(1))]


@pytest.mark.parametrize("annotate", [False, True])
def test_a_large_parquet_file_is_cut_by_row_groups_and_joined_again(prose, tmp_path, annotate):
    texts = [prose(9) for _ in range(900)]
    texts += [None, *texts[::3], None]
    noise = np.random.default_rng(1)
    rows = [{"text": t, "tags": [i], "blob": noise.bytes(12000)} for i, t in enumerate(texts)]
    pq.write_table(pa.Table.from_pylist(rows), tmp_path / "a.parquet", row_group_size=100)
    with pytest.warns(nk.InputWarning, match="a.parquet:(901|1202): "):
        nk.dedup(tmp_path / "a.parquet", tmp_path / "out", annotate=annotate)
    log = (tmp_path / "out/removed.jsonl").read_text().splitlines()
    places = [(row["line"], row["kept_line"]) for row in map(json.loads, log)]
    assert places == [(902 + i, 1 + 3 * i) for i in range(300)]
    kept = pq.ParquetFile(tmp_path / "out/kept/a.parquet")
    assert kept.num_row_groups == (13 if annotate else 9)
    expected = rows[:900] + rows[901:-1] * annotate
    assert kept.read(["text", "tags", "blob"]).to_pylist() == expected
    if annotate:
        assert kept.read()["nearkin_duplicate"].to_pylist() == [False] * 900 + [True] * 300
    assert pq.read_table(tmp_path / "out/unreadable/a.parquet").to_pylist() == [rows[900], rows[-1]]


def test_an_index_keeps_the_other_fields_of_any_table(tmp_path):
    at = datetime.datetime(1969, 12, 31, 23, 59, 59, 500000)
    record = {"id": "a", "text": "t", "at": at, "on": at.date(), "m": {"n": [1.5, math.inf]}}
    spelled = {"at": at.isoformat(), "on": "1969-12-31", "m": {"n": [1.5, None]}}
    for i, documents in enumerate(([record], pa.Table.from_pylist([record]))):
        with nk.Index(tmp_path / str(i)) as index:
            index.add_many(documents)
            assert index.query("t")[0].fields == spelled


def test_the_rows_of_a_database_keep_their_ids_and_fields(tmp_path):
    key, large = uuid.UUID(int=7), 10**20 + 1
    fields = {"price": Decimal("1.50"), "none": Decimal("NaN"), "at": Path("a/b"), "tags": {"x"}}
    with nk.Index(tmp_path / "index") as index:
        index.add_many([{"id": key, "text": "a", **fields}, {"id": Decimal(large), "text": "b"}])
        assert index.ids() == [str(key), str(large)]
        assert index.fields(str(key)) == {"price": 1.5, "none": None, "at": "a/b", "tags": ["x"]}


@pytest.mark.parametrize("kind", [pa.decimal32, pa.decimal64, pa.decimal128, pa.decimal256])
def test_decimals_of_any_width_keep_every_digit(tmp_path, kind):
    digits = {32: 9, 64: 18, 128: 38, 256: 76}[kind(1, 0).bit_width]
    most = 10**digits - 1
    numbers = [0, 1, -1, most, -most, *(-(2**bits) for bits in (32, 64, 128) if 2**bits < most)]
    columns = {
        "id": pa.array([Decimal(number) for number in numbers], kind(digits, 0)),
        "text": ["a"] * len(numbers),
        "price": pa.array([Decimal("-1.50")] * len(numbers), kind(digits, 2)),
    }
    with nk.Index(tmp_path / "index") as index:
        index.add_many(pa.table(columns))
        assert index.ids(where="price=-1.5") == list(map(str, numbers))


def test_row_groups_that_are_decoded_ahead_come_in_order_up_to_any_damage(prose, tmp_path):
    texts, path = [prose(9) for _ in range(100)], tmp_path / "a.parquet"
    pq.write_table(pa.table({"text": texts}), path, row_group_size=7, use_dictionary=False)
    assert (nk.signatures(path, threads=3) == nk.signatures(texts)).all()
    with path.open("r+b") as file:
        file.seek(pq.read_metadata(path).row_group(5).column(0).data_page_offset)
        file.write(b"\xff" * 9)
    with nk.Index(tmp_path / "index", threads=3) as index:
        with pytest.warns(nk.InputWarning, match="cannot read further"):
            index.add_many(path)
        assert [index.get(f"{path}:{row + 1}") for row in range(len(index))] == texts[:35]


def test_trim_cuts_the_same_out_of_parquet_as_out_of_json(prose, tmp_path):
    chance, passages = random.Random(1), [prose(60) for _ in range(5)]

    def text():
        passage = chance.choice(passages)
        return chance.choice([None, "", prose(5), passage, f"{prose(4)} {passage} é{prose(3)}"])

    def turns():
        return [chance.choice([None, {"role": "u", "content": text()}]) for _ in range(3)]

    rows = [
        {"q": text(), "n": i, "m": turns(), "map": {"x": text(), "y": text()}} for i in range(90)
    ]
    kinds = pa.string(), pa.int32(), pa.list_(TURN), pa.map_(pa.string(), pa.string())
    table = pa.Table.from_pylist(rows, pa.schema(zip(rows[0], kinds, strict=True)))
    pq.write_table(table, tmp_path / "a.parquet", row_group_size=40)
    (tmp_path / "a.json").write_text(json.dumps(rows))
    fields = ["q", "n", "m[].content", "map.y"]
    for form in "json", "parquet":
        nk.trim(tmp_path / f"a.{form}", tmp_path / form, text_field=fields, unit="word")
    expected = json.loads((tmp_path / "json/kept/a.json").read_text())
    kept = pq.read_table(tmp_path / "parquet/kept/a.parquet").to_pylist()
    assert [{**row, "map": dict(row["map"])} for row in kept] == expected != rows
