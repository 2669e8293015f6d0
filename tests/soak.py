"""Kills nearkin's writing commands at random moments, and checks what each leaves.

python tests/soak.py [KILLS] [--seed N]
"""

import argparse
import json
import os
import random
import shutil
import signal
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

COMMANDS = ["index", "remove", "compact", "retune", "dedup"]
PROGRAM = os.environ.get("NEARKIN", Path(__file__).resolve().parent.parent / "build" / "nearkin")


def files_of(folder):
    paths = [path for path in folder.rglob("*") if path.is_file()]
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


class Soak:
    """An index and a dict of what it must hold, and a corpus with its clean dedup result."""

    def __init__(self, folder, seed):
        self.folder = folder
        self.chance = random.Random(seed)
        self.seconds = dict.fromkeys(COMMANDS, 0.05)
        self.kills = Counter()
        self.changed = 0  # Kills that came after the commit.
        self.serial = 0
        self.model = self.new_texts(50)
        self.run("index", "index", self.write("batch.jsonl", self.model))
        texts = self.new_texts(300)
        self.write("corpus.jsonl", texts | {f"{k}+": f"{t} more" for k, t in texts.items()})
        self.run("dedup", "corpus.jsonl", "-o", "clean")
        self.clean = self.dedup_result("clean")

    def new_texts(self, count):
        self.serial += count
        return {
            f"essay-{number:07}": self.chance.randbytes(240).hex(" ", 3)
            for number in range(self.serial - count, self.serial)
        }

    def write(self, name, texts):
        lines = (json.dumps({"id": key, "text": text}) + "\n" for key, text in texts.items())
        (self.folder / name).write_text("".join(lines))
        return name

    def start(self, arguments):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen([Path(PROGRAM).resolve(), *arguments], cwd=self.folder, **pipes)

    def run(self, *arguments):
        process = self.start(arguments)
        output, errors = process.communicate()
        assert process.returncode == 0, (arguments, errors)
        return output

    def kill(self, *arguments):
        """Whether the command was killed before it ended. The delay follows its running time."""
        command = arguments[0]
        process = self.start(arguments)
        time.sleep(self.chance.uniform(0.3, 1.1) * self.seconds[command])
        process.kill()
        errors = process.communicate()[1]
        assert process.returncode in (0, -signal.SIGKILL), (arguments, errors)
        killed = process.returncode != 0
        self.seconds[command] *= 1.05 if killed else 0.8
        self.kills[command] += killed
        return killed

    def change_index(self, after, *arguments):
        killed = self.kill(*arguments)
        self.run("verify", "index")
        rows = map(json.loads, self.run("export", "index").splitlines())
        found = {row["id"]: row["text"] for row in rows}
        assert found == after or (killed and found == self.model), arguments
        gone = self.model.keys() - found.keys()
        self.changed += killed and found != self.model
        self.model = found
        if gone:
            if killed:
                self.run("compact", "index")
            stored = b"".join(files_of(self.folder / "index").values())
            assert all(key.encode() in stored for key in found)
            assert not any(key.encode() in stored for key in gone)

    def some_ids(self, most):
        return self.chance.sample(sorted(self.model), self.chance.randint(1, most))

    def index(self):
        batch = self.new_texts(self.chance.randint(1, 20))
        batch |= zip(self.some_ids(3), self.new_texts(3).values(), strict=False)
        name = self.write("batch.jsonl", batch)
        self.change_index(self.model | batch, "index", "index", name, "--replace")

    def remove(self):
        ids = self.some_ids(max(1, len(self.model) // 5))
        after = {key: text for key, text in self.model.items() if key not in ids}
        self.change_index(after, "remove", "index", *ids)

    def compact(self):
        self.change_index(self.model, "compact", "index")

    def retune(self):
        threshold = self.chance.choice(["0.5", "0.7"])
        self.change_index(self.model, "retune", "index", "--threshold", threshold)

    def dedup_result(self, name):
        files = files_of(self.folder / name)
        return {path: files[path] for path in files if path.startswith(("kept/", "removed"))}

    def dedup(self):
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        arguments = ["dedup", "corpus.jsonl", "-o", "out"]
        if self.kill(*arguments):
            assert self.dedup_result("out").items() <= self.clean.items()
            if not (self.folder / "out" / "summary.json").exists():
                self.run(*arguments)
        assert self.dedup_result("out") == self.clean

    def until(self, kills):
        """Goes on until each command has had its share of the kills."""
        while commands := [c for c in COMMANDS if self.kills[c] < kills / len(COMMANDS)]:
            getattr(self, self.chance.choice(commands) if len(self.model) > 20 else "index")()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kills", type=int, nargs="?", default=1000)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    scratch = Path(tempfile.mkdtemp(prefix="nearkin-soak-"))
    print(f"Working in {scratch}, which stays if a check fails.", flush=True)
    soak = Soak(scratch, options.seed)
    soak.until(options.kills)
    shutil.rmtree(scratch)
    print(f"Passed. Kills: {dict(soak.kills)}; after a commit that changed texts: {soak.changed}.")
