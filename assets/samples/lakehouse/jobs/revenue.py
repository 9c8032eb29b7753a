"""Sums up the paid orders by country."""
from pyspark.sql import SparkSession, functions as F

spark = SparkSession.builder.getOrCreate()

paid = spark.table("bronze.sales").where("status = 'paid'")
customers = spark.table("crm.customers").select("customer_id", "country")
(
    paid.join(customers, "customer_id")
    .groupBy("country")
    .agg(F.sum("total").alias("revenue"))
    .write.mode("overwrite")
    .saveAsTable("gold.revenue")
)
