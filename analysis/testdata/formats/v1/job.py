import sys

from acme import enrich
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
people = spark.read.csv(sys.argv[1], header=True, inferSchema=True)
enrich(people).select(sys.argv[2], "risk").count()
spark.read.parquet("s3://lake/orders").select("total", "day", "legacy").count()
spark.table("refunds").select("amount").count()
