import fcntl
import statistics

import pytest

KINDS = [[], ["--counting"]]


@pytest.fixture
def batch(nearkin, prose):
    return lambda name, count: nearkin.write(
        f"{name}.jsonl", {f"{name}{i}": prose(104) for i in range(count)}
    )


def seen(nearkin, *inputs):
    return [row["seen"] for row in nearkin.json("filter", "test", "f", *inputs)]


@pytest.mark.parametrize("kind", KINDS)
def test_it_forgets_nothing_and_keeps_its_rate_as_it_grows(nearkin, batch, kind):
    parts = [batch(f"part{i}-", 30 * (i + 1)) for i in range(5)]
    others = batch("other", 400)
    for i, part in enumerate(parts):
        first = ["build", "--false-positive", 0.05, *kind]
        [summary] = nearkin.json("filter", *(["add"] if i else first), "f", part)
        assert set(seen(nearkin, *parts[: i + 1])) == {1}
        rate = statistics.mean(seen(nearkin, others))
        assert 0.02 < rate < 0.053
        assert summary["false_positive"] == pytest.approx(rate, abs=0.005)


def test_seen_is_the_share_of_distinct_shingles_under_the_stored_options(nearkin):
    source = nearkin.write("a.txt", "a b c d")
    nearkin.run("filter", "build", "f", source, "--shingle", 2, "--false-positive", 1e-6)
    probes = nearkin.write("b.jsonl", {"half": "A, b, a, b", "none": "d c", "wordless": "?"})
    assert seen(nearkin, probes) == [0.5, 0, 0]
    assert "filter build" in nearkin.error("filter", "test", "f", probes, "--shingle", 3)


@pytest.mark.parametrize("kind", KINDS)
def test_threads_pipes_and_adding_again_change_no_byte(nearkin, batch, kind):
    source = batch("a", 1500)
    piped = (nearkin.folder / source).read_bytes()
    files = set()
    for path, threads in (source, 1), (source, 4), ("-", 2):
        nearkin.run("filter", "build", "f", path, "--threads", threads, *kind, stdin=piped)
        files.add((nearkin.folder / "f").read_bytes())
    nearkin.run("filter", "add", "f", source)
    assert files == {(nearkin.folder / "f").read_bytes()}


def test_removing_leaves_what_others_share(nearkin, prose):
    shared = prose(30)  # In enough documents to saturate its counters.
    texts = [(str(i), f"{shared} {prose(100)}") for i in range(40)]
    gone = nearkin.write("gone.jsonl", dict(texts[1:]))
    kept = nearkin.write("kept.jsonl", dict(texts[:1]) | {"twin": texts[1][1]})
    nearkin.run("filter", "build", "f", gone, kept, "--counting")
    assert nearkin.json("filter", "remove", "f", gone)[0]["removed"] == 39
    assert seen(nearkin, kept) == [1, 1]
    assert max(seen(nearkin, gone)[1:]) < 0.3


def test_a_document_that_was_never_added_removes_nothing(nearkin, prose):
    text = prose(100)
    source = nearkin.write("a.jsonl", {"a": text})
    nearkin.run("filter", "build", "f", source, "--counting")
    strangers = nearkin.write("b.jsonl", {"a": text[:400], "b": text})
    message = nearkin.error("filter", "remove", "f", strangers, code=1)
    assert "a: not removed: the filter has no" in message and "b: not removed: its text" in message
    assert seen(nearkin, source) == [1]
    nearkin.run("filter", "remove", "f", strangers, "--any-id", code=1)
    assert seen(nearkin, source) == [0]


def test_mistakes_are_named_and_harm_nothing(nearkin, batch):
    source = batch("a", 3)
    before = (nearkin.folder / source).read_bytes()
    assert "not a filter" in nearkin.error("filter", "build", source, batch("b", 3))
    assert (nearkin.folder / source).read_bytes() == before
    assert "not a nearkin filter" in nearkin.error("filter", "test", source, source)
    nearkin.run("filter", "build", "f", source)
    assert "no documents" in nearkin.error("filter", "build", "f", nearkin.write("none.jsonl", ""))
    assert "--counting" in nearkin.error("filter", "remove", "f", source)
    with open(nearkin.folder / "f") as held:
        fcntl.flock(held, fcntl.LOCK_EX)
        assert "another process" in nearkin.error("filter", "add", "f", source)
        assert seen(nearkin, source) == [1, 1, 1]
    nearkin.write("f", (nearkin.folder / "f").read_bytes()[:-1])
    assert "f: this filter is damaged or truncated" in nearkin.error("filter", "test", "f", source)


def test_a_changed_filter_stays_private_and_behind_its_link(nearkin, batch):
    nearkin.run("filter", "build", "f", batch("a", 3))
    (nearkin.folder / "f").chmod(0o600)
    (nearkin.folder / "link").symlink_to("f")
    nearkin.run("filter", "add", "link", batch("b", 1))
    assert seen(nearkin, "b.jsonl") == [1]
    assert (nearkin.folder / "f").stat().st_mode & 0o777 == 0o600
