package loans

import org.apache.spark.ml.Pipeline
import org.apache.spark.ml.classification.LogisticRegression
import org.apache.spark.ml.feature.{StringIndexer, VectorAssembler}
import org.apache.spark.sql.types.NumericType

object Train extends Job {
  def main(args: Array[String]): Unit = {
    val loans = spark.read.parquet(paths.getString("clean"))
    val numeric = loans.schema.fields.collect {
      case field if field.dataType.isInstanceOf[NumericType] && field.name != Label => field.name
    }

    val grade = new StringIndexer().setInputCol("grade").setOutputCol("grade_index")
    val features = new VectorAssembler().setInputCols(numeric :+ grade.getOutputCol).setOutputCol("features")
    val risk = new LogisticRegression().setLabelCol(Label)

    new Pipeline().setStages(Array(grade, features, risk)).fit(loans).write.overwrite().save(paths.getString("model"))
  }
}
