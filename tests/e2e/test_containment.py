"""Documents inside others."""

import json

import pytest

METRIC = ("--metric", "containment")
THANKS = "thank you very much for your time"


def removed(nearkin):
    rows = (nearkin.folder / "out/removed.jsonl").read_text().splitlines()
    return {row["id"]: row["kept"] for row in map(json.loads, rows)}


@pytest.mark.parametrize("earlier", [["--reference", "old.jsonl"], ["--index", "idx"]])
def test_earlier_data_removes_an_excerpt_but_no_stock_phrase(nearkin, prose, earlier):
    excerpt = f"{prose(10)} 1 + 2 {prose(10)}"
    nearkin.write("old.jsonl", {"letter": f"{excerpt} $5 {prose(200)} {THANKS}", "hi": "Hi there"})
    nearkin.write("new.jsonl", {"excerpt": excerpt, "thanks": THANKS, "again": "hi there!"})
    nearkin.run("index", "idx", "old.jsonl")
    nearkin.run("dedup", "new.jsonl", *METRIC, *earlier, "-o", "out")
    assert removed(nearkin) == {"excerpt": "letter", "again": "hi"}


def test_no_frame_is_large_enough_to_remove_a_page_with_a_word_of_its_own(nearkin, prose):
    frame = prose(400)
    pages = {str(i): f"{frame} {prose(1 + i % 30)}" for i in range(60)}
    nearkin.write("a.jsonl", {**pages, "part": " ".join(pages["7"].split()[-50:])})
    nearkin.run("dedup", "a.jsonl", *METRIC, "-o", "out")
    assert removed(nearkin) == {"part": "7"}
    rows = nearkin.json("add-new", "seen", "a.jsonl", *METRIC)
    assert {row["id"]: row["match"]["id"] for row in rows if "match" in row} == {"part": "7"}


def test_add_new_takes_no_stock_phrase_for_an_excerpt(nearkin, prose):
    nearkin.write("a.jsonl", {"letter": f"{prose(50)} {THANKS}", "thanks": THANKS, "again": THANKS})
    rows = nearkin.json("add-new", "seen", "a.jsonl", *METRIC)
    assert [row["effect"] for row in rows] == ["added", "added", "near"]


def test_the_report_shows_where_the_excerpt_is_in_a_long_text(nearkin, prose, browser):
    excerpt = prose(30)
    nearkin.write("a.jsonl", {"part": excerpt, "whole": f"{prose(5000)} {excerpt} {prose(300)}"})
    nearkin.run("dedup", "a.jsonl", *METRIC, "-o", "out")
    browser.open(nearkin.folder / "out/report.html")
    page = browser.script("return document.body.innerText")
    assert "has all its wording in" in page
    kept, gone = browser.texts(".pair .excerpt")
    assert excerpt in kept and "4,960 words not shown" in kept and gone == excerpt
