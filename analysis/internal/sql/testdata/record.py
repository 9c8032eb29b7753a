"""Record what real Spark makes of each expression in expressions.txt.

Usage: python record.py    (needs pyspark and a JDK; writes spark<major>.tsv beside it)

A line that holds X is tried with every column in its place, and one that holds Y
too with every pair. A row of the result is the expression, then its name and
type, or "error".
"""
import itertools
import logging
import os
import pathlib
from collections.abc import Iterator

from pyspark.sql import SparkSession

HERE = pathlib.Path(__file__).resolve().parent
SCHEMA = ("i int, l bigint, f double, m decimal(7,2), s string, b boolean, d date, t timestamp, "
          "a array<int>, p map<string,int>, r struct<u:int,v:string>")


def expand(line: str) -> Iterator[str]:
    for x, y in itertools.product("ilfmsbdtapr" if "X" in line else "X", "ilfmsbdta" if "Y" in line else "Y"):
        yield line.replace("X", x).replace("Y", y)


def outcome(spark: SparkSession, expression: str) -> str:
    try:
        schema = spark._jsparkSession.sql(f"select {expression} from w").schema()
    except Exception:
        return "error"
    return "|".join(schema.fieldNames()) + "\t" + "|".join(field.dataType().catalogString() for field in schema.fields())


def main() -> None:
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    logging.disable()
    spark.createDataFrame([], SCHEMA).createOrReplaceTempView("w")
    lines = (HERE / "expressions.txt").read_text().splitlines()
    with (HERE / f"spark{spark.version[0]}.tsv").open("w") as out:
        for expression in itertools.chain.from_iterable(map(expand, lines)):
            print(expression, outcome(spark, expression), sep="\t", file=out)


if __name__ == "__main__":
    main()
