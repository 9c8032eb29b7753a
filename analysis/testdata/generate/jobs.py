"""A generated job, and its text in each language."""
from dataclasses import dataclass

from grammar import in_python, in_scala

PYTHON = """from pyspark.sql import SparkSession, Window
from pyspark.sql.functions import *
spark = SparkSession.builder.getOrCreate()
{steps}
{write}
"""

SCALA = """import org.apache.spark.sql.{{DataFrame, SparkSession}}
import org.apache.spark.sql.expressions.Window
import org.apache.spark.sql.functions._
object {name} {{
  def rows(spark: SparkSession): DataFrame = {{
    var {steps}
    df
  }}
  def main(args: Array[String]): Unit = {{
    val df = rows(SparkSession.builder().getOrCreate())
    {write}
  }}
}}
"""

# How a job delivers its rows, through the DataFrame API and in SQL. The last two go into a table that is there already.
SINKS = {
    "file": ('df.write.mode("overwrite").parquet("out/{name}")', "{query}"),
    "table": ('df.write.mode("overwrite").saveAsTable("{table}")', "CREATE TABLE {table} USING parquet AS {query}"),
    "position": ('df.write.insertInto("{table}")', "INSERT INTO {table} {query}"),
    "name": ('df.write.mode("append").saveAsTable("{table}")', "INSERT INTO {table} BY NAME {query}"),
}


@dataclass(frozen=True)
class Job:
    name: str
    language: str
    # The first step reads. Each later one goes on from `df`.
    steps: tuple[str, ...]
    sink: str = "file"
    # The columns of the table that it inserts into, as DDL.
    target: str = ""
    # The job whose table it reads.
    producer: "Job | None" = None

    @property
    def table(self) -> str:
        return f"{self.name}_out"

    @property
    def file(self) -> str:
        return f"{self.name}.{self.language}"

    @property
    def query(self) -> str:
        parts = [f"s{n} AS ({step.replace('FROM df', f'FROM s{n - 1}')})" for n, step in enumerate(self.steps)]
        return "WITH " + ",\n".join(parts) + f"\nSELECT * FROM s{len(parts) - 1}"

    @property
    def write(self) -> str:
        return SINKS[self.sink][self.language == "sql"].format(name=self.name, table=self.table, query=self.query)

    @property
    def text(self) -> str:
        if self.language == "sql":
            return self.write + ";\n"
        if self.language == "scala":
            return SCALA.format(name=self.name, steps="\n    ".join(f"df = {in_scala(step)}" for step in self.steps), write=self.write)
        return PYTHON.format(steps="\n".join(f"df = {in_python(step)}" for step in self.steps), write=self.write)

    @property
    def files(self) -> dict[str, str]:
        tables = {f"{self.table}.ddl": f"CREATE TABLE {self.table} ({self.target}) USING parquet;\n"} if self.target else {}
        return {**(self.producer.files if self.producer else {}), **tables, self.file: self.text}

    def touches(self, dataset: str) -> bool:
        named = any(f'"{dataset}"' in step or f" {dataset}" in step for step in self.steps)
        return named or dataset == self.table or self.producer is not None and self.producer.touches(dataset)
