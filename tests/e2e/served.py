"""A server of the tests' own on the loopback address, and clients of it."""

import http.client
import json
import os
import signal
import socket
import sqlite3
import subprocess
import time
from contextlib import closing
from dataclasses import dataclass


@dataclass
class Reply:
    status: int
    headers: http.client.HTTPMessage
    content: bytes

    @property
    def json(self):
        return json.loads(self.content)


def form(*parts):
    """The body and headers of a form. A part is (field, value) or (field, file name, content)."""
    body = b""
    for field, *name, content in parts:
        head = f'--part\r\nContent-Disposition: form-data; name="{field}"'
        head += "".join(f'; filename="{each}"' for each in name) + "\r\n\r\n"
        body += head.encode() + (content.encode() if isinstance(content, str) else content)
        body += b"\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=part"}
    return {"body": body + b"--part--\r\n", "headers": headers}


def documents(texts, **options):
    return {"documents": [{"id": key, "text": text} for key, text in texts.items()], **options}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (met := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return met


class Client:
    """Makes a connection for each request, so it outlives restarts and serves many threads."""

    def __init__(self, server, token=None):
        self.server, self.token = server, token

    def send(self, method, path, body=None, headers=None):
        """A path that does not begin with a slash is under /v1/."""
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if isinstance(body, dict):
            body, sent["Content-Type"] = json.dumps(body).encode(), "application/json"
        connection = self.server.connect()
        try:
            path = path if path.startswith("/") else f"/v1/{path}"
            connection.request(method, path, body, sent | (headers or {}))
            reply = connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        finally:
            connection.close()

    def __call__(self, *arguments, **options):
        reply = self.send(*arguments, **options)
        assert reply.status < 300, reply.content
        return reply.json

    def error(self, status, *arguments, **options):
        reply = self.send(*arguments, **options)
        assert reply.status == status, reply.content
        return reply.json["error"]

    def matches(self, text, index="news", **options):
        answer = self("POST", f"indexes/{index}/query", {"text": text, **options})
        return [match["id"] for match in answer["matches"]]

    def ended(self, check):
        """Waits for a check to end, and gives it."""
        path = f"checks/{check['id']}"
        return wait_for(lambda: (seen := self("GET", path)).get("finished") and seen)


class Server:
    def __init__(self, nearkin, folder="served"):
        self.nearkin, self.folder = nearkin, folder
        self.log_path = nearkin.folder / f"{folder}.log"
        self.process = self.port = self.tls = None

    def user(self, name, *flags):
        return Client(self, self.nearkin.json("user", "add", self.folder, name, *flags)[0]["token"])

    def start(self, *flags, port=0):
        """Ends the one that runs, if any."""
        self.kill()
        command = [self.nearkin.path, "serve", self.folder, "--port", str(port), "--json"]
        with self.log_path.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, *map(str, flags)],
                cwd=self.nearkin.folder,
                # Not the model that this machine's user may have installed.
                env=os.environ | {"XDG_DATA_HOME": str(self.nearkin.folder / "share")},
                stdout=subprocess.PIPE,
                stderr=log,
            )
        with self.process.stdout:
            line = self.process.stdout.readline()
        assert line, self.log_path.read_text()
        announced = json.loads(line)
        self.url, self.setup = announced["url"], announced.get("setup")
        self.port = int(self.url.rpartition(":")[2])
        return self

    def sql(self, statement, *arguments):
        """For what no request can do, such as making time pass."""
        path = self.nearkin.folder / self.folder / "server.db"
        with closing(sqlite3.connect(path)) as database, database:
            return database.execute(statement, arguments).fetchall()

    def connect(self):
        if self.tls:
            return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=self.tls)
        return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)

    def socket(self, sent=""):
        opened = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        opened.sendall(sent.encode())
        return opened

    def stop(self):
        """Gives the log."""
        self.process.send_signal(signal.SIGTERM)
        assert self.process.wait(60) == 0
        return self.log_path.read_text()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()
