"""Copies the latest raw orders into the lakehouse."""
import sys

from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()
day = sys.argv[1]

raw = spark.read.csv(f"s3://shop/raw/orders/day={day}", header=True, inferSchema=True)
raw.withColumn("loaded_at", F.current_timestamp()).write.mode("overwrite").saveAsTable("bronze.sales")
