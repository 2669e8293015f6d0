"""Measures how accurate `check` and `compare` are, and fits their constants.

    bench/accuracy.py DATA
    bench/accuracy.py DATA --set scoring.by_chance=4
    bench/accuracy.py DATA --fit scoring.by_chance scoring.own_word --hold-out set4

DATA holds essays.jsonl, whose ids are PROMPT/NAME; short-answers/, the corpus of Clough and
Stevenson; and pan/, the PAN 2013 text alignment corpus. Trials run build/bench/trial, so none needs
a rebuild. --fit prints better values for the two model.h files, and changes nothing.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path

from accuracy_tasks import Figures, Task, alignment_task, class_tasks, short_answer_task
from harness import NEARKIN

TRIAL = NEARKIN.parent / "bench" / "trial"
# What a share of each figure is worth. A wrong accusation costs far more than a miss.
WORTH = defaultdict(lambda: 1.0, {"accused": -10.0, "touched": -3.0, "plagdet": 5.0})
STEPS = (1.3, 1.1)
# A smaller gain is noise, and no reason to move a constant.
LEAST_GAIN = 0.003

Constants = dict[str, float]


def measure(tasks: list[Task], constants: Constants, scratch: Path) -> list[Figures]:
    jobs = scratch / "jobs"
    jobs.write_text("".join(f"{job}\n" for task in tasks for job in task.jobs), encoding="utf8")
    command = [str(TRIAL), str(jobs), *(f"{name}={value}" for name, value in constants.items())]
    output = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
    lines = iter(output.splitlines())
    return [task.judge([json.loads(next(lines)) for _ in task.jobs]) for task in tasks]


def merit(all_figures: list[Figures]) -> float:
    return statistics.mean(
        sum(WORTH[name] * value for name, value in figures.items()) for figures in all_figures
    )


def fit(tasks: list[Task], constants: Constants, names: list[str], scratch: Path) -> Constants:
    """A coordinate search: each constant moves in one direction for as long as that gains."""
    best = merit(measure(tasks, constants, scratch))
    for step in STEPS:
        for name in names:
            for factor in (step, 1 / step):
                start = constants[name]
                while True:
                    trial = constants | {name: float(f"{constants[name] * factor:.3g}")}
                    value = merit(measure(tasks, trial, scratch))
                    if value < best + LEAST_GAIN:
                        break
                    best, constants = value, trial
                    print(f"{name}={trial[name]}: merit {best:.3f}", flush=True)
                if constants[name] != start:
                    break
    return constants


def parse_constants(settings: list[str]) -> Constants:
    return {name: float(value) for name, value in (setting.split("=") for setting in settings)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    kinds = ["classes", "answers", "alignment"]
    parser.add_argument("data", type=Path)
    parser.add_argument("--tasks", nargs="+", choices=kinds, default=kinds)
    parser.add_argument("--set", nargs="+", default=[], metavar="NAME=VALUE")
    parser.add_argument("--fit", nargs="+", default=[], metavar="PREFIX", help="of the names")
    parser.add_argument("--hold-out", nargs="+", default=[], metavar="PART", help="from the fit")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--draws", type=int, default=2, help="large classes for each prompt")
    arguments = parser.parse_args()

    defaults = subprocess.run([TRIAL], capture_output=True, text=True, check=True).stdout.split()
    constants = parse_constants(defaults + arguments.set)
    with tempfile.TemporaryDirectory() as folder:
        scratch, data = Path(folder), arguments.data
        tasks: list[Task] = []
        if "classes" in arguments.tasks:
            tasks += class_tasks(data, scratch, arguments.seed, arguments.draws)
        if "answers" in arguments.tasks:
            tasks.append(short_answer_task(data / "short-answers", scratch))
        if "alignment" in arguments.tasks:
            tasks += [alignment_task(data / "pan", half) for half in (0, 1)]
        if arguments.fit:
            names = [name for name in constants if name.startswith(tuple(arguments.fit))]
            seen = [task for task in tasks if task.part not in arguments.hold_out]
            constants = fit(seen, constants, names, scratch)
        for task, figures in zip(tasks, measure(tasks, constants, scratch), strict=True):
            shown = ", ".join(f"{name} {value:.3f}" for name, value in figures.items())
            held = " (held out)" if task.part in arguments.hold_out else ""
            print(f"{task.name:15} {task.part:8} {shown}{held}")


if __name__ == "__main__":
    main()
