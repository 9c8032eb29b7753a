package analysis_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"faultline/analysis"
)

// guardedJobs read people, run a guard, and write one column that no change below is about.
var guardedJobs = map[string]string{
	"py": `from pyspark.sql import SparkSession, functions as F
from pyspark.sql.types import *
import acme, collections, hashlib
df = SparkSession.builder.getOrCreate().table("people")
expected = ["id", "name", "age", "city"]
%s
df.select("id").write.parquet("out")
`,
	"scala": `import org.apache.spark.sql._
import org.apache.spark.sql.types._
object Job { def main(args: Array[String]): Unit = {
val df = SparkSession.builder.getOrCreate().table("people")
val expected = Seq("id", "name", "age", "city")
%s
df.select("id").write.parquet("out")
}}
`,
	"java": `import org.apache.spark.sql.*;
import java.util.*;
public class Job { public static void main(String[] args) {
Dataset<Row> df = SparkSession.builder().getOrCreate().table("people");
List<String> expected = Arrays.asList("id", "name", "age", "city");
%s
df.select("id").write().parquet("out");
}}
`,
}

func guardedJob(language, guard string) txtar.File {
	return txtar.File{Name: "Job." + language, Data: fmt.Appendf(nil, guardedJobs[language], guard)}
}

func TestAGuardMeetsAChangeWithASchemaAndWithout(t *testing.T) {
	const (
		drop, rename, retype = "drop people:age", "rename people:age to years", "retype people:age string"
		add, move            = "add people:tier string", "move people:age after city"
		fails                = ") throw new IllegalStateException();"
	)
	definition := txtar.File{Name: "schema.sql", Data: []byte("CREATE TABLE people (id BIGINT, name STRING, age INT, city STRING) USING parquet;")}
	for _, test := range []struct{ language, guard, change, with, without string }{
		{"py", "assert len(df.columns) == 4", drop, "breaks", "unknown"},
		{"py", "assert len(df.columns) == 4", rename, "none", "none"},
		{"py", "assert len(df.schema.fields) - 1 == 3", add, "breaks", "unknown"},
		{"py", "assert len(df.columns) > 0", drop, "none", "none"},
		{"py", "assert df.columns", drop, "none", "none"},
		{"py", "n = len(df.columns)\nassert df.count() > 0", drop, "none", "none"},
		{"py", "assert df.columns == expected", drop, "breaks", "breaks"},
		{"py", "assert df.columns == expected", move, "breaks", "unknown"},
		{"py", "assert df.columns == expected", retype, "none", "none"},
		{"py", "assert set(df.columns) == set(expected)", add, "breaks", "breaks"},
		{"py", "assert set(df.columns) == set(expected)", move, "none", "none"},
		{"py", "assert len([c for c in df.columns if c not in expected]) == 0", add, "breaks", "breaks"},
		{"py", "assert len([c for c in df.columns if c not in expected]) == 0", drop, "none", "none"},
		{"py", "assert [c for c in expected * 2 if c not in df.columns] == []", drop, "breaks", "breaks"},
		{"py", "assert len([c for c in expected if c in df.columns]) == 4", drop, "breaks", "unknown"},
		{"py", "assert sum(c in df.columns for c in expected) == 4", drop, "breaks", "unknown"},
		{"py", "assert set(expected) <= set(df.columns)", add, "none", "none"},
		{"py", "assert df.columns[2] == 'age'", move, "breaks", "unknown"},
		{"py", "assert ','.join(df.columns) == 'id,name,age,city'", add, "breaks", "unknown"},
		{"py", "a, b, c, d = df.columns", drop, "breaks", "unknown"},
		{"py", "for got, want in zip(df.columns, expected):\n    assert got == want", move, "breaks", "unknown"},
		{"py", "assert next((c for c in df.columns if c == 'age'), None) is not None", drop, "breaks", "unknown"},
		{"py", "import enum\nclass Name(enum.StrEnum):\n    age = enum.auto()\nassert Name.age in df.columns", drop, "breaks", "breaks"},
		{"py", "df.columns.remove('age')", drop, "breaks", "breaks"},
		{"py", "df.columns.index('age')", rename, "breaks", "breaks"},
		{"py", "assert 'age' in [f.name for f in df.schema.fields]", drop, "breaks", "breaks"},
		{"py", "assert dict(df.dtypes)['age'] == 'int'", drop, "breaks", "breaks"},
		{"py", "assert dict(df.dtypes)['age'] == 'int'", add, "none", "none"},
		{"py", "assert isinstance(df.schema['age'].dataType, IntegerType)", retype, "breaks", "breaks"},
		{"py", "assert df.schema == StructType([StructField(c, StringType()) for c in expected])", add, "breaks", "breaks"},
		{"py", "assert acme.conforms(df.columns)", drop, "unknown", "unknown"},
		{"py", "assert acme.conforms(df.columns)", retype, "none", "none"},
		{"py", "acme.validate_schema(df.schema)", retype, "unknown", "unknown"},
		{"py", "acme.log(df.columns)", drop, "none", "none"},
		{"py", "assert df.schema.simpleString() == acme.stored()", drop, "unknown", "unknown"},
		{"py", "assert hashlib.md5(','.join(df.columns).encode()).hexdigest() == acme.stored()", add, "unknown", "unknown"},
		{"py", "p = df.toPandas()\nfor c in list('abcdefg') + ['age']:\n    if c in p.columns:\n        p[c] = p[c].fillna(0)", drop, "none", "none"},
		{"py", "assert df.sparkSession.sql('SHOW COLUMNS IN people').count() == 4", drop, "unknown", "unknown"},
		{"py", "df.sparkSession.sql('describe table people;').write.json('layout')", add, "unknown", "unknown"},
		{"py", "df.sparkSession.sql('DESCRIBE people').show()", drop, "none", "none"},
		{"py", "df.sparkSession.sql('DESCRIBE EXTENDED people').collect()", drop, "none", "none"},
		{"py", "df.select('id').write.mode('append' if 'age' in df.columns else 'overwrite').json('ids')", drop, "changes", "changes"},
		{"py", "df.select('id').write.mode('append' if 'age' in df.columns else 'overwrite').json('ids')", add, "none", "none"},
		{"py", "df.select('id').write.json('new' if 'tier' in df.columns else 'old')", add, "changes", "changes"},
		{"py", "df = df.select('id').fillna(0 if 'age' in df.columns else 1)", drop, "changes", "changes"},
		{"py", "df = df.select('id').distinct() if 'age' in df.columns else df", drop, "changes", "changes"},
		{"scala", "require(df.sparkSession.catalog.listColumns(\"people\").collect().exists(_.name == \"age\"))", drop, "unknown", "unknown"},
		{"scala", "require(expected.forall(df.columns.contains))", drop, "breaks", "breaks"},
		{"scala", "require(df.columns.filterNot(expected.contains).isEmpty)", add, "breaks", "breaks"},
		{"scala", "require(df.columns.length == 4)", add, "breaks", "unknown"},
		{"scala", "require(df.columns.nonEmpty)", drop, "none", "none"},
		{"scala", "require(df.columns.sameElements(expected))", rename, "breaks", "breaks"},
		{"scala", "require(expected.diff(df.columns).isEmpty)", drop, "breaks", "breaks"},
		{"scala", "require(df.schema.exists(_.name == \"age\"))", drop, "breaks", "unknown"},
		{"scala", "require(df.schema.exists(_.name == \"age\"))", add, "none", "none"},
		{"scala", "require(df.schema.find(_.name == \"age\").exists(_.dataType == IntegerType))", retype, "breaks", "unknown"},
		{"scala", "require(df.schema.getFieldIndex(\"age\").isDefined)", drop, "breaks", "breaks"},
		{"scala", "df.schema.fieldIndex(\"age\")", drop, "breaks", "breaks"},
		{"java", "if (df.columns().length != 4" + fails, drop, "breaks", "unknown"},
		{"java", "if (!Arrays.asList(df.columns()).equals(expected)" + fails, add, "breaks", "breaks"},
		{"java", "if (Collections.disjoint(Arrays.asList(df.columns()), List.of(\"age\"))" + fails, drop, "breaks", "unknown"},
		{"java", "Arrays.stream(df.columns()).filter(\"age\"::equals).findFirst().orElseThrow();", drop, "breaks", "unknown"},
	} {
		job := guardedJob(test.language, test.guard)
		for want, files := range map[*string][]txtar.File{&test.with: {job, definition}, &test.without: {job}} {
			result := check(t, open(t, unpack(t, files)), analysis.Request{Changes: []string{test.change}})
			if got := string(result.Impact); got != *want {
				t.Errorf("%s\n%s, with %d files: got %s, want %s", test.guard, test.change, len(files), got, *want)
			}
		}
	}
}

func TestAContractHasTheColumnsThatOnlyAGuardNames(t *testing.T) {
	const guard = "assert 'age' in df.columns\nassert 'name' in df.columns or 'alias' in df.columns\nprint('city' in df.columns)"
	project := open(t, unpack(t, []txtar.File{guardedJob("py", guard)}))
	contracts, err := project.Contracts(t.Context(), analysis.Request{})
	must(t, err)
	var got []string
	for _, term := range contracts[0].Columns {
		got = append(got, term.Name+" "+string(term.Standing))
	}
	if want := []string{"id needed", "age needed"}; !slices.Equal(got, want) {
		t.Errorf("got %s, want %s", strings.Join(got, ", "), strings.Join(want, ", "))
	}
}
