from pyspark.sql import SparkSession
from pyspark.sql import functions as F

from settings import SETTINGS

spark = SparkSession.builder.getOrCreate()
rides = spark.read.csv(SETTINGS["rides"], header=True, inferSchema=True)

averages = [F.avg(name).alias(f"mean_{name}") for name in SETTINGS["averages"]]
daily = rides.groupBy(*SETTINGS["keys"]).agg(F.count("ride_id").alias("rides"), *averages)
daily.write.mode("overwrite").parquet(SETTINGS["daily"])
