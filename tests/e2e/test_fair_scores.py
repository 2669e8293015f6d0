"""Honest work is not accused, and copied work is not excused."""

import random
import re
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from test_check import check, scores

CLASS = Path(__file__).parent / "model_class"
ESSAYS = {path.stem: path.read_text(encoding="utf8") for path in sorted(CLASS.glob("essays/*"))}
READING, WEB = CLASS / "given" / "reading.txt", CLASS / "given" / "web.txt"

Prose = Callable[[int], str]
Rows = dict[str, dict[str, Any]]


def groups(rows: Rows) -> list[list[str]]:
    numbers = {row["group"] for row in rows.values()} - {None}
    return sorted(sorted(name for name in rows if rows[name]["group"] == n) for n in numbers)


def stretches(text: str, listed: list[dict[str, Any]], side: str = "a") -> list[tuple[str, str]]:
    return [(stretch["standing"], text[slice(*stretch[side])]) for stretch in listed]


def edited(text: str, every: int, first: int, prose: Prose) -> str:
    return " ".join(prose(1) if i % every == first else w for i, w in enumerate(text.split()))


@pytest.mark.parametrize("readings", [[], ["--readings", READING]], ids=["noticed", "given"])
def test_a_model_written_class_scores_between_floors_and_ceilings(
    nearkin: Any, readings: list[object]
) -> None:
    rows = check(nearkin, ESSAYS, "--sources", WEB, *readings)
    bounds = {"honest": (0, 0.02), "pair": (0.5, 0.7), "ring": (0.55, 0.8), "web": (0.4, 0.7)}
    for name, score in scores(rows).items():
        floor, ceiling = bounds[name.split("-")[0]]
        assert floor <= score <= ceiling, name
    assert groups(rows) == [["pair-author", "pair-copier"], [f"ring-{i}" for i in (1, 2, 3, 4)]]
    assert (rows["honest-lines-1"]["words"]["reading"] >= 39) == bool(readings)


def test_the_teacher_is_told_of_a_set_text_until_it_is_given(nearkin: Any) -> None:
    assert b"--readings" in nearkin.run("check", CLASS / "essays").stderr
    assert b"--readings" not in nearkin.run("check", CLASS / "essays", "--readings", READING).stderr


def test_a_small_class_is_told_that_a_short_match_may_be_from_a_set_text(
    nearkin: Any, prose: Prose
) -> None:
    def is_told(students: int, words: int, *options: str) -> bool:
        shared = prose(words)
        essays = {str(i): f"{shared * (i < 2)}.\n\n{prose(70)}" for i in range(students)}
        done = nearkin.run("check", nearkin.write("class.jsonl", essays), *options)
        return b"too small to show a set text" in done.stderr

    assert is_told(14, 30)
    assert not is_told(15, 30) and not is_told(14, 60) and not is_told(14, 0)
    assert not is_told(14, 30, "--readings", nearkin.write("reading.txt", prose(50)))


def test_only_shared_sentences_count_and_both_sides_say_which(nearkin: Any, prose: Prose) -> None:
    first, second, own, skipped = (prose(n).capitalize() for n in (30, 30, 8, 8))
    essays = {"a": f"{first}. {own}. {second}.", "b": f"{first}. {skipped}. {second}."}
    essays = {name: f"{text}\n\n{prose(32)}" for name, text in essays.items()}
    row = check(nearkin, essays)["a"]
    [passage] = row["sources"][0]["passages"]
    shared = [("counted", first), ("counted", second)]
    assert (passage["words"], passage["counted_words"], row["score"]) == (68, 60, 0.6)
    assert stretches(essays["a"], row["stretches"]) == shared
    assert stretches(essays["a"], passage["a_shared"]) == shared
    assert stretches(essays["b"], passage["b_shared"], "b") == shared


