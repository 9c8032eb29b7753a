package rule

// What evaluating the code under one set of schemas can find.
var (
	MissingColumn = define("missing-column", "A column is missing",
		"A step names a column that its frame does not have. Restore the column, or change the code to the new name.")
	AmbiguousColumn = define("ambiguous-column", "Two columns have the name",
		"A step names a column that its frame has twice, often after a join. Drop or rename one, or qualify the name.")
	OutputExists = define("output-exists", "An output column already exists",
		"A stage writes a column that its frame already has. Drop the column before the stage, or give the output another name.")
	WrongType = define("wrong-type", "A column has the wrong type",
		"A step does not accept the column's type. Cast the column, or correct the values that gave it this type.")
	StageOrder = define("stage-order", "Stages are out of order",
		"A stage reads a column that only a later stage writes. Spark runs stages as listed, so move the writer first.")
	ColumnCount = define("column-count", "The number of columns does not fit",
		"toDF, a union, an INSERT or a fitted model expects another number of columns. Select the columns by name first.")
	SchemaMismatch = define("schema-mismatch", "The file does not fit the declared schema",
		"The reader is told to verify its declared schema, and the file disagrees with it. Update the schema or the file.")
	Misread = define("misread", "The reader would misread the file",
		"The file is saved in a way that the reader's options do not expect, such as another separator. Change the option or save the file as before.")
	Raises = define("raises", "The code raises an error",
		"The columns lead the program to a throw or a failed assertion of its own.")
	BlindSpot = define("blind-spot", "The code cannot be followed here",
		"A name or a step cannot be read from the source. Supply the value or the step's outputs in faultline.toml.")
	OpenSource = define("open-source", "A source's schema is not known",
		"The project holds no data file, snapshot or declared schema for this source. Give it one with --schema or --baseline.")
	StaleInput = define("stale-input", "The job is fed by a job that breaks",
		"This job still runs, but what it reads is written by a job that fails, so its input goes stale.")
)
