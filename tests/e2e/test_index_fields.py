import json
import shutil
import subprocess
from pathlib import Path

import pytest

FIXTURES = Path(__file__).parents[1] / "fixtures"


def write_records(nearkin, name, records):
    return nearkin.write(name, "".join(json.dumps(record) + "\n" for record in records))


def found(nearkin, text, *options):
    [row] = nearkin.json("query", "index", "--text", text, *options)
    return [match["id"] for match in row["matches"]]


def exported(nearkin, index="index"):
    return [json.loads(line) for line in nearkin.run("export", index).stdout.splitlines()]


@pytest.fixture
def records(nearkin, prose):
    text = prose(100)
    records = [
        {
            "id": str(i),
            "text": f"{text} {prose(i)}",
            "lang": "de" if i > 11 else "en",
            "n": {"i": i},
        }
        for i in range(14)
    ]
    nearkin.run("index", "index", write_records(nearkin, "in.jsonl", records))
    return records


def test_matches_have_their_fields_and_a_filter_comes_before_the_top(nearkin, records):
    text = records[0]["text"]
    [row] = nearkin.json("query", "index", "--text", text, "--top", 1)
    assert row["matches"] == [{"id": "0", "similarity": 1, "fields": {"lang": "en", "n": {"i": 0}}}]
    assert found(nearkin, text, "--where", "lang=de") == ["12", "13"]
    assert found(nearkin, text, "--where", "lang=en", "--where", "n.i>9") == ["10", "11"]
    for route in ["--metric", "containment"], ["--weights", "count"]:
        assert found(nearkin, text, "--where", "lang=de", *route) == ["12", "13"]
    assert [row["id"] for row in nearkin.json("list", "index", "--where", "n.i=3,5")] == ["3", "5"]
    assert nearkin.json("show", "index", "13")[0]["fields"] == {"lang": "de", "n": {"i": 13}}
    assert "--where cannot use" in nearkin.error("query", "index", "--text", text, "--where", "=x")


def test_fields_outlast_export_backup_and_rebuilds(nearkin, records):
    odd = {"key": "x", "body": "some words", "id": 7, "text": "a title"}
    options = ["--id-field", "key", "--text-field", "body"]
    nearkin.run("index", "index", write_records(nearkin, "odd.jsonl", [odd]), *options)
    nested = {"id": "x", "text": "some words", "nearkin_fields": {"id": 7, "text": "a title"}}
    assert exported(nearkin) == [*records, nested]
    nearkin.run("index", "again", write_records(nearkin, "out.jsonl", exported(nearkin)))
    nearkin.run("backup", "index", "copy")
    nearkin.run("retune", "index", "--threshold", 0.7)
    for index in "again", "copy", "index":
        assert exported(nearkin, index) == [*records, nested]


def test_fields_can_be_chosen_and_are_overwritten_only_when_asked(nearkin, records):
    def fields():
        return nearkin.json("show", "other", "0")[0].get("fields")

    nearkin.run("index", "other", "in.jsonl", "--no-fields")
    assert fields() is None
    assert nearkin.json("index", "other", "in.jsonl", "--field", "lang")[0]["updated"] == 14
    assert b"--replace" in nearkin.run("index", "other", "in.jsonl").stderr
    assert fields() == {"lang": "en"}
    nearkin.run("index", "other", "in.jsonl", "--replace")
    assert fields() == {"lang": "en", "n": {"i": 0}}


def test_add_new_keeps_the_first_of_near_texts(nearkin, prose):
    first, second = prose(100), prose(100)
    texts = {"a": first, "b": f"{first} signed", "c": second}
    rows = nearkin.json("add-new", "index", nearkin.write("in.jsonl", texts), "--threshold", 0.8)
    assert rows == [
        {"id": "a", "effect": "added"},
        {"id": "b", "effect": "near", "match": {"id": "a", "similarity": 96 / 97}},
        {"id": "c", "effect": "added"},
    ]
    rows = nearkin.json("add-new", "index", "in.jsonl")
    assert [row["effect"] for row in rows] == ["unchanged", "near", "unchanged"]
    taken = nearkin.write("taken.jsonl", {"a": prose(50)})
    assert "a: not added" in nearkin.error("add-new", "index", taken, code=1)


