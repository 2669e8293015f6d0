"""The report shows leads apart from what counts."""

import pytest
from tiny_model import translate


@pytest.fixture
def texts(nearkin, model, browser, prose):
    """Opens the report of a class in which ann has 3 sentences of ben's and 4 of a page's.

    Those of the page are translated, and in the page another stands among them.
    """

    def sentences(count):
        return [prose(9).capitalize() + "." for _ in range(count)]

    copied, taken, unshared = sentences(3), sentences(4), sentences(3)
    page = [
        translate(text) for text in [unshared[0], *taken[:2], unshared[1], *taken[2:], unshared[2]]
    ]
    essays = {"ann": copied + sentences(3) + taken, "ben": copied}
    nearkin.write("class.jsonl", {name: " ".join(text) for name, text in essays.items()})
    nearkin.write("sources.jsonl", {"page": " ".join(page)})
    options = ["--sources", "sources.jsonl", "--meaning", "--model", model]
    nearkin.run("check", "class.jsonl", *options, "--report", "report.html")
    browser.open(nearkin.folder / "report.html")
    return copied, taken, [translate(text) for text in unshared]


def test_leads_have_their_own_share_marks_and_pairs(browser, texts):
    copied, taken, _ = texts
    for column, top in ("Matched", "ben"), ("Leads", "ann"):
        browser.click("#class th button", column)
        assert browser.texts("#class td:first-child a")[0] == top
    assert browser.texts("td[data-label=Leads]")[:2] == ["≈ 40%", "–"]
    assert "honest writers can say the same" in browser.texts("#class > p")[0]
    browser.click("#class td:first-child a", "ann")
    assert browser.texts(".matched") == ["30% matched: 27 of 90 words"]
    assert "no part of the score" in browser.texts(".notice.leads")[0]
    for standing, expected in ("counted", copied), ("lead", taken):
        marked = " ".join(browser.texts(f".essay mark.{standing}"))
        assert marked.replace(".", "").split() == " ".join(expected).replace(".", "").split()
    browser.click(".essay .badge", "≈")
    assert browser.texts("#match-told")[0].startswith("Lead: 4 pairs of sentences")
    assert browser.texts(".paired p") == [
        side for text in taken for side in (text, translate(text))
    ]
    for scheme in "light", "dark":
        browser.screen(scheme=scheme)
        assert browser.violations() == {}
    browser.click("#lead")
    assert browser.texts("mark.lead, .source") == []
    assert browser.texts(".matched") == ["30% matched: 27 of 90 words"]


def test_a_case_prints_only_the_paired_sentences(browser, texts):
    _, taken, unshared = texts
    browser.click("#class td:first-child a", "ann")
    printed = set(" ".join(browser.printed_pages()).split())
    assert printed >= set(translate(" ".join(taken)).split())
    assert printed.isdisjoint(" ".join(unshared).split())


def test_a_case_says_that_a_lead_may_be_honest(browser, texts):
    browser.click("#class td:first-child a", "ann")
    browser.click("a", "Print this case")
    assert browser.texts("h1") == ["Shared wording and leads: ann"]
    assert "Honest writers can say the same" in browser.texts(".case")[0]


def test_without_meaning_nothing_speaks_of_leads(nearkin, browser, prose):
    text = prose(50)
    nearkin.write("class.jsonl", {"ann": text, "ben": text})
    nearkin.run("check", "class.jsonl", "--report", "report.html")
    browser.open(nearkin.folder / "report.html")
    for view in "", "essay/0", "essay/0/1", "case/0":
        browser.go(view)
        assert "lead" not in browser.texts("main")[0].lower(), view
