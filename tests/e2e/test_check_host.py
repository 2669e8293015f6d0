"""The viewer in a page that is not the report: under a strict content policy, with a host's hooks.

The mock host keeps decisions in memory, and has the program compute what follows from them.
"""

import csv
import json
import mimetypes
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

HERE = Path(__file__).resolve().parent
FILES = {
    f"/{path.name}": path
    for folder in (HERE.parents[1] / "report/assets", HERE / "mock_host")
    for path in folder.iterdir()
}
POLICY = "default-src 'self'; img-src data:; form-action 'none'; require-trusted-types-for 'script'"


class Host:
    def __init__(self, nearkin):
        self.nearkin = nearkin
        self.decisions = []
        self.marks = {}
        self.refusal = None

    def data(self):
        options = ["--sources", "book.txt", "--report", "report.html"]
        if self.decisions:
            with open(self.nearkin.folder / "review.csv", "w", newline="") as file:
                table = csv.DictWriter(file, self.decisions[0])
                table.writeheader()
                table.writerows(self.decisions)
            options += ["--review", "review.csv"]
        self.nearkin.run("check", "class", *options)
        page = (self.nearkin.folder / "report.html").read_text()
        data = json.loads(re.search('id="data">(.*?)</script>', page)[1])
        return data | {"marks": list(self.marks.values())}

    def dismiss(self, decision):
        if self.refusal:
            return {"error": self.refusal}
        self.decisions.append(decision)
        return self.data()

    def undo(self, essay, dismissal):
        undone = (essay, dismissal["reason"])
        self.decisions = [d for d in self.decisions if (d["essay"], d["reason"]) != undone]
        return self.data()

    def mark(self, mark):
        self.marks[mark["essay"]] = mark | {"reviewer": "JK"}
        return self.data()


class Handler(BaseHTTPRequestHandler):
    def reply(self, kind, body):
        self.send_response(200)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Security-Policy", POLICY)
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        path = FILES[self.path.partition("?")[0]]
        self.reply(mimetypes.guess_type(path)[0], path.read_bytes())

    def do_POST(self):
        values = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = getattr(self.server.host, self.path[1:])(*values)
        self.reply("application/json", json.dumps(answer).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def host(nearkin, prose):
    """Of b.txt's 1,000 words, 100 are a classmate's and 200 a book's."""
    host = Host(nearkin)
    host.shared, taken = prose(100), prose(200)
    nearkin.write("class/b.txt", f"😀 {prose(600)}\n{host.shared}\n{prose(100)}\n{taken}")
    nearkin.write("class/c.txt", f"{prose(400)}\n{host.shared}")
    nearkin.write("book.txt", taken)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.host = host
        host.address = f"http://127.0.0.1:{server.server_port}/index.html"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield host
        server.shutdown()


def wait_for(browser, selector, text=""):
    WebDriverWait(browser.driver, 60, 0.02).until(
        lambda _: any(text in held for held in browser.texts(selector))
    )


def mount(browser, host, hooks, view):
    browser.driver.get(f"{host.address}?{hooks}#checks/7/{view}")
    wait_for(browser, "h1")


def test_without_hooks_there_are_no_controls_and_links_keep_the_prefix(browser, host):
    mount(browser, host, "", "")
    assert browser.box(".meter span")["width"] == pytest.approx(
        0.3 * browser.box(".meter")["width"], abs=1
    )
    links = "return [...document.links].map(link => link.getAttribute('href'))"
    for view in "", "pair/0/1", "case/0", "essay/0", "essay/0/1":
        browser.go(f"checks/7/{view}")
        assert all(link.startswith("#checks/7/") for link in browser.script(links)), view
    assert browser.texts(".content button") == []
    browser.go("courses")
    assert browser.texts("h1") == ["b.txt"]
    browser.script("viewer.close()")
    browser.go("checks/7/essay/1")
    assert browser.texts("main *") == []


def test_a_passage_is_dismissed_by_keyboard_and_undone_in_place(browser, host):
    mount(browser, host, "dismiss&undo", "essay/0/1")
    browser.script("document.querySelector('#dismiss-passage').focus()")
    place = browser.box(".essay [data-current]")["top"]
    browser.press(Keys.ENTER, "  ", Keys.TAB, Keys.ENTER)
    assert host.decisions == [], "a reason is required"
    assert browser.violations() == {}
    browser.press("joint <b>work", Keys.TAB, Keys.ENTER)
    wait_for(browser, ".toast", "The score is now 20%")
    decision = {"essay": "class/b.txt", "source": "", "label": "", "reason": "joint <b>work"}
    assert host.decisions == [decision | {"passage": host.shared}]
    assert browser.texts(".essay mark.dismissed") == [host.shared]
    assert browser.box(".essay [data-current]")["top"] == pytest.approx(place, abs=1)
    assert browser.texts("dialog, #dismiss-passage") == []
    assert browser.focused().get_attribute("id") == "source-name"
    assert "joint <b>work" in browser.texts(".notice")[0]
    browser.script("scrollTo(0, 0)")
    browser.click(".undo")
    wait_for(browser, ".toast", "The score is now 30%")
    assert host.shared in browser.texts(".essay mark.counted")


def test_a_refused_dismissal_keeps_its_reason_for_another_try(browser, host):
    mount(browser, host, "dismiss", "essay/0/2")
    host.refusal = "Sign in again."
    browser.click("#dismiss-source")
    browser.press("set text", Keys.TAB, Keys.ENTER)
    wait_for(browser, "dialog [role=alert]", "Not saved. Sign in again.")
    host.refusal = None
    browser.press(Keys.ENTER)
    wait_for(browser, ".toast", "The score is now 10%")
    assert [(d["source"], d["passage"], d["reason"]) for d in host.decisions] == [
        ("book.txt", "", "set text")
    ]
    assert browser.texts("#source-name bdi") == ["book.txt"]
    assert browser.texts(".undo") == []


def test_marks_notes_and_originals_stay_off_a_case_and_a_projector(browser, host):
    mount(browser, host, "mark&original", "essay/0")
    assert browser.texts("a[href='/files/b.txt']") == ["Original file"]
    browser.click("#mark-follow-up")
    wait_for(browser, "[aria-pressed=true]", "Follow up")
    browser.click("#mark-note")
    browser.press("Ask Quillfeather", Keys.TAB, Keys.ENTER)
    wait_for(browser, ".notice", "Follow up, by JK. Ask Quillfeather")
    assert browser.focused().text == "Edit note"
    assert browser.violations() == {}
    browser.press(Keys.ESCAPE)
    assert browser.texts(".tag.follow-up") == ["Follow up"]
    browser.go("checks/7/case/0")
    assert "Quillfeather" not in browser.markup()
    browser.go("checks/7/essay/0/1")
    browser.click("#hideNames")
    assert not re.search(r"Quillfeather|\.txt", browser.markup())


def test_new_data_with_a_late_file_keeps_the_open_texts(nearkin, browser, host, prose):
    mount(browser, host, "", "essay/0/1")
    nearkin.write("class/a.txt", prose(100))
    browser.script("viewer.update(arguments[0])", host.data())
    assert browser.texts("h1, #source-name bdi") == ["b.txt", "c.txt"]
    assert browser.driver.current_url.endswith("#checks/7/essay/1/2")
