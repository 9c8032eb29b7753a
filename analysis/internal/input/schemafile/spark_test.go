package schemafile

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"testing"

	"faultline/analysis/schema"
)

// spell writes columns as "a int, b string".
func spell(columns []schema.Column) string {
	parts := make([]string, len(columns))
	for i, column := range columns {
		parts[i] = column.Name + " " + column.Type.String()
	}
	return strings.Join(parts, ", ")
}

// recorded reads what testdata/record.py saw Spark do.
func recorded[T any](t testing.TB, name string) (rows []T) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		var row T
		if err := json.Unmarshal([]byte(line), &row); err != nil {
			t.Fatal(err)
		}
		rows = append(rows, row)
	}
	return rows
}

func TestTypesAreInferredAsSparkDoes(t *testing.T) {
	for _, row := range recorded[[3]string](t, "values.jsonl") {
		file, err := Parse(fmt.Appendf(nil, "n,value\n1,\"%s\"\n2,\"%s\"\n", row[0], row[1]))
		if err != nil {
			t.Fatal(err)
		}
		for _, columns := range [][]schema.Column{file.Columns, file.As(Options{"header": "true"}).Columns} {
			if got := columns[1].Type.String(); got != row[2] {
				t.Errorf("%q then %q: got %s, Spark has %s", row[0], row[1], got, row[2])
				break
			}
		}
	}
}

type recordedReading struct {
	Format, Text string
	Options      map[string]string
	Columns      [][2]string
}

func TestReadersSeeWhatSparkSees(t *testing.T) {
	for _, want := range recorded[recordedReading](t, "readings.jsonl") {
		file, err := Parse([]byte(want.Text))
		if err != nil || file.Format != want.Format {
			t.Errorf("%q: not read as %s: %v", want.Text, want.Format, err)
			continue
		}
		options := Options{}
		for key, value := range want.Options {
			options[strings.ToLower(key)] = value
		}
		var columns []string
		for _, column := range want.Columns {
			columns = append(columns, column[0]+" "+column[1])
		}
		if got, seen := spell(file.As(options).Columns), strings.Join(columns, ", "); got != seen {
			t.Errorf("%q with %v:\n  got %s\nSpark %s", want.Text, want.Options, got, seen)
		}
	}
}
