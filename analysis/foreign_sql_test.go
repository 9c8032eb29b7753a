package analysis_test

import (
	"slices"
	"testing"

	"golang.org/x/tools/txtar"

	"faultline/analysis"
)

func TestSQLForAnotherDatabaseIsADoubt(t *testing.T) {
	const start = "import pandas as pd, acme\nfrom pyspark.sql import SparkSession\nspark = SparkSession.builder.getOrCreate()\n"
	for _, test := range []struct{ code, want string }{
		{`pd.read_sql("SELECT id, age FROM people", acme.db).to_csv("out.csv")`, "unknown"},
		{`pd.read_sql("SELECT id, count(*) FROM people GROUP BY 1", acme.db).to_csv("out.csv")`, "none"},
		{`pd.read_sql(f"SELECT {acme.columns} FROM people", acme.db).to_csv("out.csv")`, "unknown"},
		{`pd.read_sql("SELECT id, age FROM pets", acme.db).to_csv("out.csv")`, "none"},
		{`spark.read.jdbc(acme.url, "(SELECT p.* FROM people p JOIN pets USING (id)) t").show()`, "unknown"},
		{`acme.db.cursor().execute('SELECT age FROM "crm"."people"')`, "unknown"},
		{`acme.db.cursor().execute("SELECT id FROM people")`, "none"},
		{"from people import age", "none"},
	} {
		result := check(t, open(t, unpack(t, []txtar.File{
			{Name: "ids.py", Data: []byte(start + `spark.table("people").select("id").show()`)}, {Name: "report.py", Data: []byte(start + test.code)},
		})), analysis.Request{Changes: []string{"drop people:age"}})
		if string(result.Impact) != test.want {
			t.Errorf("%s: got %s, want %s", test.code, result.Impact, test.want)
		}
	}
}

func TestAColumnThatAScriptQueriesIsNotSafe(t *testing.T) {
	contracts, err := open(t, unpack(t, []txtar.File{
		{Name: "schema.sql", Data: []byte("CREATE TABLE people (id INT, age INT, city STRING) USING parquet; SELECT id FROM people;")},
		{Name: "load.sh", Data: []byte(`spark-sql -e "SELECT age FROM people"`)},
	})).Contracts(t.Context(), analysis.Request{})
	must(t, err)
	var standings []string
	for _, term := range contracts[0].Columns {
		standings = append(standings, term.Name+" "+string(term.Standing))
	}
	if want := []string{"id needed", "age unknown", "city safe"}; !slices.Equal(standings, want) {
		t.Errorf("got %q, want %q", standings, want)
	}
}
