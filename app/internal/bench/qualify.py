"""Parse and qualify the queries in a folder with sqlglot.

Usage: python qualify.py FOLDER
"""
import pathlib
import sys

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


resolve(pathlib.Path(sys.argv[1]))
