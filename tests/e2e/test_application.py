"""A term in the teacher's application, against the real server.

It is lived once on a wide, light screen in Chromium, and once on a narrow, dark one in Firefox.
With NEARKIN_SCREENS=FOLDER it is lived in the other two ways too, and each screen is saved there.
"""

import csv
import json
import os
import re
from pathlib import Path

import pytest
from documents import run, zipped
from school import moodle
from served import wait_for

import browser as browsers
from browser import DOWN, ENTER, ESCAPE, TAB

AXE = Path(__file__).resolve().parents[2] / "report/node_modules/axe-core/axe.min.js"
SCREENS = os.environ.get("NEARKIN_SCREENS")
WAYS = [("chromium", 1280, False), ("firefox", 390, True)]
WAYS += [("chromium", 390, False), ("firefox", 1920, True)] * bool(SCREENS)
PASSWORD = "tall green lighthouse"
LAYLA = "ليلى مثال"
NAMES = re.compile(rf"\b(Ada|Ben|Cleo|Example|Madeup|Quillfeather|{LAYLA})\b")
ROWS = "#class tbody tr"


def word_file(text, author):
    body = f"<w:x><w:body><w:p>{run(text)}</w:p></w:body></w:x>"
    about = f"<cp:x><dc:creator>{author}</dc:creator></cp:x>"
    return zipped({"word/document.xml": body, "docProps/core.xml": about})


