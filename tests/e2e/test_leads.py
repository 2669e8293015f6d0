"""`--meaning` finds translated passages wherever they are from, and changes no score.

To the tiny model, `translate(text)` means what `text` does, and shares no word with it.
"""

import csv
import random

import pytest
from school import Assignment, course
from tiny_model import LATIN, translate

LEADS = ("rewritten", "translated")


@pytest.fixture
def sentences():
    """Gives so many of nine words. Each has syllables of its own, and so a meaning of its own."""
    chance = random.Random(1)

    def sentence():
        syllables = ["".join(chance.choices(LATIN, k=2)) for _ in range(7)]
        return " ".join("".join(chance.sample(syllables, 4)) for _ in range(9)).capitalize() + "."

    return lambda count: " ".join(sentence() for _ in range(count))


@pytest.fixture
def check(nearkin, model):
    def run(essays, *options):
        nearkin.write("class.jsonl", essays)
        rows = nearkin.json("check", "class.jsonl", "--meaning", "--model", model, *options)
        return {row["id"]: row for row in rows}

    return run


def leads(row):
    """The source and the standing of each."""
    return sorted(
        (source["id"], passage["standing"])
        for source in row["sources"]
        for passage in source["passages"]
        if passage["kind"] in LEADS
    )


def with_others(essays, sentences):
    return essays | {f"other{i}": sentences(8) for i in range(6)}


@pytest.mark.parametrize("route", ["class", "sources", "index"])
def test_a_translated_passage_is_found_with_its_sentences(nearkin, model, check, sentences, route):
    taken = sentences(4)
    source = f"{translate(sentences(3))} {translate(taken)} {translate(sentences(3))}"
    before = f"{sentences(3)} "
    essays = with_others({"ann": f"{before}{taken} {sentences(3)}"}, sentences)
    options = [f"--{route}", nearkin.write("sources.jsonl", {"page": source})]
    if route == "class":
        essays, options = essays | {"page": source}, []
    elif route == "index":
        nearkin.run("index", "archive", "sources.jsonl", "--meaning", "--model", model)
        options = ["--index", "archive"]
    rows = check(essays, *options)

    ann = rows["ann"]
    [match] = ann["sources"]
    [lead] = match["passages"]
    assert (match["id"], lead["kind"], lead["standing"]) == ("page", "translated", "lead")
    assert lead["a"] == [len(before), len(before) + len(taken)]
    for pair in lead["sentences"]:
        assert translate(essays["ann"][slice(*pair["a"])]) == source[slice(*pair["b"])]
    assert (ann["score"], ann["meaning_score"], match["meaning_score"]) == (0, 0.4, 0.4)
    assert match["evidence"] == 18
    assert all(row["meaning_score"] == 0 for name, row in rows.items() if "other" in name)


def test_a_paragraph_in_another_language_than_its_essay_is_called_translated(check, sentences):
    common, taken = sentences(1), sentences(4)
    essays = {"ann": f"{common} {sentences(5)} {translate(taken)}", "ben": f"{common} {taken}"}
    [ben] = check(essays)["ann"]["sources"]
    assert [one["kind"] for one in ben["passages"] if one["kind"] in LEADS] == ["translated"]


def test_nothing_that_words_found_is_changed(nearkin, check, sentences):
    copied, taken = sentences(3), sentences(3)
    essays = {"ann": f"{copied} {taken}", "ben": f"{copied} {translate(taken)} {sentences(2)}"}
    rows = check(with_others(essays, sentences))
    for plain in nearkin.json("check", "class.jsonl"):
        assert "meaning_score" not in plain
        for field in ("score", "words", "stretches"):
            assert rows[plain["id"]][field] == plain[field]
    assert (rows["ann"]["score"], rows["ann"]["meaning_score"]) == (0.5, 0.5)


def test_a_copy_or_one_sentence_is_no_lead(check, sentences):
    copied, one = sentences(5), sentences(1)
    essays = {
        "ann": f"{copied} {sentences(6)} {one}",
        "ben": f"{translate(one)} {sentences(6)} {copied}",
    }
    assert not any(leads(row) for row in check(with_others(essays, sentences)).values())


@pytest.mark.parametrize(("option", "standing"), [("--sources", "lead"), ("--readings", "reading")])
def test_what_several_take_from_a_given_text_links_nobody(
    nearkin, check, sentences, option, standing
):
    taken = sentences(4)
    nearkin.write("given.jsonl", {"page": translate(taken)})
    essays = {"ann": f"{sentences(2)} {taken}", "ben": f"{sentences(2)} {translate(taken)}"}
    rows = check(with_others(essays, sentences), option, "given.jsonl")
    assert leads(rows["ann"]) == [("page", standing)]
    assert (rows["ann"]["meaning_score"] > 0) == (standing == "lead")
    assert not leads(rows["ben"])


def test_copies_of_a_text_do_not_excuse_its_translation(check, sentences):
    taken = sentences(7)
    essays = {f"ring{i}": f"{sentences(2)} {taken}" for i in range(8)}
    rows = check(with_others(essays | {"ann": translate(taken)}, sentences))
    assert rows["ann"]["meaning_score"] == 1


@pytest.mark.parametrize("translated", [False, True])
def test_a_template_is_set_apart(nearkin, check, sentences, translated):
    shared = sentences(3)
    essays = {"ann": f"{sentences(5)}\n\n{shared}", "ben": f"{sentences(5)}\n\n{translate(shared)}"}
    prompt = nearkin.write("prompt.txt", translate(shared) if translated else shared)
    rows = check(with_others(essays, sentences), "--template", prompt)
    assert not leads(rows["ann"]) and not leads(rows["ben"])


