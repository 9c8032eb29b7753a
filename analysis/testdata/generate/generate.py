"""Writes random jobs, changes their datasets, and holds Faultline's verdicts to what Spark then does.

Each disagreement is shrunk, and left in the folder given as a fixture like those of testdata/changes.
The exit status is 1 if any verdict was a false ok. It needs pyspark and a JDK.
"""
import argparse
import collections
import dataclasses
import json
import os
import pathlib
import random
import shutil
import subprocess
import tempfile

from pyspark.sql import DataFrame

import grammar
from datasets import COLUMNS, FILES, VISITS, Change, changes_of, parsed
from jobs import Job
from judge import ERRORS, Judge, Result, is_storable

PROJECT = pathlib.Path(__file__).resolve().parent / "project"
IMPACTS = ["none", "unknown", "changes", "breaks"]
# The right impacts for each outcome. Six rows may hide a change, so `same` allows one.
RIGHT = {"fails": ["breaks"], "stops": ["breaks", "changes"], "differs": ["changes"], "same": ["none", "changes"]}


def read(language: str, producer: Job | None) -> str:
    dataset = producer.table if producer else random.choice(["trips", "trips", "riders", *(FILES if language != "sql" else [])])
    if dataset not in FILES:
        return f"SELECT * FROM {dataset}" if language == "sql" else f'spark.table("{dataset}")'
    declared = ", ".join(random.sample(VISITS.split(", "), random.randint(3, 6)))
    return "spark.read" + random.choice(["", f'.schema("{declared}")']) + f'.{dataset.split(".")[-1]}("{dataset}")'


def grow(judge: Judge, name: str, producer: Job | None) -> tuple[Job, DataFrame]:
    language = random.choice(["py", "scala", "sql"])
    tables = {"py": [grammar.STEPS, grammar.PYTHON_STEPS], "scala": [grammar.STEPS], "sql": [grammar.QUERIES]}[language]
    steps = [read(language, producer)]
    frame, length = judge.step(steps[0], None), random.randint(2, 5)
    while len(steps) < length:
        step = grammar.fill(grammar.pick(*tables), frame, f"{name}c{len(steps)}")
        try:
            if step and is_storable(after := judge.step(step, frame)):
                frame, steps = after, [*steps, step]
        except ERRORS:
            pass
    return with_target(Job(name, language, tuple(steps), random.choice(["file"] * 5 + ["table", "position", "name"]), "", producer), frame), frame


def with_target(job: Job, frame: DataFrame) -> Job:
    return dataclasses.replace(job, target=", ".join(f"`{name}` {of}" for name, of in frame.dtypes)) if job.sink in ("position", "name") else job


def runnable(judge: Judge, jobs: list[Job]) -> dict[Job, Result]:
    judge.compile(jobs)
    results = {job: judge.baseline(job) for job in jobs}
    return {job: result for job, result in results.items() if result and results.get(job.producer, True)}


def batch(judge: Judge, count: int) -> tuple[dict[Job, Result], list[Change]]:
    jobs: list[Job] = []
    while len(jobs) < count:
        job, frame = grow(judge, f"j{len(jobs)}", jobs[-1] if jobs and jobs[-1].sink == "table" and not jobs[-1].producer else None)
        judge.publish(job.table, frame)
        jobs.append(job)
    for job in jobs:
        judge.spark.catalog.dropTempView(job.table)
    results = runnable(judge, jobs)
    changes = [change for name, rows in judge.datasets.items() if name != "old_riders" for change in changes_of(name, rows.schema)]
    for job in results:
        if job.target and len(columns := parsed(job.target)) > 1 and all(name.isidentifier() for name in columns.names):
            changes += random.sample([change for change in changes_of(job.table, columns) if "." not in change.column], 2)
    return results, changes


def files_of(jobs: list[Job]) -> dict[str, str]:
    tables = "".join(f"CREATE TABLE {name} ({columns}) USING parquet;\n" for name, columns in COLUMNS.items() if name not in FILES)
    return {"schema.sql": tables} | {name: text for job in jobs for name, text in job.files.items()}


