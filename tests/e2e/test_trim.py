"""`trim` and `dedup --trim`, from files to files."""

import csv
import gzip
import io
import json
import os
import random
import resource
import signal
import zipfile

import pytest


def rows(nearkin, name):
    return [json.loads(line) for line in (nearkin.folder / name).read_bytes().splitlines()]


def result(nearkin, name):
    folder = nearkin.folder / name
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def sentence(prose):
    return lambda words=10: prose(words).capitalize() + "."


@pytest.fixture
def passage(sentence):
    return " ".join(sentence(20) for _ in range(3))


def test_only_the_text_changes_and_each_cut_names_what_stays(nearkin, sentence, passage):
    a, b, c = sentence(), sentence(), sentence()
    lines = [
        f'{{"id": "first", "text": "Caf\\u00e9. {passage}"}}\r\n',
        "{broken\n",
        f'{{ "n" : 1.50, "text":"😀 {a} \\u00c9\\/. {passage}\\n\\n{b}" ,"id":7}}\r\n',
        f'{{"id": "copy", "text": "{passage.upper()}"}}\n',
        '{"id": "empty", "text": ""}\n',
        f'{{"id": "last", "text": "{c}"}}',
    ]
    nearkin.write("in.jsonl", "".join(lines))
    assert "in.jsonl:2" in nearkin.error("trim", "in.jsonl", "-o", "out", code=1)
    files = result(nearkin, "out")
    kept = [lines[0], lines[2].replace(f" {passage}", ""), *lines[4:]]
    assert files["kept/in.jsonl"].decode() == "".join(kept)
    assert files["unreadable/in.jsonl"] == b"{broken\n"
    size, start = len(passage) - 1, len(f"😀 {a} É/. ")
    source = {"kept": "first", "kept_span": [6, 6 + size], "kept_file": "in.jsonl", "kept_line": 1}
    source |= {"words": 60, "file": "in.jsonl"}
    assert rows(nearkin, "out/cuts.jsonl") == [
        {"id": "7", "span": [start, start + size], "line": 3, **source},
        {"id": "copy", "span": [0, size], "line": 4, **source},
    ]
    summary = json.loads(files["summary.json"])
    counts = {"documents": 6, "kept": 4, "trimmed": 1, "emptied": 1, "unreadable": 1, "cuts": 2}
    assert summary.items() >= (counts | {"cut_words": 120}).items()
    [dry] = nearkin.json("trim", "in.jsonl", "--dry-run", code=1)
    assert dry["shards"] == summary["shards"]


def test_each_format_is_written_back_as_it_came(nearkin, sentence, passage):
    own = {name: sentence() for name in ["gz", "csv", "txt", "zip", "html", "array"]}
    text = {name: f"{words} {passage}" for name, words in own.items()}
    nearkin.write("old.txt", passage)
    nearkin.write("in/a.jsonl.gz", gzip.compress(json.dumps({"text": text["gz"]}).encode()))
    nearkin.write("in/b.csv", f'id,text\r\nx,"{text["csv"]} Yes, ""so""."\r\n')
    nearkin.write("in/c.txt", f"{text['txt']}\r\n".encode("utf-16"))
    nearkin.write("in/e.html", f"<html><p>{text['html']}</p></html>")
    nearkin.write("in/f.json", json.dumps([{"text": passage}, {"text": text["array"]}], indent=1))
    with zipfile.ZipFile(nearkin.folder / "in/d.zip", "w") as archive:
        archive.writestr("inner.txt", text["zip"])
    done = nearkin.run("trim", "in", "-o", "out", "--reference", "old.txt")
    assert b"1 document with repeated passages stays whole" in done.stderr
    kept = result(nearkin, "out/kept")
    assert json.loads(gzip.decompress(kept["a.jsonl.gz"])) == {"text": own["gz"]}
    assert kept["b.csv"].decode() == f'id,text\r\nx,"{own["csv"]} Yes, ""so""."\r\n'
    assert kept["c.txt"] == f"{own['txt']}\r\n".encode("utf-16")
    assert zipfile.ZipFile(io.BytesIO(kept["d.zip"])).read("inner.txt").decode() == own["zip"]
    assert kept["e.html"] == (nearkin.folder / "in/e.html").read_bytes()
    assert json.loads(kept["f.json"]) == [{"text": own["array"]}]
    assert {row["kept"] for row in rows(nearkin, "out/cuts.jsonl")} == {"old.txt"}


