"""Record what real Spark makes of each statement in queries.sql, after each change in changes.txt.

Usage: python record_queries.py    (needs pyspark and a JDK; writes queries.tsv beside it)

The changes are to the table orders. A row of the result is a statement's outcomes, one
for each change: "." if it runs, "~" if it runs and gives other columns, else Spark's error.
"""
import logging
import os
import pathlib
import re
import tempfile

from pyspark.sql import SparkSession

HERE = pathlib.Path(__file__).resolve().parent
ORDERS = {"id": "int", "cust": "int", "amount": "double", "status": "string", "day": "date",
          "tags": "array<string>", "ship": "struct<city:string,zip:int>"}


def create(spark: SparkSession, table: str, columns: dict[str, str]) -> None:
    spark.sql(f"DROP TABLE IF EXISTS {table}")
    spark.sql(f"CREATE TABLE {table} ({', '.join(map(' '.join, columns.items()))}) USING parquet")


def changed(change: str) -> dict[str, str]:
    verb, column, to = (change.split() + ["", ""])[:3]
    if verb in ("add", "retype"):
        return {**ORDERS, column: to}
    return {name: kind for name, kind in ORDERS.items() if name != column}


def outcome(spark: SparkSession, statement: str) -> str:
    try:
        result = spark._jsparkSession.sql(statement)
        if statement.startswith("CREATE"):
            result = spark._jsparkSession.table("made")
        return result.schema().catalogString()
    except Exception as error:
        named = re.search(r"\[([A-Z_.0-9]+)\]", str(error))
        return named[1] if named else "ERROR"
    finally:
        if statement.startswith("CREATE"):
            spark.sql("DROP TABLE IF EXISTS made")


def main(warehouse: str) -> None:
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    builder = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
    spark = builder.config("spark.sql.warehouse.dir", warehouse).config("spark.sql.shuffle.partitions", "1").getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    logging.disable()
    create(spark, "customers", {"cust": "int", "name": "string"})
    create(spark, "archive", ORDERS)
    statements = (HERE / "queries.sql").read_text().splitlines()
    rows: list[list[str]] = [[] for _ in statements]
    for change in (HERE / "changes.txt").read_text().splitlines():
        create(spark, "orders", changed(change))
        for row, statement in zip(rows, statements):
            row.append(outcome(spark, statement))
            if statement.startswith("INSERT INTO orders"):
                create(spark, "orders", changed(change))
    with (HERE / "queries.tsv").open("w") as out:
        for row in rows:
            print(*(got if not got.startswith("struct<") else "." if got == row[0] else "~" for got in row), sep="\t", file=out)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(folder)
