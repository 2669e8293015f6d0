import fcntl
import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import nearkin as nk


@pytest.fixture
def index(tmp_path):
    with nk.Index(tmp_path / "index") as opened:
        yield opened


def ids(matches):
    return [match.id for match in matches]


def test_queries_give_exact_similarities_best_first(index, texts, jaccard):
    assert index.add_many(texts) == (60, 0, 0)
    assert index.query(texts[29]) == [("29", 1, ""), ("28", jaccard(texts[28], texts[29]), "")]
    assert ids(index.query(texts[29], top=1)) == ["29"]
    assert ids(index.query(texts[29], threshold=0.99)) == ["29"]
    assert ids(index.query(texts[0][:160], metric="containment")) == ["0"]
    assert index.query_many(iter(texts)) == [index.query(text) for text in texts]
    with pytest.warns(nk.InputWarning):
        assert list(map(ids, index.query_many([None, texts[0], None]))) == [[], ["0"], []]


def test_answers_keep_their_places_past_a_record_that_cannot_be_read(index, texts, tmp_path):
    index.add_many({"a": texts[0], "b": texts[1]})
    path = tmp_path / "queries.jsonl"
    path.write_text(f'{{"text": "{texts[0]}"}}\n{{broken\n{{"text": "{texts[1]}"}}\n')
    for documents in path, [texts[0], None, texts[1]], [{"text": texts[0]}, {}, {"text": texts[1]}]:
        with pytest.warns(nk.InputWarning):
            assert list(map(ids, index.query_many(documents))) == [["a"], [], ["b"]]
    assert list(map(ids, index.query_many(["", " ", texts[1]]))) == [[], [], ["b"]]


def test_a_nested_mapping_asks_for_a_nested_field(index, texts):
    for i, meta in enumerate([{"lang": "en"}, "en", {"lang": "de", "from": "en"}]):
        index.add(i, texts[i], fields={"meta": meta})
    assert index.ids(where={"meta": {"lang": "en"}}) == ["0"]


def test_ids_are_kept_apart_by_label_and_never_overwritten_unasked(index, texts):
    assert index.add(1, texts[0])
    assert not index.add("1", texts[0])
    assert index.add(1, texts[1], label="2026")
    with pytest.raises(ValueError, match="another text"):
        index.add(1, texts[3])
    with pytest.warns(nk.InputWarning), pytest.raises(ValueError, match="1 not added"):
        index.add_many({1: texts[3], 2: texts[4]})
    assert (index.get(1), index.get(2), index.get(1, label="2026")) == (
        texts[0],
        texts[4],
        texts[1],
    )
    assert index.add_many([(1, texts[3])], replace=True).replaced == 1
    assert index.query(texts[0]) == []
    assert index.query(texts[1], label="2026") == [("1", 1, "2026")]
    with pytest.warns(nk.InputWarning, match="absent"):
        assert index.remove([1, "absent"]) == 1
    assert (1 in index, 2 in index, len(index), index.ids()) == (False, True, 2, ["2"])


def test_the_command_and_an_open_index_see_each_others_writes(nearkin, index, texts):
    index.add("a", texts[0])
    nearkin.run("index", "index", nearkin.write("in.jsonl", {"b": texts[0]}))
    assert ids(index.query(texts[0])) == ["a", "b"]
    nearkin.run("remove", "index", "a")
    assert ids(index.query(texts[0])) == ["b"]
    assert [index.info()] == nearkin.json("info", "index")


def test_a_batch_behaves_as_a_dictionary_does(index, texts, jaccard):
    chance = random.Random(1)
    model = {}
    with index.batch() as batch:
        for _ in range(50):
            name, text = str(chance.randrange(30)), chance.choice(texts[:12])
            if name not in model or chance.random() < 0.2:
                assert batch.add(name, text, replace=True) == (model.get(name) != text)
                model[name] = text
            elif model[name] != text:
                with pytest.raises(ValueError, match="another text"):
                    batch.add(name, text)
            elif index.remove(name):
                del model[name]
            assert (len(index), index.get(name)) == (len(model), model.get(name))
            near = {key for key, stored in model.items() if jaccard(text, stored) >= 0.5}
            assert set(ids(index.query(text, top=0))) == near
    with nk.Index(index.path) as other:
        assert {name: other.get(name) for name in other.ids()} == model


