package spark

import "faultline/analysis/internal/eval"

// datasetMethods are the members of a DataFrame, in all three languages.
var datasetMethods = Methods[*Dataset]{}

func init() {
	t := datasetMethods
	// These keep the columns and name none, so they make no step.
	t.On(`unpersist checkpoint localCheckpoint limit offset sample coalesce _jdf`, Itself)
	t.On("cache persist", (*Dataset).cache)
	t.On("printSchema explain", nothing)
	t.On("count isEmpty isLocal isStreaming is_cached storageLevel inputFiles semanticHash sameSemantics queryExecution toString", FromData)
	t.On("_sc", func(d *Dataset, _ *eval.Call) eval.Value { return &sparkContext{d.Run} })
	t.On("sparkSession sqlContext sql_ctx", func(d *Dataset, _ *eval.Call) eval.Value { return d.Run.TheSession() })
	t.On("randomSplit randomSplitAsList", func(d *Dataset, c *eval.Call) eval.Value { return splits(c, d) })

	t.Property("columns", (*Dataset).columns)
	t.Property("dtypes", (*Dataset).dtypes)
	t.On("schema", (*Dataset).schema)
	t.On("col apply []", (*Dataset).col)
	t.On("colRegex", (*Dataset).colRegex)

	t.On("select", (*Dataset).project)
	t.On("selectExpr", (*Dataset).selectExpr)
	t.On("withColumn", (*Dataset).withColumn)
	t.On("withColumns", (*Dataset).withColumns)
	t.On("withColumnRenamed withColumnsRenamed", (*Dataset).rename)
	t.On("drop", (*Dataset).drop)
	t.On("toDF", (*Dataset).toDF)
	t.On("as alias", (*Dataset).As)
	t.On("to", (*Dataset).to)
	t.On("filter where", (*Dataset).filter)
	t.On("sort orderBy sortWithinPartitions", (*Dataset).sort)
	t.On("repartition repartitionByRange", func(d *Dataset, c *eval.Call) eval.Value { return d.partitioned(c, c.Args) })
	t.On("hint", (*Dataset).hint)
	t.On("distinct dropDuplicates drop_duplicates dropDuplicatesWithinWatermark", (*Dataset).distinct)
	t.On("withMetadata", (*Dataset).useFirst)
	t.On("sampleBy", (*Dataset).sampleBy)
	t.On("withWatermark", (*Dataset).withWatermark)
	t.On("observe", (*Dataset).observe)
	t.On("unpivot melt", (*Dataset).unpivot)
	t.On("transform pipe", (*Dataset).pipe)

	// Several frames, and groups.
	t.On("join crossJoin lateralJoin", (*Dataset).join)
	t.On("exists scalar", (*Dataset).subquery)
	t.On("joinWith", (*Dataset).joinWith)
	t.On("union unionAll intersect intersectAll except exceptAll subtract", (*Dataset).unite)
	t.On("unionByName", (*Dataset).unionByName)
	t.On("groupBy groupby cube rollup", (*Dataset).groupBy)
	t.On("agg", func(d *Dataset, c *eval.Call) eval.Value { return (&grouped{d: d}).agg(c) })

	// Rows that leave the frame.
	t.On("first head take takeAsList tail", (*Dataset).take)
	t.On("collect collectAsList toLocalIterator", (*Dataset).collect)
	t.On("toPandas toArrow pandas_api to_pandas_on_spark to_koalas toJSON plot reduce groupByKey", (*Dataset).convert)
	t.On("foreach foreachPartition", (*Dataset).foreach)
	t.On("rdd javaRDD toJavaRDD", (*Dataset).toRDD)
	t.On("map flatMap mapPartitions", (*Dataset).mapped)
	t.On("mapInPandas mapInArrow", (*Dataset).mapRows)

	// Nulls and statistics.
	t.On("na", func(d *Dataset, _ *eval.Call) eval.Value { return &accessor{d, &naMethods} })
	t.On("stat", func(d *Dataset, _ *eval.Call) eval.Value { return &accessor{d, &datasetMethods} })
	t.On("dropna", (*Dataset).dropNulls)
	t.On("fillna", (*Dataset).fillNulls)
	t.On("replace", (*Dataset).replace)
	t.On("corr cov", (*Dataset).correlate)
	t.On("approxQuantile", (*Dataset).approxQuantile)
	t.On("bloomFilter countMinSketch", (*Dataset).sketch)
	t.On("crosstab", (*Dataset).crosstab)
	t.On("freqItems", (*Dataset).freqItems)
	t.On("describe summary", (*Dataset).describe)

	// Outputs.
	t.On("write writeStream writeTo", (*Dataset).writer)
	t.On("show display", (*Dataset).Show)
	t.On("createOrReplaceTempView createTempView registerTempTable createGlobalTempView createOrReplaceGlobalTempView", (*Dataset).createView)
}
