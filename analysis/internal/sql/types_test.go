package sql

import "testing"

func TestAssignmentsAreTyped(t *testing.T) {
	const stores = `CREATE TABLE d (n int, day date, s string, p struct<x:int>) USING delta;
		CREATE TABLE i (n int, day date, s string) USING iceberg; CREATE TABLE k (a date) USING delta;`
	const merge = "MERGE INTO d USING t ON n = a "
	for text, want := range map[string]string{
		"UPDATE d SET n = day":                                        "wrong-type day",
		"UPDATE d SET p.x = day":                                      "wrong-type day",
		"UPDATE d SET n == s":                                         "<- d.n d.s",
		"UPDATE d SET n = true, s = day, day = NULL":                  "<- d.day d.n d.s",
		"UPDATE d SET (n, day) = (SELECT a, b FROM t)":                "<- d.day d.n t.a t.b",
		"UPDATE d SET n = 1 RETURNING day":                            "<- d.day d.n",
		"UPDATE i SET n = s":                                          "wrong-type s",
		"UPDATE i SET n = 1.5, s = day":                               "<- i.day i.n i.s",
		merge + "WHEN MATCHED THEN UPDATE SET n = xs":                 "wrong-type xs",
		merge + "WHEN NOT MATCHED THEN INSERT (day) VALUES (b)":       "wrong-type b",
		merge + "WHEN NOT MATCHED THEN INSERT VALUES (a, b)":          "column-count",
		"MERGE INTO k USING t ON true WHEN MATCHED THEN UPDATE SET *": "wrong-type a",
	} {
		if got := outcome(evaluate(project(tables+stores, text))); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

// The outcomes are those of Spark 4.1.2.
func TestARecursionKeepsItsFirstTypes(t *testing.T) {
	for _, test := range []struct {
		first, then string
		runs        bool
	}{
		{"1", "1S", true}, {"1L", "1", true}, {"1L", "'1'", true}, {"1", "NULL", true}, {"CAST(1 AS decimal(12,2))", "1", true},
		{"1", "n + 1L", false}, {"1F", "1", false}, {"'1'", "1", false}, {"NULL", "1", false}, {"CAST(1 AS decimal(5,2))", "1", false},
	} {
		text := "WITH RECURSIVE r (n) AS (SELECT " + test.first + " UNION ALL SELECT " + test.then + " FROM r) SELECT n FROM r"
		if got := outcome(evaluate(project(text))); got != map[bool]string{true: "n <-", false: "wrong-type n"}[test.runs] {
			t.Errorf("%s: %s", text, got)
		}
	}
	if got := outcome(evaluate(project("WITH RECURSIVE r (n) AS (SELECT 1 UNION ALL SELECT 1L) SELECT n FROM r"))); got != "n <-" {
		t.Errorf("a union that does not recur: %s", got)
	}
}
