"""Print the median seconds that sqlglot takes to parse and qualify the queries in a folder.

Usage: python qualify.py FOLDER wall|cpu
"""
import pathlib
import statistics
import sys
import time

import sqlglot
from sqlglot import exp
from sqlglot.optimizer.qualify import qualify


def resolve(folder: pathlib.Path) -> None:
    schema: dict[str, dict[str, str]] = {}
    for create in sqlglot.parse((folder / "schema.sql").read_text(), read="spark"):
        columns = create.find_all(exp.ColumnDef)
        schema[create.this.this.name] = {column.name: column.args["kind"].sql("spark") for column in columns}
    tables = sqlglot.MappingSchema(schema, dialect="spark")
    for path in sorted(folder.glob("q*.sql")):
        for query in sqlglot.parse(path.read_text(), read="spark"):
            qualify(query, schema=tables, dialect="spark", validate_qualify_columns=False)


def main() -> None:
    clock = time.process_time if sys.argv[2] == "cpu" else time.perf_counter
    seconds: list[float] = []
    for _ in range(3):
        start = clock()
        resolve(pathlib.Path(sys.argv[1]))
        seconds.append(clock() - start)
    print(statistics.median(seconds))


main()