@pytest.mark.parametrize(("unquoted", "standing"), [(0, "quoted"), (2, "lead")])
def test_a_translated_quotation_is_shown_and_adds_nothing(
    nearkin, check, sentences, unquoted, standing
):
    quoted, taken = sentences(3), sentences(unquoted)
    nearkin.write("given.jsonl", {"page": translate(f"{quoted} {taken}")})
    essays = with_others({"ann": f"{sentences(5)}\n\n“{quoted}” {taken}"}, sentences)
    ann = check(essays, "--sources", "given.jsonl")["ann"]
    assert leads(ann) == [("page", standing)]
    assert ann["meaning_words"] == 2 * ann["sources"][0]["evidence"] == 9 * unquoted


def test_without_peers_classmates_are_not_compared(nearkin, check, sentences):
    taken = sentences(4)
    nearkin.write("given.txt", sentences(4))
    rows = check({"ann": taken, "ben": translate(taken)}, "--no-peers", "--sources", "given.txt")
    assert not leads(rows["ann"])


def test_an_added_class_is_no_lead_to_itself_but_is_to_the_next(nearkin, model, check, sentences):
    essays = with_others({"ann": sentences(6)}, sentences)
    for _ in range(2):
        rows = check(essays, "--index", "archive", "--add", "--label", "2026")
        assert not any(row["sources"] for row in rows.values())
    rows = check({"ben": translate(essays["ann"])}, "--index", "archive", "--label", "2027")
    assert leads(rows["ben"]) == [("ann", "lead")]


def test_a_review_dismisses_a_lead(nearkin, check, sentences):
    first, second = sentences(3), sentences(3)
    essays = {
        "ann": f"{first} {sentences(6)} {second}",
        "ben": translate(f"{second} {sentences(12)} {first}"),
    }
    nearkin.write("review.csv", f"essay,source,passage,reason\nann,,{first},Agreed\n")
    ann = check(with_others(essays, sentences), "--review", "review.csv", "--csv", "out.csv")["ann"]
    assert leads(ann) == [("ben", "dismissed"), ("ben", "lead")]
    assert (ann["meaning_score"], ann["sources"][0]["evidence"]) == (0.25, 13.5)
    assert [dismissal["words"] for dismissal in ann["dismissals"]] == [27]
    with (nearkin.folder / "out.csv").open(encoding="utf-8-sig") as file:
        [row] = (row for row in csv.DictReader(file) if row["file"] == "ann")
    assert (row["meaning_score"], row["closest_file"]) == ("0.2500", "ben")


def test_the_terminal_tells_a_dismissed_lead_from_none(nearkin, model, sentences):
    taken = sentences(4)
    essays = nearkin.write("class.jsonl", {"ann": f"{taken} {sentences(3)}"})
    given = nearkin.write("given.jsonl", {"page": translate(taken)})
    command = ["check", essays, "--sources", given, "--meaning", "--model", model]
    review = nearkin.write("review.csv", "essay,source,passage,reason\nann,page,,Agreed\n")
    assert b"passage is dismissed" in nearkin.run(*command, "--review", review).stdout


def test_compare_shows_the_sentences_side_by_side(nearkin, model, sentences):
    taken = sentences(3)
    files = (
        nearkin.write("a.txt", f"{taken} {sentences(3)}"),
        nearkin.write("b.txt", translate(taken)),
    )
    options = ["--meaning", "--model", model]
    [result] = nearkin.json("compare", *files, *options)
    assert [passage["kind"] for passage in result["passages"]] == ["translated"]
    assert result["meaning_score"] == 0.5
    shown = nearkin.run("compare", *files, *options).stdout.decode()
    assert "Honest writers can say the same" in shown
    assert shown.count("\n  A  ") == shown.count("\n  B  ") == 3


def test_a_missing_model_or_an_index_without_meaning_names_the_remedy(nearkin, model, sentences):
    nearkin.write("class.jsonl", {"ann": sentences(2)})
    assert "model install" in nearkin.error("check", "class.jsonl", "--meaning", "--model", "none")
    nearkin.run("index", "archive", "class.jsonl")
    options = ["--meaning", "--model", model, "--index", "archive"]
    assert "retune --meaning" in nearkin.error("check", "class.jsonl", *options)


def test_the_school_finds_leads_in_what_it_archived_before_it_had_the_model(
    server, ada, model, sentences, monkeypatch
):
    taken, own = sentences(4), translate(sentences(3))
    earlier = Assignment(ada, course(ada))
    assert (
        "meaning_score"
        not in earlier.check(("essays", "a.txt", f"{own} {translate(taken)}")).rows[0]
    )
    monkeypatch.setenv("NEARKIN_MODEL", str(model))
    ben = server.start().user("ben")
    essays = with_others({"ann": f"{sentences(3)} {taken}"}, sentences)
    later = Assignment(ben, course(ben))
    result = later.check(*(("essays", f"{name}.txt", text) for name, text in essays.items()))
    assert leads(result.row("ann")) == [("Essay 1 of another course", "lead")]
    assert [piece["string"] for piece in result.data["texts"][-1]["pieces"]] == [translate(taken)]

    monkeypatch.delenv("NEARKIN_MODEL")
    server.start()
    assert result.again().rows == result.rows
    assert leads(later.check().row("ann")) == []
