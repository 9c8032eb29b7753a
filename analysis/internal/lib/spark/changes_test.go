package spark_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

func TestChangesThatNoNameShows(t *testing.T) {
	const read = "df = spark.read.csv('d.csv', header=True, inferSchema=True)\n"
	const glue = "from awsglue.dynamicframe import DynamicFrame; rows = DynamicFrame.fromDF(df, None, 'rows'); "
	const listed = "df.createTempView('v'); names = [c.name for c in spark.catalog.listColumns('v')]; "
	for _, test := range []struct {
		code, change string
		want         lineage.Status
	}{
		{"df.distinct().select('a').write.json('out')", "add c", lineage.Changed},
		{"df.dropDuplicates().select('a').write.json('out')", "drop b", lineage.Changed},
		{"df.dropna(thresh=2).select('a').write.json('out')", "drop b", lineage.Changed},
		{"df.dropDuplicates(subset=None).select('a').write.json('out')", "add c", lineage.Changed},
		{"df.distinct().select('a').write.json('out')", "rename b to c", lineage.OK},
		{"df.dropDuplicates(['a']).select('a').write.json('out')", "add c", lineage.OK},
		{"df.select('a').distinct().write.json('out')", "add c", lineage.OK},
		{"df.orderBy(-2).select('a').write.json('out')", "drop b", lineage.Broken},
		{"import acme; acme.compare(df.select('a'), df)", "drop b", lineage.Unknown},
		{"import acme; acme.train(df.rdd)", "drop b", lineage.Unknown},
		{"df.select('a').rdd.zip(df.rdd).collect()", "drop b", lineage.Unknown},
		{"df.groupBy('a').cogroup(df.groupBy('b')).applyInPandas(max, 'a int')", "drop b", lineage.Broken},
		{"df.dropna().select('a').write.json('out')", "add c", lineage.Changed},
		{"df.dropna(subset=['a']).select('a').write.json('out')", "add c", lineage.OK},
		{"df.dropna().select('a').write.json('out')", "drop b", lineage.OK},
		{"df.dropna().select('a').write.json('out')", "a,b,c\n1,2,3\n4,5,6\n", lineage.OK},
		{"df.dropna().select('a').write.json('out')", "a,b,c\n1,2,3\n4,5,\n", lineage.Changed},
		{"df.dropna().select('a').write.json('out')", "a,b,c\n1,2,3\n4,5\n", lineage.Changed},
		{"df.dropna().select('a').write.json('out')", "a,b,c\n", lineage.Changed},
		{"print(df.first().asDict().get('b'))", "drop b", lineage.Unknown},
		{"try:\n  if 'b' not in df.columns: raise ValueError('no b')\n  df.write.json('out')\nexcept Exception: print('failed')", "drop b", lineage.Changed},
		{"try:\n  if 'b' not in df.columns: raise ValueError('no b')\n  df.write.json('out')\nexcept KeyError: print('failed')", "drop b", lineage.Broken},
		{"import json; from pyspark.sql import Row; spark.createDataFrame([Row(**json.loads(input()))]).join(df, 'a').select('z').count()", "add c", lineage.Unknown},
		{"import acme; from pyspark.sql.functions import sum; acme.load(df).groupby('a').agg(sum('b')).select('a').count()", "add c", lineage.Unknown},
		{"import pyspark.pandas as ps; ps.read_csv('d.csv').b.sum()", "drop b", lineage.Broken},
		{glue + "rows.apply_mapping([('b', 'long', 'c', 'long')]).toDF().write.json('out')", "drop b", lineage.Changed},
		{glue + "rows.apply_mapping([('a', 'long', 'c', 'long')]).toDF().write.json('out')", "drop b", lineage.OK},
		{listed + "import json; json.dump(names, open('names.json', 'w'))", "add c", lineage.Unknown},
		{listed + "df.select(names[:2]).select('b').write.json('out')", "add c", lineage.OK},
		{listed + "df.select(names[-1]).write.json('out')", "add c", lineage.Changed},
		{"a, b = df.first()", "add c", lineage.Unknown},
		{"a, b = df.select('a', 'b').first()", "add c", lineage.OK},
	} {
		t.Run(test.code+" after "+test.change, func(t *testing.T) {
			root := t.TempDir()
			for name, text := range map[string]string{"d.csv": "a,b\n1,2\n", "job.py": read + test.code} {
				if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
					t.Fatal(err)
				}
			}
			project, err := analysis.Open(t.Context(), root, analysis.Options{})
			if err != nil {
				t.Fatal(err)
			}
			request := analysis.Request{Changes: []string{test.change}}
			if strings.Contains(test.change, "\n") {
				request = analysis.Request{Schemas: []analysis.Input{{Data: []byte(test.change)}}}
			}
			result, err := project.Check(t.Context(), request)
			if err != nil {
				t.Fatal(err)
			}
			if result.Status != test.want {
				t.Errorf("got %s, want %s: %v", result.Status, test.want, result.Graph.Findings)
			}
		})
	}
}
