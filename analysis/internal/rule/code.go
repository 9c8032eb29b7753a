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
	Ungrouped = define("ungrouped-column", "A column is neither grouped nor aggregated",
		"A query with GROUP BY selects a column that is no key. Either * brings in a new column, or a new column has the name of an alias that GROUP BY meant. Name the columns, or group by the expression.")
	SchemaMismatch = define("schema-mismatch", "Data does not fit a reader or a target",
		"A file disagrees with its declared schema or with the other files, or holds what Spark cannot read; or a write brings a column that its target does not take. Update the schema, the file or the table.")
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

// What only the pipelines that are not Spark's can have: Bistro, stages.txt and streams containers.
var (
	Cycle = define("cycle", "Steps depend on each other",
		"Each of these stages of a stages.txt, or definitions in Bistro, needs a column that another of them makes, so no order can run them. Correct the inputs or the outputs of one.")
	WrongTable = define("wrong-table", "A definition does not fit its tables",
		"A Bistro definition takes a column from another table than its own, follows a path whose columns do not meet, or matches values with keys that do not suit them. Bistro refuses some of these, and computes nonsense from the rest. Reach the column through a link, or correct the keys.")
	MissingKey = define("missing-key", "A key is missing from a stream's items",
		"A processor names a key that its items do not have. The streams framework raises nothing: a test is ignored, or a key is not made. Restore the key, or change the XML to the new name.")
)

// StopsHere is the message at a throw that guards a frame whose columns are not all known.
const StopsHere = "with these columns the program stops here"