def impacts(faultline: str, jobs: list[Job], change: Change) -> dict[str, str]:
    """The worst impact in each file."""
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(PROJECT, folder, dirs_exist_ok=True)
        for name, text in files_of(jobs).items():
            pathlib.Path(folder, name).write_text(text)
        done = subprocess.run([faultline, "check", folder, "--format", "json", "--change", str(change)], capture_output=True, text=True, check=False)
    if not done.stdout:
        raise SystemExit(f"{change}: {done.stderr}")
    worst: dict[str, str] = collections.defaultdict(lambda: "none")
    for pipeline in json.loads(done.stdout)["pipelines"]:
        worst[pipeline["file"]] = max(worst[pipeline["file"]], pipeline["impact"], key=IMPACTS.index)
    return worst


def fault(outcome: str, impact: str) -> str:
    return "right" if impact in RIGHT[outcome] else {"none": "false ok", "breaks": "false broken", "changes": "missed break", "unknown": "unknown"}[impact]


def shrunk(judge: Judge, faultline: str, job: Job, change: Change, outcome: str, impact: str) -> Job:
    """Leaves out one step after another, for as long as the disagreement stays."""
    for place in reversed(range(1, len(job.steps))):
        shorter = dataclasses.replace(job, steps=job.steps[:place] + job.steps[place + 1:])
        try:
            shorter = with_target(shorter, judge.frame(dataclasses.replace(shorter, language=job.language.replace("scala", "py"))))
        except ERRORS:
            continue
        if change.dataset == job.table and shorter.target != job.target:
            continue
        if judge.outcomes(runnable(judge, [shorter]), change).get(shorter) == outcome and impacts(faultline, [shorter], change)[job.file] == impact:
            job = shorter
    return job


def fixture(job: Job, change: Change, outcome: str, impact: str) -> str:
    want = f"want {RIGHT[outcome][0]} {job.file}\n" if outcome != "same" else ""
    files = "".join(f"-- {name} --\n{text}" for name, text in files_of([job]).items())
    return f"On Spark: {outcome}. Faultline: {impact}. Data files are those of testdata/generate/project.\n\n-- change --\n{change}\n{want}{files}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faultline", type=os.path.abspath)
    parser.add_argument("folder", type=lambda name: pathlib.Path(name).resolve(), help="for the fixtures, and the recording of each batch")
    parser.add_argument("--seed", default=str(random.randrange(10**9)))
    parser.add_argument("--verdicts", type=int, default=20_000, help="go on until there are so many")
    parser.add_argument("--jobs", type=int, default=100, help="in each batch")
    parser.add_argument("--shrink", type=int, default=20, help="the most disagreements to shrink; false oks come first in each batch")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    tally: collections.Counter[str] = collections.Counter()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        judge = Judge()
        for name in FILES:
            if not (PROJECT / name).exists():
                shutil.copy(next(pathlib.Path(name).glob("part-*")), PROJECT / name)
        while tally.total() < options.verdicts:
            random.seed(seed := f"{options.seed}-{tally.total()}")
            results, changes = batch(judge, options.jobs)
            recording: dict[str, dict[str, str]] = {}
            wrong: list[tuple[Job, Change, str, str]] = []
            for change in changes:
                outcomes, said = judge.outcomes(results, change), impacts(options.faultline, list(results), change)
                recording[str(change)] = {outcome: " ".join(job.file for job in outcomes if outcomes[job] == outcome) for outcome in RIGHT if outcome in outcomes.values()}
                tally.update(fault(outcome, said[job.file]) for job, outcome in outcomes.items())
                wrong += [(job, change, outcome, said[job.file]) for job, outcome in outcomes.items() if said[job.file] not in RIGHT[outcome]]
            (options.folder / f"{seed}.json").write_text(json.dumps({"spark": judge.spark.version, "files": files_of(list(results)), "changes": recording}, indent=1))
            for n, (job, *case) in enumerate(sorted(wrong, key=lambda found: found[3] != "none")):
                if (left := options.shrink) > 0:
                    job, options.shrink = shrunk(judge, options.faultline, job, *case), left - 1
                (options.folder / f"{fault(*case[1:]).replace(' ', '-')}-{seed}-{n}.txtar").write_text(fixture(job, *case))
            print(f"seed {seed}: {tally.total()} verdicts, {dict(tally)}", flush=True)
    return int(tally["false ok"] > 0)


if __name__ == "__main__":
    raise SystemExit(main())
