"""`trim` on strings in memory, and on Parquet."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import nearkin as nk

SEEN = "Rain fell all day. The match was called off."
GIVEN = "Sad news. Rain fell all day. The match was called off by Lee."


@pytest.mark.parametrize(
    ("unit", "left"),
    [
        ("word", "Sad news. by Lee."),
        ("sentence", "Sad news. The match was called off by Lee."),
        ("line", GIVEN),
    ],
)
def test_the_example_in_the_manual(unit, left):
    assert nk.trim([SEEN, GIVEN], words=4, unit=unit).texts == [SEEN, left]


def test_cuts_index_the_strings_and_name_them_by_key(nearkin):
    texts = {"a": f"𐌰. {SEEN}", "b": f"É. {GIVEN}", "copy": SEEN, "old": "We said so before."}
    reference = nearkin.folder / nearkin.write("old.jsonl", {"r": texts["old"]})
    result = nk.trim(texts, words=4, reference=reference)
    left = "É. Sad news. The match was called off by Lee."
    assert result.texts == {"a": texts["a"], "b": left, "copy": "", "old": ""}
    assert [cut[::2] for cut in result.cuts] == [("b", "a"), ("copy", "a"), ("old", "r")]
    for cut in result.cuts[:2]:
        assert texts[cut.document][slice(*cut.span)] == texts[cut.kept][slice(*cut.kept_span)]
    assert result.summary["emptied"] == 2


def test_a_null_keeps_its_place():
    with pytest.warns(nk.InputWarning):
        assert nk.trim(pa.array([SEEN, None, SEEN]), words=4).texts == [SEEN, None, ""]
    assert nk.trim([])[:2] == ([], [])


def test_what_needs_files_is_refused_for_strings():
    with pytest.raises(ValueError, match="need files"):
        nk.trim([SEEN], annotate=True)
    with pytest.raises(ValueError, match="trim"):
        nk.dedup([SEEN], trim=True)


def test_only_the_text_column_of_parquet_changes(tmp_path):
    table = pa.table({"n": [1.5, 2.5, 3.5, None], "text": [SEEN, SEEN, GIVEN, "New."]})
    pq.write_table(table, tmp_path / "in.parquet", row_group_size=2)
    summary = nk.trim([tmp_path / "in.parquet"], tmp_path / "out", words=4)
    assert (summary["trimmed"], summary["emptied"]) == (1, 1)
    assert pq.read_table(tmp_path / "out/kept/in.parquet").to_pydict() == {
        "n": [1.5, 3.5, None],
        "text": [SEEN, "Sad news. The match was called off by Lee.", "New."],
    }
    nk.trim([tmp_path / "in.parquet"], tmp_path / "marked", words=4, annotate=True)
    marked = pq.read_table(tmp_path / "marked/kept/in.parquet")
    assert marked.drop_columns("nearkin_cuts") == table
    spans = [json.loads(value) for value in marked["nearkin_cuts"].to_pylist()]
    assert spans == [[], [[0, len(SEEN)]], [[10, 29]], []]


@pytest.mark.parametrize("kind", [list, iter, pa.array])
def test_strings_that_several_tasks_share_keep_their_places(prose, kind):
    passages = [prose(60) + "." for _ in range(3)]
    texts = [f"Text {i} {'.' * (1 << 20)}\n\n{passages[i % 3]}" for i in range(20)] + ["", None]
    with pytest.warns(nk.InputWarning, match=":22"):
        result = nk.trim(kind(texts))
    assert [cut[::2] for cut in result.cuts] == [(i, i % 3) for i in range(3, 20)]
    whole = [left == text for left, text in zip(result.texts, texts, strict=True)]
    assert whole == [True] * 3 + [False] * 17 + [True] * 2
    assert [shard["documents"] for shard in result.summary["shards"]] == [22]
