package thesis;

import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.feature.HashingTF;
import org.apache.spark.ml.feature.MinMaxScaler;
import org.apache.spark.ml.feature.OneHotEncoder;
import org.apache.spark.ml.feature.StringIndexer;
import org.apache.spark.ml.feature.Tokenizer;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.regression.DecisionTreeRegressor;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Fits five pipelines on one dataset. */
public final class Pipelines {
  private static final String LABEL = "label";

  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder()
        .appName("thesis")
        .master("local[1]")
        .getOrCreate();
    Dataset<Row> data = Datasets.readCsv(spark, "data/dataset.csv");

    encodeCategories(data);
    classify(data);
    scaleFeatures(data);
    growTree(data);
    classifyText(data);
    spark.stop();
  }

  static PipelineModel encodeCategories(Dataset<Row> data) {
    StringIndexer indexer = new StringIndexer()
        .setInputCols(new String[] {"category_1", "category_2"})
        .setOutputCols(new String[] {"category_1_index", "category_2_index"});
    OneHotEncoder encoder = new OneHotEncoder()
        .setInputCol("category_2_index")
        .setOutputCol("category_2_vec");
    return new Pipeline()
        .setStages(new PipelineStage[] {indexer, encoder})
        .fit(data);
  }

  static PipelineModel classify(Dataset<Row> data) {
    StringIndexer indexer = new StringIndexer()
        .setInputCols(new String[] {"feature_2", "feature_3"})
        .setOutputCols(new String[] {"feature_2_index", "feature_3_index"});
    OneHotEncoder encoder = new OneHotEncoder()
        .setInputCols(indexer.getOutputCols())
        .setOutputCols(new String[] {"feature_2_vec", "feature_3_vec"});
    VectorAssembler assembler = new VectorAssembler()
        .setInputCols(new String[] {
            "feature_1", "feature_2_vec", "feature_3_vec", "feature_4"})
        .setOutputCol("features");
    LogisticRegression regression = new LogisticRegression()
        .setLabelCol(LABEL)
        .setMaxIter(10);
    return new Pipeline()
        .setStages(new PipelineStage[] {indexer, encoder, assembler, regression})
        .fit(data);
  }

  static PipelineModel scaleFeatures(Dataset<Row> data) {
    VectorAssembler assembler = new VectorAssembler()
        .setInputCols(new String[] {
            "featurecol1", "featurecol2", "featurecol3"})
        .setOutputCol("features");
    MinMaxScaler scaler = new MinMaxScaler()
        .setInputCol(assembler.getOutputCol())
        .setOutputCol("scaledFeatures");
    return new Pipeline()
        .setStages(new PipelineStage[] {assembler, scaler})
        .fit(data);
  }

  static PipelineModel growTree(Dataset<Row> data) {
    StringIndexer indexer = new StringIndexer()
        .setInputCol("labelDesicion")
        .setOutputCol("indexedLabel");
    VectorAssembler assembler = new VectorAssembler()
        .setInputCols(new String[] {
            "feature_dis1", "feature_dis2", "feature_dis3"})
        .setOutputCol("features");
    DecisionTreeRegressor tree = new DecisionTreeRegressor()
        .setLabelCol(indexer.getOutputCol())
        .setMaxDepth(3);
    return new Pipeline()
        .setStages(new PipelineStage[] {indexer, assembler, tree})
        .fit(data);
  }

  static PipelineModel classifyText(Dataset<Row> data) {
    Tokenizer tokenizer = new Tokenizer()
        .setInputCol("text")
        .setOutputCol("words");
    HashingTF hashing = new HashingTF()
        .setInputCol(tokenizer.getOutputCol())
        .setOutputCol("features")
        .setNumFeatures(64);
    LogisticRegression regression = new LogisticRegression()
        .setLabelCol(LABEL)
        .setMaxIter(10);
    return new Pipeline()
        .setStages(new PipelineStage[] {tokenizer, hashing, regression})
        .fit(data);
  }
}
