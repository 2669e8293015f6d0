import random
from collections import Counter

import pytest

FOOTER = "All rights reserved. Reproduction without written permission is forbidden"
BANNER = "Subscribe to our weekly newsletter today"


def shingles(text):
    words = text.lower().replace(".", "").split()
    return {tuple(words[i : i + 5]) for i in range(len(words) - 4)}


@pytest.fixture
def corpus(prose):
    return {
        str(i): " ".join([BANNER] * 2 * (i % 5 == 0) + [prose(60)] + [FOOTER] * (i % 2 == 0))
        for i in range(200)
    }


def exact(count):
    return {"estimate": count, "low": count, "high": count}


def test_a_small_corpus_is_counted_exactly(nearkin, corpus):
    corpus["copy"] = corpus["1"]
    [stats] = nearkin.json("stats", nearkin.write("a.jsonl", corpus))
    assert stats["documents"] == 201
    assert stats["distinct_documents"] == exact(200)
    assert stats["distinct_shingles"] == exact(len(set().union(*map(shingles, corpus.values()))))
    assert stats["distinct_words"] == exact(len(set(" ".join(corpus.values()).lower().split())))
    footer, banner, copy = stats["top_phrases"]
    assert (footer["text"], footer["documents"]) == (FOOTER, 100)
    assert BANNER in banner["text"] and banner["documents"] == 40
    assert (copy["text"], copy["documents"]) == (corpus["1"], 2)


@pytest.mark.parametrize("update", ["conservative", "plain"])
def test_a_crowded_sketch_gives_true_bounds_and_invents_no_phrase(nearkin, corpus, update):
    options = ["--memory", "24K", "--epsilon", 0.1, "--update", update]
    [stats] = nearkin.json("stats", nearkin.write("a.jsonl", corpus), *options)
    counts = Counter(s for text in corpus.values() for s in shingles(text))
    assert stats["distinct_shingles"]["low"] < len(counts) < stats["distinct_shingles"]["high"]
    assert len(stats["top_phrases"]) >= 2
    for phrase in stats["top_phrases"]:
        truth = min(counts[s] for s in shingles(phrase["text"]))
        assert 2 <= phrase["low"] <= truth <= phrase["documents"] < 2 * truth


def test_threads_pipes_and_file_boundaries_change_nothing(nearkin):
    chance = random.Random(1)
    words = [f"word{i}" for i in range(12)]
    texts = [(str(i), " ".join(chance.choices(words, k=300))) for i in range(1500)]
    whole = nearkin.write("a.jsonl", dict(texts))
    parts = [nearkin.write(f"{i}.jsonl", dict(texts[i : i + 300])) for i in range(0, 1500, 300)]
    piped = (nearkin.folder / whole).read_bytes()
    sketches = set()
    for inputs, threads in [([whole], 1), ([whole], 5), (parts, 2), (["-"], 3)]:
        options = ["--threads", threads, "--memory", "1M", "--save", "s"]
        nearkin.run("stats", *inputs, *options, stdin=piped)
        sketches.add((nearkin.folder / "s").read_bytes())
    assert len(sketches) == 1


def test_merged_sketches_equal_one_pass(nearkin, corpus):
    items = list(corpus.items())
    options = ["--epsilon", 0.1, "--update", "plain", "--seed", 4]
    for name, part in ("a", items[:77]), ("b", items[77:]):
        nearkin.run("stats", nearkin.write(f"{name}.jsonl", dict(part)), "--save", name, *options)
    whole = nearkin.json("stats", "a.jsonl", "b.jsonl", *options)
    assert nearkin.json("stats", "--merge", "a", "--merge", "b") == whole
    assert nearkin.json("stats", "--merge", "a", "b.jsonl") == whole


def test_two_corpora_give_their_overlap(nearkin, prose):
    texts = [(str(i), prose(14)) for i in range(50)]
    nearkin.run("stats", nearkin.write("a.jsonl", dict(texts[:40])), "--save", "a")
    [stats] = nearkin.json("stats", nearkin.write("b.jsonl", dict(texts[30:])), "--compare", "a")
    overlap = stats["overlap"]
    assert (overlap["shared_documents"], overlap["shared_shingles"]) == (exact(10), exact(100))
    assert [overlap[k] for k in ("jaccard", "containment", "other_containment")] == [0.2, 0.5, 0.25]


@pytest.mark.parametrize("options", [[], ["--chars", 4]])
def test_phrases_are_saved_as_a_template_in_their_own_spelling(nearkin, prose, options):
    prompt = "Опишите, как Россия\r\nменялась в XIX веке"
    source = nearkin.write("a.jsonl", {str(i): f"{prose(i)} {prompt}" for i in range(9)})
    nearkin.run("stats", source, "--save-template", "prompt.txt", *options)
    assert (nearkin.folder / "prompt.txt").read_text() == " ".join(prompt.split()) + "\n"


def test_a_phrase_cannot_steer_the_terminal(nearkin):
    source = nearkin.write("a.jsonl", dict.fromkeys("ab", "one two\x1b[2J three four"))
    output = nearkin.run("stats", source).stdout
    assert b"three four" in output and b"\x1b" not in output


def test_mistakes_are_named_and_harm_nothing(nearkin, corpus):
    source = nearkin.write("a.jsonl", corpus)
    before = (nearkin.folder / source).read_bytes()
    assert "no documents" in nearkin.error("stats", nearkin.write("empty.jsonl", ""))
    assert "--epsilon" in nearkin.error("stats", source, "--epsilon", 0)
    assert "not a sketch" in nearkin.error("stats", source, "--save", source)
    assert "also an input" in nearkin.error("stats", source, "--save-template", source)
    assert (nearkin.folder / source).read_bytes() == before
    for seed in 1, 2:
        nearkin.run("stats", source, "--memory", "64K", "--seed", seed, "--save", f"s{seed}")
    assert "different seeds" in nearkin.error("stats", "--merge", "s1", "--merge", "s2")
    assert "different seeds" in nearkin.error("stats", "--merge", "s1", "--compare", "s2")
    assert "--shingle" in nearkin.error("stats", source, "--compare", "s1", "--shingle", 3)
    nearkin.write("cut", (nearkin.folder / "s1").read_bytes()[:-100])
    assert "cut: this sketch is damaged or truncated" in nearkin.error("stats", "--merge", "cut")