def test_add_new_keeps_what_dedup_would_though_a_query_finds_it(nearkin, prose):
    frame = prose(100)
    nearkin.run("index", "index", nearkin.write("old.jsonl", {"a": f"{frame} {prose(30)}"}))
    nearkin.write("new.jsonl", {"b": f"{frame} {prose(30)}"})
    assert nearkin.json("query", "index", "new.jsonl")[0]["matches"][0]["similarity"] == 96 / 156
    for options, effect in (["--threshold", 0.6], "near"), ([], "added"):
        assert nearkin.json("add-new", "index", "new.jsonl", *options)[0]["effect"] == effect


def test_of_commands_that_add_the_same_texts_at_once_one_wins_each(nearkin, prose):
    texts = [prose(40) for _ in range(20)]
    names = [
        nearkin.write(f"{k}.jsonl", {f"{k}-{i}": text for i, text in enumerate(texts)})
        for k in range(3)
    ]
    commands = [[nearkin.path, "add-new", "index", name] for name in names]
    running = [subprocess.Popen(c, cwd=nearkin.folder, stdout=subprocess.DEVNULL) for c in commands]
    assert [process.wait() for process in running] == [0, 0, 0]
    assert sorted(row["text"] for row in exported(nearkin)) == sorted(texts)


@pytest.mark.parametrize("command", ["index", "add-new"])
def test_an_index_of_format_1_is_left_alone_until_it_is_written(nearkin, command):
    shutil.copytree(FIXTURES / "format1-index", nearkin.folder / "index")
    marker = nearkin.folder / "index" / "nearkin-index"
    before = exported(nearkin)
    assert found(nearkin, before[0]["text"], "--where", "!lang") == ["a"]
    assert marker.read_bytes().startswith(b"nearkin index 1\n")
    new = {"id": "e", "text": "A gull stood on the rail all morning.", "lang": "en"}
    nearkin.run(command, "index", write_records(nearkin, "new.jsonl", [new]))
    assert marker.read_bytes().startswith(b"nearkin index 2\n")
    assert exported(nearkin) == [*before, new]
    nearkin.run("verify", "index")


def test_an_index_of_format_2_opens_with_its_journal_fields_and_hashes(nearkin):
    index = shutil.copytree(FIXTURES / "format2-index", nearkin.folder / "index")
    records = [
        {
            "id": "a",
            "text": "The tide came in at noon. Printed on recycled paper only.",
            "lang": "en",
        },
        {"id": "c", "text": "Прилив начался в полдень, 潮水中午来了", "pad": "x" * 2000},
        {"id": "d.html", "text": "The keeper counted the ships that passed."},
        {"id": "b", "text": "A gull stood on the rail all morning.", "year": 2027},
    ]
    for journals in 1, 0:
        assert len(list(index.glob("journal-*"))) == journals
        assert [row | {"text": row["text"].strip()} for row in exported(nearkin)] == records
        nearkin.run("verify", "index")
        for record in records:
            assert found(nearkin, record["text"]) == [record["id"]]
        nearkin.run("compact", "index")
    # Without the file's hash, a text that has only grown would replace the stored one.
    nearkin.write("d.html", "<p>The keeper counted the ships that passed. Twice.</p>")
    assert "not added" in nearkin.error("index", "index", "d.html", code=1)


def test_add_new_tells_short_texts_apart_by_their_signs(nearkin):
    texts = dict(enumerate(["C", "C++", "C#", "c#!", "C++"]))
    rows = nearkin.json("add-new", "seen", nearkin.write("in.jsonl", texts))
    assert [row.get("match", {}).get("id") for row in rows] == [None, None, None, "2", "1"]
