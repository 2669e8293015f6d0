import importlib.metadata
import math
import os
import re
import signal
import threading
import time
from pathlib import Path

import numpy as np
import pytest

import nearkin as nk

DATA = Path(__file__).resolve().parents[2] / "data"


def test_the_package_and_both_commands_have_one_version(nearkin, command):
    assert importlib.metadata.version("nearkin") == nk.__version__
    for program in nearkin, command:
        assert program.run("--version").stdout.decode() == f"nearkin {nk.__version__}\n"
    assert command.error("pairs", "absent.jsonl") == nearkin.error("pairs", "absent.jsonl")


@pytest.mark.parametrize("kind", [list, tuple, iter, np.array, lambda texts: enumerate(texts, 7)])
def test_pairs_of_strings_are_named_by_position(texts, truth, kind):
    assert nk.pairs(kind(texts), threshold=0.8) == truth


def test_pairs_of_a_mapping_and_of_files_are_named_by_key_and_id(nearkin, texts, truth):
    named = {f"d{i}": text for i, text in enumerate(texts)}
    expected = [(f"d{i}", f"d{j}", similarity) for i, j, similarity in truth]
    path = nearkin.folder / nearkin.write("in.jsonl", named)
    assert nk.pairs(named) == nk.pairs(path) == nk.pairs([path]) == nk.pairs(str(path)) == expected


def test_names_of_files_are_never_compared_in_place_of_the_files(tmp_path, monkeypatch, prose):
    monkeypatch.chdir(tmp_path)
    Path("data/more").mkdir(parents=True)
    names, text = ["a.txt", "b.txt"], prose(50)
    for name in names:
        Path(name).write_text(text)
    with nk.Index("index") as index:
        for call in nk.pairs, nk.dedup, nk.trim, nk.signatures, index.add_many, index.query_many:
            for given in names, ["data/more"]:
                with pytest.raises(ValueError, match=r"Path\(name\)"):
                    call(given)
    with pytest.raises(ValueError, match=r"Path\('a.txt'\)"):
        nk.compare(*names)
    assert nk.pairs([Path(name) for name in names]) == [("a.txt", "b.txt", 1)]
    for texts in iter(names), ["a.txt", "c.txt"], ["a.txt", "a\0b"], ["data", "."]:
        assert len(nk.signatures(texts)) == 2


@pytest.mark.parametrize("kind", [list, set, iter, np.array])
def test_any_iterable_repeats_an_option(tmp_path, kind):
    for name in "a.txt", "b.txt", "c.md", "d.html":
        (tmp_path / name).write_text("the same words")
    assert len(nk.pairs(tmp_path, exclude=kind(["*.md", "*.html"]))) == 1


def test_an_iterator_too_large_to_hold_is_spilled(texts, truth, tmp_path, monkeypatch):
    def long():
        yield from (f"{i} {'.' * (1 << 20)}" for i in range(70))
        yield from texts

    assert nk.pairs(long()) == [(i + 70, j + 70, similarity) for i, j, similarity in truth]
    monkeypatch.setenv("TMPDIR", str(tmp_path / "absent"))
    with pytest.raises(FileNotFoundError, match="TMPDIR"):
        nk.signatures(long())


def test_no_documents_give_empty_results():
    assert nk.pairs([]) == []
    assert nk.dedup(iter([]))[:2] == ([], [])
    assert nk.signatures([]).shape == (0, 128)


def test_dedup_says_what_stays_and_why(texts, truth):
    result = nk.dedup(texts)
    assert result.removed == [(j, i, similarity) for i, j, similarity in truth]
    assert result.kept == sorted(set(range(60)) - {j for _, j, _ in truth})
    assert result.summary["removed"] == len(truth)
    assert nk.dedup({"x": "Héllo wörld", "y": "héllo, wörld!"}, keep="longest")[:2] == (
        ["y"],
        [("x", "y", 1)],
    )


def test_dedup_names_references_and_benchmarks_by_id(nearkin, texts):
    other = nearkin.folder / nearkin.write("other.jsonl", {"old": texts[0]})
    assert nk.dedup(texts[:2], reference=other)[:2] == ([1], [(0, "old", 1)])
    assert nk.dedup(texts[:2], decontaminate=[other]).removed == [(0, "old", None)]


def test_what_cannot_be_read_is_a_warning_and_is_kept():
    with pytest.warns(nk.InputWarning) as caught:
        result = nk.dedup(["a b", None, "\udcff\udcfe", "\udcfd\udcfc", "a b"])
    assert result.kept == [0, 1, 2, 3]
    assert "null" in str(caught[0].message)
    assert caught[0].filename == __file__


