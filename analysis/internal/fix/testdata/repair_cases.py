"""Repair every recorded case that a renamed, re-cased, added or moved column breaks, and run it on real Spark.

Usage: python repair_cases.py FAULTLINE CASES_DIR RECORD_TRUTH_PY      (needs pyspark and a JDK)
Exits 0 when every one is repaired, a second fix changes nothing, and the repaired program runs on the new file.
Each program also has a seeded column dropped, and one given an awkward name. With KINDS set, as in KINDS=awkward,drop, only those run.
Only a drop and a reordering may be refused: a file with no header does not show which column went where.
"""
import csv
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

KINDS = os.environ.get("KINDS", "rename,recase,add,reorder,awkward,drop").split(",")
AWKWARD = ["class", "None", "val", "select", "Age Years", "a.b", "2nd", "age-years", "größe", "年齢", "it's", "count"]
REFUSED = "not repaired: "


def variants(binary: str, case: Path, scratch: Path) -> Iterator[tuple[str, Path, list[str]]]:
    """Each is a kind, a new file, and more options for the fix."""
    truth = json.loads((case / "truth.json").read_text())
    for variant, run in truth["variants"].items():
        if run["outcome"] == "fails":
            yield run.get("change", ""), case / "variants" / f"{variant}.csv", []
    rows = list(csv.reader((case / truth["data"]).read_text().splitlines()))
    contract = json.loads(subprocess.run([binary, "needs", str(case), "--format", "json"], capture_output=True, text=True).stdout)
    needed = [name for source in contract["sources"] if source["id"] == truth["data"] for name in source["needed"] if name in rows[0]]
    if not needed or truth["variants"]["baseline"]["outcome"] != "ok":
        return
    draw = random.Random(case.name)
    at, name = rows[0].index(draw.choice(needed)), draw.choice(AWKWARD)
    renamed = [rows[0][:at] + [name] + rows[0][at + 1:], *rows[1:]]
    for kind, table, options in (("awkward", renamed, ["--change", f"rename {truth['data']}:`{rows[0][at]}` to `{name}`"]),
                                 ("drop", [row[:at] + row[at + 1:] for row in rows], ["--remove"])):
        with (scratch / f"{kind}.csv").open("w", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows(table)
        yield kind, scratch / f"{kind}.csv", options


def repair(binary: str, case: Path, incoming: Path, options: list[str], into: Path) -> str:
    """Leaves a repaired copy of the case, with the new file as its data. Returns what went wrong, if anything."""
    truth = json.loads((case / "truth.json").read_text())
    shutil.copytree(case, into, ignore=shutil.ignore_patterns("truth.json", "variants"), copy_function=shutil.copyfile)
    for path in [into, *into.rglob("*")]:
        path.chmod(0o755)
        # The recorder takes a case's folder for its package.
        if path.suffix in (".java", ".scala"):
            path.write_text(path.read_text().replace(case.name, into.name))
    command = [binary, "fix", str(into), "--schema", f"{truth['data']}={incoming}", "--accept-renames", "--write", *options]
    first = subprocess.run(command, capture_output=True, text=True)
    if first.returncode != 0 or not first.stdout and "nothing to fix" not in first.stderr:
        return REFUSED + first.stderr
    if subprocess.run(command, capture_output=True, text=True).stdout:
        return "a second fix changed it again"
    shutil.copyfile(incoming, into / truth["data"])
    (into / "truth.json").write_text(json.dumps({**truth, "variants": {}}))
    return ""


def main(binary: str, cases: Path, recorder: str) -> int:
    faults: dict[str, str] = {}
    kinds: dict[str, str] = {}
    with tempfile.TemporaryDirectory() as scratch:
        for path in sorted(cases.glob("*/truth.json")):
            for kind, incoming, options in variants(binary, path.parent, Path(scratch)):
                if kind in KINDS and (options or kind != "drop"):
                    name = f"{path.parent.name}_{incoming.stem}"
                    kinds[name] = kind
                    faults[name] = repair(binary, path.parent, incoming, options, Path(scratch, name))
        subprocess.run([sys.executable, recorder, scratch], check=True, stdout=subprocess.DEVNULL)
        for path in Path(scratch).glob("*/truth.json"):
            faults[path.parent.name] = json.loads(path.read_text())["variants"]["baseline"].get("exception", "")
    for name, fault in faults.items():
        if fault:
            print(f"{name}: {fault}")
    sound = Counter(kind for name, kind in kinds.items() if not faults[name])
    for kind, total in Counter(kinds.values()).items():
        print(f"{kind}: {sound[kind]} of {total} were repaired and ran on Spark")
    return int(not faults or any(fault and not (kinds[name] in ("reorder", "drop") and fault.startswith(REFUSED)) for name, fault in faults.items()))


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve(), sys.argv[3]))
