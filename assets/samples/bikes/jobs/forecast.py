from pyspark.ml import Pipeline
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.regression import RandomForestRegressor
from pyspark.sql import SparkSession

from settings import SETTINGS

spark = SparkSession.builder.getOrCreate()
daily = spark.read.parquet(SETTINGS["daily"])

weather = VectorAssembler(inputCols=["mean_" + name for name in SETTINGS["averages"]], outputCol="features")
forecast = Pipeline(stages=[weather, RandomForestRegressor(labelCol="rides")])
forecast.fit(daily).write().overwrite().save("models/forecast")
