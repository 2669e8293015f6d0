"""Nothing that was given is ignored, nothing unique is lost, and a second run does no harm."""

import gzip
import json
import os
import random
import shutil
import signal
import subprocess
import time

import pytest
from test_dedup import fates, line, removed, result


def test_short_benchmark_items_are_found_whole(nearkin, prose):
    five, twelve = prose(5), prose(12)
    nearkin.write("test.jsonl", {"5": five, "12": twelve, "tiny": "Yes it is", "long": prose(20)})
    texts = {
        "a": f"{prose(9)} {five.upper()}",
        "b": f"{twelve} {prose(9)}",
        "part": twelve.rsplit(" ", 1)[0] + " " + prose(9),
        "honest": f"{prose(9)} yes it is",
        "c": "yes, it is!",
    }
    nearkin.write("in.jsonl", texts)
    arguments = ["dedup", "in.jsonl", "-o", "out", "--decontaminate", "test.jsonl"]
    assert "such as tiny" in nearkin.error(*arguments, code=0)
    rows = {row["id"]: row for row in removed(nearkin)}
    assert {key: row["benchmark"] for key, row in rows.items()} == {
        "a": "5",
        "b": "12",
        "c": "tiny",
    }
    assert texts["b"][slice(*rows["b"]["span"])] == twelve


def test_a_benchmarks_system_prompt_removes_no_conversation(nearkin, prose):
    prompt, question = prose(40), prose(9)
    nearkin.write("test.jsonl", line(id="q", system=prompt, ask=question, answer=prose(9)))
    asked = {"own": prose(9), "leak": question}
    records = (line(id=key, system=prompt, ask=ask, answer=prose(9)) for key, ask in asked.items())
    nearkin.write("in.jsonl", b"".join(records))
    fields = [f"--text-field={name}" for name in ("system", "ask", "answer")]
    nearkin.run("dedup", "in.jsonl", *fields, "--decontaminate", "test.jsonl", "-o", "out")
    assert [row["id"] for row in removed(nearkin)] == ["leak"]


@pytest.mark.parametrize("option", ["--reference", "--decontaminate", "--template"])
@pytest.mark.parametrize("empty", ["folder", "empty.jsonl", "empty.txt"])
def test_an_empty_helper_is_an_error(nearkin, prose, option, empty):
    (nearkin.folder / "folder").mkdir()
    nearkin.write("empty.jsonl", b"\n")
    nearkin.write("empty.txt", b"")
    nearkin.write("full.jsonl", {"b": prose(20)})
    nearkin.write("in.jsonl", {"a": prose(20)})
    arguments = ["dedup", "in.jsonl", "-o", "out", option, "full.jsonl", option, empty]
    assert empty in nearkin.error(*arguments)


def test_a_linked_reference_counts_unless_it_is_the_input_itself(nearkin, prose):
    folder = nearkin.folder
    nearkin.write("old.jsonl", {"a": prose(20)})
    os.link(folder / "old.jsonl", folder / "hard.jsonl")
    os.symlink("old.jsonl", folder / "soft.jsonl")
    for today in "hard.jsonl", "soft.jsonl":
        assert fates(nearkin, today, "--reference", "old.jsonl") == {"a": "a"}
    for same in "./old.jsonl", "soft.jsonl":
        message = nearkin.error("dedup", "old.jsonl", "-o", "other", "--reference", same)
        assert "the input itself" in message


def test_finished_results_serve_as_references(nearkin, prose):
    old, new = prose(30), prose(30)
    nearkin.write("monday.jsonl", line(id="a", text=old) + line(id="b", text=old) + b"bad\n")
    nearkin.run("dedup", "monday.jsonl", "-o", "days/monday", code=1)
    nearkin.write("today.jsonl", {"c": old, "d": new})
    for reference in "days/monday", "days":
        assert fates(nearkin, "today.jsonl", "--reference", reference) == {"c": "a"}
    again = ["dedup", "today.jsonl", "-o", "days/today", "--reference", "days", "--overwrite"]
    for _ in range(2):
        nearkin.run(*again)
        assert [row["id"] for row in removed(nearkin, "days/today")] == ["c"]


@pytest.mark.parametrize("ids", [True, False])
def test_indexing_the_input_first_changes_no_removal(nearkin, prose, ids):
    book, old = prose(400).split(), prose(80)
    texts = [" ".join(book[i : i + 300]) for i in (0, 25, 50)]  # A chain.
    texts += [prose(40)] * 2 + [old + " more", prose(40)]
    records = (line(text=text, **{"id": f"r{i}"} if ids else {}) for i, text in enumerate(texts))
    nearkin.write("in.jsonl", b"".join(records))
    nearkin.run("index", "index", nearkin.write("old.jsonl", {"old": old}))
    for _ in range(2):
        fates(nearkin, "in.jsonl", "--index", "index")
        assert [row["line"] for row in removed(nearkin)] == [2, 5, 6]
        nearkin.run("index", "index", "./in.jsonl", "--label", "today")


