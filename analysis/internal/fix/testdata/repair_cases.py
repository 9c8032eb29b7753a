"""Repair every recorded case that a renamed, re-cased, added or moved column breaks, and run it on real Spark.

Usage: python repair_cases.py FAULTLINE CASES_DIR RECORD_TRUTH_PY      (needs pyspark and a JDK)
Exits 0 when every one is repaired, a second fix changes nothing, and the repaired program runs on the new file.
Only a reordering may be refused, since a file with no header does not show which column went where.
"""
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

KINDS = ("rename", "recase", "add", "reorder")
REFUSED = "not repaired: "


def repair(binary: str, case: Path, variant: str, into: Path) -> str:
    """Leaves a repaired copy of the case, with the variant as its data. Returns what went wrong, if anything."""
    truth = json.loads((case / "truth.json").read_text())
    incoming = case / "variants" / f"{variant}.csv"
    shutil.copytree(case, into, ignore=shutil.ignore_patterns("truth.json", "variants"), copy_function=shutil.copyfile)
    for path in [into, *into.rglob("*")]:
        path.chmod(0o755)
        # The recorder takes a case's folder for its package.
        if path.suffix in (".java", ".scala"):
            path.write_text(path.read_text().replace(case.name, into.name))
    command = [binary, "fix", str(into), "--schema", f"{truth['data']}={incoming}", "--accept-renames", "--write"]
    first = subprocess.run(command, capture_output=True, text=True)
    if first.returncode != 0 or not first.stdout:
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
            for variant, run in json.loads(path.read_text())["variants"].items():
                if run["outcome"] == "fails" and run.get("change") in KINDS:
                    name = f"{path.parent.name}_{variant}"
                    kinds[name] = run["change"]
                    faults[name] = repair(binary, path.parent, variant, Path(scratch, name))
        subprocess.run([sys.executable, recorder, scratch], check=True, stdout=subprocess.DEVNULL)
        for path in Path(scratch).glob("*/truth.json"):
            faults[path.parent.name] = json.loads(path.read_text())["variants"]["baseline"].get("exception", "")
    for name, fault in faults.items():
        if fault:
            print(f"{name}: {fault}")
    sound = Counter(kind for name, kind in kinds.items() if not faults[name])
    for kind, total in Counter(kinds.values()).items():
        print(f"{kind}: {sound[kind]} of {total} were repaired and ran on Spark")
    return int(not faults or any(fault and not (kinds[name] == "reorder" and fault.startswith(REFUSED)) for name, fault in faults.items()))


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve()), Path(sys.argv[2]).resolve(), sys.argv[3]))
