"""Keeps a server under mixed load, kills it at random moments, and holds it to a model.

python tests/soak_server.py [SECONDS] [--life SECONDS] [--seed N]

Each client owns some ids, and knows what each must hold: what was last acknowledged, or what was
on its way at a kill. The first half of the time has kills. In the second half one server lives
on, and its memory must stay flat.
"""

import argparse
import http.client
import itertools
import json
import os
import random
import re
import statistics
import subprocess
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

PROGRAM = os.environ.get("NEARKIN", Path(__file__).resolve().parent.parent / "build" / "nearkin")
CLIENTS = 8
IDS_EACH = 300  # They are used again, so that the index stops growing.
DOCUMENTS = "indexes/soak/documents"


def command(*arguments):
    return subprocess.run([PROGRAM, *arguments], check=True, stdout=subprocess.PIPE).stdout


def text_of(version):
    return random.Random(version).randbytes(2000).hex(" ", 3)


class Server:
    def __init__(self, folder):
        serve = [PROGRAM, "serve", folder, "--port", "0", "--json"]
        with open(f"{folder}.log", "ab") as log:
            self.process = subprocess.Popen(serve, stdout=subprocess.PIPE, stderr=log)
        with self.process.stdout as output:
            self.port = int(json.loads(output.readline())["url"].rpartition(":")[2])

    def own_mib(self):
        """Resident memory, without the files that are mapped."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) / 1024


class Client:
    """`may_hold` gives each id's possible versions, of which None is absence."""

    def __init__(self, number, token, seed):
        self.headers = {"Authorization": f"Bearer {token}"}
        self.chance = random.Random(f"{seed} {number}")
        self.may_hold = {f"{number}-{i}": {None} for i in range(IDS_EACH)}
        self.versions = (f"{seed} {number} {i}" for i in itertools.count())
        self.checks = []  # Acknowledged, and not yet seen to end.
        self.counts = Counter()

    def connect(self, server):
        self.connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=120)

    def call(self, method, path, body=None, kind="json", absent=False):
        body = json.dumps(body).encode() if body is not None else None
        headers = self.headers | {"Content-Type": f"application/{kind}"}
        self.connection.request(method, f"/v1/{path}", body, headers)
        reply = self.connection.getresponse()
        answer = json.loads(reply.read())
        assert reply.status < 300 or (absent and reply.status == 404), (method, path, answer)
        return answer if reply.status < 300 else None

    def change(self, key, version, *request, **options):
        self.may_hold[key].add(version)
        self.call(*request, **options)
        self.may_hold[key] = {version}

    def get(self, key):
        stored = self.call("GET", f"{DOCUMENTS}/{key}", absent=True)
        version = stored and stored["fields"]["version"]
        assert version in self.may_hold[key], (key, version, self.may_hold[key])
        assert stored is None or stored["text"] == text_of(version), key
        self.may_hold[key] = {version}
        return version

    def held(self, key):
        return next(iter(self.may_hold[key])) if len(self.may_hold[key]) == 1 else self.get(key)

    def query(self, key):
        version = self.held(key)
        answer = self.call("POST", "indexes/soak/query", {"text": text_of(version or "none")})
        assert [match["id"] for match in answer["matches"]] == [key] * bool(version), key

    def put(self, key):
        version, later = next(self.versions), json.dumps(self.chance.random() < 0.98)
        body = {"text": text_of(version), "version": version}
        self.change(key, version, "PUT", f"{DOCUMENTS}/{key}?erase_later={later}", body)

    def upload(self, key):
        version = next(self.versions)
        body = {"id": key, "text": text_of(version), "version": version}
        self.change(key, version, "POST", f"{DOCUMENTS}?replace=true", body, kind="x-ndjson")

    def delete(self, key):
        self.change(key, None, "DELETE", f"{DOCUMENTS}/{key}?erase_later=true", absent=True)

    def add_near(self, key):
        if version := self.held(key):
            near = [{"id": f"near {key}", "text": text_of(version) + " more"}]
            answer = self.call("POST", DOCUMENTS, {"documents": near, "unless_near": True})
            assert [each["match"]["id"] for each in answer["skipped"]] == [key]

    def check(self, key):
        if not self.checks:
            pair = [{"id": name, "text": text_of(key)} for name in "ab"]
            self.checks.append(self.call("POST", "checks", {"documents": pair})["id"])
        elif "finished" in (job := self.call("GET", path := f"checks/{self.checks[0]}")):
            if "killed 3 times" not in job.get("error", ""):
                rows = self.call("GET", f"{path}/result")["submissions"]
                assert [row["score"] for row in rows] == [1, 1]
            self.checks.clear()
            self.call("DELETE", path)

    def work(self, server, ending):
        steps = {self.query: 400, self.get: 100, self.put: 300, self.delete: 80}
        steps |= {self.add_near: 100, self.upload: 1, self.check: 2}
        keys = list(self.may_hold)
        self.connect(server)
        try:
            while True:
                [step] = self.chance.choices(list(steps), list(steps.values()))
                step(self.chance.choice(keys))
                self.counts[step.__name__] += 1
        except (OSError, http.client.HTTPException):
            assert ending.is_set(), "the server dropped a connection"


