"""Erasing. The truth is a search of every byte, and a check that never had the student."""

import random
import threading
import time
from contextlib import suppress

import pytest
from documents import zipped
from school import Assignment, course, moodle
from served import wait_for
from traces import traces

ZORA, NUMBER = "Zora Quillfeather", "88417203"
ROSTER = "Name,Student ID,Email\r\n" + "".join(
    f"{name},{number},{name.split()[1].lower()}@school.example\r\n"
    for number, name in enumerate([ZORA, "Ben Sample", "Cleo Madeup", "Dev Pretend"], int(NUMBER))
)


def left(server, *needles):
    return traces(server.nearkin.folder / server.folder, *needles)


def student(work, name=ZORA):
    listed = work.teacher("GET", f"courses/{work.course}")["students"]
    return next(f"students/{one['id']}" for one in listed if one["name"] == name)


def archived(server):
    wait_for(lambda: not server.sql("SELECT * FROM archive_work"))
    return server.nearkin.json("export", f"{server.folder}/school/archive")


@pytest.fixture
def work(ada):
    return Assignment(ada, course(ada))


@pytest.fixture
def own(prose):
    """Words that only Zora wrote."""
    return prose(12)


@pytest.fixture
def essays(prose, own):
    """Ben and Cleo have one passage from Zora, and Ben another too, which he partly quotes."""
    both, bens, quoted, others = prose(50), prose(40), prose(20), prose(45)
    return {
        ZORA: f"{ZORA} {NUMBER}\n\n{prose(60)} {own} {both} {prose(30)} {bens} {quoted}",
        "Ben Sample": f'{prose(90)} {both} {prose(20)} {bens}. He says "{quoted}" {others}',
        "Cleo Madeup": f"{both} {prose(150)}",
        "Dev Pretend": f"{prose(200)} {others}",
    }


def test_a_student_leaves_no_trace(server, ada, work, essays, own, prose):
    draft, unchecked, late = prose(80), prose(80), prose(80)
    work.check(("essays", "class.zip", moodle(essays | {ZORA: draft})), ("roster", "r.csv", ROSTER))
    result = work.check(("essays", "class (1).zip", moodle(essays)), ("roster", "r2.csv", ROSTER))
    zoras = next(one for one in result.row("Ben")["sources"] if one["author"] == ZORA)
    result.dismiss("Ben", zoras, reason="They sat together")
    result.dismiss("Zora", passage=essays["Cleo Madeup"][:399], reason=own)
    result.dismiss("Dev", result.row("Dev")["sources"][0], reason=f"{ZORA} vouched for it")
    result.mark("Zora", "follow-up", own)
    result.mark("Cleo", "follow-up", f"Will ask Zora, and QUILLFEATHER, zora ({NUMBER}), and Ben")
    # She is on this one's roster without a file, and in the next with files that no check has read.
    second = Assignment(ada, work.course, "Essay 2")
    second.check(
        ("essays", "b.zip", moodle({"Ben Sample": prose(70)})), ("roster", "r.csv", ROSTER)
    )
    third = Assignment(ada, work.course, "Essay 3")
    download = moodle({ZORA: unchecked, "Ben Sample": prose(70)}, first_id=900)
    loose = "essays", "quillfeather_zora late.txt", late
    third.upload(("essays", "c.zip", download), loose, ("check", "false"))
    ben = server.user("ben")
    elsewhere = Assignment(ben, course(ben)).check(("essays", "eli.txt", essays[ZORA][30:400]))
    assert elsewhere.row("eli")["score"] > 0.9 and len(archived(server)) == 6

    needles = "quillfeather", "zora ", NUMBER, own, draft[:40], unchecked[:40], late[:40]
    before = left(server, *needles)
    assert set(before) == set(needles) and {"results", "contents"} < before[own]
    assert any(place.startswith("school/archive") for place in before[own])
    path = student(work)
    planned = ada("DELETE", f"{path}?dry_run=true")
    assert left(server, *needles).keys() == before.keys()
    assert ada("DELETE", path) == planned
    counts = [planned[name] for name in ("students", "files", "results", "changed_results")]
    assert (counts, planned["archived"]) == ([1, 4, 0, 3], 1)
    assert "No backup" in planned["backups"]
    assert left(server, *needles) == {}
    ada.error(404, "GET", path)

    result, elsewhere = result.again(), elsewhere.again()
    assert elsewhere.row("eli")["score"] == 0 and elsewhere.row("eli")["sources"] == []
    for changed in result, elsewhere:
        assert b"An essay was erased on 20" in changed.download("report")
    assert [row["dismissals"] for row in result.rows[:2]] == [[], []]
    assert result.row("Dev")["dismissals"][0]["reason"] == "[erased] vouched for it"
    (mark,) = result.data["marks"]
    assert mark["note"] == "Will ask [erased], and [erased] ([erased]), and Ben"
    files = work.files()
    for row in result.rows:
        assert files[row["id"]]["score"] == pytest.approx(row["score"])
    assert len(archived(server)) == 5 and len(third.files()) == 1
    assert work.check().row("Ben")["author"] == "Ben Sample"
    assert left(server, *needles) == {}


