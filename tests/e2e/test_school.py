"""Courses, assignments and their results. The command line's check is the truth."""

import json

import pytest
from documents import docx, run, zipped
from school import Assignment, Result, course, moodle
from served import form, wait_for


@pytest.fixture
def work(ada):
    return Assignment(ada, course(ada))


@pytest.fixture
def essays(prose):
    """Ben copied a passage from Ada, and Cleo another."""
    first, second = prose(60), prose(40)
    return {
        "Ada Example": f"{prose(80)} {first} {prose(50)} {second}",
        "Ben Sample": f"{prose(100)} {first} {prose(30)}",
        "Cleo Madeup": f"{second} {prose(150)}",
        "Dev Pretend": prose(200),
    }


def test_a_result_is_what_the_command_finds_and_so_is_its_review(nearkin, work, essays, prose):
    guide, prompt = prose(70), prose(40)
    essays["Dev Pretend"] += f" {guide} {prompt}"
    files = {"class.zip": moodle(essays), "guide.txt": guide, "prompt.txt": prompt}
    for name, content in files.items():
        nearkin.write(name, content)
    result = work.check(*zip(("essays", "sources", "template"), files, files.values(), strict=True))
    command = "check", "class.zip", "--sources", "guide.txt", "--template", "prompt.txt"
    assert result.rows == nearkin.json(*command, "--csv", "table.csv")
    assert result.download("table") == (nearkin.folder / "table.csv").read_bytes()
    assert min(row["score"] for row in result.rows) > 0

    result.dismiss("Dev", result.row("Dev")["sources"][0], reason="=I handed it out")
    result.dismiss("Ben", passage=" ".join(essays["Ben Sample"].split()[100:130]))
    assert result.row("Dev")["score"] == 0
    assert result.row("Ben")["words"]["dismissed"] == 30
    nearkin.write("review.csv", result.download("review"))
    reviewed = nearkin.json(*command, "--review", "review.csv")
    assert [row["words"] for row in result.rows] == [row["words"] for row in reviewed]
    assert b"I handed it out" in result.download("report")


def test_decisions_outlast_a_check_and_an_earlier_result_stays_as_it_was(ada, work, essays, prose):
    first = work.check(("essays", "class.zip", moodle(essays)))
    untouched = first.row("Ben")
    decision = first.dismiss("Ben", untouched["sources"][0])
    first.mark("Ben", "follow-up", "Ask on Monday")
    first.mark("Cleo", "reviewed")
    first.mark("Dev", "reviewed", "Fine")
    seen = first.again().data

    second = work.check(("essays", "late.txt", essays["Dev Pretend"]))
    assert second.row("Ben")["score"] == 0 < second.row("Dev")["score"]
    # Dev's essay now has a match that the reviewer did not see.
    marks = [(mark["state"], mark["note"]) for mark in second.data["marks"]]
    assert marks == [("follow-up", "Ask on Monday"), ("reviewed", ""), (None, "Fine")]
    assert (
        ada("DELETE", f"{second.path}/decisions/{decision}")["essays"][1]["row"]["words"]
        == untouched["words"]
    )
    ada.error(404, "DELETE", f"{second.path}/decisions/{decision}")
    second.mark("Ben", "none")
    seen["school"]["newest"] = False
    assert first.again().data == seen
    ada.error(409, "PUT", f"{first.path}/marks", {"essay": untouched["id"], "state": "reviewed"})

    nothing = {"essay": untouched["id"], "passage": prose(20), "reason": "Why not"}
    assert "nothing to dismiss" in ada.error(400, "POST", f"{second.path}/decisions", nothing)
    events = ada("GET", f"{work.path}/history")["events"]
    decided = [each for each in events if each["kind"] in ("dismiss", "undo")]
    assert [(each["kind"], each["by"], each["essay"], each["source"]) for each in decided] == [
        (kind, "ada", "Ben Sample", "Ada Example") for kind in ("undo", "dismiss")
    ]


def test_a_later_copy_is_shown_to_its_writer_and_counts_only_if_a_teacher_says_so(ada, work, prose):
    essay = prose(100)
    work.check(("essays", "writer.txt", essay))
    later = Assignment(ada, work.course, "Essay 2")
    assert later.check(("essays", "copier.txt", essay)).row("copier")["score"] == 1

    again = work.check(("essays", "late.txt", essay))
    [dismissal] = again.row("writer")["dismissals"]
    assert (dismissal["source"], dismissal["reviewer"]) == ("copier.txt", "nearkin")
    assert again.row("late")["dismissals"] == []
    ada("DELETE", f"{again.path}/decisions/{dismissal['decision']}")
    assert work.check().row("writer")["dismissals"] == []
    assert [each["source"] for each in later.check().row("copier")["dismissals"]] == ["late.txt"]


