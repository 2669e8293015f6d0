"""Records as pipelines hold them: chats, JSON arrays, crawls, benchmarks and pipes."""

import bz2
import gzip
import io
import json
import lzma
import os
import re
import shlex
import subprocess
import zipfile
import zlib
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CODECS = {".gz": gzip, ".xz": lzma, ".bz2": bz2}


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def chat(name, *turns, system=None):
    prompt = [{"role": "system", "content": system}] if system else []
    return {"id": name, "messages": prompt + [{"role": "user", "content": turn} for turn in turns]}


def warc(kind, address, block, **headers):
    headers = {
        "WARC-Type": kind,
        "WARC-Target-URI": address,
        "WARC-Record-ID": f"<urn:{kind}:{address}>",
        **{name.replace("_", "-"): value for name, value in headers.items()},
        "Content-Length": len(block),
    }
    head = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"WARC/1.0\r\n{head}\r\n".encode() + block + b"\r\n\r\n"


def wet(address, text):
    return warc("conversion", address, text.encode(), Content_Type="text/plain")


def fetch(address, body, *headers, status="200 OK"):
    head = "".join(f"{line}\r\n" for line in (f"HTTP/1.1 {status}", *headers, ""))
    return (
        warc("request", address, b"GET / HTTP/1.1\r\n\r\n")
        + warc("response", address, head.encode() + body)
        + warc("metadata", address, b"fetchTimeMs: 1\r\n")
    )


def removed(nearkin, output="out"):
    rows = (nearkin.folder / output / "removed.jsonl").read_text().splitlines()
    return [json.loads(row)["id"] for row in rows]


def result(nearkin, path):
    return (nearkin.folder / "out" / path).read_bytes()


@pytest.mark.parametrize("suffix", [".xz", ".bz2"])
def test_xz_and_bzip2_are_written_back_and_damage_is_named(nearkin, prose, suffix):
    codec, one, two = CODECS[suffix], lines({"text": prose(30)}), lines({"text": prose(30)})
    name = nearkin.write(f"a.jsonl{suffix}", codec.compress(one + one) + codec.compress(two))
    cut = nearkin.write(f"b.jsonl{suffix}", codec.compress(one) + codec.compress(two)[:-20])
    assert cut in nearkin.error("dedup", name, cut, "-o", "out", code=1)
    assert codec.decompress(result(nearkin, f"kept/{name}")) == one + two
    assert codec.decompress(result(nearkin, f"kept/{cut}")) == b""
    assert result(nearkin, f"unreadable/{cut}") == (nearkin.folder / cut).read_bytes()


@pytest.mark.parametrize(("indent", "encoding"), [(None, "utf-8"), (2, "utf-8-sig"), (1, "utf-16")])
def test_a_json_array_stays_an_array_whichever_records_go(nearkin, prose, indent, encoding):
    # The first blocks lose every record, and so does the last.
    old, new = ([{"text": prose(400)} for _ in range(count)] for count in (200, 100))
    records = [*old, *new[:50], 7, {"text": None}, *new[50:], *new]
    nearkin.write("old.jsonl", lines(*old))
    nearkin.write("a.json", json.dumps(records, indent=indent).encode(encoding))
    message = nearkin.error("dedup", "a.json", "--reference", "old.jsonl", "-o", "out", code=1)
    assert "a.json:251: not a JSON object" in message
    # Each record keeps the white space after the comma before it.
    kept = result(nearkin, "kept/a.json").replace(b"[ {", b"[{")
    assert kept == json.dumps(new, indent=indent).encode(encoding)
    assert json.loads(result(nearkin, "unreadable/a.json")) == [7, {"text": None}]


def test_a_cut_off_array_gives_its_whole_records(nearkin):
    nearkin.write("a.json", '[{"text": "one"}, {"text": "two"}, {"text": "thr')
    assert "cut off" in nearkin.error("dedup", "a.json", "--annotate", "-o", "out", code=1)
    kept = json.loads(result(nearkin, "kept/a.json"))
    assert [(r["text"], r["nearkin_duplicate"]) for r in kept] == [("one", False), ("two", False)]
    assert b'{"text": "thr' in result(nearkin, "unreadable/a.json")


def test_a_wet_file_keeps_a_gzip_member_for_each_record(nearkin, prose):
    one, two = prose(30), prose(30)
    records = [warc("warcinfo", "", b"a: b"), wet("a", one), wet("b", one), wet("c", two)]
    nearkin.write("a.warc.wet.gz", b"".join(map(gzip.compress, records)))
    nearkin.run("dedup", "a.warc.wet.gz", "--id-field", "WARC-Target-URI", "-o", "out")
    assert removed(nearkin) == ["b"]
    rest, members = result(nearkin, "kept/a.warc.wet.gz"), []
    while rest:
        member = zlib.decompressobj(31)
        members.append(member.decompress(rest))
        rest = member.unused_data
    assert members == [records[0], records[1], records[3]]


