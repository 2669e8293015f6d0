"""A server's folder that an earlier nearkin wrote opens whole."""

import subprocess
from pathlib import Path

import pytest
from school import Assignment, Result
from served import Client, Server

FOLDER = Path(__file__).parents[1] / "fixtures" / "school.tar.xz"
SHARED = (
    "The keeper climbed the stairs each evening at dusk, trimmed the wick with silver scissors, "
    "polished the great lens until it shone, and wrote the name of every passing ship in a green "
    "book."
)
GULL = (
    "A gull stood on the rail all morning and watched the ferry cross the narrow strait towards "
    "the island of seals."
)


@pytest.fixture
def ada(nearkin):
    subprocess.run(["tar", "-xf", FOLDER, "--no-same-owner"], cwd=nearkin.folder, check=True)
    server = Server(nearkin, "school").start()
    try:
        credentials = {"name": "ada", "password": "ten letters or more"}
        yield Client(server, Client(server)("POST", "session", credentials)["token"])
    finally:
        server.kill()


def test_a_stored_school_has_its_results_decisions_uploads_and_archive(ada):
    result = Result(ada, 1)
    ann, ben = result.rows
    assert (ann["words"]["dismissed"], ann["dismissals"][0]["reason"]) == (34, "She wrote it.")
    assert (ben["words"]["counted"], ben["words"]["total"]) == (34, 38)
    assert [mark["note"] for mark in result.data["marks"]] == ["Ask on Monday"]
    assert [row["student_id"] for row in result.table("gradebook")] == ["007", "008"]
    files = {file["name"]: file["id"] for file in ada("GET", "assignments/1")["files"]}
    assert SHARED.encode() in ada.send("GET", f"files/{files['Ben Sample.txt']}/original").content
    assert ada.matches(GULL) == ["gull.txt"]

    [copy] = Assignment(ada, 1, "Essay 2").check(("essays", "new.txt", f"{SHARED} {GULL}")).rows
    assert {source["label"] for source in copy["sources"]} == {"History · Essay 1", "Books"}
    assert copy["score"] == 1