def test_a_roster_spells_out_a_canvas_name_for_the_whole_course(ada, work, prose):
    def download(first):
        names = [f"leeann_9101_{first}_a.txt", f"ekbo_9102_{first + 1}_b.txt"]
        return "essays", "submissions.zip", zipped({name: prose(80) for name in names})

    assert work.check(download(7000)).row("leeann")["author"] == "leeann"
    second = Assignment(ada, work.course, "Essay 2")
    second.check(download(8000), ("roster", "roster.csv", "name\nAnn Lee\nBo Ek\n"))
    third = Assignment(ada, work.course, "Essay 3").check(download(9000))
    assert third.row("leeann")["author"] == "Ann Lee"
    assert [row["student"] for row in third.table("gradebook")] == ["Ann Lee", "Bo Ek"]


def test_a_later_assignment_uses_the_rosters_names_and_not_its_groups(ada, work, prose):
    roster = "name,id,group\nAnn Lee,007,Red\nBo Ek,008,Red\n"
    work.check(("essays", "Ann Lee.txt", prose(80)), ("roster", "roster.csv", roster))
    essay, later = prose(80), Assignment(ada, work.course, "Essay 2")
    result = later.check(("essays", "Ann Lee.txt", essay), ("essays", "ek, bo.txt", essay))
    rows = [(row["student_id"], row["score_percent"]) for row in result.table("gradebook")]
    assert rows == [("007", "100"), ("008", "100")]
    elsewhere = Assignment(ada, course(ada, "Art")).check(("essays", "Bo Ek.txt", prose(80)))
    assert elsewhere.row("Bo")["author"] is None


def test_a_decision_never_passes_to_another_file_of_that_name(ada, work, prose):
    shared = prose(80)
    result = work.check(("essays", "a.txt", shared), ("essays", "essay.txt", shared))
    result.dismiss("a.txt", result.row("a.txt")["sources"][0])
    ada("PATCH", f"files/{work.files()['essay.txt']['id']}", {"left_out": True})
    assert work.check(("essays", "late/essay.txt", shared)).row("a.txt")["score"] == 1


def test_a_second_download_is_known_however_many_essays_have_changed(work, essays, prose):
    work.check(("essays", "class.zip", moodle(essays)))
    first, *others = essays
    changed = {first: essays[first]} | {name: prose(150) for name in others}
    assert work.upload(("essays", "class (1).zip", moodle(changed))) == (0, 3, 1)
    assert work.upload(("essays", "one.zip", moodle({first: essays[first]}))) == (0, 0, 1)


def test_a_second_download_adds_only_what_is_new(ada, work, essays, prose):
    first = work.check(("essays", "class.zip", moodle(essays)))
    first.mark("Ben", "reviewed")
    first.mark("Cleo", "reviewed")
    assert work.upload(("essays", "class.zip", moodle(essays))) == (0, 0, 4)
    assert work.newest().id == first.id

    copied = essays["Ben Sample"]
    essays |= {"Ben Sample": prose(150), "Eli Notreal": prose(150)}
    assert work.upload(("essays", "class (1).zip", moodle(essays))) == (1, 1, 3)
    second = work.newest()
    assert [row["author"] for row in second.rows] == list(essays)
    assert second.row("Ben")["score"] == 0
    assert [mark["essay"] for mark in second.data["marks"]] == [second.row("Cleo")["id"]]
    (old,) = work.files("replaced").values()
    assert ada.send("GET", f"files/{old['id']}/original").content.decode() == copied

    # Nor does the download bring back what the teacher replaced by hand.
    devs = work.files()[second.row("Dev")["id"]]
    new = ("essays", "Neu ü.docx", docx(run(prose(99))))
    assert work.upload(new, ("replaces", str(devs["id"]))) == (0, 1, 0)
    assert work.upload(("essays", "class (2).zip", moodle(essays))) == (0, 0, 5)
    row = work.newest().row("Dev")
    assert (row["author"], row["words"]["total"]) == ("Dev Pretend", 99)
    reply = ada.send("GET", f"files/{work.files()[row['id']]['id']}/original")
    assert reply.content == new[2]
    assert reply.headers["Content-Disposition"].endswith("filename*=UTF-8''Neu%20%C3%BC.docx")