def test_a_page_is_the_same_however_it_was_served(nearkin, prose):
    text = f"привет {prose(30)}"
    page, html = f"<html><script>x()</script><p>{text}".encode(), "Content-Type: text/html"
    packed = gzip.compress(page)
    chunked = b"9\r\n%b\r\n%x\r\n%b\r\n0\r\n\r\n" % (packed[:9], len(packed) - 9, packed[9:])
    copies = [
        fetch("b", chunked, html, "Transfer-Encoding: chunked", "Content-Encoding: gzip"),
        fetch("c", zlib.compress(page), html, "Content-Encoding: deflate"),
        fetch("d", page.decode().encode("koi8-r"), f"{html}; charset=KOI8-R"),
        fetch("e", text.encode(), "content-type: TEXT/PLAIN"),
    ]
    others = fetch("f", page, html, status="404 Not Found") + fetch("g", page, "Content-Type: a/b")
    nearkin.write("a.warc", fetch("a", page, html) + b"".join(copies) + others)
    nearkin.run("dedup", "a.warc", "--threshold", 1, "-o", "out")
    assert removed(nearkin) == [f"<urn:response:{address}>" for address in "bcde"]
    assert result(nearkin, "kept/a.warc") == fetch("a", page, html) + others


def test_a_damaged_warc_record_is_set_aside_and_the_rest_go_on(nearkin, prose):
    first, last = wet("a", prose(9)), wet("c", prose(9))
    damaged = wet("b", prose(9)).replace(b"Length: 71", b"Length: 50")
    nearkin.write("a.wet", first + damaged + last + first[:-9])
    assert nearkin.error("dedup", "a.wet", "-o", "out", code=1).count("damaged or cut off") == 2
    assert result(nearkin, "kept/a.wet") == first + last
    assert result(nearkin, "unreadable/a.wet") == damaged + first[:-9]


def test_the_advice_for_a_chat_can_be_pasted_into_a_shell(nearkin, prose):
    nearkin.write("a.jsonl", lines(chat("a", prose(9))))
    assert '--text-field "messages[].content"' in nearkin.error("stats", "a.jsonl")
    nearkin.write("b.jsonl", lines({"$(it's)": prose(9)}))
    assert r"--text-field '$(it'\''s)'" in nearkin.error("stats", "b.jsonl")


@pytest.fixture
def prompted(nearkin, prose):
    """Only `copy` is a duplicate. `other` has the turns of `0` under another prompt."""
    prompt, turns = prose(400), [(prose(8), prose(12)) for _ in range(20)]
    chats = [chat(str(i), *each, system=prompt) for i, each in enumerate(turns)]
    chats += [
        chat("copy", *turns[1], "ok", system=prompt),
        chat("other", *turns[0], system=prose(9)),
    ]
    return nearkin.write("chats.jsonl", lines(*chats))


@pytest.mark.parametrize(
    "options",
    ["", "--exhaustive", "--metric=cosine", "--metric=containment --keep=first --threshold=0.9"],
)
def test_a_system_prompt_neither_makes_duplicates_nor_is_ignored(nearkin, prompted, options):
    nearkin.run("dedup", prompted, "--text-field=messages[].content", *options.split(), "-o", "out")
    assert removed(nearkin) == ["copy"]


def test_a_filter_leaves_system_prompts_out(nearkin, prompted):
    nearkin.run("dedup", prompted, "--text-field", "messages[?role!=system].content", "-o", "out")
    assert removed(nearkin) == ["copy", "other"]


def test_a_system_prompt_is_known_in_other_layouts(nearkin, prose):
    prompt, turns = prose(400), [prose(20), prose(20)]
    turns.append(turns[0])
    talks = [[{"from": "system", "value": prompt}, {"from": "gpt", "value": t}] for t in turns]
    nearkin.write("a.jsonl", lines(*({"conversations": talk} for talk in talks)))
    nearkin.write("b.jsonl", lines(*({"answer": turn, "system": prompt} for turn in turns)))
    nearkin.write("c.csv", "system_prompt,answer\n" + "".join(f"{prompt},{t}\n" for t in turns))
    for name in "a.jsonl", "b.jsonl", "c.csv":
        assert nearkin.json("dedup", name, *advice(nearkin, name), "--dry-run")[0]["removed"] == 1


