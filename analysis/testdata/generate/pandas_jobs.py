"""Writes random jobs for pandas and scikit-learn, runs them under changes to their files, and compares Faultline's verdicts.

Usage: pandas_jobs.py FAULTLINE OUT [--seed WORD] [--verdicts N] [--blind]

With --blind, Faultline gets the code without its files, and each change as a what-if.
It ends with status 1 after a false ok. Each job that disagrees is left in OUT.
"""

import argparse
import collections
import contextlib
import io
import json
import random
import shutil
import subprocess
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

ROWS = 12
WORDS = ["oak", "elm", "fir", "ash"]
# What Faultline may say of each outcome. So few rows may hide a change.
RIGHT = {"fails": ["breaks"], "differs": ["changes"], "same": ["none", "changes"]}
GRAVITY = ["none", "unknown", "changes", "breaks"]

# In a step, n and m stand for columns of numbers, t for one of text, a and b for any, and new for a fresh name.
STEPS = [
    'df["{new}"] = df["{n}"] * df["{m}"]',
    'df["{new}"] = df.{n} + 1.5',
    'df["{new}"] = df["{n}"] - df["{n}"].mean()',
    'df["{new}"] = df["{t}"].str.upper()',
    'df["{new}"] = df["{t}"] + "x"',
    'df["{new}"] = df["{t}"].map({{"oak": 1, "elm": 2}})',
    'df["{new}"] = df["{n}"].apply(lambda v: v / 2)',
    'df["{new}"] = df.apply(lambda row: row["{n}"] + row.{m}, axis=1)',
    'df["{new}"] = df.groupby("{t}")["{n}"].transform("mean")',
    'df["{new}"] = np.where(df["{n}"] > 3, "high", "low")',
    'df["{new}"] = np.log1p(df["{n}"])',
    'df["{new}"] = df.iloc[:, 1]',
    'df["{n}"] = df["{n}"].astype(float)',
    'df.loc[df["{n}"] > 4, "{m}"] = 0',
    'df = df.assign({new}=lambda d: d.{n} * 2)',
    'df = df.eval("{new} = {n} + {m}")',
    'df = df.query("{n} > 1")',
    'df = df[df["{t}"] != "oak"]',
    'df = df[df["{n}"].between(1, 8)]',
    'df = df[["{a}", "{b}"]]',
    'df = df.drop(columns="{a}")',
    'df = df.drop(columns="{a}", errors="ignore")',
    'df.rename(columns={{"{a}": "{new}"}}, inplace=True)',
    'df.columns = df.columns.str.lower()',
    'df = df.iloc[:, 1:]',
    'df = df.iloc[:, :-1]',
    'df = df.select_dtypes("number")',
    'df = df.filter(items=["{a}", "{b}"])',
    'df = df.reindex(columns=["{a}", "{b}"])',
    'df = df.fillna({{"{n}": 0}})',
    'df = df.dropna(subset=["{a}"])',
    'df = df.drop_duplicates("{a}")',
    'df = df.drop_duplicates()',
    'df = df.sort_values("{a}", kind="stable")',
    'df = df.set_index("{a}").reset_index()',
    'df = df.groupby("{t}", as_index=False)["{n}"].sum()',
    'df = df.groupby("{t}").agg({new}=("{n}", "max")).reset_index()',
    'df = df.merge(pd.read_csv("plots.csv"), on="plot")',
    'df = df.merge(pd.read_csv("plots.csv"), how="left")',
    'df = pd.concat([df, pd.read_csv("older.csv")], ignore_index=True)',
    'df = df.melt(id_vars="{t}", value_vars=["{n}"])',
    'df = pd.get_dummies(df, columns=["{t}"])',
]
READS = ['"trees.csv"', '"trees.csv"', '"trees.csv", usecols=["plot", "kind", "height", "age"]', '"trees.csv", dtype={"age": "float64"}']
ENDS = [
    'print(df.to_csv(index=False))',
    'print(df[["{a}", "{b}"]].to_csv(index=False))',
    'print(df.pivot_table(index="{t}", values="{n}").to_csv())',
    'print(Ridge().fit(df[["{m}"]], df["{n}"]).predict(df[["{m}"]]).round(3))',
    'X = df.select_dtypes("number").drop(columns="{n}")\nprint(make_pipeline(StandardScaler(), Ridge()).fit(X, df["{n}"]).predict(X).round(3))',
    'parts = ColumnTransformer([("n", StandardScaler(), ["{m}"]), ("t", OneHotEncoder(), ["{t}"])])\n'
    'print(make_pipeline(parts, Ridge()).fit(df, df["{n}"]).predict(df).round(3))',
]
IMPORTS = """import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
"""


def tables(dice: random.Random) -> dict[str, pd.DataFrame]:
    def trees() -> pd.DataFrame:
        return pd.DataFrame({
            "plot": [row % 4 for row in range(ROWS)], "kind": dice.choices(WORDS, k=ROWS), "height": [dice.randint(10, 90) / 10 + 0.01 for _ in range(ROWS)],
            "age": dice.choices(range(1, 9), k=ROWS), "bark": dice.choices(WORDS, k=ROWS), "girth": dice.choices(range(1, 9), k=ROWS),
        })

    plots = pd.DataFrame({"plot": range(4), "soil": dice.choices(WORDS, k=4), "slope": dice.choices(range(9), k=4)})
    return {"trees.csv": trees(), "older.csv": trees(), "plots.csv": plots}


