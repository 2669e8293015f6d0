"""`index -` and `query -` beside each other, on pipes that stay open."""

import json
import signal
import subprocess
import time

import pytest


@pytest.fixture
def start(nearkin):
    started = []

    def run(*arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        command = [nearkin.path, *arguments, "--json"]
        started.append(subprocess.Popen(command, cwd=nearkin.folder, bufsize=0, **pipes))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.wait()


def record(key, text):
    return json.dumps({"id": key, "text": text}).encode() + b"\n"


def wait_for(nearkin, ids):
    for _ in range(1000):
        if [row["id"] for row in nearkin.json("list", "index")] == ids:
            return
        time.sleep(0.02)
    pytest.fail(f"{ids} never came")


def test_a_query_on_a_pipe_follows_commits(nearkin, start, prose):
    first, second = prose(30), prose(30)
    nearkin.run("index", "index", nearkin.write("a.jsonl", {"first": first}))
    query = start("query", "index", "-")

    def ask(text):
        query.stdin.write(record("q", text))
        return [match["id"] for match in json.loads(query.stdout.readline())["matches"]]

    assert (ask(first), ask(second)) == (["first"], [])
    nearkin.run("index", "index", nearkin.write("b.jsonl", {"second": second}))
    nearkin.run("remove", "index", "first")
    assert (ask(first), ask(second)) == ([], ["second"])
    nearkin.run("retune", "index", "--shingle", 3)
    assert ask(second) == ["second"]


@pytest.mark.parametrize("command", ["query", "add-new"])
def test_a_first_line_that_is_the_word_text_is_answered(nearkin, start, command):
    nearkin.run("index", "index", nearkin.write("a.jsonl", {"word": "text"}))
    process = start(command, "index", "-")
    printed, _ = process.communicate(b"Text\nother, words\n")
    assert [b'"word"' in line for line in printed.splitlines()] == [True, False]
    [row] = nearkin.json(command, "index", "-", stdin=b"id,text\nq,text\n")
    assert row["id"] == "q"


def test_piped_records_are_committed_as_they_arrive_between_other_writers(nearkin, start, prose):
    nearkin.run("index", "index", nearkin.write("a.jsonl", {"a": prose(30)}))
    writer, last = start("index", "index", "-"), record("d", prose(30))
    writer.stdin.write(record("b", prose(30)) + last[:40])
    wait_for(nearkin, ["a", "b"])
    nearkin.run("index", "index", nearkin.write("c.jsonl", {"c": prose(30)}))
    printed, _ = writer.communicate(last[40:])
    counts = json.loads(printed)
    assert (writer.returncode, counts["added"], counts["documents"]) == (0, 2, 4)


@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGKILL])
def test_a_signal_ends_a_silent_pipe_and_loses_nothing(nearkin, start, prose, stop):
    nearkin.run("index", "index", "-")
    writer = start("index", "index", "-")
    writer.stdin.write(record("a", prose(30)))
    wait_for(nearkin, ["a"])
    writer.send_signal(stop)
    assert writer.wait(60) == -stop
    assert nearkin.json("verify", "index") == [{"documents": 1, "intact": True}]


def test_a_wrong_option_is_refused_before_any_record_comes(nearkin, start):
    nearkin.run("index", "index", "-")
    for command in ("index", "--shingle=2"), ("query", "--threshold=7"):
        assert start(command[0], "index", "-", command[1]).wait(60) == 2