def advice(nearkin, name):
    return shlex.split(re.search(r"Give (.*), or whichever", nearkin.error("stats", name))[1])


def test_the_advice_keeps_chats_that_differ_only_in_their_calls_of_tools(nearkin, prose):
    question = prose(9)
    chats = [chat(name, question) for name in ("none", "Oslo", "Lima")]
    for each in chats[1:]:
        call = {"function": {"name": "weather", "arguments": json.dumps({"city": each["id"]})}}
        each["messages"].append({"role": "assistant", "content": None, "tool_calls": [call]})
    nearkin.write("a.jsonl", lines(*chats))
    nearkin.run("dedup", "a.jsonl", *advice(nearkin, "a.jsonl"), "-o", "out")
    assert removed(nearkin) == []


def test_nothing_is_dropped_for_a_prompt_that_it_shares_with_an_index(nearkin, prompted, prose):
    whole, own = (["--text-field", f"messages[{s}].content"] for s in ("", "?role!=system"))
    nearkin.run("index", "index", nearkin.write("old.jsonl", lines(chat("old", prose(9)))), *own)
    for command in (
        ["dedup", prompted, "--index", "index", "-o", "-"],
        ["add-new", "index", prompted],
    ):
        assert own[1] in nearkin.error(*command, *whole)
        nearkin.run(*command, *own)


def test_a_filter_spares_other_turns_from_trimming(nearkin, prose):
    prompt, passage, own = prose(60), prose(60), prose(9)
    nearkin.write("a.jsonl", lines(*(chat(n, passage, own + n, system=prompt) for n in "ab")))
    done = nearkin.run(
        "trim", "a.jsonl", "--text-field", "messages[?role!=system].content", "-o", "-"
    )
    assert json.loads(done.stdout.splitlines()[1]) == chat("b", "", own + "b", system=prompt)


def test_every_command_joins_several_fields(nearkin):
    nearkin.write("a.csv", "id,q,note,a\n1,one two,x,three\n")
    fields = ["--text-field", "a", "--text-field", "q"]
    nearkin.run("index", "index", "a.csv", *fields)
    assert nearkin.json("export", "index")[0]["text"] == "three\n\none two"
    assert nearkin.json("query", "index", "a.csv", *fields)


@pytest.mark.parametrize("command", [["dedup", "-o", "out"], ["index", "index"], ["stats"]])
@pytest.mark.parametrize("source", ["-", "a.jsonl", "a.zip"])
def test_a_misspelt_field_stops_the_command(nearkin, command, source):
    content = lines({"key": 1, "text": "a", "answer": "b"})
    nearkin.write("a.jsonl", content)
    with zipfile.ZipFile(nearkin.folder / "a.zip", "w") as archive:
        archive.writestr("a.jsonl", content)
    for wrong in ["--id-field", "kye"], ["--text-field", "text", "--text-field", "anwser"]:
        message = nearkin.error(*command, source, *wrong, stdin=content)
        assert f'{wrong[0]} names "{wrong[-1]}"' in message
    nearkin.run(*command, source, "--id-field", "key", stdin=content)


def test_benchmarks_have_their_own_fields_and_counts(nearkin, prose):
    question, choices, prompt = prose(9), [prose(6) for _ in range(4)], prose(30)
    nearkin.write("bench/quiz.jsonl", lines({"question": question, "choices": choices}))
    nearkin.write("bench/code.jsonl", lines({"prompt": prompt}, {"prompt": question}))
    nearkin.write("bench/safe.jsonl", lines({"prompt": prose(30)}))
    corpus = {"question": question, "choices": " ".join(choices), "one": choices[0], "code": prompt}
    nearkin.write("a.jsonl", {k: f"{prose(20)} {text} {prose(20)}" for k, text in corpus.items()})
    command = ["dedup", "a.jsonl", "--decontaminate", "bench", "-o", "out"]
    assert "Give --decontaminate-field prompt" in nearkin.error(*command)
    for field in "question", "choices[]", "prompt":
        command += ["--decontaminate-field", field]
    assert '--decontaminate-field names "x"' in nearkin.error(*command, command[-2], "x")
    assert nearkin.json(*command)[0]["benchmarks"] == [
        {"name": "bench/code.jsonl", "items": 2, "contaminated": 2},
        {"name": "bench/quiz.jsonl", "items": 1, "contaminated": 2},
        {"name": "bench/safe.jsonl", "items": 1, "contaminated": 0},
    ]
    assert removed(nearkin) == ["question", "choices", "code"]