def test_no_side_shows_a_word_as_shared_that_the_other_lacks(nearkin: Any, prose: Prose) -> None:
    chance, sentences = random.Random(1), [prose(14).capitalize() + "." for _ in range(12)]
    template = prose(8)
    essays = {}
    for name in map(str, range(12)):
        kept = [
            edited(s, chance.randint(3, 30), 2, prose) for s in sentences if chance.random() < 0.7
        ]
        for extra in (template + ".", prose(9).capitalize() + "."):
            kept.insert(chance.randrange(len(kept)), extra)
        essays[name] = " ".join(kept)
    rows = check(nearkin, essays, "--template", nearkin.write("template.txt", template))
    for name, row in rows.items():
        assert row["score"] > 0.7
        for source in row["sources"]:
            for passage in source["passages"]:
                theirs = stretches(essays[Path(source["id"]).stem], passage["b_shared"], "b")
                ours = stretches(essays[name], passage["a_shared"])
                assert all(text in essays[name] for _, text in theirs)
                changed = [essays[name][slice(*place)].split() for place in passage["a_changed"]]
                same = Counter(w for _, text in ours for w in text.split())
                same -= Counter(w for words in changed for w in words)
                other = essays[Path(source["id"]).stem]
                assert all(word.strip(".") in other for word in same)
                assert all(1 <= len(words) <= 3 for words in changed)
                assert all(template not in text for _, text in ours + theirs)
                counted = sum(len(text.split()) for kind, text in ours if kind == "counted")
                assert counted == passage["counted_words"]


FRAMES = {
    "en": ["First of all, it is important to note that {}.", "On the other hand, {}.",
           "It should also be said that {}.", "All things considered, I believe that {}."],
    "pl": ["Po pierwsze warto zauważyć, że {}.", "Z drugiej strony {}.",
           "Nie można też zapominać, że {}.", "Podsumowując, uważam, że {}."],
    "sw": ["Kwanza kabisa, {}.", "Kwa upande mwingine, {}.", "Zaidi ya hayo, {}.",
           "Kwa kumalizia, naamini kwamba {}."],
    "ja": ["まず、{}と考えられます。", "一方で、{}のではないでしょうか。",
           "さらに、{}ということです。", "したがって、{}べきだと思います。"],
}  # fmt: skip


@pytest.mark.parametrize("language", FRAMES)
def test_taught_connectives_are_no_evidence(nearkin: Any, prose: Prose, language: str) -> None:
    essays = {n: " ".join(frame.format(prose(6)) for frame in FRAMES[language]) for n in "ab"}
    assert scores(check(nearkin, essays)) == {"a": 0, "b": 0}


def test_own_measurements_in_one_frame_do_not_count_and_copied_ones_do(
    nearkin: Any, prose: Prose
) -> None:
    chance = random.Random(1)

    def results() -> str:
        return " ".join(
            f"In trial {i} the pendulum was {chance.uniform(20, 90):.1f} cm long and took "
            f"{chance.uniform(9, 19):.2f} seconds, giving {chance.uniform(9.6, 9.9):.2f} for g."
            for i in range(1, 9)
        )

    copied = results()
    tables = {"a": results(), "b": results(), "c": results(), "d": copied, "e": copied}
    rows = check(nearkin, {name: f"{text}\n\n{prose(60)}" for name, text in tables.items()})
    assert [name for name, score in scores(rows).items() if score > 0.05] == ["d", "e"]


def test_a_source_counts_against_a_whole_class_and_links_only_those_who_share_more(
    nearkin: Any, prose: Prose
) -> None:
    source, more = prose(30), prose(30)
    essays = {
        str(i): f"{source}.\n\n{more if i < 2 else prose(30)}.\n\n{prose(40)}" for i in range(40)
    }
    archive = {f"old{i}": f"{source}. {prose(50)}" for i in range(5)}
    check(nearkin, archive, "--index", "archive", "--add", "--label", "2025", folder="old")
    rows = check(nearkin, essays, "--sources", nearkin.write("s.txt", source), "--index", "archive")
    assert scores(rows) == {name: 0.6 if int(name) < 2 else 0.3 for name in essays}
    assert groups(rows) == [["0", "1"]]
    assert [source["origin"] for source in rows["2"]["sources"]] == ["source"]