def test_signs_count_against_an_index_too(nearkin):
    nearkin.run("index", "index", nearkin.write("old.jsonl", {"plus": "2 + 3", "times": "2 * 3"}))
    nearkin.write("in.jsonl", {"a": "2 - 3", "b": "2*3"})
    assert fates(nearkin, "in.jsonl", "--index", "index") == {"b": "times"}


@pytest.mark.parametrize("mine", ["kept/mine.txt", "report.html", "summary.json", "unreadable"])
def test_overwriting_spares_what_no_run_made(nearkin, prose, mine):
    arguments = ["dedup", nearkin.write("in.jsonl", {"a": prose(9)}), "-o", "out", "--overwrite"]
    nearkin.write(f"out/{mine}", "mine")
    assert "did not make" in nearkin.error(*arguments)
    assert result(nearkin) == {mine: b"mine"}
    shutil.rmtree(nearkin.folder / "out")
    nearkin.run(*arguments)
    nearkin.write("out/kept/added/later.txt", "mine")
    before = result(nearkin)
    assert "later.txt" in nearkin.error(*arguments)
    assert result(nearkin) == before


@pytest.mark.parametrize("source", ["in/a.jsonl", "in"])
def test_a_result_without_its_list_is_replaced_only_if_nothing_was_added(nearkin, prose, source):
    nearkin.write("in/a.jsonl", {"a": prose(9)})
    nearkin.write("in/b.txt", prose(9))
    arguments = ["dedup", source, "-o", "out", "--overwrite"]
    for _ in range(2):
        nearkin.run(*arguments)
        (nearkin.folder / "out/.nearkin-contents").unlink()
    time.sleep(1.1)  # Files are dated to the second.
    nearkin.write("out/kept/mine.txt", "mine")
    before = result(nearkin)
    assert "mine.txt" in nearkin.error(*arguments)
    assert result(nearkin) == before


@pytest.mark.parametrize("wrong", [["empty"], ["empty.jsonl"], ["in.jsonl", "--keep", "max:typo"]])
def test_a_run_on_the_wrong_input_leaves_the_earlier_result_as_it_was(nearkin, prose, wrong):
    (nearkin.folder / "empty").mkdir()
    nearkin.write("empty.jsonl", b"")
    for source in "empty", "empty", nearkin.write("in.jsonl", {"a": prose(9)}):
        nearkin.run("dedup", source, "-o", "out", "--overwrite")
    before = result(nearkin)
    nearkin.error("dedup", *wrong, "-o", "out", "--overwrite")
    assert result(nearkin) == before
    assert not (nearkin.folder / "out/unfinished").exists()


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--index", ""], 2, "--index: the path is empty"),
        (["--metric", "jaccard", "--weights", "count"], 2, "cosine only"),
        (["--weights", "count", "--metric", "jaccard"], 2, "cosine only"),
        (["-", "--reference", "-"], 2, "not both"),
        (["--reference", "index"], 2, "this is an index"),
        (["--decontaminate-words", 8], 0, "names no benchmark"),
    ],
)
def test_no_option_is_silently_without_effect(nearkin, prose, options, code, message):
    nearkin.run("index", "index", nearkin.write("in.jsonl", {"a": prose(9)}))
    assert message in nearkin.error("dedup", "in.jsonl", *options, "-o", "out", code=code)


@pytest.mark.parametrize(
    ("name", "content"), [("in.jsonl", line(url="u", text="a")), ("in.csv", b"url,text\nu,a\n")]
)
def test_a_misspelt_id_field_is_an_error(nearkin, name, content):
    inputs = [nearkin.write("bare.jsonl", line(text="a")), nearkin.write(name, content)]
    for command in ["pairs"], ["index", "index"]:
        assert '"uri"' in nearkin.error(*command, *inputs, "--id-field", "uri")
    assert nearkin.json("pairs", *inputs, "--id-field", "url")[0]["b"] == "u"
    assert nearkin.json("pairs", *inputs, "--id-field", "")[0]["b"].startswith(f"{name}:")


@pytest.mark.parametrize("cut", [True, False])
def test_a_damaged_compressed_shard_is_set_aside_whole(nearkin, prose, cut):
    first = line(text=prose(9))
    rest = gzip.compress(line(text=prose(90)))
    damaged = gzip.compress(first + b"bad\n") + (rest[:40] if cut else b"junk" + rest)
    nearkin.run("dedup", nearkin.write("in.jsonl.gz", damaged), "-o", "out", code=1)
    assert gzip.decompress((nearkin.folder / "out/kept/in.jsonl.gz").read_bytes()) == first
    assert (nearkin.folder / "out/unreadable/in.jsonl.gz").read_bytes() == damaged


