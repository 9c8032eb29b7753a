package loans

object Prepare extends Job {
  import spark.implicits._

  def main(args: Array[String]): Unit =
    spark.read
      .option("header", true)
      .option("inferSchema", true)
      .csv(paths.getString("applications"))
      .filter($"income" > 0)
      .withColumn("burden", $"amount" / $"income")
      .drop("loan_id", "applicant")
      .write
      .mode("overwrite")
      .parquet(paths.getString("clean"))
}
