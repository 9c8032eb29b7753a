package sql

import (
	"path"

	"faultline/analysis/internal/lang/words"
)

// dialect is what the parser must know of whose SQL it reads. The zero value is
// Spark's.
type dialect struct {
	// foreign says that the text is written for another database.
	foreign      bool
	doubleQuotes quoteMeaning
}

// quoteMeaning says what "text" is where both a name and a string could stand.
type quoteMeaning int

const (
	quoteStrings quoteMeaning = iota
	quoteNames
	// quoteEither is a column if there is one, and else a string.
	quoteEither
)

// evidence collects the signs of a dialect in SQL text.
type evidence struct {
	spark, foreign, mysql, quotedNames bool
	// hiveLike is STRING, LATERAL VIEW or INSERT OVERWRITE. These mean Spark, unless
	// olap says that the tables are those of Doris or StarRocks, which have them too.
	hiveLike, olap bool
	// foreignCast is CAST(x AS INT64) or INTERVAL @days DAY. It tells only of its own file, since a dbt
	// project may keep models for several databases side by side.
	foreignCast bool
}

var (
	sparkFormats = words.Of("parquet delta orc csv json iceberg hudi avro textfile hive")
	mysqlWords   = words.Of("auto_increment unsigned tinytext mediumtext longtext")
	beforeNames  = words.Of("table from join into view update .")
)

func (e *evidence) scan(tokens []token) {
	defining := false
	for i := 1; i < len(tokens); i++ {
		before, t := tokens[i-1], tokens[i]
		switch {
		case t.kind == doubleToken:
			e.quotedNames = e.quotedNames || beforeNames[before.key] || defining && (before.key == "(" || before.key == ",") &&
				i+1 < len(tokens) && tokens[i+1].kind == wordToken
		case before.key == "temp" && t.key == "table", before.key == "create" && t.key == "index", before.key == "pragma" && t.kind == wordToken:
			e.foreign, defining = true, t.key == "table"
		case t.key == "table" || t.key == ";" || t.key == "select":
			defining = t.key == "table"
		case before.key == "lateral" && t.key == "view", before.key == "insert" && t.key == "overwrite":
			e.hiveLike = true
		case defining && t.kind == wordToken:
			e.scanDefinition(before, t)
		case before.key == "interval" && t.kind == paramToken:
			e.foreignCast = true
		case t.key == ")" && (before.key == "int64" || before.key == "float64"):
			e.foreignCast = e.foreignCast || i > 1 && tokens[i-2].key == "as"
		}
	}
}

// scanDefinition weighs one word of a CREATE TABLE.
func (e *evidence) scanDefinition(before, t token) {
	_, foreignType := foreignTypes[t.key]
	switch typePlace := isName(before); {
	case (before.key == "using" || before.key == "as") && sparkFormats[t.key], t.key == "tblproperties":
		e.spark = true
	case t.key == "string" && typePlace:
		e.hiveLike = true
	case before.key == "=" && t.key == "olap":
		e.olap = true
	case t.key == "engine" && before.key == ")", mysqlWords[t.key] && before.key != "," && before.key != "(":
		e.mysql, e.foreign = true, true
	case foreignType && typePlace && before.key != "table" && t.key != "set", before.key == "primary", t.key == "references":
		e.foreign = true
	}
}

func (e evidence) isSpark() bool { return e.spark || e.hiveLike && !e.olap }

func (e evidence) dialect() dialect {
	switch {
	case e.quotedNames:
		return dialect{foreign: !e.isSpark(), doubleQuotes: quoteNames}
	case e.mysql, e.foreignCast && !e.isSpark():
		return dialect{foreign: true}
	case e.isSpark() || !e.foreign:
		return dialect{}
	}
	return dialect{foreign: true, doubleQuotes: quoteEither}
}

// dialects holds the evidence in each folder, with that of the folders in it.
type dialects map[string]*evidence

func (d dialects) add(file string, own evidence) {
	for folder := file; folder != "." && folder != "/"; {
		if folder = path.Dir(folder); d[folder] == nil {
			d[folder] = &evidence{}
		}
		e := d[folder]
		*e = evidence{
			spark: e.spark || own.spark, foreign: e.foreign || own.foreign, mysql: e.mysql || own.mysql,
			quotedNames: e.quotedNames || own.quotedNames, hiveLike: e.hiveLike || own.hiveLike, olap: e.olap || own.olap,
		}
	}
	d[file] = &own
}

// of gives a file's dialect: by its own signs, or else by those of the nearest
// folder that has any. Where they point both ways, it is Spark's.
func (d dialects) of(file string) dialect {
	for place := file; ; place = path.Dir(place) {
		if e := d[place]; e != nil && *e != (evidence{hiveLike: e.hiveLike}) {
			if place != file && e.isSpark() {
				return dialect{}
			}
			return e.dialect()
		}
		if place == "." || place == "/" {
			return dialect{}
		}
	}
}
