package loans

import org.apache.spark.sql.functions.{avg, sum}

object Report extends Job {
  def main(args: Array[String]): Unit =
    spark.read
      .parquet(paths.getString("clean"))
      .groupBy("region")
      .agg(sum("amount").as("lent"), avg(Label).as("default_rate"))
      .write
      .mode("overwrite")
      .csv("reports/regions")
}
