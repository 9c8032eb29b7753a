package whatif

import (
	"reflect"
	"strings"
	"testing"
)

var spellings = map[string]string{
	"drop age":                             "drop age",
	"  DROP COLUMN age ":                   "drop age",
	"drop table":                           "drop table",
	"drop table orders":                    "drop table orders",
	"drop `a b`":                           "drop `a b`",
	"drop `a``b:c`":                        "drop `a``b:c`",
	"drop s3://bucket/a.csv:âge":           "drop s3://bucket/a.csv:âge",
	"drop `my file.csv`:`full name`":       "drop `my file.csv`:`full name`",
	"rename age to years":                  "rename age to years",
	"rename to to to":                      "rename to to to",
	"rename table to chair":                "rename table to chair",
	"rename table db.orders TO sales":      "rename table db.orders to sales",
	"retype age to STRING":                 "retype age string",
	"retype price decimal(10, 2)":          "retype price decimal(10,2)",
	"add city":                             "add city",
	"add column city varchar(20)":          "add city string",
	"add s struct<`a b`:int,c:array<int>>": "add s struct<`a b`:int,c:array<int>>",
}

func TestSpellings(t *testing.T) {
	for text, want := range spellings {
		if change, err := Parse(text); err != nil || Format(change) != want {
			t.Errorf("%q: got %q, %v", text, Format(change), err)
		}
	}
}

func TestMistakesAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		"":                 "write drop COLUMN",
		"remove age":       "write drop COLUMN",
		"drop full name":   "in backticks",
		"rename age years": "rename COLUMN to NAME",
		"retype age":       "retype COLUMN TYPE",
		"retype age strng": `"strng" is no type`,
		"drop `age":        "not closed",
		"drop a.csv:":      "empty",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzFormatReadsBack(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		change, err := Parse(text)
		if err != nil || strings.Contains(change.NewType.String(), "unknown") && change.NewType.Known() {
			return
		}
		if again, err := Parse(Format(change)); err != nil || !reflect.DeepEqual(again, change) {
			t.Errorf("%q is written as %q, which reads as %+v, %v", text, Format(change), again, err)
		}
	})
}