class Term:
    """The steps, in the order of `test_a_term`."""

    def __init__(self, page, server, prose, way):
        self.page, self.server, self.prose, self.way = page, server, prose, way
        self.shared, self.guide, self.own = prose(100), prose(200), prose(90)
        self.seen = 0

    def file(self, name, content):
        return self.server.nearkin.folder / self.server.nearkin.write(name, content)

    def address(self):
        return self.page.script("() => location.hash")

    def go(self, address, heading):
        self.page.script("(address) => { location.hash = address }", address)
        self.page.wait("h1", heading)

    def focus(self):
        return self.page.script("() => document.activeElement.textContent")

    def markup(self):
        """With tooltips, labels, fields and the tab's title."""
        page = self.page.script("() => document.documentElement.outerHTML")
        return page + " ".join(self.page.texts("input"))

    def look(self, screen):
        """Every screen fits the window, keeps names out of its title, and passes axe-core."""
        page = self.page
        self.seen += 1
        if SCREENS:
            whole = not page.texts("dialog, .reading-view")
            Path(SCREENS, f"{self.way}-{self.seen:02}-{screen}.png").write_bytes(
                page.picture(whole)
            )
        if not page.script("() => 'axe' in window"):
            page.evaluate(AXE.read_text() + ";0")
        found = page.script(
            """async () => (await axe.run({resultTypes: ['violations'], preload: false})).violations
                 .map((rule) => [rule.id, rule.nodes.map((node) => node.html)])"""
        )
        if page.script("() => document.documentElement.scrollWidth > innerWidth"):
            found.append("too wide")
        page.errors += [f"{screen}: {each}" for each in found]
        assert not NAMES.search(page.script("() => document.title")), screen

    def answer(self, *keys):
        """Types into the dialog that has opened, and waits for it to close."""
        self.page.wait("dialog")
        self.page.press(*keys, ENTER)
        wait_for(lambda: not self.page.texts("dialog:not(:has(#link))"))

    def tab(self, name):
        self.page.click(".tabs a", name)
        self.page.wait(".tabs [aria-current]", name)

    def scores(self):
        self.page.wait(ROWS)
        names = self.page.texts(f"{ROWS}:has(.score) td:first-child a")
        return dict(zip(names, self.page.texts(f"{ROWS} .score"), strict=True))

    def sign_in(self, name):
        self.page.wait("h1", "Sign in")
        self.page.press(name, TAB, PASSWORD, ENTER)

    def sign_out(self):
        self.page.click("#account-menu")
        self.page.press(DOWN, DOWN, ENTER)
        self.page.wait("h1", "Sign in")

    def new(self, kind, name):
        self.page.click("button", kind)
        self.answer(name)
        self.page.wait("h1", name)
        return self.address()

    def erase(self, what):
        page = self.page
        page.wait("dialog", what)
        assert self.focus() == "Cancel"
        self.look("erase")
        page.click("dialog [type=checkbox]")
        page.click("dialog button", "Erase for good")
        page.wait("dialog .notice", "backup")
        self.look("erased")
        page.click("dialog button", "Close")

    def set_up(self):
        page = self.page
        page.open(self.server.url)
        page.wait("h1", "Finish setting up")
        self.look("waiting-for-setup")
        page.open(self.server.setup)
        page.wait("h1", "Set up nearkin")
        assert (
            page.texts("form [autocomplete=username], form [autocomplete=new-password]") == [""] * 2
        )
        self.look("setup")
        page.press("Rene Tutor", TAB, "rene", TAB, PASSWORD, ENTER)
        page.wait("h2", "Check your first class")
        assert self.address() == "#courses"
        self.look("welcome")

    def open_the_sample(self):
        self.page.click("button", "Open the sample class")
        assert self.scores()["Cleo Madeup"] == "64%"
        self.look("sample")
        self.page.click(".trail a", "Courses")

    def check_a_class(self):
        """Of Ben's 1,000 words, 100 are Ada's and 200 a guide's. The first upload fails."""
        page, prose = self.page, self.prose
        self.course = self.new("New course", "History <b>9")
        self.look("new-course")
        self.first = self.new("New assignment", "Essay 1")
        self.look("no-files")
        essays = {
            "Ada Example": f"{prose(400)}\n{self.shared}",
            "Ben Sample": f"😀 {prose(600)}\n{self.shared}\n{prose(100)}\n{self.guide}",
            LAYLA: f"{prose(110)} {self.own}",
        }
        page.choose("#choose-essays", self.file("class.zip", moodle(essays)))
        page.choose("#choose-sources", self.file("guide.txt", self.guide))
        page.wait(".send", "2 files chosen")
        self.server.kill()
        page.click("#send")
        page.wait("[role=alert]", "Your files are still chosen")
        self.look("failed-upload")
        self.server.start(port=self.server.port)
        page.click("#send", "Try again")
        assert self.scores() == {"Ben Sample": "30%", "Ada Example": "20%", LAYLA: "0%"}
        self.first_result = self.address()

    def decide(self):
        page = self.page
        page.click(f"{ROWS} td:first-child a", "Ben Sample")
        page.click(".sources a", "Ada Example")
        page.wait("#source-name", "Ada Example")
        self.look("reading")
        page.click("#dismiss-passage")
        page.press("joint <b>work")
        self.look("dismissing")

        page.script("() => fetch('/v1/session', {method: 'DELETE'})")
        page.press(TAB, ENTER)
        page.wait("dialog h2", "Sign in again")
        page.press(ESCAPE, ESCAPE, "not the password", ENTER)
        page.wait("dialog [role=alert]", "wrong")
        self.look("session-ended")
        page.fill("dialog [type=password]", PASSWORD)
        page.press(ENTER)
        page.wait(".toast", "The score is now 20%")
        assert page.texts(".essay mark.dismissed") == [self.shared]
        page.reload()
        page.wait("#source-name", "Ada Example")
        page.wait(".notice", "joint <b>work")
        assert "by Rene Tutor" in page.text()
        page.press(ESCAPE)
        page.click(".undo")
        page.wait(".toast", "The score is now 30%")

        page.click(".sources a", "guide.txt")
        page.click("#dismiss-source")
        self.answer("I handed it out", TAB)
        page.wait(".toast", "The score is now 10%")
        page.press(ESCAPE)
        page.click("#mark-follow-up")
        page.wait("[aria-pressed=true]", "Follow up")
        page.click("#mark-note")
        self.answer("Ask Quillfeather", TAB)
        page.wait(".notice", "Ask Quillfeather")
        assert self.focus() == "Edit note"
        # Ben has fallen below Ada, who must still come next.
        assert page.texts(".essay-head nav > *") == ["1 of 3", "Next →"]
        self.look("decided")
        page.click("a", "Original file")
        original = page.downloads / "essay.txt"
        wait_for(lambda: original.exists() and self.guide in original.read_text())
        page.click("a", "Print this case")
        page.wait(".case")
        assert not re.search("Quillfeather|Ada", self.markup())
        printed = page.printed()
        assert self.guide[-7:] in printed and "SHA-256" in printed and "Hide names" not in printed
        assert "History <b>9 · Essay 1 · checked" in printed and "Shingles" not in printed
        page.back()

        self.server.sql("UPDATE decisions SET made = '2026-03-02T03:00:00Z'")
        zone = {"timezone": "America/Los_Angeles", "contexts": [page.context]}
        page.send("emulation.setTimezoneOverride", **zone)
        page.reload()
        page.wait(".notice:has(.undo)", "Mar 1, 2026")
        page.click("#home")
        page.wait(f"{ROWS} .tag", "200 words dismissed by Rene Tutor")

    def add_late_work(self):
        page = self.page
        page.click(f"{ROWS} td:first-child a", LAYLA)
        page.click("#mark-reviewed")
        page.wait("[aria-pressed=true]", "Reviewed")
        page.click("#home")
        page.click("a", "Add files")
        page.wait("h2", "late or changed")
        page.script(
            """(text) => {
              const dataTransfer = new DataTransfer();
              dataTransfer.items.add(new File([text], 'late.txt'));
              const drop = new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true});
              document.querySelector('.dropzone').dispatchEvent(drop);
            }""",
            self.own,
        )
        page.click("#send.primary")
        scores = self.scores()
        assert (scores["Ben Sample"], scores["late.txt"], scores[LAYLA]) == ("10%", "100%", "45%")
        page.wait(f"{ROWS}:has(.tag.warning)", "New since review")
        page.click(f"{ROWS} [data-label='Closest text'] a", "late.txt")
        page.wait(".source .notice", "Uploaded after this essay")
        page.click("a", "Swap sides")
        page.wait("h1", "late.txt")
        assert page.texts(".source .notice") == []
        page.click("#home")

        page.click("a", "Add files")
        page.choose("#choose-essays", self.file("late.txt", self.prose(100)))
        page.click("#send.primary")
        page.click("dialog label", "Replace")
        self.look("same-name")
        self.answer()
        assert self.scores()["late.txt"] == "0%"

        self.tab("History")
        assert "dismissed the matches with guide.txt in the essay of Ben Sample" in page.text()
        assert f"nearkin took “Reviewed” off the essay of {LAYLA}" in page.text()
        self.look("history")
        page.click(".history .rows li:last-child a")
        page.wait(".banner", "An earlier result")
        assert (self.address(), len(self.scores())) == (self.first_result, 3)
        page.click(f"{ROWS} td:first-child a", "Ben Sample")
        page.wait("h1", "Ben Sample")
        assert page.texts(".undo, #mark-reviewed") == []
        self.look("earlier")

    def name_loose_files(self):
        page, prose = self.page, self.prose
        self.go(self.course, "History")
        self.second = self.new("New assignment", "Trade routes")
        again = prose(50)
        files = {
            "example_ada_trade routes.docx": word_file(f"{prose(150)} {again}", "Zed Quillfeather"),
            "BenSample-final2.docx": word_file(f"{again} {prose(200)}", "Zed Quillfeather"),
            "Cleo Madeup - Essay (1).txt": prose(150),
            "Untitled document.txt": prose(150),
            "zz notes.txt": prose(150),
        }
        page.choose("#choose-essays", *(self.file(*each) for each in files.items()))
        page.click("#send.primary")
        page.wait("#metadata", "Zed Quillfeather")
        page.click(".banner a", "Say who wrote what")
        page.click("#suggest")
        page.fill("dialog [aria-label*=zz]", "")
        assert page.texts("dialog input") == ["Ben Sample", "Cleo Madeup", "Ada Example", "", ""]
        self.look("suggested-names")
        page.click("dialog button", "Use these names")
        page.wait(".banner", "2 files without")
        page.fill("[aria-label='Who wrote Untitled document.txt']", LAYLA)
        page.press(ENTER)
        page.wait(".banner", "1 file without")
        page.press(TAB, ENTER)
        page.wait(".menu[open]")
        self.look("who-wrote-what")
        page.click(".menu[open] button", "Leave out")
        page.wait("h2", "Not in the check")
        page.click("#check-now")
        expected = {"Ada Example": "25%", "Ben Sample": "20%", "Cleo Madeup": "0%", LAYLA: "0%"}
        assert self.scores() == expected
        self.second_result = self.address()

        page.click("#download")
        page.click("dialog a", "Gradebook")
        self.look("downloads")
        page.press(ESCAPE)
        (saved,) = wait_for(lambda: [f for f in page.downloads.glob("*.csv") if f.stat().st_size])
        rows = csv.reader(saved.read_text("utf-8-sig").splitlines())
        assert {cell for row in rows for cell in row} >= set(expected)

        self.tab("Settings")
        page.click("label", "own earlier work")
        page.click("button", "Save settings")
        page.wait(".banner", "have changed")
        self.look("assignment-settings")

    def guess_names(self):
        expected = {
            "Sample, Ben - Marta and the lamp.docx": "Ben Sample",
            "Why she was right - Hana Invented.pdf": "Hana Invented",
            "Copy of Mary-Jane O'Madeup (1).docx": "Mary-Jane O'Madeup",
            "FayMcFictionalEssay1.docx": "Fay McFictional",
            "JOSÉ EJEMPLO_final.doc": "José Ejemplo",
            "ivo.imaginary@school.example.txt": "Ivo Imaginary",
            "exampleada.docx": "Ada Example",
            f"class.zip/{LAYLA}/essay.docx": LAYLA,
            "Will J Young on the lamp.docx": "Will Young",
            "Why we will stay young.docx": "",
            "Keepers will young ones never.docx": "",
            "Lotte van der Voorbeeld.odt": "Lotte van der Voorbeeld",
            "IMG_2041.jpg": "",
            "Sam.docx": "",
            "Sam (2).docx": "",
        }
        guess = "async (...given) => (await import('/assets/name_guess.js')).guessNames(...given)"
        guessed = self.page.script(guess, list(expected), ["Ada Example", "Will Young"], "Essay 1")
        assert guessed == list(expected.values())

    def follow_students(self):
        page = self.page
        page.click(".trail a", "History")
        page.wait("#pairs li", "Ada Example and Ben Sample")
        self.look("course")
        page.click("#pairs a", "Trade routes")
        page.wait("#source-name")
        page.wait(".notice", "Zed Quillfeather")
        page.back()
        page.wait("#pairs")
        assert self.focus().startswith("Trade routes")
        self.tab("Students")
        self.look("students")
        page.click("a", "Ben Sample")
        page.wait("td", "Ask Quillfeather")
        assert sorted(page.texts(".listing .score")) == ["10%", "20%"]
        self.look("student")
        self.ben = self.address()

    def hide_names(self):
        page = self.page
        page.click("#hideNames")
        essay = self.second_result.replace("class-overview", "essay/0/1")
        places = [self.course, f"{self.course}/students", f"{self.first}/files", self.second_result]
        for address in [*places, essay, f"{self.first}/history", self.ben]:
            self.go(address, "")
            page.wait("h1")
            assert not NAMES.search(self.markup()), address
        page.reload()
        page.wait("h1", "Student ")
        page.click("#hideNames")
        page.wait("h1", "Ben Sample")

    def invite_a_colleague(self):
        page = self.page
        page.click("#to-school")
        page.click("#invite")
        self.answer("Noor Lecturer", TAB, "noor@school.example")
        page.wait("#link")
        (link,) = page.texts("#link")
        self.look("invitation")
        page.press(ESCAPE)
        self.look("teachers")
        self.tab("Libraries")
        page.click("#new-library")
        page.press("Encyclopedia")
        self.article = self.prose(80)
        table = self.file("pages.jsonl", json.dumps({"id": "Voting", "body": self.article}))
        page.choose("dialog [multiple]", table)
        self.look("new-library")
        page.click("dialog button", "Create library")
        page.wait(".notice", "Give “body” as “Column with the text”")
        page.click("button", "Add files")
        page.choose("dialog [multiple]", table)
        page.click("dialog summary")
        page.fill("[name=text_field]", "body")
        self.answer()
        page.wait(".tag", "In use")
        self.look("libraries")
        self.sign_out()
        self.look("sign-in")

        page.open(link)
        page.wait("h1", "Welcome")
        page.fill("[type=password]", PASSWORD)
        page.press(ENTER)
        page.wait("h2", "Check your first class")
        assert page.texts("#to-school") == []
        self.go(self.first_result, "Page not found")
        self.look("not-found")
        page.open(link)
        page.wait("h1", "no longer works")
        page.click("button", "Sign in")

    def match_across_courses(self):
        page = self.page
        self.new("Create a course", "Civics")
        self.new("New assignment", "Votes")
        words = self.own.split()
        first, second = " ".join(words[:40]), " ".join(words[50:])
        essays = {"votes.txt": f"{first}\n{self.article}", "polls.txt": second}
        page.choose("#choose-essays", *(self.file(*each) for each in essays.items()))
        page.click("#send.primary")
        page.wait(f"{ROWS} .origin", "archive: Another course")
        page.click(f"{ROWS} td:first-child a", "votes")
        page.wait(".sources", "Encyclopedia")
        page.click(".sources a", "another course")
        page.wait(".source .notice", "Rene Tutor")
        assert not NAMES.search(self.markup())
        assert page.texts(".source .document") == [first]
        self.look("colleague")
        page.click("a", "All passages")
        page.wait(".passage")
        assert words[50] not in self.markup()

    def tell_namesakes_apart(self):
        """Two students are called Sam Lee, and hand in one text that is mostly quotation."""
        page, prose = self.page, self.prose
        self.go("#courses", "Courses")
        page.click(".card a", "Civics")
        self.new("New assignment", "Laws")
        text = f"{prose(60)}. “{prose(120)}” (Writer, 2020, p. 4)."
        download = {f"Sam Lee_{n}_assignsubmission_file/essay.txt": text for n in (1, 2)}
        page.choose("#choose-essays", self.file("laws.zip", zipped(download)))
        page.click("#send.primary")
        assert list(self.scores()) == ["Sam Lee (1)", "Sam Lee (2)"]
        assert page.texts(f"{ROWS} .tag.warning").count("Nearly the same text") == 2
        assert "assignsubmission" not in page.text()
        self.look("namesakes")

        page.click("a", "Add files")
        loose = ["Sam Lee - laws.txt", "Gus Mockup draft.txt", "Gus Mockup final.txt"]
        page.choose("#choose-essays", *(self.file(name, prose(60)) for name in loose))
        page.click("#send.primary")
        page.click(".banner a", "Say who wrote what")
        page.click("#suggest")
        page.wait("dialog", "Several students are called Sam Lee")
        assert page.texts("dialog td input") == ["Gus Mockup", "Gus Mockup", ""]
        page.wait("dialog .checkbox:has(:invalid)", "Gus Mockup")
        self.look("repeated-names")
        page.press(ESCAPE)

        page.click(".trail a", "Civics")
        self.tab("Students")
        page.click("a", "Sam Lee (2)")
        page.click("#student-menu")
        page.click("button", "Join with")
        page.wait("dialog")
        assert re.search(r"Sam Lee \(1\).*essay.txt.* in .Laws", page.texts("dialog select")[0])
        self.look("join")
        page.press(ESCAPE)

    def change_password(self):
        page = self.page
        self.go("#account", "Your account")
        page.fill("[name=old_password]", PASSWORD)
        page.fill("[name=password]", PASSWORD[::-1])
        page.press(ENTER)
        page.wait(".toast", "password is changed")
        self.look("account")
        self.sign_out()

    def share_and_erase(self):
        page = self.page
        page.open(f"{self.server.url}/{self.course}/settings")
        self.sign_in("rene")
        page.wait("select")
        page.script("() => { document.querySelector('select').value = 'noor@school.example' }")
        page.click("button", "Add to course")
        page.wait(".person", "Noor Lecturer")
        self.look("course-settings")

        self.go(self.ben, "Ben Sample")
        page.click("#student-menu")
        page.click("button", "Erase this student")
        self.erase("2 uploaded files")
        assert "Ben" not in page.text()
        self.go(self.first_result, "Essay 1")
        assert self.scores() == {"Ada Example": "0%", LAYLA: "0%"}

        self.go("#school/erase", "School")
        page.fill("[name=query]", "sam lee")
        page.press(ENTER)
        page.wait("label", "Sam Lee (2)")
        assert [
            f"Lee_{n}_" in entry for n, entry in enumerate(page.texts("label.checkbox"), 1)
        ] == [True] * 2
        page.fill("[name=query]", "ada")
        page.press(ENTER)
        page.click("label", "History")
        self.look("erase-a-student")
        page.click("button", "Erase the ticked")
        self.erase("Ada Example")

        self.tab("Settings")
        page.click("label", "automatically")
        page.click("button", "Save")
        page.wait("dialog", "Nothing is that old yet")
        page.click("dialog button", "Turn on")
        page.wait(".toast", "after 730 days")
        self.look("school-settings")

        self.tab("Teachers")
        page.click("[aria-label='Actions for Noor Lecturer']")
        page.click(".menu[open] button", "Remove")
        page.script("() => { document.querySelector('select').value = 'rene' }")
        page.click("dialog button", "Remove")
        page.wait(".toast", "has been removed")

        self.server.sql("UPDATE courses SET expired = 2, last_expired = '2026-03-02T20:00:00Z'")
        self.go(self.course, "History")
        page.wait("td", "kept until")
        page.wait(".banner", "erased 2 assignments of this course, most recently on Mar 2, 2026")
        self.tab("Settings")
        page.click("button", "Erase this course")
        self.erase("stored results")
        assert [name for name in page.texts(".card h2") if "ample" not in name] == ["Civics"]
        self.look("courses")


@pytest.mark.parametrize(("name", "width", "dark"), WAYS)
def test_a_term(server, prose, name, width, dark):
    with browsers.start(name, width, dark=dark) as page:
        term = Term(page, server, prose, f"{name}-{width}")
        term.set_up()
        assert page.script("() => matchMedia('(prefers-color-scheme: dark)').matches") == dark
        term.open_the_sample()
        term.check_a_class()
        term.decide()
        term.add_late_work()
        term.name_loose_files()
        term.guess_names()
        term.follow_students()
        term.hide_names()
        term.invite_a_colleague()
        term.match_across_courses()
        term.tell_namesakes_apart()
        term.change_password()
        term.share_and_erase()
        assert not page.errors, "\n".join(page.errors)