def test_indexing_a_result_adds_what_it_kept(nearkin, prose):
    nearkin.write("in.jsonl", dict.fromkeys("ab", prose(9)))
    nearkin.run("dedup", "in.jsonl", "-o", "out")
    nearkin.run("index", "index", "out")
    assert [row["id"] for row in nearkin.json("list", "index")] == ["a"]


@pytest.mark.parametrize("options", [[], ["--format", "text"]])
def test_files_that_differ_outside_their_text_are_not_identical(nearkin, options):
    for name, call in {"a": "pay", "b": "draw", "c": "pay"}.items():
        nearkin.write(f"in/{name}.html", f"<div>Loading</div><script>{call}(1)</script>")
    assert fates(nearkin, "in", "--identical", *options) == {"in/c.html": "in/a.html"}


def test_a_text_that_is_short_without_its_template_keeps_its_signs(nearkin, prose):
    rules = prose(400)
    sums = {"a": "12 + 7", "b": "12 - 7", "c": "12 + 7"}
    nearkin.write("in.jsonl", {key: f"{rules}\nWhat is {asked}?" for key, asked in sums.items()})
    assert fates(nearkin, "in.jsonl", "--template", nearkin.write("rules.txt", rules)) == {"c": "a"}


def test_a_template_holds_nothing_together(nearkin, prose):
    licence, code = prose(300), prose(12)
    nearkin.write("LICENSE", licence)
    files = {"a.h": code, "b.h": prose(12), "c.h": code, "d.h": "", "e.h": ""}
    for name, text in files.items():
        nearkin.write(f"src/{name}", f"/* {licence} */\n{text}\n")
    assert len(fates(nearkin, "src")) == 4
    expected = {"src/c.h": "src/a.h", "src/e.h": "src/d.h"}
    assert fates(nearkin, "src", "--template", "LICENSE") == expected
    rows = nearkin.json("pairs", "src", "--template", "LICENSE")
    assert {row["b"]: row["a"] for row in rows} == expected


def test_bands_fitted_to_a_sample_remove_what_exhaustive_search_does(nearkin):
    chance = random.Random(1)
    words = ["".join(chance.choices("etaoinshr", k=5)) for _ in range(60)]
    texts = [" ".join(chance.choices(words, k=14)) for _ in range(40_000)]
    nearkin.write("in.jsonl", dict(enumerate(texts + [text + "s" for text in texts[:300]])))
    found = fates(nearkin, "in.jsonl", "--chars", 3)
    settings = json.loads(result(nearkin)["summary.json"])["settings"]
    assert settings["r"] > 5 and settings["recall"] >= 0.999
    truth = fates(nearkin, "in.jsonl", "--chars", 3, "--exhaustive")
    assert len(truth) >= 300 and found == truth


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, None])
def test_pairs_of_many_copies_start_at_once_and_leave_nothing(nearkin, prose, stop):
    nearkin.write("in.jsonl", dict.fromkeys(map(str, range(20_000)), prose(30)))
    (temporary := nearkin.folder / "temporary").mkdir()
    with subprocess.Popen(
        [nearkin.path, "pairs", "in.jsonl", "--json"],
        cwd=nearkin.folder,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        assert json.loads(process.stdout.readline()) == {"a": "0", "b": "1", "similarity": 1}
        assert sum(p.stat().st_size for p in temporary.rglob("*")) < 50e6
        if stop:
            process.send_signal(stop)
        else:
            process.stdout.close()
        process.wait(timeout=20)
    assert os.listdir(temporary) == []


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("source", ["-", "in.jsonl"])
def test_a_signal_ends_pairs_while_it_waits_on_a_pipe(nearkin, prose, source, stop):
    nearkin.write("in.jsonl", dict.fromkeys(map(str, range(1000)), prose(30)))
    (temporary := nearkin.folder / "temporary").mkdir()
    with subprocess.Popen(
        [nearkin.path, "pairs", source],
        cwd=nearkin.folder,
        env=os.environ | {"TMPDIR": str(temporary)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(stop, signal.SIG_DFL),
    ) as process:
        if source == "-":
            process.stdin.write(b"more than a pipe holds\n" * 10_000)
            process.stdin.flush()
        else:
            process.stdout.readline()
        time.sleep(0.3)  # For the one pipe to run dry, or the other to fill.
        process.send_signal(stop)
        assert process.wait(timeout=20) == -stop
    assert os.listdir(temporary) == []