def test_an_edited_reading_links_nobody_but_a_copied_rewording_does(
    nearkin: Any, prose: Prose
) -> None:
    reading = prose(120)
    copied = edited(reading, 4, 3, prose)
    texts = [edited(reading, 7, 1, prose), edited(reading, 7, 4, prose), reading, copied, copied]
    essays = {str(i): f"{text}\n\n{prose(60)}" for i, text in enumerate(texts)}
    rows = check(nearkin, essays, "--readings", nearkin.write("r.txt", reading))
    for name in "012":
        assert (rows[name]["score"], rows[name]["words"]["reading"]) == (0, 120)
        assert [source["origin"] for source in rows[name]["sources"]] == ["reading"]
    assert groups(rows) == [["3", "4"]]


def test_own_archived_work_is_shown_and_counts_only_if_asked(nearkin: Any, prose: Prose) -> None:
    own, stolen = prose(50), prose(25)
    nearkin.write("old/Ada Example_11_assignsubmission_file/a.txt", f"{own}.\n\n{stolen}")
    nearkin.run("check", "old", "--index", "archive", "--add", "--label", "spring")
    nearkin.write(
        "new/Ada Example_21_assignsubmission_file/b.txt", f"{own}.\n\n{stolen}.\n\n{prose(25)}"
    )
    command = "check", "new", "--index", "archive", "--sources", nearkin.write("s.txt", stolen)
    [shown], [counted] = nearkin.json(*command), nearkin.json(*command, "--own-work")
    assert (shown["score"], shown["words"]["own"]) == (0.25, 50)
    assert (counted["score"], counted["words"]["own"]) == (0.75, 0)


@pytest.mark.parametrize("where", ["--sources", "--index"])
def test_classmates_never_hide_a_source(nearkin: Any, prose: Prose, where: str) -> None:
    essay, chance = ESSAYS["web-reworded"], random.Random(1)
    words = re.findall(r"\w+", essay)
    scraps = [" ".join(words[i : i + 4]) for i in range(len(words) - 4)]
    classmates = {str(i): ". ".join([*chance.sample(scraps, 25), prose(30)]) for i in range(150)}
    nearkin.run("index", "library", WEB)
    given = where, WEB if where == "--sources" else "library"

    def from_source(rows: Rows) -> list[int]:
        return [s["counted_words"] for s in rows["e"]["sources"] if s["origin"] != "submission"]

    [alone] = from_source(check(nearkin, {"e": essay}, *given, folder="alone"))
    assert alone > 50 and from_source(check(nearkin, {"e": essay} | classmates, *given)) == [alone]


def test_a_large_ring_without_a_long_exact_run_ranks_above_a_small_match(
    nearkin: Any, prose: Prose
) -> None:
    ring, pair = prose(150), prose(25)
    essays = {f"ring{i}": f"{edited(ring, 11, i % 2, prose)}\n\n{prose(60)}" for i in range(80)}
    essays |= {f"pair{i}": f"{pair}\n\n{prose(150)}" for i in range(2)}
    evidence = {n: row["sources"][0]["evidence"] for n, row in check(nearkin, essays).items()}
    assert sorted(sorted(evidence, key=evidence.__getitem__)[:2]) == ["pair0", "pair1"]


def test_a_few_pairs_and_a_trio_are_not_taken_for_a_set_text(nearkin: Any, prose: Prose) -> None:
    trio, *pairs = (prose(30) for _ in range(5))
    copied = [trio] * 3 + pairs * 2
    rows = check(nearkin, {str(i): f"{text}.\n\n{prose(70)}" for i, text in enumerate(copied)})
    assert set(scores(rows).values()) == {0.3}


def test_a_title_among_a_sources_references_is_found_but_not_counted(
    nearkin: Any, prose: Prose
) -> None:
    title = prose(14)
    references = f"References\nExample, A. (2019). {title.capitalize()}. Nowhere Press."
    source = nearkin.write("s.txt", f"{prose(200)}.\n\n{references}")
    row = check(nearkin, {"e": f"{prose(30)} {title} {prose(30)}"}, "--sources", source)["e"]
    assert (row["score"], row["words"]["common"]) == (0, 14)