def test_what_is_left_is_what_a_check_without_the_student_finds(nearkin, ada, work, essays, prose):
    guide, reading, prompt = prose(60), prose(40), prose(40)
    essays = {name: f"{prompt}\n\n{text}" for name, text in essays.items()}
    essays[ZORA] += f" {guide} {reading}"  # Only she matches the guide.
    essays["Dev Pretend"] += f" {reading}"
    essays[ZORA] = essays.pop(ZORA)
    given = {"sources": guide, "readings": reading, "template": prompt}
    parts = [(role, f"{role}.txt", text) for role, text in given.items()]
    before = work.check(("essays", "class.zip", moodle(essays)), *parts)
    ada("DELETE", student(work))
    del essays[ZORA]
    options = [each for role, *file in parts for each in (f"--{role}", nearkin.write(*file))]
    truth = nearkin.json("check", nearkin.write("class.zip", moodle(essays)), *options)

    def findings(rows):
        for row in rows:  # Wording that a third essay had too was weaker evidence.
            row["sources"] = {one["id"]: one | {"evidence": 0} for one in row["sources"]}
        return rows

    after = before.again()
    assert before.row("Ben")["score"] > after.row("Ben")["score"] > 0
    assert before.row("Ben")["words"]["quoted"] > after.row("Ben")["words"]["quoted"]
    assert findings(after.rows) == findings(truth)
    assert "sources.txt" not in [text["id"] for text in after.data["texts"]]


def test_a_namesake_keeps_their_name_row_and_essay(server, ada, work, prose):
    texts, other = [prose(80), prose(80)], prose(80)
    names = [f"Sam Lee_{number}_assignsubmission_file/essay.txt" for number in (710001, 710002)]
    download = zipped(dict(zip(names, texts, strict=True)))
    roster = "name,id\nSam Lee,710001\nSam Lee,710002\nMary Sam Lee,710003\n"
    work.check(("essays", "a.zip", download), ("roster", "r.csv", roster))
    work.upload(("essays", "Sam Lee late.txt", other), ("check", "false"))
    answer = ada("DELETE", f"students/{work.files()[f'a.zip/{names[0]}']['student']['id']}")
    assert answer["file_names"] == [f"a.zip/{names[0]}"] and "same name" in answer["kept"]
    assert left(server, "710001", texts[0][:40]) == {}
    kept = ada.send("GET", f"files/{work.files()['r.csv']['id']}/original").content
    assert kept.count(b"Sam Lee") == 2
    assert work.check().row("710002")["author"] == "Sam Lee"


