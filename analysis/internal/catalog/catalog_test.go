package catalog

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

const people = "id,name,age\n1,Ann,31\n2,Bo,40\n"

func project(t *testing.T, memory Memory, texts map[string]string) *Catalog {
	t.Helper()
	root := t.TempDir()
	for name, text := range texts {
		if err := os.MkdirAll(filepath.Join(root, filepath.Dir(name)), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	listed, err := files.List(t.Context(), root)
	if err != nil {
		t.Fatal(err)
	}
	return Before(NewFiles(listed, memory, nil), nil, nil)
}

// spell writes an answer as "name type<from", leaving out a from that is the name.
func spell(a Answer) string {
	var parts []string
	for i, column := range a.Columns {
		part := column.Name + " " + column.Type.String()
		if a.From[i] != column.Name {
			part += "<" + a.From[i]
		}
		parts = append(parts, part)
	}
	if a.Open {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

func declared(ddl string) []schema.Column {
	columns, _ := sql.ParseSchema(ddl)
	return columns
}

func given(t *testing.T, text string) *Version {
	t.Helper()
	file, err := schemafile.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return &Version{File: file}
}

var inferring = map[string]string{"header": "true", "inferschema": "true"}

func TestPathsFindTheirFiles(t *testing.T) {
	c := project(t, Memory{Bindings: map[string]string{"etl/jobs/a.py:args[1]": "data/people.csv"}}, map[string]string{
		".gitignore": "secret/", "etl/jobs/a.py": "", "b.py": "",
		"data/people.csv": people, "secret/keys.csv": people, "target/made.csv": people, "etl/in/own.csv": people,
		"etl/src/main/resources/r.csv": people, "x/twin.csv": people, "y/twin.csv": "other\n1\n", "données/é 1.csv": people,
		"logs/day/1.csv": people, "logs/day/2.csv": people, "lake/sales/year=2024/part-0.csv": people,
	})
	const found, assumed, open = "found", "assumed", "open"
	for written, want := range map[string][2]string{
		"data/people.csv":                 {"data/people.csv", found},
		"./data//people.csv":              {"data/people.csv", found},
		`data\people.csv`:                 {"data/people.csv", found},
		"../../data/people.csv":           {"data/people.csv", found},
		c.files.tree.Root + "/x/twin.csv": {"x/twin.csv", found},
		"in/own.csv":                      {"etl/in/own.csv", found},
		"/r.csv":                          {"etl/src/main/resources/r.csv", found},
		"classpath:r.csv":                 {"etl/src/main/resources/r.csv", found},
		"secret/keys.csv":                 {"secret/keys.csv", found},
		"target/made.csv":                 {"target/made.csv", found},
		"logs/day/":                       {"logs/day", found},
		"logs/day/*.csv":                  {"logs/day/*.csv", found},
		"args[1]":                         {"etl/jobs/a.py:args[1]", found},
		"hdfs://nn:8020/user/People.csv":  {"data/people.csv", assumed},
		`C:\Users\me\keys.csv`:            {"secret/keys.csv", assumed},
		"file:///C:/d/%C3%A9%201.csv":     {"données/é 1.csv", assumed},
		"${dir}/people.csv":               {"data/people.csv", assumed},
		"args[0]/people.csv":              {"data/people.csv", assumed},
		"/mnt/y/twin.csv":                 {"y/twin.csv", assumed},
		"s3a://lake/sales":                {"lake/sales", assumed},
		"${dir}/day/*":                    {"${dir}/day/*", assumed},
		"/mnt/twin.csv":                   {"/mnt/twin.csv", open},
		"s3a://bucket/data/":              {"s3://bucket/data", open},
		"/dbfs/mnt/none.csv":              {"dbfs:/mnt/none.csv", open},
		"/elsewhere/*.csv":                {"/elsewhere/*.csv", open},
		"logs/day/${n}.csv":               {"logs/day/${n}.csv", open},
		"${name}.csv":                     {"etl/jobs/a.py:${name}.csv", open},
		"${args[2]}":                      {"etl/jobs/a.py:args[2]", open},
		"${conf[f{x}]}":                   {"etl/jobs/a.py:${conf[f{x}]}", open},
		"args[0]":                         {"etl/jobs/a.py:args[0]", open},
	} {
		a := c.Read(Read{Path: written, Format: "csv", Options: inferring, At: span.Span{File: "etl/jobs/a.py"}})
		got := [2]string{a.Source.ID, found}
		if a.Open {
			got[1] = open
		} else if a.Assumption != "" {
			got[1] = assumed
		}
		if got != want {
			t.Errorf("%s: got %v, want %v", written, got, want)
		}
	}
}

func TestEachReaderHasItsOwnView(t *testing.T) {
	c := project(t, Memory{}, map[string]string{
		"p.csv": people, "bare.csv": "1,Ann\n2,Bo\n", "p.json": `{"name":"Ann","Age":3}`, "t/year=2024/part-0.csv": people,
	})
	header := map[string]string{"header": "TRUE"}
	for want, read := range map[string]Read{
		"id int, name string, age int":                   {Path: "p.csv", Format: "com.databricks.spark.csv", Options: inferring},
		"id string, name string, age string":             {Path: "p.csv", Format: "csv", Options: header},
		"id unknown, name string, age unknown":           {Path: "p.csv", Format: "csv", Options: map[string]string{"header": Unset, "inferschema": Unset, "sep": Unset}},
		"_c0 string<id, _c1 string<name, _c2 string<age": {Path: "p.csv", Format: "csv", Options: map[string]string{"inferschema": "true"}},
		"a int<id, b string<name, c int<age, d int<":     {Path: "p.csv", Format: "csv", Options: header, Declared: declared("a int, b string, c int, d int")},
		"n int, who string":                              {Path: "bare.csv", Format: "csv", Declared: declared("n int, who string")},
		"Age bigint, name string":                        {Path: "p.json", Format: "json"},
		"name string, age int<":                          {Path: "p.json", Format: "json", Declared: declared("name string, age int")},
		"id string, name string, age string, year int":   {Path: "t", Format: "csv", Options: header},
		"value string":                                   {Path: "p.csv", Format: "text"},
		"label double, features vector":                  {Path: "none.txt", Format: "libsvm"},
		"x int":                                          {Table: "default.T", Defined: declared("x int")},
		"w date":                                         {Path: "p.csv", Format: "parquet", Written: &Written{Columns: declared("w date")}},
		"n double, s unknown":                            {Path: "out", Format: "csv", Options: inferring, Written: &Written{Columns: declared("n float, s string")}},
		"…":                                              {Path: "none.csv", Format: "csv"},
	} {
		if got := spell(c.Read(read)); got != want {
			t.Errorf("%+v:\n got %s\nwant %s", read, got, want)
		}
	}
}

func TestANewVersionInheritsWhatItLeavesUnsaid(t *testing.T) {
	c := project(t, Memory{}, map[string]string{"p.csv": "id, name,age\n1,Ann,31\n", "t/year=2024/part-0.csv": people})
	for _, test := range []struct{ id, text, want string }{
		{"p.csv", "AGE;name;town", "AGE int,  name string, town unknown"},
		{"p.csv", "id,age\n1,old\n", "id int, age string"},
		{"t", "id,age", "id int, age int, year int"},
		{"t", "id INT, year INT", "id int, year int"},
	} {
		after := c.After(Change{Schemas: map[string]*Version{test.id: given(t, test.text)}})
		if got := spell(after.Read(Read{Path: test.id, Format: "csv", Options: inferring})); got != test.want {
			t.Errorf("%q: got %s, want %s", test.text, got, test.want)
		}
	}
}

func TestEditsOfAnOpenSource(t *testing.T) {
	c := Of(nil).After(Change{Edits: []schema.Change{
		{Source: "t", Kind: schema.Drop, Column: "a"},
		{Source: "t", Kind: schema.Rename, Column: "b", To: "c"},
		{Source: "t", Kind: schema.Retype, Column: "d", NewType: schema.Of(schema.Date)},
		{Source: "u", Kind: schema.Drop},
	}})
	a := c.Read(Read{Table: "T"})
	if spell(a) != "c unknown, d date, …" || !slices.Equal(a.Absent, []string{"a", "b"}) || a.Gone || !c.Read(Read{Table: "u"}).Gone {
		t.Errorf("got %s without %q", spell(a), a.Absent)
	}
	for _, name := range []string{"e", "A", "E", "d"} {
		c.Need("t", name)
	}
	if got := names(c.Sources()[0].Columns); !slices.Equal(got, []string{"c", "d", "e"}) {
		t.Errorf("the source lists %q", got)
	}
}

func TestWritersAndReadersMeet(t *testing.T) {
	c := Of(nil)
	for written, read := range map[string]string{
		"out/sales": "./out/sales/*.parquet", "dbfs:/mnt/x": "/mnt/x/", "hdfs:///x": "/x/*/part-*", "s3a://b/x": "s3://b/x",
	} {
		answer := c.Read(Read{Path: read, Written: &Written{}})
		if id := c.PathID(written, ""); id != c.PathID(read, "") || id != answer.Source.ID {
			t.Errorf("%s is written as %s, and %s is read as %s", written, id, read, answer.Source.ID)
		}
	}
}

func TestASourceKeepsItsIDWhenItsFileIsGone(t *testing.T) {
	c := project(t, Memory{Snapshot: map[string]*Version{"data/people.csv": Described(declared("id int"), "snapshot")}}, nil)
	if a := c.Read(Read{Path: "/home/me/people.csv", Format: "csv", Options: inferring}); a.Source.ID != "data/people.csv" || spell(a) != "id int" {
		t.Errorf("got %s of %s", spell(a), a.Source.ID)
	}
}

func TestANamesakeWithoutNamesIsNoJSON(t *testing.T) {
	c := project(t, Memory{}, map[string]string{"a.py": "", "data/orders/part-0": "1,open\n2,sent\n"})
	for format, want := range map[string]string{"csv": "data/orders", "json": "s3://lake/orders", "parquet": "s3://lake/orders"} {
		if got := c.Read(Read{Path: "s3://lake/orders", Format: format, At: span.Span{File: "a.py"}}); got.Source.ID != want {
			t.Errorf("%s is read from %s, want %s", format, got.Source.ID, want)
		}
	}
}

func TestAReloadLocatesAnewOnlyIfAFileComesOrGoes(t *testing.T) {
	for name, found := range map[string]bool{"jobs/a.py": false, "target/people.csv": true, "jobs/target/people.csv": true, "in/people.csv": true} {
		old := project(t, Memory{}, map[string]string{"jobs/a.py": "", "target/classes": ""})
		read := Read{Path: "target/people.csv", Format: "csv", Options: inferring, At: span.Span{File: "jobs/a.py"}}
		journal := old.NewReadLog()
		journal.Read(read)
		path := old.files.tree.Abs(name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(people), 0o644)); err != nil {
			t.Fatal(err)
		}
		listed, err := files.List(t.Context(), old.files.tree.Root)
		if err != nil {
			t.Fatal(err)
		}
		now := Before(NewFiles(listed, Memory{}, old.files), nil, nil)
		_, confirmed := now.Confirm(journal)
		if kept := now.files.layout == old.files.layout; kept == found || confirmed == found || now.Read(read).Open == found {
			t.Errorf("after %s is written, the layout is kept: %t, the job stands: %t, and it reads %s", name, kept, confirmed, spell(now.Read(read)))
		}
	}
}
