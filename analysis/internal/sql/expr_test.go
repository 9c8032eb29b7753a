package sql

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

func mustSchema(t testing.TB, ddl string) []schema.Column {
	t.Helper()
	columns, err := ParseSchema(ddl)
	if err != nil {
		t.Fatal(err)
	}
	return columns
}

// missed are the expressions that fail on some version of Spark, and that we let pass.
var missed = []string{"s - interval 1 month", "b in ('a')", "to_char(d, '999')", "to_char(t, '999')"}

// TestExpressionsAgreeWithSpark replays what testdata/record.py recorded. A type
// may be unknown to us, and a name that we only guess must still be found.
func TestExpressionsAgreeWithSpark(t *testing.T) {
	columns := mustSchema(t, "i int, l bigint, f double, m decimal(7,2), s string, b boolean, d date, t timestamp, "+
		"a array<int>, p map<string,int>, r struct<u:int,v:string>")
	for _, major := range []int{3, 4} {
		recorded, err := os.ReadFile(fmt.Sprintf("testdata/spark%d.tsv", major))
		if err != nil {
			t.Fatal(err)
		}
		rows, untyped := 0, 0
		for line := range strings.Lines(string(recorded)) {
			row := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
			if major == 3 && (strings.Contains(row[0], "::") || strings.HasPrefix(row[0], "* except")) {
				continue // The newest syntax is read under every version.
			}
			if row[1] == "error" && slices.Contains(missed, row[0]) {
				continue
			}
			rec := frame.NewRecorder(frame.Defaults(major))
			op := rec.Begin("select", "select", lineage.OpOther, span.Span{})
			result := op.Select(op.Alias(op.Read(frame.Source{ID: "w", Columns: columns}), "w"), ParseExpr(Text{Value: row[0]}))
			fails := len(rec.Findings()) > 0 && rec.Findings()[0].Status == lineage.Broken
			if rows++; fails != (row[1] == "error") || len(rec.Findings()) > 0 && !fails {
				t.Errorf("Spark %d: %s gives %v, and we find %v", major, row[0], row[1:], rec.Findings())
			} else if !fails && !agrees(t, op, result, row) {
				untyped++
			}
		}
		t.Logf("Spark %d: %d expressions, %d with a type unknown to us", major, rows, untyped)
	}
}

// agrees checks names and types, and reports whether all types are known.
func agrees(t *testing.T, op *frame.Op, result *frame.Frame, row []string) bool {
	t.Helper()
	names, types := strings.Split(row[1], "|"), strings.Split(row[2], "|")
	if len(names) != result.Len() {
		t.Errorf("Spark %d: %s gives %v, not %v", op.Settings().Major, row[0], names, result.Names())
		return true
	}
	known := true
	for i, attr := range result.Attrs() {
		if op.Lookup(result, frame.Name{Text: names[i]}, frame.Lookup{Plain: true, Optional: true}) == nil {
			t.Errorf("Spark %d: %s is named %s, not %s", op.Settings().Major, row[0], names[i], attr.Name)
		}
		if ours := attr.Type.String(); strings.Contains(ours, "unknown") {
			known = false
		} else if ours != types[i] && (ours != "interval" || !strings.HasPrefix(types[i], ours)) {
			t.Errorf("Spark %d: %s is %s, not %s", op.Settings().Major, row[0], types[i], ours)
		}
	}
	return known
}

func TestSchemasAndTypesAreRead(t *testing.T) {
	for ddl, want := range map[string]string{
		"a INT, `b c` STRING NOT NULL COMMENT 'x'":    "struct<a:int,b c:string>",
		"a: long, b:decimal(5, 2), c :varchar(3)":     "struct<a:bigint,b:decimal(5,2),c:string>",
		"struct<a:array<array<int>>,m:map<int,date>>": "struct<a:array<array<int>>,m:map<int,date>>",
		"timestamp timestamp, from interval day":      "struct<timestamp:timestamp,from:interval>",
	} {
		if got := schema.StructOf(mustSchema(t, ddl)).String(); got != want {
			t.Errorf("%s = %s, want %s", ddl, got, want)
		}
	}
	for _, bad := range []string{"", "a", "a, b", "a nonsense", "a int,", "a array<int", "a " + strings.Repeat("array<", 9999)} {
		if columns, err := ParseSchema(bad); err == nil {
			t.Errorf("%.20q passes as %v", bad, columns)
		}
	}
}