def test_each_message_of_a_conversation_loses_its_own_share(nearkin, sentence):
    shared, own = [sentence(20) for _ in range(3)], [sentence() for _ in range(2)]
    chats = [shared, [f"{own[0]} {shared[0]}", shared[1], f"{shared[2]} {own[1]}"]]
    records = [{"messages": [{"role": "user", "content": c} for c in chat]} for chat in chats]
    nearkin.write("in.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    printed = nearkin.run("trim", "in.jsonl", "-o", "-", "--text-field", "messages[].content")
    left = [[m["content"] for m in json.loads(r)["messages"]] for r in printed.stdout.splitlines()]
    assert left == [shared, [own[0], "", own[1]]]


@pytest.mark.parametrize("unit", ["word", "sentence"])
def test_a_conversation_keeps_its_system_prompt_unless_all_of_it_goes(nearkin, sentence, unit):
    prompt, other, notice = sentence(60), sentence(60), sentence(60)
    own = [sentence() for _ in range(3)]
    chats = [
        [prompt, "Hello.", f"{own[0]} {notice}"],
        [prompt, "Hello.", own[1]],
        [prompt, notice, f"{own[2]} {notice}"],
        [prompt, "Hello.", own[1]],
        [other, "Hello.", f"{own[0]} {notice}"],
    ]
    roles = "system", "user", "assistant"
    records = [
        {"m": [{"role": r, "content": c} for r, c in zip(roles, chat, strict=True)]}
        for chat in chats
    ]
    nearkin.write("in.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    printed = nearkin.run("trim", "in.jsonl", "-o-", "--text-field=m[].content", "--unit", unit)
    left = [[m["content"] for m in json.loads(r)["m"]] for r in printed.stdout.splitlines()]
    assert left == [chats[0], chats[1], [prompt, "", own[2]], chats[4]]


def test_annotations_give_the_spans_that_would_be_cut(nearkin, sentence, passage):
    texts = {"a": passage, "b": f"Été. {passage} {sentence()}", "c": passage}
    nearkin.write("in.jsonl", texts)
    nearkin.write("in.csv", f"id,text\nd,{texts['b']}\n")
    nearkin.run("trim", "in.jsonl", "in.csv", "-o", "out", "--annotate")
    marked = rows(nearkin, "out/kept/in.jsonl")
    assert {row["id"]: row["text"] for row in marked} == texts
    spans = [row["nearkin_cuts"] for row in marked]
    assert spans == [[], [[5, 6 + len(passage)]], [[0, len(passage)]]]
    [row] = csv.DictReader((nearkin.folder / "out/kept/in.csv").open(encoding="utf8"))
    assert json.loads(row["nearkin_cuts"]) == [[0, len(texts["b"])]]


def test_boilerplate_keeps_its_first_occurrence(nearkin, sentence):
    bodies = [sentence() for _ in range(10)]
    texts = {i: f"Home | Log in\n{body}\nShare this" for i, body in enumerate(bodies)}
    texts[9] = texts[9].replace("Share", "Print")
    nearkin.run("trim", nearkin.write("in.jsonl", texts), "-o", "out", "--boilerplate")
    left = [row["text"] for row in rows(nearkin, "out/kept/in.jsonl")]
    assert left == [texts[0], *(text.partition("\n")[2] for text in list(texts.values())[1:])]
    assert all(row["boilerplate"] for row in rows(nearkin, "out/cuts.jsonl"))


def test_a_line_with_other_signs_is_not_the_boilerplate(nearkin):
    texts = {i: "C++\nTotal: +5\nShare this" for i in range(10)}
    texts[10] = "C#\nTotal: -5\nSHARE THIS!"
    texts[11] = "c++\nTotal: \uff0b5\nMine"
    printed = nearkin.run("trim", nearkin.write("in.jsonl", texts), "-o", "-", "--boilerplate")
    left = [json.loads(line)["text"] for line in printed.stdout.splitlines()]
    assert left == [texts[0], "C#\nTotal: -5", "Mine"]


def test_dedup_does_not_trim_what_symbols_tell_apart(nearkin):
    nearkin.write("in.jsonl", {1: "a = b + c * d", 2: "a = b - c / d"})
    done = nearkin.run("dedup", "in.jsonl", "--trim", "--symbols", "-o", "-", code=2)
    assert done.stdout == b"" and b"--symbols tells apart" in done.stderr


@pytest.mark.parametrize(
    ("name", "content", "fields"),
    [
        ("in.jsonl", '{"m": ["Rain fell all day."]}\n', ["m[0]", "m[-1]"]),
        ("in.jsonl", '{"m": ["Rain fell \\u0061ll day.", 1.5]}\n', ["m[0]", "m[]"]),
        ("in.csv", "m\nRain fell all day.\n", ["m", "M"]),
    ],
)
def test_a_string_that_two_fields_reach_does_not_repeat_itself(nearkin, name, content, fields):
    named = [f"--text-field={field}" for field in fields]
    nearkin.run("trim", nearkin.write(name, content), *named, "--words", "4", "-o", "out")
    assert rows(nearkin, "out/cuts.jsonl") == []


def test_equal_strings_in_two_fields_are_a_repeat(nearkin):
    nearkin.write("in.jsonl", json.dumps({"m": ["Rain fell all day."] * 2}) + "\n")
    named = ["--text-field=m[0]", "--text-field=m[]"]
    printed = nearkin.run("trim", "in.jsonl", *named, "--words", "4", "-o", "-").stdout
    assert json.loads(printed) == {"m": ["Rain fell all day.", ""]}


def test_dedup_then_trim_in_one_run_names_the_users_own_lines(nearkin, sentence, passage):
    body, lost = " ".join(sentence(40) for _ in range(30)), sentence(60)
    texts = {"a": body, "near": f"{body} {lost}", "b": f"{sentence(60)} {lost} {passage}"}
    texts |= {"c": f"{passage} {sentence(60)}", "within": passage}
    nearkin.write("in.jsonl", texts)
    [summary] = nearkin.json("dedup", "in.jsonl", "-o", "both", "--trim")
    assert (summary["kept"], summary["removed"], summary["trim"]["emptied"]) == (3, 1, 1)
    nearkin.run("dedup", "in.jsonl", "-o", "first")
    nearkin.run("trim", "first", "-o", "second")
    both = result(nearkin, "both")
    assert both["kept/in.jsonl"] == result(nearkin, "second")["kept/in.jsonl"]
    assert lost.encode() in both["kept/in.jsonl"]
    assert both["removed.jsonl"] == result(nearkin, "first")["removed.jsonl"]
    cuts = rows(nearkin, "both/cuts.jsonl")
    assert [(r["file"], r["line"], r["kept_line"]) for r in cuts] == [
        ("in.jsonl", 4, 3),
        ("in.jsonl", 5, 3),
    ]

    nearkin.run("dedup", "in.jsonl", "-o", "both", "--trim", "--annotate", "--overwrite")
    marks = [
        (r["nearkin_duplicate"], len(r["nearkin_cuts"]))
        for r in rows(nearkin, "both/kept/in.jsonl")
    ]
    assert marks == [(False, 0), (True, 0), (False, 0), (False, 1), (False, 1)]
    nearkin.run("dedup", "in.jsonl", "-o", "both", "--overwrite")
    assert "cuts.jsonl" not in result(nearkin, "both")
    assert "--trim" in nearkin.error("dedup", "in.jsonl", "--dry-run", "--unit", "line")


def test_a_result_is_read_without_its_kept_folder(nearkin, passage):
    nearkin.write("in/deep/a.jsonl", {"a": passage})
    nearkin.run("dedup", "in", "-o", "days/1")
    nearkin.run("dedup", "days/1", "-o", "again")
    nearkin.run("trim", "days", "-o", "all")
    assert list(result(nearkin, "again/kept")) == ["deep/a.jsonl"]
    assert list(result(nearkin, "all/kept")) == ["1/deep/a.jsonl"]


def test_threads_memory_and_a_break_change_nothing(nearkin, sentence):
    chance, pool = random.Random(1), [sentence(30) for _ in range(4000)]
    starts = (chance.randrange(len(pool)) for _ in range(11_000))
    texts = {i: f"Page {i}. " + " ".join(pool[at : at + 4]) for i, at in enumerate(starts)}
    nearkin.write("in.jsonl", texts)
    assert (nearkin.folder / "in.jsonl").stat().st_size > 9 << 20  # Two pieces.
    nearkin.run("trim", "in.jsonl", "-o", "one", "--threads", 1)
    left = " ".join(row["text"] for row in rows(nearkin, "one/kept/in.jsonl"))
    used = {words for text in texts.values() for words in text.split(". ")[1:-1]}
    assert used <= set(left.split(". ")) and len(left) < 3 * len(" ".join(pool))

    def fill_the_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1 << 20, 1 << 20))

    command = ["trim", "in.jsonl", "-o", "out", "--threads", 4, "--memory", "96M"]
    assert "cannot write" in nearkin.error(*command, preexec_fn=fill_the_disk)
    assert os.listdir(nearkin.folder / "out") == ["unfinished"]
    assert b"resuming" in nearkin.run(*command).stderr
    assert result(nearkin, "out") == result(nearkin, "one")


