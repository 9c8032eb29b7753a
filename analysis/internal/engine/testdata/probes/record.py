"""Run probes.txt on the installed PySpark and write what happened to spark-MAJOR.json.

Usage: python record.py [--new]     (needs pyspark and a JDK; --new keeps recorded outcomes)
"""
import json
import os
import pathlib
import sys
import tempfile

from pyspark.sql import SparkSession

HERE = pathlib.Path(__file__).resolve().parent


def probes() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for block in (HERE / "probes.txt").read_text().split("\n## ")[1:]:
        name, *lines = block.strip().split("\n")
        found[name] = lines
    return found


def prepare(lines: list[str]) -> str:
    """Write the probe's data.csv, and return its code."""
    header, *rows = (HERE / "data.csv").read_text().split()
    if lines[0].startswith("header: "):
        header = lines.pop(0).removeprefix("header: ")
    if lines[0].startswith("extra: "):
        name, value = lines.pop(0).removeprefix("extra: ").split("=")
        header, rows = f"{header},{name}", [f"{row},{value}" for row in rows]
    pathlib.Path("data.csv").write_text("\n".join([header, *rows]) + "\n")
    pathlib.Path("other.csv").write_text((HERE / "other.csv").read_text())
    return (HERE / "prelude.py").read_text() + "\n".join(lines)


def outcome(code: str) -> str:
    names: dict[str, object] = {}
    try:
        exec(code, names)
        if "out" not in names:
            return "runs"
        names["out"].collect()
        return ", ".join(f"{name} {kind}" for name, kind in names["out"].dtypes)
    except Exception:
        return "fails"


def main() -> None:
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", False)
        spark = builder.config("spark.sql.shuffle.partitions", 1).getOrCreate()
        spark.sparkContext.setLogLevel("OFF")
        target = HERE / f"spark-{spark.version[0]}.json"
        kept = json.loads(target.read_text())["outcomes"] if "--new" in sys.argv else {}
        outcomes = {}
        for name, lines in probes().items():
            outcomes[name] = kept.get(name) or outcome(prepare(lines))
            spark.conf.set("spark.sql.caseSensitive", False)
            spark.catalog.clearCache()
        target.write_text(json.dumps({"spark": spark.version, "outcomes": outcomes}, indent=1) + "\n")


if __name__ == "__main__":
    main()