def audit(server, clients):
    """Holds the whole index to the model."""
    clients[0].connect(server)
    listed = clients[0].call("GET", f"{DOCUMENTS}?limit=10000")["documents"]
    found = {each["id"]: each["fields"]["version"] for each in listed}
    assert len(found) == len(listed)
    for client in clients:
        for key, possible in client.may_hold.items():
            assert (version := found.pop(key, None)) in possible, (key, version, possible)
            client.may_hold[key] = {version}
    assert not found, found


def live(folder, clients, seconds, kill):
    """One life of a server. Gives its memory, ten times a second."""
    server, ending, memory = Server(folder), threading.Event(), []
    with ThreadPoolExecutor(len(clients)) as pool:
        try:
            clients[0].connect(server)
            clients[0].call("PUT", "indexes/soak", {})
            audit(server, clients)
            working = [pool.submit(client.work, server, ending) for client in clients]
            end = time.monotonic() + seconds
            while (left := end - time.monotonic()) > 0 and not any(w.done() for w in working):
                time.sleep(min(left, 0.1))
                memory.append(server.own_mib())
        finally:
            ending.set()
            server.process.kill() if kill else server.process.terminate()
            assert server.process.wait() == (-9 if kill else 0)
    for each in working:
        each.result()
    return memory


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seconds", type=float, nargs="?", default=1200)
    parser.add_argument("--life", type=float, default=5, help="mean seconds between kills")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder, chance, kills = f"{scratch}/served", random.Random(options.seed), 0
        token = command("user", "add", folder, "soak").decode().strip()
        clients = [Client(number, token, options.seed) for number in range(CLIENTS)]
        end = time.monotonic() + options.seconds / 2
        while time.monotonic() < end:
            live(folder, clients, chance.uniform(0, 2 * options.life), kill=True)
            kills += 1
        memory = live(folder, clients, options.seconds / 2, kill=False)
        live(folder, clients, 0, kill=False)
        command("verify", f"{folder}/indexes/soak/soak")
    counts = sum((client.counts for client in clients), Counter())
    print(f"{kills} kills and {counts.total()} steps, nothing lost: {dict(counts)}")
    if options.seconds >= 600:  # Caches take a minute to fill.
        size = len(memory) // 4
        quarters = [statistics.median(memory[i * size :][:size]) for i in range(4)]
        print("MiB in each quarter of the long life:", *(f"{mib:.0f}" for mib in quarters))
        assert quarters[3] < 1.25 * quarters[1], "memory grows"


if __name__ == "__main__":
    main()
