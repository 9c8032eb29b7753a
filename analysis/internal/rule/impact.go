package rule

// What comparing the project before and after a change can find.
var (
	FeaturesChanged = define("features-changed", "A model gets other features",
		"The list of features, or the label, is computed from the frame's columns, so it follows the change, or a feature turned between numeric and categorical. List the features by name, or drop the new column at the read, and retrain.")
	Rebound = define("rebound", "A column gets other values",
		"A declared schema, toDF, a union or an INSERT binds by position, a name now resolves to another column, or a hash or a text is made of columns whose order, names or types have changed. Bring the code's order in line with the file, or select by name.")
	NullValues = define("null-values", "A column is read as null",
		"A declared field has no column behind it any more, or its values no longer fit the declared type. Spark fills it with null and raises nothing. Update the declared schema.")
	OutputChanged = define("output-changed", "An output has other columns",
		"What the job writes or prints now has other columns, another order or other types. Select the columns by name before the output, or tell those who read it. So it is with a text file that the program makes of the columns, such as the outcome of a validation.")
	ActionChanged = define("action-changed", "A step acts differently",
		"drop and withColumnRenamed do nothing when the name is absent, and fillna and replace pass over a column of another type. After the change such a step no longer acts, or newly does, and that reaches a model or an output. Update the name, or cast the column. A step also acts differently if the program makes its constants of a frame's columns.")
	TextValues = define("text-values", "A column became text",
		"A column that is cast, compared, sorted or computed with is now a string. Its values decide whether Spark raises an error, gives null or orders it as text. Clean the values, or cast at the read.")
	KeyChanged = define("key-changed", "Rows are compared by other columns",
		"distinct, dropDuplicates and dropna with no columns, except, intersect, a sort by all columns, PIVOT and NATURAL JOIN go by whatever columns there are. So do keys that the code picks by the columns that are there. A new column can keep rows apart, and a lost one can merge them. Name the columns to compare. dropna is not reported for a column that has a value in each of a CSV file's sampled rows.")
	ConditionsChanged = define("conditions-changed", "A view selects other rows",
		"A what-if says that the view's filter, joins or grouping change. Its readers still run, on other rows. Check them, or keep the view in two versions.")
	PathChanged = define("path-changed", "The program takes another path",
		"A condition on the frame's columns now skips a filter, a join, a sort, a stage or a write, or newly runs one. Update the condition.")
	Escaped = define("escaped", "Changed columns reach code that cannot be followed",
		"The changed columns go into rdd, toPandas, another library or a caller outside the project, or reach a step or a statement that cannot be read. Check that code by hand, or select the columns by name before it.")
	Undecided = define("undecided-column", "Another source may have the column",
		"A step names a column that the changed source does not have now. A source without a schema, or a step that cannot be followed, may supply it, and nothing shows whether it does. Give that source's schema with --baseline.")
	UncheckedType = define("unchecked-type", "A new type meets one that is not known",
		"A column with a new type is compared, joined, united or stored with one whose type no schema gives, or what it had before is not known. Give the schema with --baseline.")
	SameDataset = define("same-dataset", "A source may be the changed one",
		"A job needs the changed column of a source whose name only run time knows. Name that source in the change too, or supply its name in faultline.toml.")
	SchemaGone = define("schema-gone", "The file that described a source is gone",
		"The revision that is compared with has a data file or a CREATE TABLE for this source, and the project no longer does. The job fails unless the source exists elsewhere. Restore the file, or commit a snapshot.")
	ContractBroken = define("contract", "Another project relies on it",
		"A job of another project, whose needs were given with --contract, relies on a column that this project no longer gives, or not as before. Change that job first, and publish its needs again.")
	NoBaseline = define("no-baseline", "The columns before the change are not known",
		"A source gets its first schema, and the job passes on, sweeps up or counts all its columns. Whether they are the same as before is not known. Give the old schema with --baseline. It leaves the pipeline's status as it is.")
)
