import csv
import hashlib
import random
import stat
from pathlib import Path

import pytest
from documents import docx, run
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
    assert " ".join(browser.texts(".essay mark")).split() == copied.split()
    assert browser.texts(".essay .changed") == ["swapped"]
    browser.click(".essay .badge")
    assert browser.texts(".source mark") == [disguised, second]
    assert browser.texts(".source .differs") == ["original"]
    browser.click(".source a", "All passages")
    assert browser.texts(".passage mark") == [copied, disguised, second]
    assert browser.texts(".passage .differs, .passage .changed") == ["swapped", "original"]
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
    assert browser.texts(".matched") == ["20% matched: 75 of 375 words"]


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
    for view in ["", "essay/0", "essay/1", "essay/2", "essay/0/1", "pair/0/1", "case/0", "case/2"]:
        browser.go(view)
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


@pytest.mark.parametrize("view", ["#case/0", "#essay/0/1", "#pair/0/1"])
def test_a_cases_pdf_holds_no_word_of_a_classmates_own(nearkin, report, browser, prose, view):
    first, second, third, fourth = (prose(40) for _ in range(4))
    own = [" ".join(f"unshared{letter}{word}" for word in prose(12).split()) for letter in "abcd"]
    edited = third.split()
    edited[10::10] = ["unsharedword"] * 3
    nearkin.write("class/a.txt", f"{prose(50)}. {first}. {second}. {third}. {fourth}. {prose(50)}")
    nearkin.write("class/b.txt", f"{own[0]}. {first}. {own[1]}. {second}. {own[2]}.")
    nearkin.write("class/c.txt", f"{' '.join(edited)}. {own[3]}. {fourth}.")
    report("class", view=view)
    text = " ".join(browser.printed_pages())
    assert "[…]" in text
    assert text.count(second.split()[5]) >= 3, "the shared wording is printed on both sides"
    assert "unshared" not in text


def test_a_ring_does_not_lengthen_a_case(nearkin, report, browser, prose):
    words, chance = prose(200).split(), random.Random(1)
    for i in range(30):
        edited = [word for word in words if chance.random() > 0.05]
        nearkin.write(f"class/{i}.txt", f"{prose(50)}. {' '.join(edited)}")
    report("class", view="#case/0")
    assert len(browser.printed_pages()) <= 3


def test_names_stay_hidden_after_a_reload_and_in_a_new_tab(report, browser, signed):
    report("class", code=1)
    browser.click("#hideNames")
    driver = browser.driver
    driver.refresh()
    assert "Oswin" not in browser.markup()
    first, address = driver.current_window_handle, driver.current_url
    driver.switch_to.new_window("tab")
    driver.get(address + "#essay/0")
    markup = browser.markup()
    driver.close()
    driver.switch_to.window(first)
    assert "███" in markup
    assert "Oswin" not in markup


def test_back_and_reload_keep_the_place_and_the_order(nearkin, report, browser, prose):
    first, second = prose(40), prose(40)
    nearkin.write("class/a.txt", f"{prose(1500)}\n{first}\n{prose(1500)}\n{second}")
    nearkin.write("class/b.txt", f"{second}\n{prose(300)}\n{first}")
    nearkin.write("class/c.md", prose(50))
    report("class")
    browser.click("#class th button", "Words")
    browser.press("/", "txt")
    browser.driver.refresh()
    assert browser.texts(STUDENTS) == ["a.txt", "b.txt"]
    assert browser.texts("[aria-sort]") == ["Words"]
    browser.click(STUDENTS, "a.txt")
    browser.press("j", "j")
    where = "return [scrollY, document.querySelector('#pane-scroll').scrollTop]"
    browser.script("scrollBy(0, -70); document.querySelector('#pane-scroll').scrollTop = 123")
    place = browser.script(where)
    assert place[0] > 1000 and place[1] == 123
    browser.click(".source a", "All passages")
    assert second in browser.focused().text
    for come_back in browser.driver.back, browser.driver.refresh:
        come_back()
        browser.settle()
        assert browser.script(where) == place
        assert browser.texts(".essay [data-current]") == [second]
    browser.driver.back()
    browser.settle()
    assert (browser.texts(".source"), browser.script("return scrollY")) == ([], 0)


