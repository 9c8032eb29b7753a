"""Learns who will leave, from all that is known of them but how to reach them."""
from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import FeatureHasher
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()

customers = spark.table("crm.customers").drop("email")
features = [name for name in customers.columns if name not in ("customer_id", "churned")]
Pipeline(stages=[
    FeatureHasher(inputCols=features, outputCol="features"),
    LogisticRegression(labelCol="churned"),
]).fit(customers).write().overwrite().save("s3://shop/models/churn")