def test_a_line_that_spans_several_pieces_is_read_once(nearkin, passage):
    texts = {"a": passage, "endless": "again " * 2_200_000, "b": passage, "c": "Goodbye."}
    nearkin.run("trim", nearkin.write("in.jsonl", texts), "-o", "out", "--unit", "word")
    left = {row["id"]: row["text"].split() for row in rows(nearkin, "out/kept/in.jsonl")}
    assert left == {"a": passage.split(), "endless": ["again"] * 50, "c": ["Goodbye."]}
    cuts = [(row["line"], row["kept_line"]) for row in rows(nearkin, "out/cuts.jsonl")]
    assert cuts == [(2, 2), (2, 2), (3, 1)]


@pytest.mark.parametrize("command", [["trim"], ["dedup", "--trim"]])
def test_the_report_shows_common_passages_and_cuts(nearkin, browser, sentence, passage, command):
    texts = {f"<i>{i}</i>": f"</script> {sentence(60)} {passage} {sentence()}" for i in range(4)}
    nearkin.run(*command, nearkin.write("in.jsonl", texts), "-o", "out")
    browser.open(nearkin.folder / "out/report.html")
    assert browser.texts(".common .times b") == ["3×"]
    assert browser.texts(".common mark") == [passage[:-1]]
    assert browser.texts(".cut del") == [f"{passage} "] * 3
    assert browser.texts(".cut .muted") == ["Kept in <i>0</i> in.jsonl:1"] * 3
