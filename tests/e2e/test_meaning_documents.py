"""`--meaning` on whole documents, with a tiny model."""

import json
import shutil
from pathlib import Path

import pytest
import tiny_model
from tiny_model import translate

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def texts(prose):
    return {f"d{i}": " ".join(prose(9).capitalize() + "." for _ in range(6)) for i in range(40)}


@pytest.fixture(autouse=True)
def named_model(model, monkeypatch):
    monkeypatch.setenv("NEARKIN_MODEL", str(model))


def found(nearkin, text, *options):
    [answer] = nearkin.json("query", "archive", "--text", text, *options)
    return [match["id"] for match in answer["matches"]]


def test_dedup_and_pairs_find_translations_and_keep_all_else(nearkin, texts):
    unreadable = {"runes": "ᚠᚢᚦ ᚨᚱ", "other-runes": "ᚷᚹᚺ ᚾᛁ", "empty": ""}
    copies = {"t3": translate(texts["d3"]), "t7": translate(texts["d7"])}
    nearkin.write("in.jsonl", texts | unreadable | copies)
    assert nearkin.json("pairs", "in.jsonl") == []
    pairs = nearkin.json("pairs", "in.jsonl", "--meaning")
    assert [(pair["a"], pair["b"]) for pair in pairs] == [("d3", "t3"), ("d7", "t7")]
    assert pairs == nearkin.json("pairs", "in.jsonl", "--meaning", "--exhaustive", "--threads", 1)

    [summary] = nearkin.json("dedup", "in.jsonl", "--meaning", "-o", "out")
    assert (summary["removed"], summary["settings"]["model"]) == (2, "tiny")
    [kept] = (nearkin.folder / "out").rglob("in.jsonl")
    assert [json.loads(line)["id"] for line in kept.open()] == [*texts, *unreadable]


def test_short_texts_that_differ_in_a_word_are_both_kept(nearkin, prose):
    frame = prose(40)
    texts = {"yes": f"{frame} yes.", "no": f"{frame} no.", "again": f"{frame} NO!"}
    options = [nearkin.write("in.jsonl", texts), "--meaning", "--threshold", 0.7]
    assert len(nearkin.json("pairs", *options)) == 3
    assert nearkin.json("dedup", *options, "--dry-run")[0]["removed"] == 1
    added = nearkin.json("add-new", "seen", *options)
    assert [row["effect"] for row in added] == ["added", "added", "near"]
    new = nearkin.write("new.jsonl", {"maybe": f"{frame} maybe.", "copy": texts["no"]})
    assert nearkin.json("dedup", new, *options[1:], "--index", "seen", "-o", "out")[0]["kept"] == 1


def test_an_index_answers_by_meaning_and_by_words(nearkin, texts):
    nearkin.run("index", "archive", nearkin.write("in.jsonl", texts | {"empty": ""}), "--meaning")
    assert found(nearkin, translate(texts["d5"]), "--meaning") == ["d5"]
    assert found(nearkin, translate(texts["d5"])) == []
    assert found(nearkin, texts["d5"]) == ["d5"]
    nearkin.run("verify", "archive")

    nearkin.write("today.jsonl", {"old": translate(texts["d1"]), "new": "Quite another text."})
    [summary] = nearkin.json("dedup", "today.jsonl", "--meaning", "--index", "archive", "-o", "out")
    assert (summary["in_index"], summary["kept"]) == (1, 1)


def test_an_index_of_format_2_answers_from_its_stored_vectors(nearkin):
    shutil.copytree(FIXTURES / "format2-meaning-index", nearkin.folder / "archive")
    nearkin.run("verify", "archive")
    rows = [json.loads(line) for line in nearkin.run("export", "archive").stdout.splitlines()]
    assert [row["id"] for row in rows] == ["keeper", "orchard"]
    for row in rows:
        assert found(nearkin, translate(row["text"]), "--meaning") == [row["id"]]
        nearkin.write("essay.txt", translate(row["text"]))
        [essay] = nearkin.json("check", "essay.txt", "--index", "archive", "--meaning")
        assert [source["id"] for source in essay["sources"]] == [row["id"]]
        assert essay["meaning_score"] == 1


def test_every_way_of_adding_encodes_without_being_told(nearkin, texts):
    nearkin.run("index", "archive", nearkin.write("a.jsonl", {"a": texts["d0"]}), "--meaning")
    nearkin.run("index", "archive", nearkin.write("b.jsonl", {"b": texts["d1"]}))
    nearkin.run(
        "index", "archive", "-", stdin=json.dumps({"id": "c", "text": texts["d2"]}).encode()
    )
    nearkin.write("d.jsonl", {"d": texts["d3"], "copy": translate(texts["d0"])})
    lines = nearkin.json("add-new", "archive", "d.jsonl", "--meaning")
    assert [line["effect"] for line in lines] == ["added", "near"]
    for i, name in enumerate("abcd"):
        assert found(nearkin, translate(texts[f"d{i}"]), "--meaning") == [name]


def test_an_index_refuses_another_model_until_it_is_retuned(nearkin, texts):
    nearkin.run("index", "archive", nearkin.write("in.jsonl", texts))
    for command in "query", "index":
        assert "retune --meaning" in nearkin.error(command, "archive", "in.jsonl", "--meaning")
    nearkin.run("retune", "archive", "--meaning")
    assert found(nearkin, translate(texts["d5"]), "--meaning") == ["d5"]

    other = ["--model", tiny_model.make(nearkin.folder / "other", seed=2)]
    nearkin.write("more.jsonl", {"more": "Quite another text."})
    for command in ["query", "--meaning"], ["index"], ["add-new"]:
        assert "cannot be compared" in nearkin.error(*command, "archive", "more.jsonl", *other)
    nearkin.error("dedup", "more.jsonl", "--index", "archive", "--dry-run", "--meaning", *other)
    nearkin.run("retune", "archive", "--meaning", *other)
    assert found(nearkin, translate(texts["d5"]), "--meaning", *other) == ["d5"]
    [info], [model] = nearkin.json("info", "archive"), nearkin.json("model", "show", *other)
    assert (info["model"], info["documents"]) == (model["fingerprint"], len(texts))


def test_only_encoding_needs_the_model(nearkin, model, texts, monkeypatch):
    shutil.copytree(model, nearkin.folder / "moved")
    nearkin.write("in.jsonl", texts)
    nearkin.run("index", "archive", "in.jsonl", "--meaning", "--model", "moved")
    with monkeypatch.context() as patch:
        patch.delenv("NEARKIN_MODEL")
        patch.setenv("XDG_DATA_HOME", str(nearkin.folder / "nothing"))
        assert nearkin.json("index", "archive", "in.jsonl")[0]["unchanged"] == len(texts)
        nearkin.run("remove", "archive", "d0")
        nearkin.run("retune", "archive", "--threshold", 0.7, "--seed", 5)
        nearkin.run("verify", "archive", "--repair")
        for command in ["pairs"], ["index", "new"], ["query", "archive"]:
            assert "nearkin model install" in nearkin.error(*command, "in.jsonl", "--meaning")
        assert not (nearkin.folder / "new").exists()
    assert found(nearkin, translate(texts["d5"]), "--meaning") == ["d5"]
    assert found(nearkin, translate(texts["d0"]), "--meaning") == []
