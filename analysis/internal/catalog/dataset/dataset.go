// Package dataset tells what people call a source. One table or folder is one dataset, whatever
// its environment, date or partition: main.sales.orders, ${db}.orders and
// s3://lake/orders/day=* are all "orders".
package dataset

import (
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
)

// Name is a source's id, or a person's word for one, taken apart.
type Name struct {
	// parts are the qualifiers and then the dataset's own name.
	parts []part
	table bool
	// unfinished says that the path goes on with a part which only run time knows, and which may be the true name.
	unfinished bool
}

// part is a database, a folder or a name, in lower case and without what varies from run to run.
type part struct {
	text string
	// varies says that run time adds something to the text.
	varies bool
}

// Marks for a part of the id that only run time knows, and for one that is a date.
const unknownMark, dateMark = "\x00", "\x01"

var (
	// jobPrefix is the file before an id that only one program or script knows.
	jobPrefix   = lazy.Pattern(`^[^$]*?\.(py|scala|sc|java|ipynb|zpln|json|sql|hql|ddl):|@\d+$`)
	placeholder = lazy.Pattern(`\{\{.*?\}\}|\$?\{(?:[^{}]|\{[^{}]*\})*\}|[\w.]*\b(?:args|argv)[\[(][^\])]*[\])]`)
	dateWord    = lazy.Pattern(`date|day|month|year|hour|time|version|partition|snapshot|\bds\b|\bdt\b`)
	date        = lazy.Pattern(`(?:19|20)\d\d(?:[-_]?\d\d){1,2}(?:[-_t]?\d{2,6})?| \(\d+\)`)
	scheme      = lazy.Pattern(`^[a-z][a-z0-9+.-]+:/+`)
	extension   = lazy.Pattern(`(\.(csv|tsv|txt|jsonl?|ndjson|parquet|orc|avro|avsc|xlsx?|xml|delta|sql|ddl|gz|bz2|zst|snappy))+$`)
	// namingKey starts a folder that looks like a partition, and holds a dataset of its own.
	namingKey   = lazy.Pattern(`^(?:dataset|table|table_name|entity|domain|database)=`)
	identifier  = lazy.Pattern(`[A-Za-z_]\w*(?:\[\d+\])?`)
	environment = lazy.Pattern(`(?:^|[-_])(?:dev|development|test|qa|uat|preprod|prod|prd|production)(?:$|[-_])`)
)

// Table takes apart a table's name.
func Table(id string) Name { return Name{parts: partsOf(strings.Split(marked(id), ".")), table: true} }

