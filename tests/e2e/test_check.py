import hashlib
from pathlib import Path

import pytest


def check(nearkin, essays, *arguments, folder="class", **options):
    for name, text in essays.items():
        nearkin.write(f"{folder}/{name}.txt", text)
    rows = nearkin.json("check", folder, *arguments, **options)
    return {Path(row["id"]).stem: row for row in rows}


def scores(rows):
    return {name: row["score"] for name, row in rows.items()}


def test_sources_add_up_and_each_word_counts_once(nearkin, prose):
    first, second = prose(30), prose(50)
    for name, text in {"one": first, "again": first, "two": second, "other": prose(99)}.items():
        nearkin.write(f"sources/{name}.txt", text)
    essay = f"{first}\n\n{prose(20)}\n\n{second}"
    [row] = check(nearkin, {"e": essay}, "--sources", "sources").values()

    assert row["score"] == 0.8
    assert row["sha256"] == hashlib.sha256(essay.encode()).hexdigest()
    shares = {Path(s["id"]).stem: s["score"] for s in row["sources"]}
    assert shares == {"two": 0.5, "one": 0.3, "again": 0.3}
    assert row["sources"][0]["jaccard"] == pytest.approx(46 / 96)


def test_the_arithmetic_sets_apart_template_bibliography_and_quotations(nearkin, prose):
    prompt, copied, quoted = prose(25), prose(30), prose(20)
    references = "References\nExample, A. (2019). Lamps and lenses. Nowhere Press."
    essay = f"{prompt}\n\n{copied}.\n\n{prose(50)} “{quoted}”\n\n{references}"
    nearkin.write("prompt.txt", prompt)
    nearkin.write("source.txt", f"{prompt} {copied} {prose(200)} {quoted}\n{references}")
    rows = check(nearkin, {"e": essay}, "--template", "prompt.txt", "--sources", "source.txt")

    assert rows["e"]["words"] == {
        "total": 134, "template": 25, "bibliography": 9, "cover": 0, "scored": 100,
        "quoted": 20, "common": 0, "reading": 0, "own": 0, "dismissed": 0, "counted": 30,
    }  # fmt: skip
    assert rows["e"]["score"] == 0.3
    assert [(s["standing"], essay[slice(*s["a"])]) for s in rows["e"]["stretches"]] == [
        ("template", prompt),
        ("counted", copied),
        ("quoted", quoted),
        ("bibliography", references[:-1]),
    ]


def test_short_answers_on_a_worksheet_are_matched_across_its_questions(nearkin, prose):
    questions = [prose(12) for _ in range(6)]

    def filled():
        return "\n".join(f"{question}\n{prose(6)}" for question in questions)

    nearkin.write("sheet.txt", "\n".join(questions))
    copied = filled()
    rows = check(nearkin, {"a": copied, "b": copied, "c": filled()}, "--template", "sheet.txt")
    assert scores(rows) == {"a": 1, "b": 1, "c": 0}


def test_a_set_text_sinks_while_a_pair_and_a_ring_stand_out(nearkin, prose):
    set_text, ring, pair = prose(40), prose(80), prose(30)
    essays = {f"honest{i}": f"{prose(60)}\n\n{set_text}" for i in range(8)}
    essays |= {f"ring{i}": f"{ring}\n\n{prose(80)}" for i in range(14)}
    essays |= {f"pair{i}": f"{pair}\n\n{prose(30)}\n\n{set_text}" for i in range(2)}
    rows = check(nearkin, essays)

    assert scores(rows) == {n: {"h": 0, "r": 0.5, "p": 0.3}[n[0]] for n in essays}
    assert rows["honest0"]["words"]["common"] == 40
    assert {name for name, row in rows.items() if row["group"] == 1} == {
        f"ring{i}" for i in range(14)
    }
    evidence = {name: row["sources"][0]["evidence"] for name, row in rows.items()}
    assert min(evidence["ring0"], evidence["pair0"]) > 15 > 1 > evidence["honest0"]


