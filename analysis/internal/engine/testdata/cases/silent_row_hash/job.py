from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
trips = spark.read.csv("data/trips.csv", header=True, inferSchema=True)
keyed = trips.withColumn("key", F.md5(F.concat_ws("|", *trips.columns)))
keyed.select("trip", "key").orderBy("trip").show(3)
