from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
trips = spark.read.csv("data/trips.csv", header=True, inferSchema=True)
trips.select("trip", F.to_json(F.struct("*")).alias("json")).orderBy("trip").show(2, truncate=False)
