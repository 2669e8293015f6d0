"""Runs clang-tidy on the named files, several at a time in one translation unit.

    scripts/tidy.py BUILD_FOLDER FILE...

Nearly all of clang-tidy's time goes on headers, which the files of a batch share. A file with an
error there, which may be a clash of names, is taken out and checked alone.
"""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

MOST_FILES = 16
# Highway includes a file again for each instruction set, and macros leak.
STANDS_ALONE = re.compile(r"^(#define|#undef|using namespace|int main)", re.MULTILINE)
ANONYMOUS = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
DEFINED = re.compile(r"^(?!TEST|template|static_assert)\w.*?(\w+)(?:\[\w*\])?(?:\(| [{=:]|;)", re.M)


@dataclass
class Batch:
    flags: tuple[str, ...]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)  # Those that its files keep to themselves.


def make_batches(build: Path, files: list[Path]) -> list[Batch]:
    commands = {
        Path(entry["file"]): shlex.split(entry["command"])
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    batches: dict[tuple[object, ...], list[Batch]] = defaultdict(list)
    for file in files:
        text, command = file.read_text(), commands.get(file)
        if command is None or STANDS_ALONE.search(text):
            batches[file,].append(Batch((), [file]))
            continue
        flags = tuple(command[1 : command.index("-o")])
        names = {name for part in ANONYMOUS.findall(text) for name in DEFINED.findall(part)}
        # Across the top folders, a file's own names would meet those of headers above it.
        alike = batches[file.relative_to(Path.cwd()).parts[0], flags]
        batch = next((b for b in alike if len(b.files) < MOST_FILES and not b.names & names), None)
        if batch is None:
            alike.append(batch := Batch(flags))
        batch.files.append(file)
        batch.names |= names
    return [batch for alike in batches.values() for batch in alike]


def tidy(*arguments: object) -> tuple[bool, str]:
    command = ["clang-tidy", "--quiet", *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
    return done.returncode == 0, done.stdout


def check(build: Path, number: int, batch: Batch) -> bool:
    together, alone = batch.files, list[Path]()
    while len(together) > 1:
        unit = build / f"batch-{number}.cc"
        unit.write_text("".join(f'#include "{file}"\n' for file in together))
        passed, output = tidy(unit, "--config-file=.clang-tidy", "--", *batch.flags)
        if passed:
            together = []
            break
        blamed = [
            file for file in together if re.search(f"{re.escape(str(file))}:.* error", output)
        ]
        alone += blamed or together
        together = [file for file in together if file not in alone]
    if not alone + together:
        return True
    passed, output = tidy("-p", build, *alone, *together)
    print(output, end="", flush=True)
    return passed


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    batches = sorted(make_batches(build, files), key=lambda batch: -len(batch.files))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        passed = list(pool.map(lambda each: check(build, *each), enumerate(batches)))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
