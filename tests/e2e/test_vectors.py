"""Records that bring their own embeddings."""

import json
import math
import random

import pytest

FIELD = ("--vector-field", "emb")


def cosine(a, b):
    return sum(x * y for x, y in zip(a, b, strict=True)) / math.hypot(*a) / math.hypot(*b)


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


@pytest.fixture
def records(prose):
    """Forty, of which the last ten are near the first ten. Floats hold their numbers exactly."""
    chance = random.Random(1)
    vectors = [[chance.randrange(-64, 64) / 4 for _ in range(24)] for _ in range(30)]
    vectors += [[x + chance.randrange(-8, 9) / 4 for x in vector] for vector in vectors[:10]]
    return [{"id": str(i), "text": prose(9), "emb": v} for i, v in enumerate(vectors)]


def test_dedup_names_the_kept_record_and_sets_bad_vectors_aside(nearkin, records):
    bad = [{"id": "short", "emb": [1, 2]}, {"id": "words", "emb": "none"}, {"id": "absent"}]
    nearkin.write("a.jsonl", lines(bad[:1] + records + bad[1:]))
    said = nearkin.error("dedup", "a.jsonl", *FIELD, "--threshold", 0.9, "-o", "out", code=1)
    assert "has 2 numbers, and not 24" in said
    out = nearkin.folder / "out"
    assert (out / "kept/a.jsonl").read_text() == lines(records[:30])
    assert (out / "unreadable/a.jsonl").read_text() == lines(bad)
    for i, line in enumerate((out / "removed.jsonl").read_text().splitlines()):
        row = json.loads(line)
        assert (row["id"], row["kept"]) == (str(30 + i), str(i))
        assert row["similarity"] == pytest.approx(cosine(records[i]["emb"], records[30 + i]["emb"]))


def test_a_file_that_is_one_document_has_no_vector(nearkin, records):
    nearkin.write("data/a.jsonl", lines(records))
    nearkin.write("data/notes.txt", "What these records are.")
    for command in (["pairs"], ["index", "idx"], ["query", "idx"], ["add-new", "idx"]):
        assert "notes.txt" in nearkin.error(*command, "data", *FIELD, code=1)


def test_references_and_indexes_remove_by_vector(nearkin, records):
    nearkin.write("old.jsonl", lines(records[:20]))
    nearkin.write("new.jsonl", lines(records[20:]))
    nearkin.run("index", "idx", "old.jsonl", *FIELD)
    for name, earlier in {"index": "idx", "reference": "old.jsonl"}.items():
        nearkin.run(
            "dedup", "new.jsonl", *FIELD, "--threshold", 0.9, f"--{name}", earlier, "-o", name
        )
        assert (nearkin.folder / name / "kept/new.jsonl").read_text() == lines(records[20:30])


def test_an_index_remembers_its_field_and_survives_an_export(nearkin, records):
    nearkin.write("old.jsonl", lines(records[:20]))
    nearkin.write("new.jsonl", lines(records[30:]))
    nearkin.run("index", "idx", "old.jsonl", *FIELD, "--threshold", 0.9)
    nearkin.run("index", "idx", "-", stdin=lines(records[20:30]).encode())
    [info] = nearkin.json("info", "idx")
    assert (info["dimensions"], info["vector_field"], info["metric"]) == (24, "emb", "cosine")
    exported = nearkin.run("export", "idx").stdout
    assert [json.loads(line) for line in exported.splitlines()] == records[:30]
    nearkin.run(
        "index", "copy", "-", *FIELD, "--dimensions", 24, "--threshold", 0.9, stdin=exported
    )
    nearkin.run("compact", "copy")
    for index in ("idx", "copy"):
        nearkin.run("verify", index)
        found = [[m["id"] for m in a["matches"]] for a in nearkin.json("query", index, "new.jsonl")]
        assert found == [[str(i)] for i in range(10)]
    [by_text] = nearkin.json("query", "idx", "--text", records[3]["text"], "--metric", "jaccard")
    assert by_text["matches"] == [{"id": "3", "similarity": 1}]


def test_add_new_leaves_out_what_is_near(nearkin, records):
    nearkin.write("a.jsonl", lines(records))
    done = nearkin.json("add-new", "idx", "a.jsonl", *FIELD, "--threshold", 0.9)
    assert [line["effect"] for line in done] == ["added"] * 30 + ["near"] * 10


def test_long_texts_are_not_removed_for_the_opening_that_gave_them_one_vector(nearkin, prose):
    opening, rest = prose(500), prose(300)
    texts = {"first": f"{opening} {rest}", "other": f"{prose(4)} {opening} {prose(300)}"}
    texts |= {"edited": f"{opening} {rest} signed", "reworded": prose(800)}
    first, *later = [{"id": key, "text": text, "emb": [3, 4]} for key, text in texts.items()]
    nearkin.run("index", "idx", nearkin.write("first.jsonl", lines([first])), *FIELD)
    nearkin.write("later.jsonl", lines(later))
    for earlier in ["--reference", "first.jsonl"], ["--index", "idx"]:
        printed = nearkin.run("dedup", "later.jsonl", *FIELD, *earlier, "-o", "-").stdout
        assert printed.decode() == lines(later[:1])
    effects = [row["effect"] for row in nearkin.json("add-new", "idx", "later.jsonl")]
    assert effects == ["added", "near", "near"]


def test_a_request_that_mixes_texts_and_vectors_is_refused(nearkin, records):
    nearkin.write("a.jsonl", lines(records))
    nearkin.run("index", "words", "a.jsonl")
    nearkin.run("index", "idx", "a.jsonl", *FIELD)
    for words, *command in [
        ("takes no vectors", "index", "words", "a.jsonl", *FIELD),
        ("takes no vectors", "query", "words", "a.jsonl", *FIELD),
        ("same kind of vectors", "dedup", "a.jsonl", *FIELD, "--index", "words", "--dry-run"),
        ("--metric jaccard", "query", "idx", "--text", "some words"),
        ("another index", "retune", "idx", "--dimensions", 5),
        ("--dimensions", "index", "piped", "-", *FIELD),
        ("emb", "index", "misnamed", "a.jsonl", "--vector-field", "v"),
        ("by cosine", "index", "jaccard", "a.jsonl", *FIELD, "--metric", "jaccard"),
        ("compares texts", "pairs", "a.jsonl", *FIELD, "--identical"),
    ]:
        assert words in nearkin.error(*command)


def test_the_report_names_the_field_and_shows_the_texts(nearkin, records, browser):
    nearkin.write("a.jsonl", lines(records))
    nearkin.run("dedup", "a.jsonl", *FIELD, "--threshold", 0.9, "-o", "out")
    browser.open(nearkin.folder / "out/report.html")
    page = browser.script("return document.body.innerText")
    assert "an exact cosine of 0.9" in page and "The vectors in emb, of 24 numbers" in page
    assert any(record["text"] in page for record in records[30:])
