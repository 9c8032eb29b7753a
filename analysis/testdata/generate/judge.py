"""Runs jobs on Spark, and says what a change does to each."""
import logging
import pathlib
import random
import tempfile
from dataclasses import dataclass

from py4j.java_gateway import JavaObject
from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import DataFrame, SparkSession, Window, functions

from datasets import COLUMNS, FILES, Change, parsed, values
from grammar import in_python
from jobs import Job

ERRORS = (PySparkException, Py4JJavaError)
SETTINGS = {
    "spark.ui.enabled": "false", "spark.ui.showConsoleProgress": "false", "spark.driver.host": "127.0.0.1", "spark.driver.bindAddress": "127.0.0.1",
    "spark.sql.shuffle.partitions": "1", "spark.sql.adaptive.enabled": "false", "spark.sql.codegen.wholeStage": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN", "spark.python.sql.dataFrameDebugging.enabled": "false", "spark.sql.session.timeZone": "UTC",
    "spark.driver.extraJavaOptions": "-XX:+UseSerialGC -XX:ReservedCodeCacheSize=512m", "spark.driver.memory": "3g",
}


@dataclass(frozen=True)
class Result:
    """What a job delivers. Two with the same plan have the same rows, since a plan holds its tables' values."""
    columns: str
    plan: int
    rows: list[str]


def rows_of(frame: DataFrame) -> list[str]:
    return sorted(frame._jdf.collectAsList().toString()[2:-2].split("], ["))


def plan_of(frame: DataFrame) -> int:
    return frame._jdf.queryExecution().optimizedPlan().canonicalized().hashCode()


