import json
import re
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


def output(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def prefix(nearkin):
    output("cmake", "--install", nearkin.path.parent, "--prefix", nearkin.folder / "usr")
    return nearkin.folder / "usr"


def test_every_command_has_an_example_a_manual_entry_and_completions(nearkin, prefix):
    listing = output(prefix / "bin/nearkin", "--help").split("Examples")[0]
    commands = re.findall(r"^  ([\w-]+)", listing, re.MULTILINE)
    assert {"index", "check", "dedup", "export"} <= set(commands)
    manual = (prefix / "share/man/man1/nearkin.1").read_text()
    for command in commands:
        assert (
            f"nearkin {command} "
            in output(prefix / "bin/nearkin", command, "--help").split("Examples:")[1]
        )
        assert f".SS \\&{command}" in manual.replace("\\-", "-")

    def complete(*words):
        script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _nearkin "$1" "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}" """
        return output(
            "bash",
            "-c",
            script,
            prefix / "share/bash-completion/completions/nearkin",
            "nearkin",
            *words,
        ).split()

    assert complete("add-new", "seen", "--near") == ["--near-label"]
    assert complete("ded") == ["dedup"]
    assert complete("dedup", "shards", "--dry") == ["--dry-run"]
    assert complete("query", "--metric", "co") == ["cosine", "containment"]


def test_the_licence_of_the_glyph_list_is_installed(prefix):
    notice = (prefix / "share/doc/nearkin/NOTICE").read_text()
    assert re.search("Copyright.*Adobe.*binary form.*SUCH DAMAGE", notice, re.DOTALL)


def test_another_project_uses_the_library(nearkin, prefix, prose):
    build = nearkin.folder / "build"
    output(
        "cmake", "-S", ROOT / "examples", "-B", build, "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}"
    )
    output("cmake", "--build", build)
    text = prose(13)
    nearkin.write("in.jsonl", {"near": text + " more", "far": prose(13)})
    assert output(build / "nearest", "index", "in.jsonl", text, cwd=nearkin.folder) == "0.90 near\n"
    nearkin.write("class/a.txt", text + prose(100))
    nearkin.write("in.jsonl", {"a": text, "b": text})
    printed = output(build / "jobs", "in.jsonl", "class", "results", cwd=nearkin.folder)
    kept, pair, as_json, *rest = printed.splitlines()
    assert [kept, pair, *rest] == ["kept 1 of 2", "b is like a", "0.00 class/a.txt", "0.67 tide"]
    assert json.loads(as_json) == {"a": "a", "b": "b", "similarity": 1}
