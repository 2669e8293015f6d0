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


def test_by_default_pages_of_a_site_stay_where_jaccard_keeps_them(nearkin, prose):
    frame = prose(170)
    pages = {str(i): f"{frame} {prose(30)}" for i in range(200)}
    nearkin.write("a.jsonl", {"part": pages["7"][-400:], **pages})
    nearkin.run("dedup", "a.jsonl", *METRIC, "-o", "out")
    assert removed(nearkin) == {"part": "7"}


def test_the_report_shows_where_the_excerpt_is_in_a_long_text(nearkin, prose, browser):
    excerpt = prose(30)
    nearkin.write("a.jsonl", {"part": excerpt, "whole": f"{prose(5000)} {excerpt} {prose(300)}"})
    nearkin.run("dedup", "a.jsonl", *METRIC, "-o", "out")
    browser.open(nearkin.folder / "out/report.html")
    page = browser.script("return document.body.innerText")
    assert "a share of 0.9 or more of its wording" in page
    kept, gone = browser.texts(".pair .excerpt")
    assert excerpt in kept and "4,960 words not shown" in kept and gone == excerpt