class Judge:
    """Its files lie in the working folder."""

    def __init__(self) -> None:
        self.spark = SparkSession.builder.master("local[1]").config(map=SETTINGS).getOrCreate()
        self.spark.sparkContext.setLogLevel("OFF")
        logging.disable()
        self.names = {**vars(functions), "spark": self.spark, "Window": Window}
        self.compiled: dict[str, JavaObject] = {}
        self.datasets: dict[str, DataFrame] = {}
        for name, columns in COLUMNS.items():
            draw = random.Random(name)
            self.datasets[name] = self.held(self.spark.range(6).select([values(field.dataType, draw).alias(field.name) for field in parsed(columns)]))
            self.publish(name, self.datasets[name])

    def held(self, frame: DataFrame) -> DataFrame:
        return DataFrame(self.spark._jsparkSession.createDataFrame(frame._jdf.collectAsList(), frame._jdf.schema()), self.spark)

    def publish(self, name: str, frame: DataFrame) -> None:
        if name in FILES:
            frame.write.mode("overwrite").format(name.split(".")[-1]).save(name)
        else:
            frame.createOrReplaceTempView(name)

    def compile(self, jobs: list[Job]) -> None:
        """Compiles the Scala jobs, whose names must differ, with the compiler that comes with Spark."""
        jobs = [job for job in jobs if job.language == "scala"]
        folder, jvm, gateway = pathlib.Path(tempfile.mkdtemp(dir=".")).resolve(), self.spark._jvm, self.spark.sparkContext._gateway
        words = ["-usejavacp", "-nowarn", "-d", str(folder), *[str(folder / job.file) for job in jobs]]
        arguments, urls = gateway.new_array(jvm.java.lang.String, len(words)), gateway.new_array(jvm.java.net.URL, 1)
        arguments[:], urls[0] = words, jvm.java.io.File(str(folder)).toURI().toURL()
        for job in jobs:
            # Py4J takes two classes of one name for the same, so each compilation has its own package.
            (folder / job.file).write_text(f"package {folder.name}\n{job.text}")
        if jobs and not jvm.scala.tools.nsc.MainClass().process(arguments):
            raise SystemExit("a generated job does not compile")
        loader = jvm.java.net.URLClassLoader(urls)
        self.compiled.update({job.text: loader.loadClass(f"{folder.name}.{job.name}$").getField("MODULE$").get(None) for job in jobs})

    def step(self, step: str, frame: DataFrame | None) -> DataFrame:
        if not step.startswith("SELECT"):
            return eval(in_python(step), {**self.names, "df": frame})
        if frame is not None:
            frame.createOrReplaceTempView("df")
        return self.spark.sql(step)

    def frame(self, job: Job) -> DataFrame:
        if job.producer:
            self.publish(job.producer.table, self.held(self.frame(job.producer)))
        if job.language == "sql":
            return self.spark.sql(job.query)
        if job.language == "scala":
            return DataFrame(self.compiled[job.text].rows(self.spark._jsparkSession), self.spark)
        frame = None
        for step in job.steps:
            frame = self.step(step, frame)
        return frame

    def stored(self, job: Job, frame: DataFrame, target: str) -> list[str]:
        """Runs a job's write into an empty table, and reads that."""
        self.spark.sql(f"CREATE TABLE {job.table} ({target}) USING parquet")
        try:
            self.spark.sql(job.write) if job.language == "sql" else self.step(job.write, frame)
            return rows_of(self.spark.table(job.table))
        finally:
            self.spark.sql(f"DROP TABLE {job.table}")

    def baseline(self, job: Job) -> Result | None:
        """None for a job that does not run."""
        try:
            frame = self.frame(job)
            return Result(frame.schema.simpleString(), plan_of(frame), rows_of(frame)) if is_storable(frame) else None
        except ERRORS:
            return None

    def outcome(self, job: Job, before: Result, change: Change, comparable: bool) -> str:
        """`fails` in analysis, `stops` on a row, `differs` in columns or rows, or is the `same`."""
        try:
            frame = self.frame(job)
            if change.dataset == job.table:
                self.stored(job, frame, change.apply(self.spark.createDataFrame([], job.target)).schema.toDDL())
                return "same"
            if job.target and frame.schema.simpleString() != before.columns:
                return "differs" if self.stored(job, frame, job.target) != before.rows and comparable else "same"
            if frame.schema.simpleString() != before.columns:
                return "differs" if is_storable(frame) or job.write == job.query else "fails"
            if change.dataset not in FILES and (not comparable or plan_of(frame) == before.plan):
                return "same"
            return "differs" if rows_of(frame) != before.rows and comparable else "same"
        except AnalysisException:
            return "fails"
        except ERRORS as error:
            return "stops" if comparable or "FAILED_READ_FILE" in str(error) else "void"

    def confirmed(self, job: Job, before: Result, change: Change, comparable: bool) -> str:
        """Over rows in memory Spark's optimiser computes even the columns that nothing uses, so a job that stops is run again without that."""
        if (outcome := self.outcome(job, before, change, comparable)) != "stops":
            return outcome
        self.spark.conf.set("spark.sql.optimizer.excludedRules", "org.apache.spark.sql.catalyst.optimizer.ConvertToLocalRelation")
        try:
            return self.outcome(job, before, change, comparable)
        finally:
            self.spark.conf.unset("spark.sql.optimizer.excludedRules")

    def outcomes(self, jobs: dict[Job, Result], change: Change) -> dict[Job, str]:
        """Leaves out the jobs whose producer does not run, and those that stop on a value which the change has made up."""
        rows = self.datasets.get(change.dataset)
        if rows is not None:
            self.publish(change.dataset, self.held(change.apply(rows)))
        found: dict[Job, str] = {}
        for job, before in jobs.items():
            if job.touches(change.dataset) and (job.producer is None or found.get(job.producer, "same") in ("same", "differs")):
                found[job] = self.confirmed(job, before, change, rows is None or change.keeps_values(rows))
        if rows is not None:
            self.publish(change.dataset, rows)
        return {job: outcome for job, outcome in found.items() if outcome != "void"}


def is_storable(frame: DataFrame) -> bool:
    return 0 < len({name.lower() for name in frame.columns}) == len(frame.columns) and "void" not in frame.schema.simpleString()