def test_no_students_file_is_lost_to_anothers_of_the_same_name(work, prose):
    texts = [prose(100) for _ in range(3)]
    assert work.upload(("essays", "essay.txt", texts[0])) == (1, 0, 0)
    assert work.upload(("essays", "essay.txt", texts[1])) == (1, 0, 0)
    assert work.upload(("essays", "essay.txt", texts[1])) == (0, 0, 1)
    assert work.upload(("essays", "essay.txt", texts[1]), ("same_name", "keep")) == (1, 0, 0)
    assert work.upload(("essays", "essay.txt", texts[2]), ("same_name", "replace")) == (0, 1, 0)
    project = zipped({"one.txt": prose(90), "two.txt": prose(90)})
    assert work.upload(("essays", "ada.zip", project)) == (2, 0, 0)
    assert work.upload(("essays", "ben.zip", project)) == (2, 0, 0)
    scores = {row["id"]: row["score"] for row in work.newest().rows}
    assert [name for name, score in scores.items() if score < 1] == ["essay.txt"]


def test_what_cannot_be_read_is_listed_and_costs_nothing_else(ada, work, prose):
    table = json.dumps({"id": "Fay", "text": prose(70)})
    result = work.check(
        ("essays", "good.txt", prose(100)),
        ("essays", "broken.zip", zipped({"a.txt": prose(3000)})[:900]),
        ("essays", "marks.csv", "name,mark\nAda,7\n"),
        ("essays", "answers.jsonl", table),
        ("essays", "folder/.DS_Store", "litter"),
        ("sources", "page.docx", b"PK\x03\x04 no document"),
        ("sources", "page.txt", prose(50)),
    )
    read = [row["id"] for row in result.rows if row["status"] == "checked"]
    assert read == ["answers.jsonl/Fay.txt", "good.txt"]
    assert {row["id"].split("/")[0] for row in result.rows if row["reason"]} == {
        "broken.zip",
        "marks.csv",
    }
    assert any("page.docx" in note for note in result.data["notes"])

    before = work.files()
    parts = form(("essays", "late.txt", prose(80)), ("roster", "roster.csv", b"\0\1\2" * 99))
    assert "roster.csv" in ada.error(400, "POST", f"{work.path}/files", **parts)
    assert work.files() == before
    work.upload(("template", "prompt.docx", b"PK\x03\x04 no document"))
    failed = work.settled()
    assert (failed["state"], failed["result"]) == ("failed", result.id)
    assert failed["error"].startswith("“Prompt”: prompt.docx")


def test_a_teacher_corrects_who_wrote_what(ada, work, essays):
    draft = essays["Dev Pretend"]
    result = work.check(("essays", "class.zip", moodle(essays)), ("essays", "draft.txt", draft))
    assert result.row("draft")["score"] == 1
    files = work.files()
    loose, dev = files["draft.txt"], files[result.row("Dev")["id"]]["student"]
    assert (loose["student"], dev["name"]) == (None, "Dev Pretend")

    ada("PATCH", f"files/{loose['id']}", {"student": dev["id"]})
    assert ada("GET", work.path)["outdated"]
    row = work.check().row("draft")
    assert (row["author"], row["score"], row["same_author"]["basis"]) == (dev["name"], 0, "teacher")
    ada("PATCH", f"files/{loose['id']}", {"student_name": "Eli Notreal", "student_id": "007"})
    result = work.check()
    assert (result.row("draft")["author"], result.row("draft")["score"]) == ("Eli Notreal", 1)
    assert [(row["student"], row["student_id"]) for row in result.table("gradebook")] == [
        *zip(essays, ("100", "101", "102", "103"), strict=True),
        ("Eli Notreal", "007"),
    ]
    ada("PATCH", f"files/{loose['id']}", {"automatic": True})
    assert work.check().row("draft")["author"] is None
    assert len(ada("GET", f"courses/{work.course}")["students"]) == 4


def test_a_roster_gives_the_gradebook_its_ids(work, essays):
    roster = "Class 9b\r\nName;ID\r\n" + "".join(f"{n};00{len(n)}{n[0]}\r\n" for n in essays)
    parts = [("essays", f"{name} - essay.txt", text) for name, text in essays.items()]
    result = work.check(*parts, ("roster", "roster.txt", roster.encode("utf-16")))
    result.mark("Ben", "follow-up", "For the course's teachers alone")
    ben = result.table("gradebook")[1]
    assert (ben["student_id"], ben["mark"]) == ("0010B", "follow up")
    assert b"alone" not in result.download("gradebook")
    assert int(ben["score_percent"]) == round(100 * result.row("Ben")["score"])


def test_a_file_that_the_roster_does_not_explain_is_named_in_the_application(work, prose):
    parts = [("essays", name, prose(80)) for name in ("Ada Example.txt", "untitled.txt")]
    (note,) = work.check(*parts, ("roster", "roster.csv", "name\nAda Example\n")).data["notes"]
    assert "Who wrote what" in note and "untitled.txt" in note and "column" not in note


