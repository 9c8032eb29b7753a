from pyspark.ml import Pipeline
from pyspark.ml.classification import LogisticRegression
from pyspark.ml.feature import VectorAssembler
from pyspark.sql import SparkSession

spark = SparkSession.builder.enableHiveSupport().getOrCreate()
customers = spark.sql("SELECT purchases, spent, churned FROM customer_value")

assembler = VectorAssembler(inputCols=["purchases", "spent"], outputCol="features")
model = Pipeline(stages=[assembler, LogisticRegression(labelCol="churned")]).fit(customers)