def test_a_ring_is_counted_though_each_copier_changes_some_words(nearkin, prose):
    words = prose(120).split()
    essays = {
        i: " ".join(prose(1) if at % 14 == i else word for at, word in enumerate(words))
        + f"\n\n{prose(120)}"
        for i in range(14)
    }
    for row in check(nearkin, essays).values():
        assert (row["score"], row["group"]) == (pytest.approx(0.5, abs=0.01), 1)


def test_many_identical_answers_count_and_make_one_group_without_every_pair(nearkin, prose):
    nearkin.write("class.jsonl", dict.fromkeys(map(str, range(300)), prose(30)))
    rows = nearkin.json("check", "class.jsonl")
    assert {(row["score"], row["group"]) for row in rows} == {(1, 1)}
    assert sum(len(row["sources"]) for row in rows) < 300 * 70


def test_repeating_a_common_line_does_not_make_it_long(nearkin, prose):
    line = prose(30)
    essays = {str(i): f"{prose(60)}. {line}" for i in range(5)}
    rows = check(nearkin, essays | {"again": f"{prose(200)}. " + f"{line}. " * 4})
    assert set(scores(rows).values()) == {0}


def test_twelve_words_of_a_book_are_found_wherever_they_stand(nearkin, prose):
    book = prose(60_000).split()
    nearkin.run("index", "shelf", nearkin.write("book.txt", " ".join(book)))
    runs = {str(at): " ".join(book[at : at + 12]) for at in [*range(30_000, 30_016), 0, 59_988]}
    essays = {name: f"{prose(10)} {run} {prose(10)}" for name, run in runs.items()}
    for name, row in check(nearkin, essays, "--index", "shelf", "--no-peers").items():
        [[passage]] = [source["passages"] for source in row["sources"]]
        assert essays[name][slice(*passage["a"])] == runs[name]
        assert passage["standing"] == "counted"


def test_reworded_text_is_found_through_the_passage_table(nearkin, prose):
    words = prose(80).split()
    shelf = {str(i): prose(2000) for i in range(10)} | {"source": " ".join(words)}
    nearkin.run("index", "shelf", nearkin.write("shelf.jsonl", shelf))
    rows = check(nearkin, {"e": " the ".join(words)}, "--index", "shelf")
    assert [source["id"] for source in rows["e"]["sources"]] == ["source"]
    assert rows["e"]["score"] > 0.9


def test_an_added_class_does_not_match_itself_but_next_years_copy_does(nearkin, prose):
    shared = prose(30)
    essays = {"1": prose(60), "2": f"{shared}. {prose(30)}", "3": f"{prose(30)}. {shared}"}
    archive = "--index", "archive"
    first = check(nearkin, essays, *archive, "--add", "--label", "2026")
    assert scores(first) == {"1": 0, "2": 0.5, "3": 0.5}
    assert check(nearkin, essays, *archive) == first
    assert check(nearkin, essays, *archive, "--add", "--label", "2026") == first
    assert scores(check(nearkin, essays, *archive, "--no-peers")) == scores(first)
    moved = check(nearkin, essays, *archive, "--label", "2026", folder="moved")
    assert scores(moved) == scores(first)

    [source] = check(nearkin, essays, *archive, "--label", "2027")["1"]["sources"]
    assert (source["label"], source["origin"], source["score"]) == ("2026", "index", 1)
    assert check(nearkin, {"9": essays["1"]}, *archive, folder="late")["9"]["score"] == 1


def test_a_file_does_not_match_its_own_text_as_an_older_reader_gave_it(nearkin, prose):
    body, note = prose(200), prose(5)
    stored = {"class/a.html": body, "class/b.txt": prose(200)}
    nearkin.run("index", "archive", nearkin.write("old.jsonl", stored))
    nearkin.write("class/a.html", f"<p>{body}</p><p>{note}</p>")
    nearkin.write("class/b.txt", f"{stored['class/b.txt']} {note}")

    def counted(*options):
        rows = nearkin.json("check", "class", "--index", "archive", *options)
        return [row["score"] > 0.9 for row in rows]

    assert counted() == [False, True]
    assert counted("--label", "2027") == [True, True]


