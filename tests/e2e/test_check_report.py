import csv
import hashlib
import stat
from pathlib import Path

import pytest
from selenium.webdriver.common.keys import Keys

DATA = Path(__file__).resolve().parents[2] / "data"
SAMPLE = [DATA / "class", "--sources", DATA / "sources", "--template", DATA / "template.txt"]
STUDENTS = "#class tbody td:first-child a"


@pytest.fixture
def report(nearkin, browser):
    """Checks, and opens the report."""

    def check(*arguments, view="", code=0):
        rows = nearkin.json("check", *arguments, "--report", "report.html", code=code)
        browser.open(nearkin.folder / "report.html", view)
        return rows

    return check


def test_the_sample_class_shows_what_was_planted(report, browser):
    rows = report(*SAMPLE, code=1)
    matched = {row["author"].split()[0] for row in rows if row["score"]}
    assert matched == {"Ada", "Ben", "Cleo", "Dev", "Eli", "Fay", "Ivo"}
    assert [row["author"] for row in rows if row["flags"]] == ["Ivo Imaginary"]
    assert sorted(browser.texts("figcaption button")) == ["List its 2 essays", "List its 3 essays"]
    browser.click("figcaption button", "3 essays")
    assert sorted(browser.texts(STUDENTS)) == ["Dev Pretend", "Eli Notreal", "Fay Fictional"]


def test_the_table_sorts_and_searches_by_keyboard_with_the_unread_on_top(report, browser):
    report(*SAMPLE, code=1)
    assert "%" not in browser.texts("#class tbody tr")[0]
    browser.press("/", Keys.TAB, Keys.ENTER)
    assert browser.texts(STUDENTS)[:3] == ["Kit Standin", "Ada Example", "Ben Sample"]
    browser.press(Keys.ENTER)
    assert browser.texts(STUDENTS)[:2] == ["Kit Standin", "Jun Specimen"]
    browser.press("/", "group")
    assert len(browser.texts(STUDENTS)) == 5
    browser.press(Keys.TAB * 8, Keys.ENTER)
    assert browser.texts("h1") == ["Fay Fictional"]
    browser.press("n")
    assert browser.texts("h1") == ["Eli Notreal"]
    browser.press(Keys.ESCAPE)
    assert browser.script("return document.activeElement.textContent") == "Eli Notreal"


def test_marks_and_differences_fall_on_the_right_words(nearkin, report, browser, prose):
    first, second = prose(30), prose(30)
    copied = f"{first} swapped {second}"
    nearkin.write("essay.txt", f"Zoë 😀 漢字 {prose(20)}\r\n\r\n{copied}")
    disguised = first.replace("a", "\N{CYRILLIC SMALL LETTER A}")
    nearkin.write("book.txt", f"😀 {prose(200)}\n{prose(200)}\n{disguised} original {second}")
    report("essay.txt", "--sources", "book.txt", view="#essay/0")
    assert "".join(browser.texts(".essay mark")) == copied
    browser.click(".essay .badge")
    assert browser.texts(".passage mark") == [first, second, disguised, second]
    assert browser.texts(".passage .differs") == ["swapped", "original"]
    assert browser.texts(".passage .small") == ["essay.txt · paragraph 2", "book.txt · paragraph 3"]


def test_a_long_passage_has_its_differences_too(nearkin, report, browser, prose):
    words = prose(5000).split()
    nearkin.write("a.txt", " ".join(words))
    words[100::100] = ["changed"] * 49
    nearkin.write("b.txt", " ".join(words))
    report("a.txt", "b.txt", view="#pair/0/1")
    assert browser.texts(".columns > :last-child .differs") == ["changed"] * 49


def test_switches_hide_matches_and_leave_the_score(nearkin, report, browser, prose):
    quoted, short, long = prose(30), prose(15), prose(60)
    nearkin.write("e.txt", f'{prose(90)} "{quoted}" {prose(90)} {short} {prose(90)} {long}')
    for name, text in {"quoted": quoted, "short": short, "long": long}.items():
        nearkin.write(f"sources/{name}.txt", text)
    report("e.txt", "--sources", "sources", view="#essay/0")
    assert browser.texts(".essay mark") == [quoted, short, long]
    browser.click("#quoted")
    assert browser.texts(".essay mark") == [short, long]
    browser.click("#short")
    assert browser.texts(".essay mark") == [long]
    assert browser.texts(".arithmetic p") == ["20% matched: 75 of 375 words"]