def test_fields_come_back_and_filter(index, texts):
    index.add("a", texts[0], fields={"lang": "en", "year": 2021, "tags": ["x, y", "é"]})
    index.add("b", texts[0], fields={"lang": "de", "year": 1999}, label="old")
    index.add("c", texts[0])
    assert [match.fields.get("lang") for match in index.query(texts[0])] == ["en", "de", None]
    assert index.query(texts[0], where="year<2000") == [("b", 1, "old")]
    assert ids(index.query(texts[0], where={"lang": ["en", "fr"], "tags": "x, y"})) == ["a"]
    assert list(map(ids, index.query_many(texts[:2], where=["!lang"]))) == [["c"], []]
    assert (index.fields("c"), index.fields("d"), index.ids(where="year")) == ({}, None, ["a"])
    assert list(index.documents(where={"year": 1999})) == [
        ("b", "old", len(texts[0].encode()), {"lang": "de", "year": 1999})
    ]
    with pytest.raises(ValueError, match="`where`"):
        index.query(texts[0], where="=en")


def test_add_new_gives_the_near_document_in_place_of_adding(index, texts, jaccard):
    with ThreadPoolExecutor(6) as pool:
        told = list(pool.map(lambda i: index.add_new(i, texts[28], fields={"by": i}), range(12)))
    [winner] = [i for i, match in enumerate(told) if match is None]
    assert [match.fields for match in told if match] == [{"by": winner}] * 11
    near = (str(winner), jaccard(texts[28], texts[29]), "")
    assert index.add_new_many({"x": texts[29], "y": texts[0]}) == {"x": near}
    assert index.add_new("x", texts[29], threshold=0.99) is None
    assert index.ids() == [str(winner), "y", "x"]


def test_a_backup_has_what_was_just_added(index, texts, tmp_path):
    index.add("a", texts[0], fields={"lang": "en"})
    index.backup(tmp_path / "copy")
    with nk.Index(tmp_path / "copy", create=False) as copy:
        assert (copy.get("a"), copy.fields("a")) == (texts[0], {"lang": "en"})


def test_a_batch_outlasts_a_busy_index_and_an_exception(index, texts):
    lock = os.open(index.path, os.O_RDONLY)
    with pytest.raises(KeyError), index.batch() as batch:
        batch.add("a", texts[0])
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        threading.Timer(0.05, os.close, [lock]).start()
        batch.commit()
        batch.add("b", texts[1])
        raise KeyError
    assert nk.Index(index.path).ids() == ["a", "b"]


def test_positions_are_ids_like_any_others(index, texts):
    index.add_many(texts[:1])
    with pytest.raises(ValueError, match="other texts"), pytest.warns(nk.InputWarning):
        index.add_many(texts[1:2])
    assert index.add_many(texts[1:2], replace=True).replaced == 1


def test_processes_that_add_at_once_take_turns(index):
    script = """if True:
        import sys, nearkin
        with nearkin.Index(sys.argv[1]) as index:
            for i in range(15):
                assert index.add(f"{sys.argv[2]}{i}", f"text {sys.argv[2]} {i}")"""
    writers = [subprocess.Popen([sys.executable, "-c", script, index.path, name]) for name in "ab"]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert sorted(index.ids()) == sorted(f"{name}{i}" for name in "ab" for i in range(15))


def test_what_was_acknowledged_survives_a_kill(tmp_path):
    script = """if True:
        import os, signal, nearkin
        index = nearkin.Index("index")
        with index.batch() as batch:
            batch.add("a", "one")
        index.add("b", "two")
        os.kill(os.getpid(), signal.SIGKILL)"""
    assert (
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -signal.SIGKILL
    )
    assert nk.Index(tmp_path / "index").ids() == ["a", "b"]


