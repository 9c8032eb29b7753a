"""Save models with real Spark, into a folder named after its major version.

Only the metadata is kept, since the fitted values are never read.
"""
import pathlib
import shutil

from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression, OneVsRest
from pyspark.ml.evaluation import BinaryClassificationEvaluator
from pyspark.ml.feature import Binarizer, RFormula, StringIndexer, VectorAssembler
from pyspark.ml.tuning import CrossValidator, ParamGridBuilder, TrainValidationSplit
from pyspark.sql import SparkSession


def main() -> None:
    spark = (
        SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false")
        .config("spark.sql.shuffle.partitions", "1").getOrCreate()
    )
    out = pathlib.Path(__file__).parent / f"spark{spark.version[0]}"
    shutil.rmtree(out, ignore_errors=True)
    rows = [(float(i), "ab"[i % 2], float(i % 3 == 0)) for i in range(24)]
    data = spark.createDataFrame(rows, "age DOUBLE, plan STRING, churned DOUBLE").coalesce(1)

    index = StringIndexer(inputCols=["plan"], outputCols=["plan_ix"])
    flags = [Binarizer(inputCol="age", outputCol=f"over{n}", threshold=float(n)) for n in range(9)]
    assemble = VectorAssembler(inputCols=["age", "plan_ix"], outputCol="features")
    learn = LogisticRegression(labelCol="churned", maxIter=1)
    Pipeline(stages=[Pipeline(stages=[index]), *flags, assemble, learn]).fit(data).save(str(out / "long"))
    Pipeline(stages=[index, assemble, learn]).save(str(out / "unfitted"))

    prepared = Pipeline(stages=[index, assemble]).fit(data).transform(data)
    tuning = {
        "estimatorParamMaps": ParamGridBuilder().addGrid(learn.regParam, [0.1]).build(),
        "evaluator": BinaryClassificationEvaluator(labelCol="churned"), "seed": 1,
    }
    CrossValidator(estimator=Pipeline(stages=[index, assemble, learn]), numFolds=2, **tuning).fit(data).save(str(out / "tuned"))
    TrainValidationSplit(estimator=learn, **tuning).save(str(out / "split"))
    OneVsRest(classifier=learn, labelCol="churned").fit(prepared).save(str(out / "onevsrest"))
    RFormula(formula="churned ~ .").fit(data).save(str(out / "formula"))

    for unread in [*out.rglob("*.crc"), *out.rglob("_SUCCESS")]:
        unread.unlink()
    for fitted in list(out.rglob("data")):
        shutil.rmtree(fitted)


if __name__ == "__main__":
    main()
