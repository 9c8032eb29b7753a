package loans

import com.typesafe.config.{Config, ConfigFactory}
import org.apache.spark.sql.SparkSession

trait Job {
  val Label = "defaulted"
  val paths: Config = ConfigFactory.load().getConfig("loans")

  lazy val spark: SparkSession = SparkSession.builder().getOrCreate()
}