def variants(file: str, table: pd.DataFrame, dice: random.Random) -> Iterator[tuple[str | None, pd.DataFrame]]:
    """Gives each changed table, with the what-if that says the same if there is one."""
    for name in table.columns:
        yield f"drop {file}:{name}", table.drop(columns=name)
        to = dice.choice([name.upper(), name + "_2"])
        yield f"rename {file}:{name} to {to}", table.rename(columns={name: to})
        was_number = pd.api.types.is_numeric_dtype(table[name])
        other = dice.choices(WORDS if was_number else range(9), k=len(table))
        yield f"retype {file}:{name} {'string' if was_number else 'bigint'}", table.assign(**{name: other})
    yield f"add {file}:note string", table.assign(note=dice.choices(WORDS, k=len(table)))
    number = "rings" if "age" in table else "age"
    yield f"add {file}:{number} bigint", table.assign(**{number: dice.choices(range(9), k=len(table))})
    yield None, table[list(reversed(table.columns))]


def run(code: str) -> tuple[str | None, object]:
    """Gives what a job prints, or None if it fails, and its frame."""
    printed, names = io.StringIO(), dict[str, object]()
    try:
        with contextlib.redirect_stdout(printed):
            exec(code, names)
    except Exception:
        return None, None
    return printed.getvalue(), names.get("df")


def write_job(dice: random.Random) -> str:
    """Adds random steps that run, and an end."""
    code = IMPORTS + f"df = pd.read_csv({dice.choice(READS)})\n"
    for number, choices in enumerate([STEPS] * dice.randint(1, 4) + [ENDS]):
        df = run(code)[1]
        assert isinstance(df, pd.DataFrame)
        every = [name for name in df.columns if name.isidentifier() and list(df.columns).count(name) == 1]
        numbers = [name for name in every if pd.api.types.is_numeric_dtype(df[name])]
        texts = [name for name in every if name not in numbers]
        for _ in range(20):
            a, b, *_ = dice.sample(every, len(every)) + ["?", "?"]
            n, m, t = (dice.choice(names or ["?"]) for names in (numbers, numbers, texts))
            step = dice.choice(choices).format(a=a, b=b, n=n, m=m, t=t, new=f"made{number}")
            if "?" not in step and run(code + step)[0] is not None:
                code += step + "\n"
                break
    return code


def impacts(faultline: str, project: Path, *options: str) -> dict[str, str]:
    done = subprocess.run([faultline, "check", str(project), "--format", "json", *options], capture_output=True, text=True, check=False)
    found: dict[str, str] = collections.defaultdict(lambda: "none")
    for pipeline in json.loads(done.stdout)["pipelines"]:
        impact = pipeline.get("impact") or ("breaks" if pipeline["status"] == "broken" else "none")
        found[pipeline["file"]] = max(found[pipeline["file"]], impact, key=GRAVITY.index)
    return found


def judge(outcome: str, impact: str) -> str:
    if impact in RIGHT[outcome]:
        return "right"
    return {"none": "false ok", "unknown": "unknown", "changes": "missed break", "breaks": "false broken"}[impact]


def try_batch(faultline: str, out: Path, seed: str, blind: bool, tally: collections.Counter[str]) -> None:
    dice, project = random.Random(seed), out / "project"
    shutil.rmtree(project, ignore_errors=True)
    project.mkdir(parents=True)
    (project / "requirements.txt").write_text(f"pandas=={pd.__version__}\n")
    files = tables(dice)
    with contextlib.chdir(project):
        for name, table in files.items():
            table.to_csv(name, index=False)
        jobs = {f"j{number}.py": write_job(dice) for number in range(50)}
        for name, code in jobs.items():
            Path(name).write_text(code)
        before = {name: run(code)[0] for name, code in jobs.items()}

        def note(name: str, change: str, outcome: str, impact: str) -> None:
            verdict = judge(outcome, impact)
            tally[verdict] += 1
            if verdict != "right":
                with (out / f"{verdict.replace(' ', '-')}-{seed}-{name}").open("a") as kept:
                    kept.write(("" if kept.tell() else jobs[name].removeprefix(IMPORTS)) + f"# {change}: it {outcome}, and Faultline says {impact}\n")

        shown = shutil.copytree(project, out / "code", ignore=shutil.ignore_patterns("*.csv"), dirs_exist_ok=True) if blind else project
        for name, impact in impacts(faultline, shown).items():
            note(name, "no change", "same", impact)
        for file, table in files.items():
            if not any(file in code for code in jobs.values()):
                continue
            for change, variant in variants(file, table, dice):
                variant.to_csv(out / "incoming.csv", index=False)
                if not blind:
                    said = impacts(faultline, project, "--schema", f"{file}={out / 'incoming.csv'}")
                elif change:
                    said = impacts(faultline, shown, "--change", change)
                else:
                    continue
                variant.to_csv(file, index=False)
                for name, code in jobs.items():
                    if file in code:
                        after = run(code)[0]
                        note(name, change or f"reverse {file}", "fails" if after is None else "same" if after == before[name] else "differs", said[name])
                table.to_csv(file, index=False)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("faultline", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", default="a")
    parser.add_argument("--verdicts", type=int, default=5000)
    parser.add_argument("--blind", action="store_true")
    args = parser.parse_args()
    warnings.simplefilter("ignore")
    tally: collections.Counter[str] = collections.Counter()
    while tally.total() < args.verdicts:
        try_batch(str(args.faultline.resolve()), args.out.resolve(), f"{args.seed}-{tally.total()}", args.blind, tally)
        print(f"{tally.total()} verdicts on pandas {pd.__version__}: {dict(tally)}", flush=True)
    return 1 if tally["false ok"] else 0


if __name__ == "__main__":
    sys.exit(main())
