"""What a school's administrator looks after: libraries, the model and backups."""

import json
import shutil

import pytest
from documents import docx, run, zipped
from school import Assignment, Result, course, moodle
from served import Client, Server, form, wait_for
from tiny_model import translate
from traces import traces


@pytest.fixture
def boss(server):
    return server.user("boss", "--administrator")


def add(boss, library, *parts):
    return boss("POST", f"libraries/{library}/files", **form(*parts))


def read(client):
    """The first library, once it is idle."""

    def look():
        first = client("GET", "libraries")["libraries"][0]
        return first["state"] in ("done", "failed") and first

    return wait_for(look)


def sources(teacher, text):
    work = Assignment(teacher, course(teacher), archive=False)
    found = work.check(("essays", "essay.txt", text)).row("essay")["sources"]
    return sorted((one["label"], one["id"]) for one in found)


def test_a_library_is_searched_for_every_teacher_until_it_is_removed(nearkin, boss, ada, prose):
    book, page, other = prose(200), prose(80), prose(80)
    library = boss("POST", "libraries", {"name": "Set books"})["id"]
    boss.error(409, "POST", "libraries", {"name": "Set books"})
    shelf = zipped({"one.docx": docx(run(book)), "broken.pdf": b"%PDF-1.4 nothing", "no.txt": "\n"})
    add(boss, library, ("documents", "shelf.zip", shelf), ("documents", "empty.txt", ""))
    named = {problem.split(":")[0] for problem in read(ada)["problems"]}
    assert named == {"shelf.zip/broken.pdf", "shelf.zip/no.txt", "empty.txt"}
    for text in page, other, page:  # Neither takes the other's place, and neither is doubled.
        record = json.dumps({"id": "p1", "body": text})
        add(boss, library, ("documents", "pages.jsonl", record), ("text_field", "body"))
    assert read(ada)["documents"] == boss("GET", "school")["archive"]["documents"] == 3
    wait_for(lambda: not list((nearkin.folder / "served/school/uploads").iterdir()))
    assert sources(ada, f"{book[:400]} {page}") == [
        ("Set books", "p1"),
        ("Set books", "shelf.zip/one.docx"),
    ]
    add(boss, library, ("documents", "pages.jsonl", json.dumps({"id": 1, "words": page})))
    failed = read(ada)
    assert (failed["state"], failed["documents"]) == ("failed", 3) and failed["error"]

    boss("DELETE", f"libraries/{library}")
    boss.error(404, "DELETE", f"libraries/{library}")
    assert ada("GET", "libraries") == {"libraries": []} and sources(ada, page) == []
    assert traces(nearkin.folder / "served", other[:40]) == {}
    assert Result(ada, 1).row("essay")["sources"][0]["label"] == "A library that has been removed"


def test_a_librarys_sentence_counts_against_each_student_who_has_it(boss, ada, prose):
    sentence = prose(20)
    page = ("documents", "page.txt", f"{prose(100)}. {sentence}.")
    add(boss, boss("POST", "libraries", {"name": "Guides"})["id"], page)
    read(boss)
    essays = [("essays", f"{n}.txt", f"{sentence}.\n\n{prose(80)}") for n in range(3)]
    rows = Assignment(ada, course(ada)).check(*essays).rows
    assert [(row["score"], row["flags"]) for row in rows] == [(0.2, [])] * 3


def test_an_upload_is_read_after_a_kill_and_in_a_backup(nearkin, server, boss, prose):
    library = boss("POST", "libraries", {"name": "Pages"})["id"]
    lines = "".join(json.dumps({"id": n, "text": prose(30)}) + "\n" for n in range(2000))
    assert add(boss, library, ("documents", "pages.jsonl", lines))["state"] != "done"
    server.kill()
    nearkin.run("backup", "served", "copy")
    restored = Server(nearkin, "copy").start()
    try:
        for each in restored, server.start():
            assert read(Client(each, boss.token))["documents"] == 2000
    finally:
        restored.kill()


def test_a_backup_restores_the_school(nearkin, server, boss, ada, prose):
    page, essay = prose(80), prose(80)
    add(boss, boss("POST", "libraries", {"name": "Pages"})["id"], ("documents", "page.txt", page))
    read(boss)
    work = Assignment(ada, course(ada))
    result = work.check(("essays", "a.zip", moodle({"Ann Example": essay, "Bo Sample": page})))
    result.dismiss("Bo", result.row("Bo")["sources"][0])
    assert boss("GET", "school")["last_backup"] is None
    [copied] = nearkin.json("backup", "served", "copy")
    made = boss("GET", "school")["last_backup"]
    assert copied["courses"] == 1 and made[:10] in ada("DELETE", work.path)["backups"]

    server.stop()
    shutil.rmtree(nearkin.folder / "served")
    shutil.copytree(nearkin.folder / "copy", nearkin.folder / "served")
    server.start()
    assert result.again().data == result.data and boss("GET", "school")["last_backup"] == made
    assert [label for label, _ in sources(ada, f"{essay} {page}")] == [
        *["History · Essay 1"] * 2,
        "Pages",
    ]
    nearkin.run("verify", "served/school/archive")


def test_a_running_server_takes_up_a_model(nearkin, server, boss, ada, prose, model):
    text = " ".join(prose(9).capitalize() + "." for _ in range(8))
    add(boss, boss("POST", "libraries", {"name": "Pages"})["id"], ("documents", "page.txt", text))
    read(boss)
    meaning = boss("GET", "school")["meaning"]
    assert not meaning["installed"] and sources(ada, translate(text)) == []
    assert meaning["command"].split()[-1].startswith(str(nearkin.folder / "share"))

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("NEARKIN_MODEL", str(nearkin.folder / "a model"))
        server.start()
    assert boss("GET", "school")["meaning"]["command"].endswith(
        f"--model '{nearkin.folder}/a model'"
    )
    (nearkin.folder / "a model").symlink_to(model)
    assert boss("GET", "school")["meaning"]["installed"]
    assert sources(ada, translate(text)) == [("Pages", "page.txt")]


def test_a_folder_that_has_only_the_model_in_it_is_vacant(nearkin):
    nearkin.write("home/.local/share/nearkin/models/model/config.json", "{}")
    nearkin.run("user", "add", "home", "ada")
