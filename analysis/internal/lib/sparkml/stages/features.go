package stages

// features are the stages of org.apache.spark.ml.feature.
var features = []Spec{
	{"Binarizer", Transformer, "", []Param{
		in("inputCol", "", Doubles|Vectors, AtTransform),
		in("inputCols", "", Doubles|Vectors, AtTransform),
		out("outputCol", Generated, likeInput, 0),
		out("outputCols", "", likeInput, 0),
	}},
	{"BucketedRandomProjectionLSH", Estimator, "BucketedRandomProjectionLSHModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform|ExactAtFit),
		out("outputCol", Generated, vectors, 0),
	}},
	{"Bucketizer", Transformer, "", []Param{
		in("inputCol", "", Numbers, AtTransform),
		in("inputCols", "", Numbers, AtTransform),
		out("outputCol", Generated, double, 0),
		out("outputCols", "", double, 0),
	}},
	{"ChiSqSelector", Estimator, "ChiSqSelectorModel", []Param{
		in("featuresCol", "features", Vectors, AtFit|AtTransform|ExactAtFit),
		in("labelCol", "label", Numbers, AtFit),
		out("outputCol", Generated, vector, 0),
	}},
	{"CountVectorizer", Estimator, "CountVectorizerModel", []Param{
		in("inputCol", "", StringArrays, AtFit|AtTransform|Exact),
		out("outputCol", Generated, vector, 0),
	}},
	{"DCT", Transformer, "", []Param{
		in("inputCol", "", Vectors, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"ElementwiseProduct", Transformer, "", []Param{
		in("inputCol", "", Vectors, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"FeatureHasher", Transformer, "", []Param{
		in("inputCols", "", Numbers|Strings|Booleans, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"HashingTF", Transformer, "", []Param{
		in("inputCol", "", StringArrays|NumberArrays, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"IDF", Estimator, "IDFModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"Imputer", Estimator, "ImputerModel", []Param{
		in("inputCol", "", Numbers, AtFit|AtTransform),
		in("inputCols", "", Numbers, AtFit|AtTransform),
		out("outputCol", Generated, likeInput, Overwrites),
		out("outputCols", "", likeInput, Overwrites),
	}},
	{"IndexToString", Transformer, "", []Param{
		in("inputCol", "", Numbers, AtTransform),
		out("outputCol", Generated, text, 0),
	}},
	{"Interaction", Transformer, "", []Param{
		in("inputCols", "", Numbers|Vectors, AtTransform),
		out("outputCol", Generated, vector, Overwrites|Appends),
	}},
	{"MaxAbsScaler", Estimator, "MaxAbsScalerModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"MinHashLSH", Estimator, "MinHashLSHModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform|ExactAtFit),
		out("outputCol", Generated, vectors, 0),
	}},
	{"MinMaxScaler", Estimator, "MinMaxScalerModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"NGram", Transformer, "", []Param{
		in("inputCol", "", StringArrays, AtTransform),
		out("outputCol", Generated, tokens, 0),
	}},
	{"Normalizer", Transformer, "", []Param{
		in("inputCol", "", Vectors, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"OneHotEncoder", Estimator, "OneHotEncoderModel", []Param{
		in("inputCol", "", Numbers, AtFit|AtTransform),
		in("inputCols", "", Numbers, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
		out("outputCols", "", vector, 0),
	}},
	{"PCA", Estimator, "PCAModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"PolynomialExpansion", Transformer, "", []Param{
		in("inputCol", "", Vectors, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"QuantileDiscretizer", Estimator, "Bucketizer", []Param{
		in("inputCol", "", Numbers, AtFit|AtTransform),
		in("inputCols", "", Numbers, AtFit|AtTransform),
		out("outputCol", Generated, double, 0),
		out("outputCols", "", double, 0),
	}},
	{"RFormula", Estimator, "RFormulaModel", []Param{
		out("featuresCol", "features", vector, 0),
		out("labelCol", "label", double, Overwrites),
	}},
	{"RegexTokenizer", Transformer, "", []Param{
		in("inputCol", "", Strings, AtTransform),
		out("outputCol", Generated, tokens, 0),
	}},
	{"RobustScaler", Estimator, "RobustScalerModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform|ExactAtFit),
		out("outputCol", Generated, vector, 0),
	}},
	{"SQLTransformer", Transformer, "", []Param{}},
	{"StandardScaler", Estimator, "StandardScalerModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"StopWordsRemover", Transformer, "", []Param{
		in("inputCol", "", StringArrays, AtTransform),
		in("inputCols", "", StringArrays, AtTransform),
		out("outputCol", Generated, tokens, 0),
		out("outputCols", "", tokens, 0),
	}},
	{"StringIndexer", Estimator, "StringIndexerModel", []Param{
		in("inputCol", "", Numbers|Strings, AtFit|Skipped),
		in("inputCols", "", Numbers|Strings, AtFit|Skipped),
		out("outputCol", Generated, double, 0),
		out("outputCols", "", double, 0),
	}},
	{"TargetEncoder", Estimator, "TargetEncoderModel", []Param{
		in("inputCol", "", Numbers, AtFit|AtTransform|Exact),
		in("inputCols", "", Numbers, AtFit|AtTransform|Exact),
		in("labelCol", "label", Numbers, AtFit|Exact),
		out("outputCol", Generated, double, Overwrites),
		out("outputCols", "", double, Overwrites),
	}},
	{"Tokenizer", Transformer, "", []Param{
		in("inputCol", "", Strings, AtTransform),
		out("outputCol", Generated, tokens, 0),
	}},
	{"UnivariateFeatureSelector", Estimator, "UnivariateFeatureSelectorModel", []Param{
		in("featuresCol", "features", Vectors, AtFit|AtTransform|ExactAtFit),
		in("labelCol", "label", Numbers, AtFit),
		out("outputCol", Generated, vector, 0),
	}},
	{"VarianceThresholdSelector", Estimator, "VarianceThresholdSelectorModel", []Param{
		in("featuresCol", "features", Vectors, AtFit|AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"VectorAssembler", Transformer, "", []Param{
		in("inputCols", "", Numbers|Booleans|Vectors, AtTransform),
		out("outputCol", Generated, vector, Appends),
	}},
	{"VectorIndexer", Estimator, "VectorIndexerModel", []Param{
		in("inputCol", "", Vectors, AtFit|AtTransform|ExactAtFit),
		out("outputCol", Generated, vector, 0),
	}},
	{"VectorSizeHint", Transformer, "", []Param{
		in("inputCol", "", Vectors, AtTransform|Exact),
	}},
	{"VectorSlicer", Transformer, "", []Param{
		in("inputCol", "", Vectors, AtTransform),
		out("outputCol", Generated, vector, 0),
	}},
	{"Word2Vec", Estimator, "Word2VecModel", []Param{
		in("inputCol", "", StringArrays, AtFit|AtTransform|Exact),
		out("outputCol", Generated, vector, 0),
	}},
}