def test_writers_killed_at_any_moment_lose_nothing_that_they_were_told_of(tmp_path):
    script = """if True:
        import itertools, os, sys, threading, nearkin
        index = nearkin.Index(sys.argv[1])
        def write(thread):
            for i in itertools.count():
                name = f"{sys.argv[2]}-{thread}-{i}"
                index.add(name, f"the text of {name}")
                if i % 8 == 7:
                    index.remove(name, erase_later=thread > 0)
                os.write(1, f"{name} {i % 8 != 7}\\n".encode())
        for thread in range(4):
            threading.Thread(target=write, args=[thread]).start()"""
    chance = random.Random(1)
    told = {}
    with nk.Index(tmp_path / "index") as reader:
        for run in range(int(os.environ.get("NEARKIN_KILLS", "4"))):
            command = [sys.executable, "-c", script, reader.path, str(run)]
            with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as writer:
                try:
                    for _ in range(chance.randrange(1, 300)):
                        name, there = writer.stdout.readline().split()
                        told[name] = there == "True"
                        assert (name in ids(reader.query(f"the text of {name}"))) == told[name]
                finally:
                    writer.kill()
                told |= {line.split()[0]: line.endswith("True\n") for line in writer.stdout}
            with nk.Index(reader.path) as fresh:
                stored = set(fresh.ids())
            assert {name: name in stored for name in told} == told


def test_threads_see_their_own_writes(index, texts):
    def add_and_find(i):
        with index.batch() as batch:
            (batch if i % 2 else index).add(i, texts[i])
            return all(str(i) in ids(index.query(texts[i])) for _ in range(20))

    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(add_and_find, range(12)))
    assert len(index) == 12


def test_a_closed_index_raises(index):
    index.close()
    index.close()
    for use in (
        lambda: index.query("a"),
        lambda: index.query_many(["a"]),
        lambda: index.add("a", "b"),
        lambda: index.add_many(["a"]),
        lambda: index.remove("a"),
        lambda: "a" in index,
        index.ids,
        index.info,
        index.__len__,
        index.__enter__,
    ):
        with pytest.raises(ValueError, match="closed"):
            use()


def test_opening_checks_the_folder_and_the_options(tmp_path):
    with pytest.raises(FileNotFoundError, match="no index here"):
        nk.Index(tmp_path / "index", create=False)
    nk.Index(tmp_path / "index", shingle=3).close()
    assert nk.Index(tmp_path / "index").info()["shingle"] == 3
    with pytest.raises(ValueError, match="`shingle`"):
        nk.Index(tmp_path / "index", shingle=4)
    with pytest.raises(ValueError, match="not a nearkin index"):
        nk.Index(tmp_path)


def test_a_forked_child_writes_after_its_parent_has(tmp_path):
    script = """
import os, signal, sys, nearkin
index = nearkin.Index(sys.argv[1])
index.add_many({"a": "one", "b": "two", "c": "three"})
index.remove("a")
if os.fork() == 0:
    signal.alarm(30)
    index.remove("b")
    index.add("d", "four")
    os._exit(0)
assert os.wait()[1] == 0
assert index.ids() == ["c", "d"]
"""
    subprocess.run([sys.executable, "-c", script, tmp_path / "index"], check=True, timeout=60)


def test_an_open_index_serves_as_the_index_of_dedup(index):
    index.add("old", "one two")
    assert nk.dedup(["One, two", "three"], index=index).kept == [1]


def test_each_query_heeds_its_own_keywords(tmp_path, prose):
    text = prose(50)
    with nk.Index(tmp_path / "index") as index:
        for number in range(12):
            index.add(number, text, fields={"n": number})
        where = ["n<3"]
        assert [len(index.query(text, top=top)) for top in (0, 0, False, 2, 2)] == [
            12,
            12,
            10,
            2,
            2,
        ]
        assert len(index.query(text, where=where)) == 3
        where[0] = "n<5"
        assert len(index.query(text, where=where)) == 5


def test_a_student_is_removed_by_name(tmp_path):
    essays = {
        f"{name}_{number}_assignsubmission_file/essay.txt": f"{name} wrote essay {number}"
        for number, name in enumerate(["Ann Example", "Bo Sample"], 100)
    }
    nk.check(essays, index=tmp_path / "archive", add=True, label="a")
    with nk.Index(tmp_path / "archive") as index:
        planned = index.remove_student(100, dry_run=True)
        assert [one["author"] for one in planned] == ["Ann Example"] and len(index) == 2
        assert index.remove_student("Example, Ann") == planned and len(index) == 1
