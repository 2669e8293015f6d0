import gzip
import json
import os
import resource
import subprocess

import pytest

ROWS = {"1": 'Zoë said, "café"; so', "2": "two\nlines – naïve é"}


def read(nearkin, *inputs, code=0, **options):
    errors = nearkin.error("index", "index", *inputs, code=code, **options)
    return {row["id"]: row["text"] for row in nearkin.json("export", "index")}, errors


def table(separator=",", end="\n", header=("id", "text")):
    rows = [header, *((key, '"' + text.replace('"', '""') + '"') for key, text in ROWS.items())]
    return "".join(separator.join(row) + end for row in rows)


def lines(**options):
    return "".join(json.dumps({"id": int(k), "text": t}, **options) + "\n" for k, t in ROWS.items())


def zstd(text):
    return subprocess.run(["zstd", "-c"], input=text.encode(), capture_output=True).stdout


SAME_ROWS = {
    "plain.csv": table(),
    "semicolons.csv": table(";", "\r\n").encode("cp1252"),
    "titled.csv": "Export of today\n,\n" + table(header=(" ID", "Text ")) + "\n,\n",
    "excel.tsv": table("\t", "\r\n").encode("utf-16"),
    "marked.CSV": table().encode("utf-8-sig"),
    "escaped.jsonl": lines(),
    "untidy.jsonl": "\ufeff" + lines(ensure_ascii=False).replace("}\n", "}\r\n\r\n").strip(),
    "members.json.gz": b"".join(gzip.compress(x.encode()) for x in lines().splitlines(True)),
    "frames.jsonl.zst": b"".join(map(zstd, lines().splitlines(True))),
    "no-extension": lines(),
}


@pytest.mark.parametrize("name", SAME_ROWS)
def test_files_as_people_save_them_give_the_same_records(nearkin, name):
    assert read(nearkin, nearkin.write(name, SAME_ROWS[name]))[0] == ROWS


@pytest.mark.parametrize("name", ["plain.csv", "escaped.jsonl", "members.json.gz"])
def test_standard_input_is_recognised(nearkin, name):
    content = SAME_ROWS[name]
    stdin = content if isinstance(content, bytes) else content.encode()
    assert read(nearkin, "-", stdin=stdin)[0] == ROWS


@pytest.mark.parametrize(
    "text", ["é", "café", "it’s", "x" * 200_000 + " ends – in é", "é first"], ids=len
)
def test_windows_1252_is_recognised_wherever_it_shows(nearkin, text):
    assert read(nearkin, nearkin.write("a.txt", (text + "\n").encode("cp1252")))[0] == {
        "a.txt": text + "\n"
    }


def test_odd_values_stay_distinct_and_bad_records_are_named(nearkin):
    records = [
        r'{"id": "a\ud800", "text": "half an emoji \ud83d in a text that is long enough"}',
        r'{"id": "a\ud801", "text": "nul \u0000 here"}',
        '{"id": 12345678901234567890123, "text": "big"}',
        '{"id": 1.50, "text": "spelled"}',
        '{"id": "null", "text": null}',
        '{"id": "deep", "text": "x", "more": ' + "[" * 100_000 + "]" * 100_000 + "}",
        '{"text": "no id"}',
    ]
    found, errors = read(nearkin, nearkin.write("in.jsonl", "\n".join(records)), code=1)
    assert found == {
        r"a\ud800": "half an emoji \ufffd in a text that is long enough",
        r"a\ud801": "nul \0 here",
        "12345678901234567890123": "big",
        "1.50": "spelled",
        "in.jsonl:7": "no id",
    }
    assert "in.jsonl:5: " in errors and "in.jsonl:6: the JSON is nested deeper" in errors


def test_a_cut_off_gzip_gives_its_whole_records_and_says_so(nearkin, prose):
    texts = {str(i): prose(50) for i in range(200)}
    whole = gzip.compress((nearkin.folder / nearkin.write("a.jsonl", texts)).read_bytes())
    found, errors = read(nearkin, nearkin.write("a.jsonl.gz", whole[: len(whole) // 2]), code=1)
    assert 80 < len(found) < 120 and found.items() <= texts.items()
    assert "cut off" in errors


def test_link_loops_and_names_that_are_not_utf8(nearkin):
    for name in b"in/\xe9.txt", b"in/\xe8.txt":
        nearkin.write(os.fsdecode(name), "the same")
    os.symlink("..", nearkin.folder / "in/up")
    os.symlink("self", nearkin.folder / "in/self")
    found, errors = read(nearkin, "in", code=1)
    assert sorted(found) == [r"in/\xE8.txt", r"in/\xE9.txt"]
    assert "in/self" in errors


@pytest.mark.memory
def test_a_line_past_the_limit_is_set_aside_whole(nearkin):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (1 << 30, 1 << 30))

    long = b'{"text": "' + b"x" * (130 << 20) + b'"}\n'
    nearkin.write("in.jsonl", b'{"text": "before"}\n' + long + b'{"text": "after"}\n')
    [summary] = nearkin.json("dedup", "in.jsonl", "-o", "out", code=1, preexec_fn=cap)
    assert (summary["documents"], summary["kept"], summary["unreadable"]) == (3, 2, 1)
    assert (nearkin.folder / "out/unreadable/in.jsonl").read_bytes() == long
