package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"faultline/analysis"
)

func TestSQLForAnotherDatabaseIsADoubtOrANote(t *testing.T) {
	const start = "import pandas as pd, acme\nfrom pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n"
	for _, test := range []struct {
		code, want string
		noted      bool
	}{
		{`pd.read_sql("SELECT id, age FROM people", acme.db).to_csv("out.csv")`, "unknown", false},
		{`pd.read_sql("SELECT id, count(*) FROM people GROUP BY 1", acme.db).to_csv("out.csv")`, "none", false},
		{`pd.read_sql(f"SELECT {acme.columns} FROM people", acme.db).to_csv("out.csv")`, "unknown", false},
		{`pd.read_sql("SELECT id, age FROM pets", acme.db).to_csv("out.csv")`, "none", false},
		{`spark.read.jdbc(acme.url, "(SELECT p.* FROM people p JOIN pets USING (id)) t").show()`, "unknown", false},
		{`acme.db.cursor().execute('SELECT age FROM "crm"."people"')`, "none", true},
		{`acme.db.cursor().execute("SELECT id FROM people")`, "none", false},
		{"from people import age", "none", false},
	} {
		result := check(t, open(t, unpack(t, []txtar.File{
			{Name: "ids.py", Data: []byte(start + `spark.table("people").select("id").show()`)}, {Name: "report.py", Data: []byte(start + test.code)},
		})), analysis.Request{Changes: []string{"drop people:age"}})
		noted := slices.ContainsFunc(result.Notes, func(note string) bool { return strings.Contains(note, "report.py, beside SQL on people") })
		if string(result.Impact) != test.want || noted != test.noted {
			t.Errorf("%s: got %s, want %s, with the notes %q", test.code, result.Impact, test.want, result.Notes)
		}
	}
}