def test_dedup_of_files_writes_what_the_command_writes(nearkin, texts, monkeypatch):
    monkeypatch.chdir(nearkin.folder)
    nearkin.write("-in.jsonl", dict(enumerate(texts)))
    assert [nk.dedup(["-in.jsonl"], "a")] == [nk.dedup(Path("-in.jsonl"), output=Path("b"))]
    nearkin.run("dedup", "-o", "c", "--", "-in.jsonl")
    for name in "kept/-in.jsonl", "removed.jsonl", "summary.json":
        assert Path("a", name).read_bytes() == Path("c", name).read_bytes()
    assert nk.dedup("-in.jsonl", dry_run=True)["documents"] == 60


def test_errors_are_ordinary_exceptions_with_the_commands_messages(nearkin, texts):
    nearkin.write("in.jsonl", {"a": "b"})
    for name, value in ("threshold", 2), ("shingle", 0), ("hash", "md5"), ("memory", 5):
        with pytest.raises(ValueError) as raised:
            nk.pairs(texts, **{name: value})
        printed = nearkin.error("pairs", "in.jsonl", f"--{name}", value)
        assert printed.replace(f"--{name}", f"`{name}`") == f"nearkin: {raised.value}\n"
    with pytest.raises(ValueError, match="treshold"):
        nk.pairs(texts, treshold=0.5)
    with pytest.raises(FileNotFoundError, match="absent"):
        nk.pairs(nearkin.folder / "absent")
    with pytest.raises(TypeError, match="document 1 is of type bytes"):
        nk.pairs(["a", b"b"])
    with pytest.raises(ZeroDivisionError):
        nk.pairs(str(1 / n) for n in (1, 0))


def test_other_threads_run_and_ctrl_c_stops_the_work(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    # A job started in the background inherits the signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt():
        while not any(tmp_path.iterdir()):  # The working folder: the engine has begun.
            time.sleep(0.005)
        os.kill(os.getpid(), signal.SIGINT)

    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        nk.pairs(["word " * 1_000_000] * 100_000, threshold=0.5, memory="1G")  # Half a terabyte.
    assert not any(tmp_path.iterdir())


def test_signatures_agree_as_often_as_the_theory_says(texts, jaccard):
    similarity = jaccard(texts[58], texts[59])
    values = nk.signatures(texts, size=4096)
    assert (values.shape, values.dtype) == ((60, 4096), np.uint32)
    assert (values[58] == values[59]).mean() == pytest.approx(similarity, abs=0.03)
    assert (values[0] == values[1]).mean() < 0.01
    assert (nk.signatures(iter(texts), size=5, threads=1) == values[:, :5]).all()

    bits = nk.signatures(texts, hash="simhash", size=4096)
    assert (bits.shape, bits.dtype) == ((60, 64), np.uint64)
    angle = math.acos(2 * similarity / (1 + similarity))
    differing = np.unpackbits((bits[58] ^ bits[59]).view(np.uint8)).mean()
    assert differing == pytest.approx(angle / math.pi, abs=0.03)
    with pytest.raises(ValueError, match="null"):
        nk.signatures(["a", None])


def test_tune_keeps_the_recall_asked_for():
    chosen = nk.tune(near=0.8, far=0.3, recall=0.99, false_positive=0.01)
    assert 1 - (1 - 0.8 ** chosen["r"]) ** chosen["t"] >= 0.99
    assert 1 - (1 - 0.3 ** chosen["r"]) ** chosen["t"] <= 0.01


def test_compare_gives_offsets_into_the_strings(nearkin, prose):
    shared = prose(60)
    a, b = f"né 😀 {prose(80)}. {shared}. {prose(80)}", f"{prose(50)}. {shared}"
    found = nk.compare(a, b)
    [passage] = found["passages"]
    assert a[slice(*passage["a"])].strip(".") == b[slice(*passage["b"])] == shared
    paths = [nearkin.folder / nearkin.write(f"{i}.txt", text) for i, text in enumerate((a, b))]
    assert nk.compare(*paths) == {**found, "a": str(paths[0]), "b": str(paths[1])}
    with pytest.raises(TypeError):
        nk.compare(a, paths[1])


def test_check_gives_what_the_command_prints(nearkin):
    report = nearkin.folder / "report.html"
    with pytest.warns(nk.InputWarning, match="scan.pdf"):
        found = nk.check(DATA / "class", sources=DATA / "sources", report=report)
    assert found == nearkin.json("check", DATA / "class", "--sources", DATA / "sources", code=1)
    assert report.exists()


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    page = (DATA.parent / "docs/python.md").read_text()
    examples = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    assert len(examples) == 2
    exec("".join(examples), {})


def test_check_takes_texts_by_name(prose):
    shared = prose(100)
    essays = {"ann": f"{prose(100)} {shared}", "bo": f"{shared} {prose(300)}", "cy": prose(200)}
    scores = {line["id"]: line["score"] for line in nk.check(essays)}
    assert scores == pytest.approx({"ann": 0.5, "bo": 0.25, "cy": 0})


def test_an_empty_list_of_paths_makes_no_result(tmp_path):
    with pytest.raises(ValueError, match="empty"):
        nk.dedup([], tmp_path / "out")