@pytest.mark.parametrize("size", [(1280, 720), (390, 800)])
def test_each_match_opens_its_source_beside_the_essay(nearkin, report, browser, prose, size):
    first, second, third = prose(40), prose(60), prose(30)
    parts = [prose(400), first, prose(400), second, prose(400), third, prose(400)]
    nearkin.write("class/a.txt", "\n".join(parts))
    nearkin.write("class/b.txt", "\n".join([prose(500), third, prose(500), first, prose(500)]))
    book = nearkin.write("book.txt", f"{prose(900)}\n{second}\n{prose(900)}")
    browser.screen(*size)
    report("class", "--sources", book, view="#essay/0")
    assert browser.texts("#match-count") == ["3 matches"]
    in_sight = """
        const mark = document.querySelector(arguments[0]);
        const { x, y, width, height } = mark.getClientRects()[0];
        return document.elementFromPoint(x + width / 2, y + height / 2) === mark"""
    matches = [(first, "b.txt"), (second, "book.txt"), (third, "b.txt")]
    for key, number in zip("jjjjk", [1, 2, 3, 1, 3], strict=True):
        browser.press(key)
        words, source = matches[number - 1]
        assert browser.texts("#match-count") == [f"{number} of 3"]
        assert browser.texts("#source-name bdi") == [source]
        for side in ".essay [data-current]", ".source [data-current]":
            assert browser.texts(side) == [words]
            assert browser.script(in_sight, side), (number, side)
    place = browser.box(".essay [data-current]")["top"]
    browser.press(Keys.ESCAPE)
    assert browser.texts(".source") == []
    assert browser.focused().get_attribute("data-match").startswith("#essay/0/1/")
    assert abs(browser.box(".essay :focus + mark")["top"] - place) < 30
    browser.press(Keys.ENTER)
    assert browser.focused().get_attribute("id") == "source-name"


def test_right_to_left_text_keeps_its_direction_under_the_labels(nearkin, report, browser, prose):
    hebrew = str.maketrans({chr(ord("a") + i): chr(0x5D0 + i) for i in range(26)})
    shared = prose(40).translate(hebrew)
    for name in "ab":
        nearkin.write(f"class/{name}.txt", f"{shared}\n{prose(60)}")
    report("class", view="#essay/0/1")
    for side in ".essay", ".source":
        assert [text.strip("1\n") for text in browser.texts(f"{side} p:dir(rtl)")] == [shared]
    assert browser.box(".essay .badge")["right"] > browser.box(".essay p")["right"] - 20


def test_side_by_side_tints_just_the_words_that_count(nearkin, report, browser, prose):
    first, prompt, quoted, last = prose(35), prose(25), prose(25), prose(35)
    for name in "ab":
        nearkin.write(f"class/{name}.txt", f'{prose(60)} {first} {prompt} "{quoted}" {last}')
    rows = report("class", "--template", nearkin.write("prompt.txt", prompt), view="#pair/0/1")
    assert rows[0]["words"]["counted"] == 70
    for side in "first", "last":
        assert browser.texts(f".columns > :{side}-child mark.counted") == [first, last]


def test_structure_is_drawn_and_a_partly_read_file_stands_on_top(nearkin, report, browser, prose):
    quoted = prose(45)
    page = f"<h2>My title</h2><p>{prose(150)}:</p><blockquote>{quoted} (Lane, 2019)</blockquote>"
    nearkin.write("class/a.html", f"{page}<p>{prose(150)}.</p>")
    nearkin.write("class/z.txt", "Here is my essay: https://docs.example.org/document/d/1AbC/edit")
    report("class", "--sources", nearkin.write("book.txt", quoted), code=1)
    assert browser.texts(STUDENTS) == ["z.txt", "a.html"]
    browser.click(STUDENTS, "a.html")
    assert [text.strip() for text in browser.texts(".essay h3")] == ["My title"]
    assert browser.texts(".essay blockquote mark.quoted") == [quoted]
    assert browser.texts(".citation") == ["cited"]


