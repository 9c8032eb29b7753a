from pyspark.ml import Pipeline, PipelineModel, Transformer
from pyspark.ml.classification import *
from pyspark.ml.clustering import *
from pyspark.ml.evaluation import *
from pyspark.ml.feature import *
from pyspark.ml.recommendation import ALS
from pyspark.ml.regression import *
from pyspark.ml.tuning import *
from pyspark.sql import Row, SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.functions import col, lit
from pyspark.sql.types import *

spark = SparkSession.builder.getOrCreate()
df = spark.read.csv("data.csv", header=True, inferSchema=True)
other = spark.read.csv("other.csv", header=True, inferSchema=True)
VA, SI = VectorAssembler, StringIndexer


def LR(**params: str) -> LogisticRegression:
    return LogisticRegression(maxIter=1, **params)


def vectors(frame: "DataFrame", name: str = "features") -> "DataFrame":
    return VA(inputCols=["x", "z"], outputCol=name).transform(frame)


def fitted(frame: "DataFrame", *stages: object) -> "DataFrame":
    return Pipeline(stages=list(stages)).fit(frame).transform(frame)