def test_joint_work_stays_as_the_other_authors(server, ada, work, essays, own, prose):
    work.check(("essays", "class.zip", moodle(essays)))
    team = Assignment(ada, work.course, "Project")
    roster = f"name,id,file,group\n{ZORA},{NUMBER},joint.txt,1\nBen Sample,5,joint.txt,1\n"
    roster += f"Cleo Madeup,6,c.txt,1\n{ZORA},{NUMBER},z.txt,1\n"
    files = [("essays", name, prose(80)) for name in ("joint.txt", "c.txt", "z.txt")]
    result = team.check(*files, ("roster", "teams.csv", roster))
    assert result.row("joint")["author"] == f"{ZORA} & Ben Sample"
    later = Assignment(ada, course(ada, "Art")).check(("essays", "copy.txt", files[0][2]))
    archived(server)
    assert "Look at joint.txt." in ada("DELETE", student(work))["kept"]
    assert left(server, "quillfeather", NUMBER, own) == {}
    assert [row["author"] for row in result.again().rows] == ["Cleo Madeup", "Ben Sample"]
    assert later.again().row("copy")["sources"][0]["author"] == "Ben Sample"
    assert len(ada("GET", student(work, "Ben Sample"))["work"]) == 2
    assert len(archived(server)) == 6


def test_receipts_and_lists_of_the_class_go_too(server, ada, work, prose):
    board, space = {}, {"index.html": "<table><tr><td>Quillfeather, Zora<td>Sample, Ben</table>"}
    for number, (name, user) in enumerate({ZORA: "zq88417", "Ben Sample": "bs11"}.items(), 5):
        attempt = f"Essay_{user}_attempt_2026-01-02-10-00-00"
        board[f"{attempt}_essay.txt"] = prose(70)
        board[f"{attempt}.txt"] = (
            f"Name: {name} ({user})\n\nSubmission Field:\n"
            "There is no student submission text data for this assignment.\n\nComments:\n\nFiles:\n"
        )
        space[f"{number}-70 - {name} - May 1, 2025 901 AM - essay.txt"] = prose(70)
    work.check(("essays", "board.zip", zipped(board)))
    other = Assignment(ada, course(ada, "Art"))
    other.check(("essays", "space.zip", zipped(space)))
    boss = server.user("boss", "--administrator")
    assert len(boss("POST", "erasures/search", {"query": "ZQ88417"})["students"]) == 1
    found = boss("POST", "erasures/search", {"query": "quillfeather, zor"})["students"]
    assert [(one["course"], one["teachers"][0]["name"]) for one in found] == [
        ("History", "ada"),
        ("Art", "ada"),
    ]
    third = Assignment(ada, course(ada, "Music"))
    roster = "id,first name,last name\nzq88417,Zora,Quillfeather\nbs11,Ben,Sample\n"
    third.check(("essays", "bs11.txt", prose(70)), ("roster", "year.csv", roster))
    boss.error(404, "POST", "erasures", {"students": [found[0]["id"], 999]})
    assert boss("POST", "erasures", {"students": [one["id"] for one in found]})["files"] == 4
    assert left(server, "quillfeather", "zq88417") == {}
    assert [len(each.files()) for each in (work, other, third)] == [2, 1, 2]


@pytest.mark.parametrize("what", ["files", "assignments", "courses"])
def test_a_file_an_assignment_and_a_course_go_from_other_results(server, ada, work, prose, what):
    shared, own = prose(60), prose(12)
    work.check(("essays", "private-name.txt", f"{shared} {own}"))
    later = Assignment(ada, course(ada, "Art")).check(("essays", "copy.txt", shared))
    later.dismiss("copy", later.row("copy")["sources"][0])
    number = {"files": work.files()["private-name.txt"]["id"], "assignments": work.id}
    answer = ada("DELETE", f"{what}/{number.get(what, work.course)}")
    assert (answer["files"], answer["results"], answer["changed_results"]) == (1, 1, 1)
    assert left(server, own, "private-name") == {}
    assert later.again().row("copy")["sources"] == []
    if what == "files":
        assert ada("GET", work.path)["state"] == "empty"


def test_no_copy_of_a_moved_row_stays_in_a_page(server, ada, work, prose):
    names = [f"pupil-{number:04}-{'x' * (number % 50)}.txt" for number in range(1500)]
    random.Random(1).shuffle(names)
    work.upload(("essays", "a.zip", zipped(dict.fromkeys(names, "text"))), ("check", "false"))
    ada("DELETE", f"files/{work.files()[f'a.zip/{names[0]}']['id']}")
    found = (server.nearkin.folder / "served/server.db").read_bytes()
    # In the table and in its index.
    assert max(found.count(name.encode()) for name in names) == 2
    assert names[0].encode() not in found