def test_standard_output_has_the_kept_records_and_nothing_else(nearkin, prose):
    one, two, three = (lines({"text": prose(30)}) for _ in range(3))
    nearkin.write("a.jsonl", one + two[:-1])
    nearkin.write("b.jsonl.xz", lzma.compress(b"\xef\xbb\xbf" + three + one))
    done = nearkin.run(
        "dedup", "a.jsonl", "b.jsonl.xz", "-", "-o", "-", "--json", stdin=two + b"{\n", code=1
    )
    assert done.stdout == one + two + three
    assert json.loads(done.stderr.splitlines()[-1])["removed"] == 2
    assert sorted(os.listdir(nearkin.folder)) == ["a.jsonl", "b.jsonl.xz"]


def test_printed_tables_share_one_header_and_unlike_inputs_are_refused(nearkin):
    for name, content in ("a.csv", "id,text\n1,a\n"), ("b.csv", "id,text\n2,a\n3,b\n"):
        nearkin.write(name, content)
    assert nearkin.run("dedup", "a.csv", "b.csv", "-o", "-").stdout == b"id,text\n1,a\n3,b\n"
    for name, content in ("c.csv", "text,id\nc,4\n"), ("c.jsonl", {"4": "c"}), ("c.txt", "c"):
        done = nearkin.run("dedup", "a.csv", nearkin.write(name, content), "-o", "-", code=2)
        assert done.stdout == b"" and b"Name a folder" in done.stderr


def test_printed_tables_must_share_an_encoding_however_late_it_shows(nearkin):
    filler = "".join(f"{i},{'x' * 9000}\n" for i in range(1400))
    nearkin.write("old.csv", f"text,more\n{filler}café,\n".encode("cp1252"))
    nearkin.write("new.csv", "text,more\nthé,\n".encode())
    nearkin.write("plain.csv", "text,more\ntea,\n")
    done = nearkin.run("dedup", "new.csv", "old.csv", "-o", "-", code=2)
    assert done.stdout == b"" and b"old.csv: it is not in UTF-8, as new.csv is" in done.stderr
    printed = nearkin.run("dedup", "old.csv", "plain.csv", "-o", "-").stdout
    assert printed.endswith("café,\ntea,\n".encode("cp1252"))


def test_the_last_printed_record_ends_its_line(nearkin):
    assert nearkin.run("dedup", "-", "-o", "-", stdin=b'{"text":"a"}').stdout == b'{"text":"a"}\n'


@pytest.mark.parametrize("command", ["dedup", "trim"])
def test_marks_that_would_be_printed_nowhere_are_refused(nearkin, command):
    done = nearkin.run(command, "-", "-o", "-", "--annotate", stdin=b"a\na\n", code=2)
    assert done.stdout == b"" and b"plain lines have no fields" in done.stderr


def test_the_advice_for_a_wrapped_data_set_says_that_it_makes_one_document(nearkin):
    nearkin.write("a.json", lines({"data": [{"text": "one"}, {"text": "two"}]}))
    done = nearkin.run("dedup", "a.json", "--dry-run", code=2)
    assert b'reads all of "data" as one document' in done.stderr


def test_braces_in_a_pattern_give_choices(nearkin):
    for name in "a.py", "b.js", "c.txt", "{d}/e.txt", "src/f.txt", "lib/src/g.txt":
        nearkin.write(f"tree/{name}", name)
    left_out = ["--exclude", "*.{py,js}", "--exclude", "{d}", "--exclude", "/{src,test}/"]
    nearkin.run("index", "index", "tree", *left_out)
    texts = {document["text"] for document in nearkin.json("export", "index")}
    assert texts == {"c.txt", "lib/src/g.txt"}


@pytest.mark.parametrize("marks", [[], ["--annotate"]])
def test_a_file_of_several_pieces_is_printed_as_it_is_written(nearkin, prose, marks):
    padding = "x" * 9000
    records = [{"text": prose(9), "padding": padding} for _ in range(700)]
    nearkin.write("a.jsonl", lines(*records, *records[::2], *records[:400]) + lines({"text": "z"}))
    nearkin.run("dedup", "a.jsonl", *marks, "-o", "out")
    printed = nearkin.run("dedup", "a.jsonl", *marks, "-o", "-").stdout
    assert printed == result(nearkin, "kept/a.jsonl")
    kept = [r for r in map(json.loads, printed.splitlines()) if not r.get("nearkin_duplicate")]
    assert [r["text"] for r in kept] == [*(r["text"] for r in records), "z"]


