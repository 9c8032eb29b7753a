package engine

import (
	"slices"
	"strings"
	"testing"
)

func TestTasksThatWouldRunAlikeAreOneJob(t *testing.T) {
	const head = "# Databricks notebook source\n"
	python := head + "spark.read.parquet(dbutils.widgets.get('folder') + '/in').filter(f\"day = '{dbutils.widgets.get('day')}'\").select('a').show()"
	sql := "-- Databricks notebook source\nSELECT a FROM $table WHERE day = '$day'"
	for name, test := range map[string]struct {
		file, code, first, second string
		supplied                  Supplied
		jobs                      int
	}{
		"a parameter that is never read":  {"load.py", python, `'folder': 'x', 'mode': 'full'`, `'folder': 'x', 'mode': 'delta'`, Supplied{}, 1},
		"two names for an unknown value":  {"load.py", python, `'folder': 'x', 'day': today`, `'folder': 'x', 'day': yesterday`, Supplied{}, 1},
		"two known values":                {"load.py", python, `'folder': 'x'`, `'folder': 'y'`, Supplied{}, 2},
		"two unknown folders":             {"load.py", python, `'folder': raw`, `'folder': clean`, Supplied{}, 2},
		"a parameter that one task lacks": {"load.py", python, `'day': today`, `'day': today, 'folder': 'x'`, Supplied{}, 2},
		"a value that the user supplies": {"load.py", python, `'folder': 'x', 'day': today`, `'folder': 'x', 'day': yesterday`,
			Supplied{Values: map[string][]string{"other": {"1"}}, Jobs: map[string]map[string][]string{"load.py": {"yesterday": {"1"}}}}, 2},
		"SQL that never reads it": {"load.sql", sql, `'table': 'x', 'mode': 'full'`, `'table': 'x', 'mode': 'delta'`, Supplied{}, 1},
		"SQL on two tables":       {"load.sql", sql, `'table': 'x'`, `'table': 'y'`, Supplied{}, 2},
	} {
		caller := head + "dbutils.notebook.run('load', 0, {" + test.first + "})\ndbutils.notebook.run('load', 0, {" + test.second + "})"
		var jobs []string
		for _, pipeline := range evaluate(t, map[string]string{"main.py": caller, test.file: test.code}, Inputs{Supplied: test.supplied}).Pipelines {
			if strings.HasPrefix(pipeline.Job, "load") && !slices.Contains(jobs, pipeline.Job) {
				jobs = append(jobs, pipeline.Job)
			}
		}
		if len(jobs) != test.jobs {
			t.Errorf("%s: got the jobs %q, want %d", name, jobs, test.jobs)
		}
	}
}

func TestAVariableThatIsCalledLikeAReaderStartsNoJob(t *testing.T) {
	h := &history{T: t, root: write(t, map[string]string{"views.py": `from pyspark.sql import DataFrame
def count(cursor, table):
    sql = "SELECT count(*) FROM " + table
    return cursor.execute(sql)
def rows(spark, sql):
    return spark.sql(sql)
`})}
	h.reload()
	var names []string
	for _, e := range h.latest.order {
		names = append(names, e.Name)
	}
	if want := []string{"views", "views.rows"}; !slices.Equal(names, want) {
		t.Errorf("got the jobs %q, want %q", names, want)
	}
}
