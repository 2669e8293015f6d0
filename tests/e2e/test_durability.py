import importlib.util
import json
import os
import random
import resource
import shutil
import signal
import subprocess
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent


def exported(nearkin, index="index"):
    rows = map(json.loads, nearkin.run("export", index).stdout.splitlines())
    return {row["id"]: row["text"] for row in rows}


def test_killed_commands_leave_all_of_a_change_or_none(tmp_path):
    specification = importlib.util.spec_from_file_location("soak", TESTS / "soak.py")
    soak = importlib.util.module_from_spec(specification)
    specification.loader.exec_module(soak)
    soak.Soak(tmp_path, seed=1).until(kills=10)


def test_an_index_of_format_1_still_opens(nearkin):
    shutil.copytree(TESTS / "fixtures" / "format1-index", nearkin.folder / "index")
    texts = {
        "a": "The tide came in at noon. Printed on recycled paper only.",
        "c": "Прилив начался в полдень, 潮水中午来了",
        "d": "The keeper counted the ships that passed, and wrote each name in a green book.",
    }
    assert exported(nearkin) == texts
    if "other rules for words" in subprocess.getoutput(
        f"{nearkin.path} verify {nearkin.folder}/index"
    ):
        nearkin.run("verify", "index", "--repair")  # This system's ICU is another.
    nearkin.run("verify", "index")
    for name, text in texts.items():
        assert nearkin.json("query", "index", "--text", text)[0]["matches"][0]["id"] == name
    nearkin.run("remove", "index", "d", "--label", "2027")
    nearkin.run("verify", "index")


def test_damage_never_gives_a_wrong_answer(nearkin, prose):
    texts = {f"essay-{number}": prose(80) for number in range(20)}
    nearkin.run("index", "sound", nearkin.write("texts.jsonl", texts))
    commands = [["query", "index", "texts.jsonl"], ["list", "index"], ["export", "index"]]
    index = shutil.copytree(nearkin.folder / "sound", nearkin.folder / "index")
    answers = [nearkin.run(*command).stdout for command in commands]
    failures = 0
    for path in [path for path in index.rglob("*") if path.is_file() and path.stat().st_size]:
        sound = path.read_bytes()
        at = len(sound) // 3
        for damaged in None, sound[:at] + bytes([sound[at] ^ 1]) + sound[at + 1 :]:
            path.unlink() if damaged is None else path.write_bytes(damaged)
            for command, answer in zip(commands, answers, strict=True):
                done = subprocess.run(
                    [nearkin.path, *command], cwd=nearkin.folder, capture_output=True
                )
                if done.returncode == 0:
                    assert done.stdout == answer
                else:
                    assert done.returncode == 2 and path.name.encode() in done.stderr
                    assert answer.startswith(done.stdout)
                    failures += 1
        path.write_bytes(sound)
    assert failures >= 20


@pytest.mark.parametrize("command", [["index", "more.jsonl"], ["remove", "0"], ["retune"]])
def test_a_file_that_cannot_grow_fails_a_command_and_harms_nothing(nearkin, prose, command):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    texts = {str(number): prose(80) for number in range(50)}
    nearkin.run("index", "index", nearkin.write("texts.jsonl", texts))
    nearkin.write("more.jsonl", {"more": prose(5000)})
    arguments = [command[0], "index", *command[1:]]
    assert "too large" in nearkin.error(*arguments, preexec_fn=limit_files)
    nearkin.run("verify", "index")
    nearkin.run("compact", "index")
    if command[0] == "remove":
        del texts["0"]  # It was committed; only erasing it needed the room.
    assert exported(nearkin) == texts


@pytest.mark.memory
def test_long_documents_in_a_row_take_the_memory_of_one(nearkin):
    text = random.Random(1).randbytes(15 << 20).hex(" ", 3)
    names = [nearkin.write(f"{number}.txt", text) for number in range(3)]

    for command in ["index", "index", *names], ["verify", "index"], ["retune", "index"]:
        process = subprocess.Popen([nearkin.path, *command], cwd=nearkin.folder)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        assert usage.ru_maxrss * 1024 < 12 * len(text)
