"""Drives headless Chromium or Firefox through WebDriver BiDi, with real clicks and keys.

The application's tests, bench/app.py and scripts/pictures.py use it. Elements are named by a CSS
selector and, optionally, by text that they hold.
"""

import base64
import contextlib
import json
import os
import re
import signal
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import websocket

ENTER, TAB, ESCAPE, DOWN = "\ue006", "\ue004", "\ue00c", "\ue015"
PATIENCE_SECONDS = 60

# What a user could reach: it is drawn, and no dialog lies over it.
FIND = """(selector, text) => {
  const top = [...document.querySelectorAll('dialog[open]')].at(-1);
  return [...document.querySelectorAll(selector)].find((node) =>
    node.checkVisibility() && node.textContent.includes(text) &&
    (!top || top.contains(node) || node.matches('.toast')));
}"""


class Browser:
    """One tab. `errors` collects its scripts' uncaught errors and its policy's refusals."""

    def __init__(self, address: str, downloads: Path, new_session: bool) -> None:
        self.socket = websocket.create_connection(
            address, suppress_origin=True, http_no_proxy=["*"], timeout=PATIENCE_SECONDS
        )
        self.sent = 0
        self.errors: list[str] = []
        self.downloads = downloads
        if new_session:
            self.send("session.new", capabilities={})
        self.context = self.send("browsingContext.create", type="tab")["context"]
        self.send("session.subscribe", events=["log.entryAdded"], contexts=[self.context])
        self.send(
            "script.addPreloadScript",
            functionDeclaration="() => addEventListener('securitypolicyviolation', "
            "(event) => console.error(event.violatedDirective, event.blockedURI))",
        )
        saving = {"type": "allowed", "destinationFolder": str(downloads)}
        self.send("browser.setDownloadBehavior", downloadBehavior=saving)

    def send(self, method: str, **params: Any) -> Any:
        self.sent += 1
        self.socket.send(json.dumps({"id": self.sent, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != self.sent:
            if message.get("params", {}).get("level") == "error":
                self.errors.append(message["params"]["text"])
        if message["type"] == "error":
            raise ConnectionError(f"{method}: {message['message']}")
        return message["result"]

    def evaluate(self, expression: str) -> Any:
        target = {"context": self.context}
        done = self.send("script.evaluate", expression=expression, target=target, awaitPromise=True)
        if done["type"] == "exception":
            raise RuntimeError(done["exceptionDetails"]["text"])
        return done["result"]

    def script(self, function: str, *arguments: Any) -> Any:
        """Calls a JavaScript function. Its arguments and its result go as JSON."""
        call = f"({function})(...{json.dumps(arguments)})"
        made = self.evaluate(f"(async () => JSON.stringify(await {call} ?? null))()")
        return json.loads(made["value"])

    def wait(self, selector: str, text: str = "") -> dict[str, str]:
        """Gives a reference to the element, once it is there and no page is on its way."""
        found = (
            f"!document.querySelector('.loading') && ({FIND})(...{json.dumps([selector, text])})"
        )
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            # The document may be giving way to another.
            with contextlib.suppress(ConnectionError):
                if (node := self.evaluate(found))["type"] == "node":
                    return {"sharedId": node["sharedId"]}
            time.sleep(0.02)
        focus = self.script("() => document.activeElement.cloneNode().outerHTML")
        raise TimeoutError(f"no {selector} with {text!r}", self.text()[:2000], focus, self.errors)

    def open(self, address: str) -> None:
        for url in "about:blank", address:
            self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def reload(self) -> None:
        self.send("browsingContext.reload", context=self.context, wait="complete")

    def back(self) -> None:
        self.script("() => new Promise((done) => { onhashchange = () => done(); history.back(); })")

    def resize(self, width: int, height: int) -> None:
        size = {"width": width, "height": height}
        self.send("browsingContext.setViewport", context=self.context, viewport=size)

    def act(self, kind: str, actions: list[dict[str, Any]]) -> None:
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def click(self, selector: str, text: str = "") -> None:
        self.wait(selector, text)
        x, y = self.script(
            f"""(...wanted) => {{
              const node = ({FIND})(...wanted);
              const middle = () => {{
                const box = node.getClientRects()[0];
                return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
              }};
              if (!node.contains(document.elementFromPoint(...middle())))
                node.scrollIntoView({{ block: 'center' }});
              return middle();
            }}""",
            selector,
            text,
        )
        move = {"type": "pointerMove", "x": x, "y": y, "duration": 0}
        self.act("pointer", [move, *({"type": f"pointer{t}", "button": 0} for t in ("Down", "Up"))])

    def press(self, *keys: str) -> None:
        """Types into whatever has the focus."""
        strokes = [(way, key) for key in "".join(keys) for way in ("keyDown", "keyUp")]
        self.act("key", [{"type": way, "value": key} for way, key in strokes])

    def fill(self, selector: str, text: str) -> None:
        """Puts text in place of a field's, as pasting does, and leaves the focus there."""
        self.wait(selector)
        self.script(
            f"""(selector, text) => {{
              const field = ({FIND})(selector, '');
              field.focus();
              field.select();
              document.execCommand('insertText', false, text);
            }}""",
            selector,
            text,
        )

    def choose(self, selector: str, *files: Path) -> None:
        paths = [str(file) for file in files]
        self.send("input.setFiles", context=self.context, element=self.wait(selector), files=paths)

    def texts(self, selector: str) -> list[str]:
        found: list[str] = self.script(
            "(selector) => [...document.querySelectorAll(selector)].map((node) => "
            "node.matches('input, textarea') ? node.value : node.textContent)",
            selector,
        )
        return found

    def text(self) -> str:
        return str(self.script("() => document.body.innerText"))

    def printed(self) -> str:
        pdf = base64.b64decode(self.send("browsingContext.print", context=self.context)["data"])
        return subprocess.check_output(["pdftotext", "-", "-"], input=pdf).decode()

    def picture(self, whole: bool = False) -> bytes:
        origin = "document" if whole else "viewport"
        shot = self.send("browsingContext.captureScreenshot", context=self.context, origin=origin)
        return base64.b64decode(shot["data"])


@contextlib.contextmanager
def running(command: list[str], log: Path, announcement: str) -> Iterator[str]:
    """Starts a program, and gives what the pattern's group matches in its output."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=output, stderr=output, process_group=0
        )
    try:
        while not (said := re.search(announcement, log.read_text())):
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} did not start: {log.read_text()}")
            time.sleep(0.02)
        yield said[1]
    finally:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


@contextlib.contextmanager
def chromium(folder: Path, dark: bool) -> Iterator[str]:
    # It would otherwise call its maker's servers.
    quiet = ["quic", "background-networking", "component-update", "sync", "gpu", "dev-shm-usage"]
    flags = ["headless", "no-first-run", "hide-scrollbars", f"user-data-dir={folder}/profile"]
    flags += [f"disable-{feature}" for feature in quiet]
    flags += ["force-dark-mode"] * dark + ["no-sandbox"] * (os.geteuid() == 0)
    wanted = {"webSocketUrl": True, "goog:chromeOptions": {"args": flags}}
    body = json.dumps({"capabilities": {"alwaysMatch": wanted}}).encode()
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with (
        running(["chromedriver", "--port=0"], folder / "log", r"fully on port (\d+)\.") as port,
        direct.open(f"http://127.0.0.1:{port}/session", body) as reply,
    ):
        yield json.load(reply)["value"]["capabilities"]["webSocketUrl"]


@contextlib.contextmanager
def firefox(folder: Path, dark: bool) -> Iterator[str]:
    preferences = {
        "layout.css.prefers-color-scheme.content-override": int(not dark),
        "browser.download.alwaysOpenPanel": False,
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in preferences.items())
    (folder / "user.js").write_text("\n".join(lines))
    command = ["firefox-esr", "--headless", "--profile", str(folder), "--remote-debugging-port=0"]
    with running(command, folder / "log", r"listening on (ws://\S+)\n") as address:
        yield f"{address}/session"


@contextlib.contextmanager
def start(name: str, width: int = 1280, height: int = 800, dark: bool = False) -> Iterator[Browser]:
    """`name` is "chromium" or "firefox"."""
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
        {"chromium": chromium, "firefox": firefox}[name](Path(folder), dark) as address,
    ):
        (downloads := Path(folder, "downloads")).mkdir()
        browser = Browser(address, downloads, new_session=name == "firefox")
        browser.resize(width, height)
        with contextlib.closing(browser.socket):
            yield browser