def test_a_term_is_checked_against_itself_and_recurring_pairs_are_pointed_out(
    ada, work, essays, prose
):
    work.check(("essays", "one.zip", moodle(essays)))
    again = prose(25)
    later = {name: prose(150) for name in essays}
    later["Ada Example"] += f" {again}"
    later["Ben Sample"] += f" {again}"
    later["Dev Pretend"] += f" {essays['Dev Pretend']}"
    later["Eli Notreal"] = essays["Cleo Madeup"][-400:]
    second = Assignment(ada, work.course, "Essay 2")
    result = second.check(("essays", "two.zip", moodle(later, first_id=200)))
    assert (result.row("Dev")["score"], result.row("Dev")["words"]["own"]) == (0, 200)
    source = result.row("Eli")["sources"][0]
    assert (source["author"], source["label"]) == ("Cleo Madeup", "History · Essay 1")
    assert "assignment:" not in json.dumps(result.data)

    work.check()
    seen = ada("GET", f"courses/{work.course}")
    assert [student["essays"] for student in seen["students"]] == [2, 2, 2, 2, 1]
    (pair,) = seen["pairs"]
    assert [student["name"] for student in pair["students"]] == ["Ada Example", "Ben Sample"]
    assert [match["words"] for match in pair["matches"]] == [60, 25]
    ben = ada("GET", f"students/{pair['students'][1]['id']}")
    assert [each["assignment"]["name"] for each in ben["work"]] == ["Essay 2", "Essay 1"]
    assert ben["pairs"] == [pair]
    for name in "Ada", "Ben":
        result.dismiss(name, passage=again)
    assert ada("GET", f"courses/{work.course}")["pairs"] == []

    ada("PATCH", work.path, {"archive": False})
    assert second.check().row("Eli")["score"] == 0


def test_a_colleague_sees_only_the_shared_passage_and_whom_to_ask(server, ada, work, prose):
    before, one, between, two, after = (prose(size) for size in (50, 40, 12, 40, 50))
    hers = moodle({"Zoe Private": f"{before} {one} {between} {two} {after}"})
    work.check(("essays", "secret.zip", hers))
    ben = server.user("ben")
    his = Assignment(ben, course(ben, "English"))
    result = his.check(("essays", "copy.txt", f"{prose(30)} {one} {two}"))
    source = result.row("copy")["sources"][0]
    assert source["counted_words"] == 80
    assert result.data["school"]["texts"][1] | {"added": ""} == {
        "file": None,
        "student": None,
        "added": "",
        "ask": ["ada"],
    }
    (piece,) = result.data["texts"][1]["pieces"]
    assert piece["string"] == f"{one} […] {two}"
    shared = [each["b"] for passage in source["passages"] for each in passage["b_shared"]]
    assert [piece["string"][begin:end] for begin, end in shared] == [one, two]

    result.dismiss("copy", source)
    assert his.check().row("copy")["score"] == 0
    paths = [f"{result.path}/{name}" for name in ("report", "table", "gradebook", "review")]
    for path in *paths, result.path, f"{his.path}/history", f"courses/{his.course}":
        content = ben.send("GET", path).content.decode()
        for private in "Zoe", "secret.zip", "History", before[-40:], between[:40], after[:40]:
            assert private not in content, path

    ada("PUT", f"courses/{work.course}/teachers/ben")
    assert result.again().row("copy")["sources"][0]["author"] == "Zoe Private"
    ada("DELETE", f"courses/{work.course}/teachers/ada")
    ada.error(404, "GET", work.path)
    ben.error(409, "DELETE", f"courses/{work.course}/teachers/ben")


def test_each_teacher_has_a_sample_that_matches_no_others(server, ada):
    results = []
    for teacher in ada, server.user("ben"):
        sample = teacher("POST", "sample")
        assert teacher("POST", "sample") == sample
        path = f"assignments/{sample['assignment']}"
        results.append(Result(teacher, wait_for(lambda t=teacher, p=path: t("GET", p)["result"])))
    assert results[0].rows == results[1].rows
    assert 0 == min(row["score"] or 0 for row in results[0].rows) < results[0].row("Ben")["score"]


def test_a_kill_during_a_check_loses_nothing(server, ada, work, prose):
    essays = {f"Student {chr(65 + i // 26)}{chr(97 + i % 26)}": prose(1000) for i in range(100)}
    work.upload(("essays", "class.zip", moodle(essays)))
    server.start()
    assert [row["author"] for row in work.newest().rows] == list(essays)
    server.start()
    late = Assignment(ada, work.course).check(("essays", "copy.txt", essays["Student Cc"]))
    assert late.row("copy")["sources"][0]["author"] == "Student Cc"