def test_the_cache_of_meanings_is_cleared(server, ada, work, essays, own, model, monkeypatch):
    monkeypatch.setenv("NEARKIN_MODEL", str(model))
    server.start()
    result = work.check(("essays", "class.zip", moodle(essays)))
    archived(server)
    cache = server.nearkin.folder / "served/school/meanings"
    assert list(cache.iterdir())
    ada("DELETE", student(work))
    assert not cache.exists() and left(server, "quillfeather", own) == {}
    assert all(one["author"] != ZORA for row in result.again().rows for one in row["sources"])


def test_an_erasure_that_cannot_finish_says_so_and_is_finished_later(
    server, ada, work, essays, own
):
    work.check(("essays", "class.zip", moodle(essays)))
    archived(server)
    archive = server.nearkin.folder / "served/school/archive"
    (archive / "nearkin-index").rename(archive / "away")
    assert "keeps trying" in ada("DELETE", student(work))["backups"]
    assert left(server, own) and "not finished" in server.stop()
    (archive / "away").rename(archive / "nearkin-index")
    server.start()
    wait_for(lambda: server.sql("SELECT 1 FROM school WHERE NOT unswept AND NOT rewrite_due"))
    assert left(server, "quillfeather", own) == {}


@pytest.mark.parametrize("delay", [0, 0.01, 0.03, None])
def test_neither_a_running_check_nor_a_kill_brings_them_back(server, ada, work, essays, own, delay):
    work.check(("essays", "class.zip", moodle(essays)))
    path, later = student(work), Assignment(ada, course(ada, "Art"))
    later.upload(("essays", "copy.txt", essays["Cleo Madeup"]))
    ada("POST", f"{work.path}/check")

    def erase():
        with suppress(OSError):
            ada.send("DELETE", path)

    eraser = threading.Thread(target=erase)
    eraser.start()
    if delay is not None:
        time.sleep(delay)
        server.kill()
    eraser.join()
    if delay is not None:
        server.start()
    if ada.send("GET", path).status == 200:  # It had not begun.
        assert len(work.newest().rows) == 4
        ada("DELETE", path)
    assert len(work.newest().rows) == 3 and later.newest().row("copy")["score"] == 1
    wait_for(lambda: server.sql("SELECT 1 FROM school WHERE NOT unswept AND NOT rewrite_due"))
    assert len(archived(server)) == 4 and left(server, "quillfeather", own) == {}


def test_retention_is_off_until_it_is_set_and_goes_by_the_last_upload(server, ada, work, prose):
    old, boss = prose(60), server.user("boss", "--administrator")
    work.check(("essays", "old.txt", old))
    recent, empty = Assignment(ada, work.course, "Recent"), Assignment(ada, work.course, "Empty")
    recent.check(("essays", "first.txt", prose(60)))
    server.sql("UPDATE files SET added = strftime('%Y-%m-%dT%H:%M:%SZ', 'now', '-31 days')")
    recent.check(("essays", "late.txt", prose(60)))
    assert boss("GET", "school")["retention_days"] is None
    for days, count in {0: 0, 30: 1, 32: 0}.items():
        planned = boss("PATCH", "school", {"retention_days": days, "dry_run": True})
        assert planned == {"assignments": count, "essays": count}
    server.start().stop()
    assert left(server, old[:40])
    server.start()
    assert recent.settled()["erase_on"] is None
    assert boss("PATCH", "school", {"retention_days": 30})["retention_days"] == 30
    [(day,)] = server.sql("SELECT date(max(added), '+30 days') FROM files")
    assert (recent.settled()["erase_on"], empty.settled()["erase_on"]) == (day, None)
    server.start()
    wait_for(lambda: "retention has erased 1" in server.log_path.read_text())
    listed = ada("GET", f"courses/{work.course}")["assignments"]
    assert {one["id"] for one in listed} == {recent.id, empty.id} and left(server, old[:40]) == {}
    ada("DELETE", empty.path)
    told = ada("GET", f"courses/{work.course}")
    assert told["expired"] == 1 and told["last_expired"] >= told["created"]