# Model-written, as are the texts below.
TAUGHT = {
    "en": ("Many people would argue that {}. For example, {}. Taking everything into account, I "
           "strongly believe that {}. In conclusion, it can be said that {}.",
           "uniforms save time each morning|my sister never picks an outfit|blazers cost far too "
           "much|we should keep only plain jumpers",
           "nobody gets teased about brands|a cousin was bullied over trainers|clothes express "
           "teenage moods|pupils should vote on dress rules"),
    "it": ("Bisogna innanzitutto considerare il fatto che {}. Non possiamo tuttavia dimenticare "
           "che {}. Vale inoltre la pena ricordare che {}. Possiamo quindi affermare che {}.",
           "mia nonna abita molto lontano|gli schermi stancano presto la vista|tanti giochi "
           "costano soldi|basta usarlo dopo cena",
           "i professori mandano compiti online|certi alunni copiano durante le verifiche|ogni "
           "batteria inquina parecchio|va chiuso dentro un armadietto"),
}  # fmt: skip


@pytest.mark.parametrize("language", TAUGHT)
def test_a_frame_that_outweighs_its_blanks_counts_only_with_them(
    nearkin: Any, language: str
) -> None:
    frame, *answers = TAUGHT[language]
    a, b = (frame.format(*answer.split("|")) for answer in answers)
    assert scores(check(nearkin, {"a": a, "b": b})) == {"a": 0, "b": 0}
    assert scores(check(nearkin, {"a": a, "b": a})) == {"a": 1, "b": 1}


def test_the_words_of_any_essay_weigh_little(nearkin: Any, prose: Prose) -> None:
    stock = "In conclusion, there are advantages and disadvantages on both sides of the argument."
    assert scores(check(nearkin, {n: f"{prose(30)}. {stock}" for n in "ab"})) == {"a": 0, "b": 0}


def test_a_lab_form_that_most_fill_with_their_own_numbers_does_not_count(
    nearkin: Any, prose: Prose
) -> None:
    chance = random.Random(1)
    form = (
        "We measured the mass of the block with a balance. We filled a measuring cylinder with "
        "water and recorded the volume. We lowered the block slowly into the water on a thread, "
        "taking care not to splash, and recorded the new volume. Then we dried the block and put "
        "the apparatus away. The mass was {:.1f} g. The water rose from {:.1f} ml to {:.1f} ml, so "
        "the density is {:.2f} g per ml.\n\n{}"
    )
    endings = [prose(30) for _ in range(5)]
    reports = {
        str(i): form.format(*(chance.uniform(10, 90) for _ in range(4)), ending)
        for i, ending in enumerate([*endings, endings[1]])
    }
    rows = check(nearkin, reports | {"copy": reports["0"]})
    assert groups(rows) == [["0", "copy"], ["1", "5"]]
    assert [name for name, score in scores(rows).items() if score == 0] == ["2", "3", "4"]
    assert 30 <= rows["5"]["words"]["counted"] < 35
    assert rows["copy"]["score"] == 1

    # It is still a form once the class's drafts are archived.
    for folder, options in ("drafts", ["--add"]), ("final", []):
        for number in range(1, 5):
            name = f"{folder}/pupil{'abcde'[number]}_{number}00_{number}000_lab.txt"
            nearkin.write(name, reports[str(number)])
        found = nearkin.json("check", folder, "--index", "archive", "--label", folder, *options)
        assert [row["score"] for row in found] == [0] * 4


OPINION = (
    "Heat is the real villain here: it turns his water into soup, bakes the road until it "
    "shimmers, and makes a rusty pump spitting tar look like a cruel joke played by the desert."
)


@pytest.mark.parametrize(
    ("whole", "in_pieces", "quoted", "counts"),
    [(5, 0, 0, True), (12, 0, 0, False), (4, 2, 0, False), (4, 0, 1, False)],
)
def test_a_sentence_counts_against_a_small_circle_unless_it_seems_to_be_set(
    nearkin: Any, prose: Prose, whole: int, in_pieces: int, quoted: int, counts: bool
) -> None:
    words = OPINION.split()
    pieces = [" ".join(words[:22]), " ".join(words[12:])][:in_pieces]
    shared = [OPINION] * whole + pieces + [f"“{OPINION}”"] * quoted
    shared += [""] * (25 - len(shared))
    rows = check(nearkin, {str(i): f"{prose(60)}.\n\n{text}" for i, text in enumerate(shared)})
    assert groups(rows) == ([list(map(str, range(whole)))] if counts else [])
    assert [rows[str(i)]["words"]["counted"] for i in range(whole)] == [len(words) * counts] * whole