def test_footnotes_and_quotations_are_set_apart(nearkin, report, browser, prose):
    quoted, note = prose(12), prose(10)
    notes = f'<w:footnotes><w:footnote w:id="2"><w:p>{run(note)}</w:p></w:footnote></w:footnotes>'
    body = run(f"{prose(80)} “{quoted}” {prose(80)}.")
    body += '<w:r><w:footnoteReference w:id="2"/></w:r>'
    nearkin.write("a.docx", docx(body, footnotes=notes))
    report("a.docx", nearkin.write("b.txt", prose(80)), view="#essay/0")
    assert browser.texts(".quotation") == [quoted]
    assert [text.strip() for text in browser.texts(".part-note")] == [note]


def test_no_view_is_wider_than_a_phone_and_the_score_comes_first(report, browser):
    browser.screen(390, 800)
    report(*SAMPLE, code=1)
    assert browser.box(".score")["right"] <= 390
    for view in ["class", "case/0", "pair/0/1", "essay/0/1", "essay/0"]:
        browser.go(view)
        assert browser.script("return document.documentElement.scrollWidth") <= 390, view
    assert browser.box(".big")["top"] < browser.box(".essay")["top"]


@pytest.mark.parametrize("screen", [(1280, 720, "light"), (390, 800, "dark")])
def test_axe_finds_nothing_in_any_view(report, browser, screen):
    browser.screen(*screen)
    rows = report(*SAMPLE, code=1)
    flagged = next(i for i, row in enumerate(rows) if row["flags"])
    unread = next(i for i, row in enumerate(rows) if row["status"] == "unread")
    for view in ["", f"essay/{flagged}", f"essay/{unread}", "essay/0/1", "pair/0/1", "case/0"]:
        browser.go(view)
        assert browser.violations() == {}, view


def test_every_sources_colour_can_be_read(nearkin, report, browser, prose):
    taken = [prose(20) for _ in range(8)]
    nearkin.write("essay.txt", "\n".join(f"{prose(20)} {words}" for words in taken))
    nearkin.write("sources.jsonl", {f"source{i}": words for i, words in enumerate(taken)})
    report("essay.txt", "--sources", "sources.jsonl", view="#essay/0")
    assert len(browser.texts(".sources .badge")) == 8
    for scheme in "light", "dark":
        browser.screen(1280, 1200, scheme)
        assert browser.violations() == {}, scheme


def test_every_form_of_result_names_the_files_left_uncompared(nearkin, report, browser):
    rows = report(*SAMPLE, "--csv", "scores.csv", code=1)
    draft, final = (row for row in rows if row["same_author"])
    assert draft["same_author"] == {"basis": "course-system", "files": [final["id"]]}
    assert browser.texts("#same-authors a") == [
        "Jun Specimen (draft.txt)",
        "Jun Specimen (final.txt)",
    ]
    with open(nearkin.folder / "scores.csv", encoding="utf-8-sig", newline="") as file:
        cells = {row["file"]: row["not_compared_with"] for row in csv.DictReader(file)}
    assert cells[final["id"]] == draft["id"]
    assert b"Not compared with each other" in nearkin.run("check", *SAMPLE, code=1).stdout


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
    assert browser.violations() == {}
    name = browser.texts(".topic-map circle")[3]
    browser.script(
        "document.querySelectorAll('.topic-map circle')[3].dispatchEvent(new Event('click'))"
    )
    browser.settle()
    assert browser.texts("h1") == [name]
