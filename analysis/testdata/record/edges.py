"""Prints which types Spark reads as which from each format, and which it stores into which in each kind of table.

A line has the kind of edge, the type that is given, and the types that take it. It needs pyspark and a JDK.
"""
import logging
import os
import tempfile
from collections.abc import Callable

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession

VALUES = {
    "smallint": "1", "int": "1", "bigint": "1", "float": "1.5", "double": "1.5", "decimal(20,2)": "1.5", "string": "'text'", "boolean": "true",
    "binary": "'text'", "date": "'2020-01-01'", "timestamp": "'2020-01-01 10:00:00'", "array<int>": "array(1)", "array<string>": "array('text')",
    "struct<a:int>": "struct(1)", "map<string,int>": "map('a', 1)",
}
JSON_TYPES = ["bigint", "double", "string", "boolean", "array<string>"]


def rows(of: str) -> DataFrame:
    return spark.sql(f"SELECT 1 AS id, CAST({VALUES[of]} AS {of}) AS v")


def works(action: Callable[[], object]) -> bool:
    try:
        action()
    except (PySparkException, Py4JJavaError):
        return False
    return True


def show(edge: str, given: str, takers: list[str]) -> None:
    print(edge, given, *takers, flush=True)


def record_reads(file_format: str, types: list[str]) -> None:
    for given in types:
        rows(given).write.mode("overwrite").format(file_format).save("data")
        reader = spark.read.format(file_format).option("mode", "FAILFAST")
        show(file_format, given, [wanted for wanted in VALUES if works(reader.schema(f"id int, v {wanted}").load("data")._jdf.collectAsList)])


def record_appends() -> None:
    for place, of in enumerate(VALUES):
        spark.sql(f"CREATE TABLE t{place} (id int, v {of}) USING parquet")
    for given in VALUES:
        writer = rows(given).limit(0).write.mode("append")
        show("append", given, [wanted for place, wanted in enumerate(VALUES) if works(lambda: writer.saveAsTable(f"t{place}"))])


def record_columns() -> None:
    """Whether rows may lack one of their target's columns, or bring another."""
    url = "jdbc:derby:memory:db;create=true"
    rows("int").selectExpr("id", "nullif(v, 0) AS v").write.jdbc(url, "t")
    for name, given in {"fewer": rows("int").drop("v"), "more": rows("int").selectExpr("*", "1 AS extra"), "reordered": rows("int").select("v", "id")}.items():
        writes = {"jdbc": lambda: given.write.mode("append").jdbc(url, "t"), "append": lambda: given.write.mode("append").saveAsTable("t1")}
        show("columns", name, [edge for edge, write in writes.items() if works(write)])


with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").config("spark.ui.showConsoleProgress", "false").getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    logging.disable()
    print(f"# Recorded on Spark {spark.version} by `make record-edges`.")
    record_reads("parquet", list(VALUES))
    record_reads("orc", list(VALUES))
    record_reads("json", JSON_TYPES)
    record_appends()
    record_columns()
    show("csv", "void", ["written"] if works(lambda: spark.sql("SELECT 1 AS id, NULL AS v").write.csv("void")) else [])
