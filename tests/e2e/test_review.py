"""A reviewer's decisions take out of a score what they name, and nothing else."""

import csv
import io
import random
import zipfile

import pytest
from test_check import check, scores


def table(*rows, header="essay,source,passage,reason"):
    text = io.StringIO()
    csv.writer(text).writerows([header.split(","), *rows])
    return text.getvalue()


def words_with(standing, text, stretches, side="a"):
    chosen = [s[side] for s in stretches if s["standing"] == standing]
    return {word.strip(".") for span in chosen for word in text[slice(*span)].split()}


@pytest.mark.parametrize("seed", range(6))
def test_decisions_agree_with_a_model_of_sets_of_words(nearkin, prose, seed):
    chance = random.Random(seed)
    words = prose(300).split()
    essay, held, texts = " ".join(words), {}, {}
    for name in ("one", "two", "three"):
        start = chance.randrange(200)
        held[name] = set(copied := words[start : start + chance.randrange(40, 100)])
        texts[name] = f"{prose(30)}\n\n{' '.join(copied)}\n\n{prose(30)}"
        nearkin.write(f"sources/{name}.txt", texts[name])
    rows, left = [], {name: set(its) for name, its in held.items()}
    for _ in range(4):
        source, start = chance.choice(["", "", *held]), chance.randrange(280)
        passage = [] if source and chance.random() < 0.3 else words[start : start + 20]
        rows.append(["e.txt", source and f"{source}.txt", ", ".join(passage).upper(), "agreed"])
        for name in [source] if source else held:
            left[name] -= set(passage or words)
    nearkin.write("review.csv", table(*rows))
    row = check(nearkin, {"e": essay}, "--sources", "sources", "--review", "review.csv")["e"]

    counted, shared = set().union(*left.values()), set().union(*held.values())
    assert row["score"] == pytest.approx(len(counted) / 300)
    assert row["words"]["dismissed"] == len(shared - counted)
    assert words_with("counted", essay, row["stretches"]) == counted
    assert words_with("dismissed", essay, row["stretches"]) == shared - counted
    for source in row["sources"]:
        name = source["id"].removeprefix("sources/").removesuffix(".txt")
        [passage] = source["passages"]
        assert source["counted_words"] == passage["counted_words"] == len(left[name])
        assert passage["standing"] == ("counted" if left[name] else "dismissed")
        for side, text in ("a", essay), ("b", texts[name]):
            stretches = passage[f"{side}_shared"]
            assert words_with("counted", text, stretches, side) == left[name]
            assert words_with("dismissed", text, stretches, side) == held[name] - left[name]


def test_a_dismissal_is_one_students_and_a_group_ends_when_both_have_one(nearkin, prose):
    shared = prose(50)
    essays = {"ann": f"{shared}\n\n{prose(50)}", "ben": f"{prose(50)}\n\n{shared}"}
    rows = [["ann.txt", "ben.txt", "", "Lab partners"], ["ben.txt", "ann.txt", "", "Lab partners"]]
    nearkin.write("class/review.csv", table(rows[0]))
    one = check(nearkin, essays, "--review", "class/review.csv")
    assert scores(one) == {"ann": 0, "ben": 0.5} and one["ann"]["group"] == 1
    assert one["ann"]["dismissals"] == [
        {"source": "class/ben.txt", "label": None, "places": [], "words": 50,
         "reason": "Lab partners", "reviewer": None, "date": None}
    ]  # fmt: skip
    nearkin.write("class/review.csv", table(*rows))
    both = check(nearkin, essays, "--review", "class/review.csv")
    assert [(row["score"], row["group"]) for row in both.values()] == [(0, None)] * 2


def test_decisions_outlast_a_new_download_and_an_edit(nearkin, prose):
    fine, copied = prose(30), prose(30)
    nearkin.write("web.txt", f"{fine}\n\n{prose(40)}\n\n{copied}")
    nearkin.write("review.csv", table(["class.zip/ann.txt", "", fine, "Cited"]))
    with zipfile.ZipFile(nearkin.folder / "class (1).zip", "w") as download:
        download.writestr("ann.txt", f"{copied}\n\n{prose(40)}\n\n{fine}")
    [row] = nearkin.json("check", "class (1).zip", "--sources", "web.txt", "--review", "review.csv")
    assert (row["score"], row["words"]["dismissed"]) == (0.3, 30)


def test_a_passage_is_found_in_a_script_without_spaces(nearkin):
    chance = random.Random(1)
    first, second, own = (
        "".join(map(chr, chance.sample(range(0x4E00, 0x9000), 60))) for _ in "abc"
    )
    nearkin.write("web.txt", first + second)
    nearkin.write("review.csv", table(["", "", first, "课本"]))
    arguments = "--sources", "web.txt", "--review", "review.csv"
    assert scores(check(nearkin, {"e": first + second + own}, *arguments)) == {"e": 1 / 3}


def test_a_doubtful_row_excuses_nobody_and_the_rest_apply(nearkin, prose):
    nearkin.write("web.txt", copied := prose(50))
    essays = {f"{name}/essay": f"{copied}\n\n{prose(50)}" for name in ("a", "b")}
    for name, text in essays.items():
        nearkin.write(f"class/{name}.txt", text)
    rows = [[essay, "web.txt", "", "Set"] for essay in ("essay.txt", "c/essay.txt", "b/essay.txt")]
    nearkin.write("review.csv", "Decisions\n\n" + table(*rows, ["", "", prose(9), "Gone"]))
    arguments = "check", "class", "--sources", "web.txt", "--review", "review.csv"
    assert [row["score"] for row in nearkin.json(*arguments, code=1)] == [0.5, 0]
    errors = nearkin.error(*arguments, code=1)
    assert 'review.csv:4: "essay.txt" could be class/a/essay.txt or class/b/essay.txt' in errors
    assert 'review.csv:5: no essay or author is called "c/essay.txt"' in errors
    assert "review.csv:7: nothing was dismissed" in errors


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table(["e.txt", "web.txt", "", ""]), "review.csv:2: give a reason"),
        (table(["e.txt", "", "", "Fine"]), "review.csv:2: name the source or quote the passage"),
        (table(["e.txt", "web.txt", "Fine"], header="esay,source,reason"), "no row of headings"),
    ],
)
def test_a_table_that_cannot_be_meant_is_refused(nearkin, prose, content, message):
    nearkin.write("review.csv", content)
    essay = nearkin.write("e.txt", prose(20))
    assert message in nearkin.error("check", essay, "--review", "review.csv")


def test_the_report_and_the_table_show_what_was_dismissed_and_why(nearkin, prose, browser):
    nearkin.write("web.txt", copied := prose(40))
    row = ["e.txt", "web.txt", "<b>Cited</b> in class", "JK"]
    nearkin.write("review.csv", table(row, header="File,Source,Reason,Reviewer").replace(",", ";"))
    outputs = "--report", "report.html", "--csv", "out.csv"
    essays = {"e": f"{copied}\n\n{prose(60)}"}
    check(nearkin, essays, "--sources", "web.txt", "--review", "review.csv", *outputs)
    [cells] = csv.DictReader(io.StringIO((nearkin.folder / "out.csv").read_text("utf-8-sig")))
    assert (cells["score"], cells["dismissed_words"]) == ("0.0000", "40")
    browser.open(nearkin.folder / "report.html", "#essay/0")
    assert browser.texts(".notice") == [
        "Dismissed 40 words shared with web.txt, by JK. <b>Cited</b> in class"
    ]
    assert browser.texts(".essay mark.dismissed") == [copied]
