"""Past a limit the server refuses clearly and goes on, and what it acknowledged stays."""

import contextlib
import fcntl
import http.client
import json
import os
import signal
import sqlite3
import subprocess
import sys
from pathlib import Path

from served import Client, Server, documents, form, wait_for

DOCUMENTS = "indexes/news/documents"


def head(client, length, path=DOCUMENTS, more=""):
    return (
        f"POST /v1/{path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {client.token}\r\n"
        f"Content-Length: {length}\r\n{more}\r\n"
    )


def read_reply(connection):
    reply = http.client.HTTPResponse(connection)
    reply.begin()
    return reply.status, json.loads(reply.read())


def children(server):
    tasks = Path(f"/proc/{server.process.pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


@contextlib.contextmanager
def index_in_use(nearkin):
    """Holds the lock of the index "news", so that a check that adds to it cannot end."""
    folder = os.open(nearkin.folder / "served/indexes/ada/news", os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)


def start_stuck_check(client, prose):
    body = documents({"a": prose(60), "b": prose(60)}, index="news", add=True, label=prose(1))
    return client("POST", "checks", body)


def state(client, check):
    return client("GET", f"checks/{check['id']}")["state"]


def test_a_body_over_the_limit_is_refused_before_it_is_sent(server, ada):
    with server.socket(head(ada, 33 << 20)) as connection:
        status, answer = read_reply(connection)
    assert status == 413 and str(32 << 20) in answer["error"]
    server.start("--max-upload", "1M")
    lines = (b" " * 100_000 + b"\n" for _ in range(12))
    ada.error(413, "POST", DOCUMENTS, lines, {"Content-Type": "application/x-ndjson"})
    ada.error(413, "POST", DOCUMENTS, **form(("documents", "a.txt", b"a " * 1_000_000)))
    wait_for(lambda: not list((server.nearkin.folder / "served/tmp").iterdir()))


def test_deep_nesting_and_a_form_cut_short_are_refused(ada):
    deep = b'{"documents": [{"id": "a", "text": "b", "c": ' + b"[" * 100_000 + b"]" * 100_000
    assert "64" in ada.error(400, "POST", DOCUMENTS, deep + b"}]}")
    cut = form(("documents", "a.txt", "some words"))
    assert "ends before" in ada.error(400, "POST", DOCUMENTS, cut["body"][:-12], cut["headers"])
    assert ada("GET", "indexes/news")["documents"] == 0


def test_a_silent_or_slow_client_is_cut_off(server, ada):
    server.start("--client-seconds", 1)
    for connection in [server.socket(sent) for sent in ("", "GET /v1/he", head(ada, 99) + "{")]:
        with connection:
            assert connection.recv(1) == b""


def test_a_connection_too_many_is_told_so(server, ada):
    server.start("--max-connections", 2)
    held = [server.socket(head(ada, 12, "indexes/news/query") + '{"text":"a"}') for _ in range(2)]
    assert [read_reply(connection)[0] for connection in held] == [200, 200]
    assert "2 connections" in ada.error(503, "GET", "health")
    held.pop().close()
    wait_for(lambda: ada.send("GET", "health").status == 200)
    held.pop().close()


def test_idle_strangers_do_not_shut_a_user_out(server, ada):
    server.start("--max-connections", 4)
    held = [server.socket() for _ in range(4)]
    wait_for(lambda: ada.send("GET", "health").status == 200, seconds=20)
    for connection in held:
        connection.close()


def test_checks_queue_up_to_a_limit_and_can_be_cancelled(nearkin, server, ada, prose):
    server.start("--max-queued-jobs", 1)
    with index_in_use(nearkin):
        running = []
        for _ in range(2):
            running.append(start_stuck_check(ada, prose))
            wait_for(lambda: "progress" in ada("GET", f"checks/{running[-1]['id']}"))
        waiting = start_stuck_check(ada, prose)
        assert waiting["state"] == "queued"
        assert "limit" in ada.error(503, "POST", "checks", documents({"a": "b"}))
        ada.error(409, "GET", f"checks/{waiting['id']}/result")
        for check in waiting, running[0]:
            assert ada("POST", f"checks/{check['id']}/cancel")["state"] == "cancelled"
    assert ada.ended(running[1])["state"] == "done"
    assert ada("GET", "indexes/news")["documents"] == 2


def test_a_reader_that_dies_or_overruns_fails_only_its_job(nearkin, server, ada, prose):
    with index_in_use(nearkin):
        check = start_stuck_check(ada, prose)
        [child] = wait_for(lambda: children(server))
        os.kill(child, signal.SIGSEGV)
        assert "the process that read the files failed" in ada.ended(check)["error"]
        server.start("--job-seconds", 1)
        assert "limit of 1 s" in ada.ended(start_stuck_check(ada, prose))["error"]
    assert children(server) == [] and ada("GET", "health")["status"] == "ok"


def test_a_check_survives_a_stop_and_a_kill(nearkin, server, ada, prose):
    with index_in_use(nearkin):
        check = start_stuck_check(ada, prose)
        for end in server.stop, server.kill:
            wait_for(lambda: state(ada, check) == "running")
            end()
            server.start()
    assert ada.ended(check)["state"] == "done"
    assert ada("GET", "indexes/news")["documents"] == 2


def test_sigterm_finishes_a_request_under_way(server, ada, prose):
    body = json.dumps(documents({"late": (text := prose(30))}))
    with server.socket(head(ada, len(body), more="Expect: 100-continue\r\n")) as connection:
        assert b" 100 " in connection.recv(1000)
        server.process.terminate()
        wait_for(lambda: "stopping" in server.log_path.read_text())
        connection.sendall(body.encode())
        assert read_reply(connection)[1]["added"] == 1
    assert server.process.wait(60) == 0
    server.start()
    assert ada.matches(text) == ["late"]


def test_a_full_disk_refuses_writes_and_answers_queries(server, ada, prose):
    ada("POST", DOCUMENTS, documents({"a": (text := prose(30)), "b": prose(30)}))
    server.start("--keep-free", "1000000G")
    assert "disk is full" in ada.error(507, "POST", DOCUMENTS, documents({"c": text}))
    ada.error(507, "POST", "checks", documents({"c": text}))
    assert ada("GET", "health")["status"] == "disk_full" and ada.matches(text) == ["a"]
    assert ada("DELETE", f"{DOCUMENTS}/b") == {"removed": 1}
    assert ada("GET", "indexes/news/export") == {"id": "a", "text": text}


def test_a_backup_of_a_running_server_is_served_as_it_was(nearkin, server, ada, prose):
    texts = {str(i): prose(30) for i in range(20)}
    for key, text in texts.items():
        ada("PUT", f"{DOCUMENTS}/{key}", {"text": text, "n": key})
    done = ada.ended(ada("POST", "checks", documents({"a": texts["0"], "b": texts["0"]})))
    [counts] = nearkin.json("backup", "served", "copy")
    assert counts == {
        "users": 1,
        "courses": 0,
        "archived": 0,
        "indexes": 1,
        "documents": 20,
        "jobs": 1,
    }
    assert "holds other files" in nearkin.error("backup", "served", "copy")
    paths = "indexes/news/export", f"checks/{done['id']}", f"checks/{done['id']}/result", "tokens"
    before = [ada.send("GET", path).content for path in paths]
    ada("DELETE", "indexes/news")

    restored = Server(nearkin, "copy").start()
    try:
        again = Client(restored, ada.token)
        assert [again.send("GET", path).content for path in paths] == before
        assert again.matches(texts["7"]) == ["7"]
        assert again("PUT", f"{DOCUMENTS}/new", {"text": prose(30)})["documents"] == 21
    finally:
        restored.kill()


def test_a_folder_of_other_files_or_of_a_newer_version_is_refused(nearkin):
    nearkin.write("papers/essay.txt", "mine")
    assert "holds other files" in nearkin.error("serve", "papers", "--port", 0)
    nearkin.run("user", "add", "served", "ada")
    with contextlib.closing(sqlite3.connect(nearkin.folder / "served/server.db")) as database:
        database.execute("PRAGMA user_version = 1000")
    assert "a newer nearkin" in nearkin.error("serve", "served", "--port", 0)


def test_kills_under_mixed_load_lose_nothing(nearkin):
    soak = [sys.executable, Path(__file__).parent.parent / "soak_server.py", "2", "--life", "0.3"]
    done = subprocess.run(soak, env=os.environ | {"NEARKIN": str(nearkin.path)}, text=True)
    assert done.returncode == 0