def test_an_unchanged_file_is_itself_however_it_was_read_and_a_changed_one_is_not(nearkin, prose):
    body = prose(200)
    nearkin.run("index", "archive", nearkin.write("old.jsonl", {"class/a.html": " ".join(body)}))
    nearkin.write("class/a.html", f"<p>{body}</p>")
    assert nearkin.json("index", "archive", "class")[0]["replaced"] == 1
    assert nearkin.json("check", "class", "--index", "archive")[0]["sources"] == []
    nearkin.write("class/a.html", f"<p>{body} {prose(1)}</p>")
    assert nearkin.json("check", "class", "--index", "archive")[0]["score"] > 0.9
    assert "not added" in nearkin.error("index", "archive", "class", code=1)


def test_an_authors_archived_draft_is_not_held_against_them(nearkin, prose):
    draft = prose(60)
    nearkin.write("drafts/Ada Example_11_assignsubmission_file/draft.txt", draft)
    nearkin.run("check", "drafts", "--index", "archive", "--add", "--label", "drafts")
    nearkin.write("final/Ada Example_21_assignsubmission_file/a.txt", f"{draft} {prose(9)}")
    nearkin.write("final/Ben Sample_22_assignsubmission_file/b.txt", draft)
    ada, ben = nearkin.json("check", "final", "--index", "archive", "--no-peers")
    assert (ada["score"], ben["score"]) == (0, 1)
    assert ben["sources"][0]["author"] == "Ada Example"


def test_an_archived_class_shows_what_is_common_to_a_late_essay(nearkin, prose):
    set_text = prose(30)
    check(nearkin, {i: f"{prose(50)}. {set_text}" for i in range(5)}, "--index", "archive",
          "--add", "--label", "2026")  # fmt: skip
    rows = check(nearkin, {"e": f"{set_text}. {prose(50)}"}, "--index", "archive", folder="late")
    assert (rows["e"]["score"], rows["e"]["words"]["common"]) == (0, 30)


def test_a_file_named_twice_or_among_the_sources_does_not_match_itself(nearkin, prose):
    rows = check(nearkin, {"a": prose(40), "b": prose(40)}, "./class/a.txt", "--sources", ".")
    assert scores(rows) == {"a": 0, "b": 0}


def test_a_file_without_words_is_unread_and_the_rest_are_checked(nearkin, prose):
    text = prose(30)
    rows = check(nearkin, {"a": text, "b": text, "empty": "", "dots": "...\n"}, code=1)
    assert scores(rows) == {"a": 1, "b": 1, "empty": None, "dots": None}
    assert rows["dots"]["status"] == "unread" and "dots.txt" in rows["dots"]["reason"]
    table = nearkin.run("check", "class", code=1).stdout.decode().splitlines()
    assert [line.split()[1] for line in table[1:5]] == ["unread", "unread", "100%", "100%"]


def test_the_thread_count_changes_nothing(nearkin, prose):
    pieces = [prose(25) for _ in range(40)]
    texts = {str(i): ". ".join([pieces[i % 40], prose(20), pieces[i * i % 37]]) for i in range(120)}
    nearkin.write("class.jsonl", texts)
    nearkin.run("index", "shelf", nearkin.write("shelf.jsonl", dict(enumerate(pieces[::3], 500))))
    one, many = (
        nearkin.json("check", "class.jsonl", "--index", "shelf", "--threads", n) for n in (1, 5)
    )
    assert one == many and any(row["sources"] for row in one)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--add"], "--label"),
        (["--no-peers"], "nothing to check against"),
        (["--index", "gone"], "gone"),
        (["--sources", "gone"], "gone"),
        (["--template", "broken.docx"], "--template: broken.docx"),
    ],
)
def test_a_check_that_could_mislead_is_refused(nearkin, prose, arguments, cause):
    nearkin.write("broken.docx", b"PK\x03\x04\x14\x00\x00\x00")
    assert cause in nearkin.error("check", nearkin.write("a.txt", prose(20)), *arguments)