// Path takes apart a path, and leaves out the partitions, dates and part files at its end.
func Path(id string) Name {
	segments := strings.Split(scheme().ReplaceAllString(strings.ReplaceAll(marked(id), `\`, "/"), ""), "/")
	var name Name
	for ; len(segments) > 0; segments = segments[:len(segments)-1] {
		last := extension().ReplaceAllString(segments[len(segments)-1], "")
		last = namingKey().ReplaceAllString(last, "")
		partition := strings.Contains(last, "=") || strings.HasPrefix(last, "part-") || strings.HasPrefix(last, "part*")
		if segments[len(segments)-1] = last; !partition && strings.Trim(partOf(last).text, "0123456789") != "" {
			break
		}
		name.unfinished = name.unfinished || !partition && strings.Contains(last, unknownMark)
	}
	for i, segment := range segments {
		segments[i] = namingKey().ReplaceAllString(segment, "")
	}
	name.parts = partsOf(slices.DeleteFunc(segments, func(s string) bool { return s == "" || s == "." || strings.Contains(s, "=") }))
	return name
}

// Variable is the name of what holds a source that the code does not spell: input for job.py:${args.input}.
func Variable(id string) string {
	symbols := append([]string{id}, placeholder().FindAllString(id, -1)...)
	expression, _, _ := strings.Cut(symbols[len(symbols)-1], "(")
	names := append([]string{"input"}, identifier().FindAllString(expression, -1)...)
	return names[len(names)-1]
}

// Written takes apart what a person has typed, which is a path if it looks like one.
func Written(text string) Name {
	if lower := strings.ToLower(text); strings.ContainsAny(text, `/\`) || extension().MatchString(lower) {
		return Path(text)
	}
	return Table(text)
}

// OtherFormat reports whether two paths end as the files of two formats do, such as orders.csv.gz and orders.json.
func OtherFormat(a, b string) bool {
	format := func(id string) string {
		first, _, _ := strings.Cut(strings.TrimPrefix(extension().FindString(strings.ToLower(id)), "."), ".")
		return first
	}
	return format(a) != "" && format(b) != "" && format(a) != format(b)
}

// File takes apart the name of a schema file, of which only the last part tells its dataset.
func File(name string) Name {
	own := Path(path.Base(strings.ReplaceAll(name, `\`, "/")))
	if len(own.parts) == 0 {
		own = Path(name) // lake/orders/part-0.csv
	}
	if len(own.parts) == 0 {
		return Name{}
	}
	return Table(own.Short())
}

func marked(id string) string {
	if id = strings.ToLower(id); !strings.ContainsAny(id, ":@{[(") {
		return id
	}
	return placeholder().ReplaceAllStringFunc(jobPrefix().ReplaceAllString(id, ""), func(symbol string) string {
		if dateWord().MatchString(symbol) {
			return dateMark
		}
		return unknownMark
	})
}

func partsOf(segments []string) []part {
	parts := make([]part, len(segments))
	for i, segment := range segments {
		parts[i] = partOf(segment)
	}
	return parts
}

func partOf(segment string) part {
	text := strings.Map(func(r rune) rune {
		if strings.ContainsRune(unknownMark+dateMark+"*?`", r) {
			return -1
		}
		return r
	}, date().ReplaceAllString(segment, ""))
	return part{text: strings.Trim(text, "-_. "), varies: strings.Contains(segment, unknownMark)}
}

// Short is the dataset's own name, or empty if the code does not spell any of it.
func (n Name) Short() string {
	if len(n.parts) == 0 {
		return ""
	}
	return n.parts[len(n.parts)-1].text
}

// IsTable is false for a path.
func (n Name) IsTable() bool { return n.table }

// Means reports whether a person who writes n means the source. One who writes a path means no table.
func (n Name) Means(source Name) bool {
	return n.Short() != "" && n.Short() == source.Short() && (n.table || !source.table) && !qualifiersDiffer(n, source)
}

// Differs reports whether the names alone show two sources to be two datasets.
func (n Name) Differs(other Name) bool {
	return n.Short() != other.Short() || n.table == other.table && qualifiersDiffer(n, other)
}

// MayBe reports whether n, of which run time decides a part, may turn out to be the other.
func (n Name) MayBe(other Name) bool {
	switch {
	case n.Short() == "":
		return n.table != other.table || !qualifiersDiffer(n, other)
	case n.unfinished && !other.table:
		n.parts = append(slices.Clip(n.parts), part{varies: true})
		return !qualifiersDiffer(n, other)
	case n.parts[len(n.parts)-1].varies && strings.Contains(other.Short(), n.Short()):
		return n.table != other.table || !qualifiersDiffer(n, other)
	}
	return !n.Differs(other)
}

// qualifiersDiffer compares the parts before the last, from the end, as far as both are known.
func qualifiersDiffer(a, b Name) bool {
	for i, j := len(a.parts)-2, len(b.parts)-2; i >= 0 && j >= 0; i, j = i-1, j-1 {
		x, y := a.parts[i], b.parts[j]
		if x.text == "" && !a.table || y.text == "" && !b.table {
			return false // It may stand for any number of folders.
		}
		left, right := withoutEnvironment(x.text), withoutEnvironment(y.text)
		if left != right && (!x.varies || !strings.Contains(right, left)) && (!y.varies || !strings.Contains(left, right)) {
			return true
		}
	}
	return false
}

func withoutEnvironment(text string) string {
	return strings.Trim(environment().ReplaceAllString(text, "_"), "-_")
}
