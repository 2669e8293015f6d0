"""`remove --student` on an archive that `check --add` has made."""

import pytest
from documents import zipped
from school import moodle
from traces import traces

ZORA = "Zora Quillfeather"


@pytest.fixture
def add(nearkin):
    def added(label, download, *options):
        nearkin.write(f"{label}.zip", download)
        nearkin.run("check", f"{label}.zip", "--index=archive", "--add", "--label", label, *options)

    return added


def remove(nearkin, student, *options):
    [answer] = nearkin.json("remove", "archive", "--student", student, *options)
    return [(one["label"], one["author"]) for one in answer["documents"]]


def test_a_name_takes_their_work_in_every_class_and_system(nearkin, add, prose):
    texts = [prose(60) for _ in range(3)]
    add("a", moodle({ZORA: texts[0], "Ben Sample": prose(60), "Quillfeather Zora": prose(60)}))
    add("b", moodle({"Ben Sample": prose(60), ZORA: texts[1]}, first_id=500))
    canvas = {
        "quillfeatherzora_4711_80001_a.txt": texts[2],
        "sampleben_4712_80002_a.txt": prose(60),
    }
    add("c", zipped(canvas))
    add("d", zipped({"Zora Quillfeather.txt": prose(60)}))
    assert "Zora Quillfeather (label a)" in nearkin.error("remove", "archive", "--student", "zora")
    hers = [("a", ZORA), ("b", ZORA), ("c", "quillfeatherzora")]
    assert remove(nearkin, "QUILLFEATHER, Zora", "--dry-run") == hers
    assert remove(nearkin, ZORA, "--label=b", "--dry-run") == hers[1:2]
    assert remove(nearkin, "4711", "--dry-run") == hers[2:]
    assert len(traces(nearkin.folder / "archive", *texts)) == 3
    done = nearkin.run("remove", "archive", "--student", ZORA)
    assert b"Removed 3 documents" in done.stdout and b"Zora Quillfeather.txt" in done.stderr
    assert traces(nearkin.folder / "archive", *texts, "canvas::4711") == {}
    assert len(nearkin.json("list", "archive")) == 5


@pytest.mark.parametrize("others", [[], ["Ben Sample_710003_assignsubmission_file/essay.txt"]])
def test_namesakes_are_refused_until_an_id_or_a_label_settles_it(nearkin, add, prose, others):
    names = [f"Sam Lee_{number}_assignsubmission_file/essay.txt" for number in (710001, 710002)]
    add("a", zipped({name: prose(60) for name in names + others}))
    add("b", moodle({"Sam Lee": prose(60), "Ben Sample": prose(60)}))
    for options in [], ["--label=a"]:
        refusal = nearkin.error("remove", "archive", "--student", "Sam Lee", *options)
        assert "id 710001; label a" in refusal and "id 710002; label a" in refusal
    assert remove(nearkin, "Sam Lee", "--label=b") == [("b", "Sam Lee")]
    assert remove(nearkin, "710002") == [("a", "Sam Lee")]
    assert traces(nearkin.folder / "archive", "710002") == {}
    assert f"a.zip/{names[0]}" in [one["id"] for one in nearkin.json("list", "archive")]


def test_group_mates_keep_their_work_and_lose_the_name(nearkin, add, prose, model, monkeypatch):
    monkeypatch.setenv("NEARKIN_MODEL", str(model))
    monkeypatch.setenv("XDG_CACHE_HOME", str(nearkin.folder / "cache"))
    files = ["quillfeatherzora_47110_80001_a.txt", "sampleben_47120_80002_a.txt", "joint.txt"]
    roster = f"name,id,group,file\n{ZORA},88417203,1,\nBen Sample,88417204,1,\n"
    nearkin.write(
        "r.csv", roster + f"{ZORA},88417203,1,joint.txt\nBen Sample,88417204,1,joint.txt\n"
    )
    add("a", zipped({name: prose(60) for name in files}), "--roster=r.csv", "--meaning")
    before = nearkin.json("export", "archive")
    monkeypatch.setenv("NEARKIN_MODEL", "nowhere")
    assert remove(nearkin, "88417203") == [("a", ZORA)]
    assert traces(nearkin.folder / "archive", "quillfeather", "88417203", "47110") == {}
    assert len(list((nearkin.folder / "cache/nearkin/meaning").iterdir())) == 2
    after = {one["id"]: one["text"] for one in nearkin.json("export", "archive")}
    assert after == {one["id"]: one["text"] for one in before if files[0] not in one["id"]}
    nearkin.run("verify", "archive")
    assert remove(nearkin, "Ben Sample") == [("a", "Ben Sample")] * 2


def test_a_dry_run_lists_ids_and_labels_too(nearkin, add, prose):
    add("a", zipped({"1.txt": prose(60), "2.txt": prose(60)}))
    for chosen, count in ("--all", 2), ("a.zip/2.txt", 1):
        [answer] = nearkin.json("remove", "archive", chosen, "--label=a", "--dry-run")
        assert (answer["removed"], len(answer["documents"])) == (0, count)
    nearkin.run("remove", "archive", "3.txt", "--label=a", "--dry-run", code=1)
    assert "--student" in nearkin.error("remove", "archive", "--student", " ")
    assert len(nearkin.json("list", "archive")) == 2
