package thesis;

import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Reads the project's input files. */
final class Datasets {
  private Datasets() {}

  static Dataset<Row> readCsv(SparkSession spark, String path) {
    return spark.read()
        .option("header", "true")
        .option("inferSchema", "true")
        .csv(path);
  }
}
