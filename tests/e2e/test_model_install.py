"""`nearkin model`, against a hub of the test's own."""

import filecmp
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        name = self.path.split("/", 5)[5]
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.requests.append((name, start))
        status, body, sent = self.server.answer(name, start)
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        if status == 206:
            end = start + len(body)
            self.send_header("Content-Range", f"bytes {start}-{end - 1}/{end}")
        self.end_headers()
        self.wfile.write(body[:sent])

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(tmp_path):
    """Set `answer(name, start)` to give the status, the body, and how much of it is sent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.requests = []
        server.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path / "home"),
            "HF_ENDPOINT": f"http://me:secret@127.0.0.1:{server.server_port}/",
        }
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def installed(nearkin, hub):
    return nearkin.json("model", "show", env=hub.environment)[0]["installed"]


def test_without_a_model_the_remedy_is_named_and_nothing_is_fetched(nearkin, hub):
    assert b"nearkin model install" in nearkin.run("model", "show", env=hub.environment).stderr
    assert not installed(nearkin, hub) and hub.requests == []


def test_the_option_wins_over_the_variable(nearkin, hub, model):
    [info] = nearkin.json("model", "show", env=hub.environment | {"NEARKIN_MODEL": str(model)})
    assert (info["name"], info["dimensions"]) == ("tiny", 128)
    elsewhere = hub.environment | {"NEARKIN_MODEL": "nowhere"}
    assert nearkin.json("model", "show", "--model", model, env=elsewhere) == [info]


@pytest.mark.parametrize(
    ("answer", "words", "requests"),
    [
        ((404, b"", None), "404", 1),
        ((503, b"", None), "503", 3),
        ((200, b"<html>Please log in</html>", None), "checksum", 1),
        ((200, b"x" * 350, None), "checksum", 1),
        ((200, b"x" * 9000, None), "checksum", 1),
    ],
)
def test_a_bad_answer_installs_nothing(nearkin, hub, answer, words, requests):
    hub.answer = lambda *_: answer
    message = nearkin.error("model", "install", env=hub.environment)
    assert words in message and "modules.json" in message and "secret" not in message
    assert len(hub.requests) == requests and not installed(nearkin, hub)


def test_offline_means_offline(nearkin, hub):
    offline = hub.environment | {"HF_HUB_OFFLINE": "1"}
    assert "HF_HUB_OFFLINE" in nearkin.error("model", "install", env=offline)
    assert hub.requests == []


def test_another_model_is_not_overwritten(nearkin, hub):
    nearkin.write("mine/config.json", "{}")
    message = nearkin.error("model", "install", "--model", "mine", env=hub.environment)
    assert "another folder" in message and hub.requests == []
    assert os.listdir(nearkin.folder / "mine") == ["config.json"]


def test_a_broken_download_goes_on_and_damage_is_mended(nearkin, hub, installed_model):
    def answer(name, start):
        body = (installed_model / name).read_bytes()[start:]
        if name == "tokenizer.json" and start == 0:
            return 200, body, 1000
        return 206 if start else 200, body, None

    hub.answer = lambda name, start: (403, b"", None) if start else answer(name, start)
    assert "run the command again" in nearkin.error("model", "install", env=hub.environment)
    assert not installed(nearkin, hub)

    hub.answer, hub.requests = answer, []
    [info] = nearkin.json("model", "install", env=hub.environment)
    assert hub.requests == [("tokenizer.json", 1000), ("model.safetensors", 0), ("config.json", 0)]
    weights = nearkin.folder / info["folder"] / "model.safetensors"
    assert filecmp.cmp(weights, installed_model / "model.safetensors", shallow=False)

    weights.with_name("sentence_bert_config.json").write_text('{"max_seq_length": 20}')
    assert "damaged" in nearkin.error("model", "show", env=hub.environment)
    assert nearkin.json("model", "install", env=hub.environment)[0]["downloaded"] < 100
    weights.unlink()