@pytest.fixture
def signed(nearkin, prose):
    """A class in which Oswin handed in Renée's text with her name still in it."""
    shared = f"{prose(40)} by Renée Quillfeather {prose(40)}"
    essays = {
        "Oswin Thistledown": f"Oswin Thistledown\n{shared}",
        "Renée Quillfeather": f"Quillfeather\n{shared} private {prose(40)}",
        "Zygmunt Marrowfat": "",
    }
    for number, (name, text) in enumerate(essays.items(), 1):
        nearkin.write(f"class/{name}_{number}_assignsubmission_file/{name} essay.txt", text)
    return essays


def test_hidden_names_are_in_no_view(report, browser, signed):
    report("class", code=1)
    browser.click("#hideNames")
    for view in ["", "essay/0", "essay/1", "essay/2", "pair/0/1", "case/0", "case/2"]:
        browser.script("location.hash = arguments[0]", view)
        browser.settle()
        markup = browser.markup()
        assert [word for name in signed for word in name.split() if word in markup] == [], view


def test_a_printed_case_has_hashes_and_no_other_student(report, browser, signed):
    report("class", view="#pair/0/1", code=1)
    browser.script("dispatchEvent(new Event('beforeprint'))")
    markup = browser.markup()
    assert "Shared wording: Oswin Thistledown" in browser.texts("h1")
    assert "Settings" in browser.texts("h2")
    assert not any(word in markup for word in ["Renée", "Quillfeather", "Zygmunt", "private"])
    hashes = [hashlib.sha256(text.encode()).hexdigest() for text in signed.values()]
    assert browser.texts("code") == hashes[:2]


def test_text_and_names_stay_text(nearkin, report, browser, prose):
    markup = "</script><!--<img src=x onerror=alert(1)>{0}"
    name = '=1+1 <b>"bold",.txt'
    text = f"{prose(30)} {markup} {prose(30)}"
    report(nearkin.write(name, text), nearkin.write("b.txt", text), "--csv", "scores.csv")
    assert name in browser.texts(STUDENTS)
    browser.click(STUDENTS, name)
    assert markup in browser.texts(".essay")[0]
    assert browser.texts("main img") == []
    with open(nearkin.folder / "scores.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["file"], row["score"], row["closest_file"]) for row in csv.DictReader(file)]
    assert rows == [(f"'{name}", "1.0000", "b.txt"), ("b.txt", "1.0000", f"'{name}")]


def test_only_the_owner_can_read_the_results(nearkin, prose):
    nearkin.write("report.html", "")
    essay = nearkin.write("a.txt", prose(50))
    nearkin.run("check", essay, essay, "--report", "report.html", "--csv", "scores.csv")
    for name in "report.html", "scores.csv":
        assert stat.S_IMODE((nearkin.folder / name).stat().st_mode) == 0o600


def test_earlier_results_are_replaced_and_not_checked(nearkin, prose):
    nearkin.write("class/a.txt", prose(50))
    for _ in range(2):
        rows = nearkin.json("check", "class", "--report", "class/r.html", "--csv", "class/s.csv")
        assert [row["id"] for row in rows] == ["class/a.txt"]


@pytest.mark.parametrize(
    "option, path", [("--csv", "roster.csv"), ("--report", "class/a.html"), ("--report", "b.docx")]
)
def test_a_result_does_not_overwrite_other_work(nearkin, option, path):
    for name in "roster.csv", "class/a.html", "b.docx":
        nearkin.write(name, "name\nAnn")
    assert "would be lost" in nearkin.error("check", "class", "--roster=roster.csv", option, path)
    assert (nearkin.folder / path).read_text() == "name\nAnn"


def test_a_point_on_the_topic_map_opens_its_essay(nearkin, report, browser, prose):
    prompt = prose(40)
    for i in range(20):
        subject = ["whale ocean", "engine piston"][i % 2]
        nearkin.write(f"class/{i}.txt", f"{prompt}\n" + " ".join(subject.split() * 5) + f" x{i}")
    report("class", "--template", nearkin.write("prompt.txt", prompt))
    topics = [set(text.split(", ")[:2]) for text in browser.texts("li button > :nth-child(2)")]
    assert sorted(topics, key=min) == [{"engine", "piston"}, {"ocean", "whale"}]
    name = browser.texts(".topic-map circle")[3]
    browser.script(
        "document.querySelectorAll('.topic-map circle')[3].dispatchEvent(new Event('click'))"
    )
    browser.settle()
    assert browser.texts("h1") == [name]