@pytest.mark.parametrize("source", ["tree", "tree.zip"])
def test_patterns_choose_the_files_of_folders_and_archives(nearkin, source):
    names = ["a.py", "b.txt", "src/c.py", "src/vendor/d.py", "test/e.py", "src/test/f.py"]
    with zipfile.ZipFile(nearkin.folder / "tree.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
            nearkin.write(f"tree/{name}", name)
    choice = ["--include", "*.py", "--exclude", "vendor/", "--exclude", "/test"]
    nearkin.run("index", "index", source, *choice)
    texts = {document["text"] for document in nearkin.json("export", "index")}
    assert texts == {"a.py", "src/c.py", "src/test/f.py"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("Иванов/эссе 1.txt", "cp866"), ("Ли.txt", "cp866"), ("Müller été.txt", "cp437")],
)
def test_the_code_page_of_a_name_in_a_zip_is_recognised(nearkin, name, encoding):
    stored, data = name.encode(encoding), io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("#" * len(stored), "text")
    nearkin.write("a.zip", data.getvalue().replace(b"#" * len(stored), stored))
    nearkin.run("index", "index", "a.zip")
    assert nearkin.json("list", "index")[0]["id"] == f"a.zip/{name}"


def test_the_plain_command_names_the_package_for_parquet(nearkin):
    nearkin.write("a.parquet", b"PAR1\x15" + bytes(20))
    assert "nearkin[parquet]" in nearkin.error("dedup", "a.parquet", "-o", "out", code=1)
    assert result(nearkin, "unreadable/a.parquet") == b"PAR1\x15" + bytes(20)


def follow(nearkin, recipe):
    page = (ROOT / "docs/dedup.md").read_text()
    commands = re.search(rf"### {recipe}\n.*?```shell\n(.*?)```", page, re.DOTALL)[1]
    environment = os.environ | {"PATH": f"{nearkin.path.parent}:{os.environ['PATH']}"}
    shell = ["bash", "-e", "-o", "pipefail", "-c", commands]
    subprocess.run(shell, cwd=nearkin.folder, env=environment, check=True)


def test_the_recipe_for_a_crawl(nearkin, prose):
    one, two, three = prose(60), prose(60), prose(60)
    shards = [[wet("a", one), wet("b", two)], [wet("c", f"{one} more"), wet("d", three)]]
    for i, shard in enumerate(shards):
        nearkin.write(f"crawl/{i}.warc.wet.gz", b"".join(map(gzip.compress, shard)))
    nearkin.write("crawl/wet.paths", "0.warc.wet.gz")
    follow(nearkin, "A crawl, from WET to clean shards")
    assert removed(nearkin, "clean") == ["c"]
    kept = sorted((nearkin.folder / "clean/kept").iterdir())
    assert [gzip.decompress(path.read_bytes()) for path in kept] == [
        b"".join(shards[0]),
        shards[1][1],
    ]


def test_the_recipe_for_chats(nearkin, prose):
    question, one, two, asked = prose(40), prose(40), prose(40), prose(9)
    prompt = prose(900)
    chats = [chat(n, question, a, system=prompt) for n, a in (("a", one), ("b", two), ("c", one))]
    nearkin.write("chats.jsonl", lines(*chats, chat("d", f"Tell me: {asked}", prose(40))))
    nearkin.write("quiz.jsonl", lines({"question": asked, "choices": [prose(3), prose(3)]}))
    follow(nearkin, "A chat data set")
    assert (nearkin.folder / "clean.jsonl").read_bytes() == lines(*chats[:2])


def test_the_recipe_for_code(nearkin, prose):
    licence, body = prose(400), prose(20)
    nearkin.write("repo/LICENSE", licence)
    files = {"a.py": body, "b/a.py": body, "c.py": prose(20), "vendor/a.py": body}
    files |= {"d.html": "<script>pay(1)</script>", "e.html": "<script>draw(1)</script>"}
    for name, code in files.items():
        nearkin.write(f"repo/{name}", f"{licence}\n{code}")
    follow(nearkin, "A code repository")
    assert removed(nearkin, "clean") == ["repo/b/a.py"]
    assert sorted(os.listdir(nearkin.folder / "clean/kept")) == ["a.py", "c.py", "d.html", "e.html"]


def test_the_recipe_for_today_against_yesterday(nearkin, prose):
    one, two = prose(60), prose(60)
    nearkin.write("monday/a.jsonl", {"old": one})
    nearkin.write("tuesday/a.jsonl", {"again": one, "new": two, "twice": two})
    follow(nearkin, "Today against yesterday")
    assert removed(nearkin, "clean/tuesday") == ["again", "twice"]
    assert {row["id"] for row in nearkin.json("list", "seen")} == {"old", "new"}