def test_many_pairs_do_not_turn_a_formula_into_a_set_text_that_excuses_them(
    nearkin: Any, prose: Prose
) -> None:
    formula, copied = prose(10), [prose(20) for _ in range(6)] * 2
    essays = {f"pair{i}": f"{text}.\n\n{prose(180)}" for i, text in enumerate(copied)}
    essays |= {f"honest{i}": f"{prose(190)}.\n\n{formula}" for i in range(8)}
    assert scores(check(nearkin, essays)) == {name: 0.1 * (name[0] == "p") for name in essays}


def test_sources_listed_informally_are_references_and_prose_is_not(
    nearkin: Any, prose: Prose
) -> None:
    listed = "Rivers for schools - erosion and meanders\nClass textbook chapter 7 Changing coasts"
    rows = check(nearkin, {n: f"{prose(80)}.\n\nBibliography\n{listed}" for n in "ab"})
    assert (rows["a"]["score"], rows["a"]["words"]["bibliography"]) == (0, 13)
    rows = check(nearkin, {n: f"{prose(80)}.\n\nBibliography\n{listed}\n{OPINION}" for n in "ab"})
    assert rows["a"]["words"]["counted"] >= len(OPINION.split())


def test_beside_a_set_text_plain_prose_counts_before_a_dense_line_does(
    nearkin: Any, prose: Prose
) -> None:
    plain = (
        "I think that he did not want to go back to them because he would have had to tell all of "
        "them that he was wrong about it, and he could not do that."
    )
    lines, dense = [prose(12) for _ in range(4)], prose(20)
    essays = {f"honest{i}": f"{prose(100)}.\n\n{lines[i % 4]}" for i in range(16)}
    essays |= {f"honest-pair{i}": f"{prose(100)}.\n\n{dense}" for i in range(2)}
    essays |= {f"pair{i}": f"{prose(100)}.\n\n{plain}" for i in range(2)}
    counted = [name for name, score in scores(check(nearkin, essays)).items() if score > 0]
    assert counted == ["pair0", "pair1"]


def archive_pupils(nearkin: Any, prose: Prose, had: list[str]) -> None:
    """Archives an essay with each of those texts in it, and 40 others."""
    for number, part in enumerate(had + [""] * 40, 100):
        name = f"old/Pupil {prose(1)}_{number}_assignsubmission_file/essay.txt"
        nearkin.write(name, f"{prose(60)}.\n\n{part}.")
    nearkin.run("check", "old", "--index", "archive", "--add", "--label", "old")


@pytest.mark.parametrize(("whole", "pieces", "counted"), [(3, 0, 40), (3, 3, 0), (12, 0, 0)])
def test_a_paragraph_that_a_few_archived_essays_have_whole_still_counts(
    nearkin: Any, prose: Prose, whole: int, pieces: int, counted: int
) -> None:
    paragraph = prose(40)
    words = paragraph.split()
    parts = [" ".join(words[:24]), " ".join(words[16:])]
    archive_pupils(nearkin, prose, [paragraph] * whole + parts * pieces)
    for size in 2, 44:  # A quarter of the larger class is more than have any one piece.
        essays = {str(i): f"{paragraph * (i == 0)}.\n\n{prose(60)}" for i in range(size)}
        for options in [], ["--no-peers"]:
            rows = check(nearkin, essays, "--index", "archive", *options)
            assert rows["0"]["words"]["counted"] == counted, (size, options)


def test_a_students_own_archived_copy_is_no_further_author(nearkin: Any, prose: Prose) -> None:
    sentence = prose(18)
    archive_pupils(nearkin, prose, [sentence])
    essays = {"copier": f"{sentence}.\n\n{prose(60)}"}
    for options in ["--add"], [], ["--no-peers"]:
        rows = check(nearkin, essays, "--index", "archive", "--label", "new", *options)
        assert rows["copier"]["words"]["counted"] == 18, options
