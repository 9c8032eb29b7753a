package notebook

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/internal/lang/ir"
)

// byLine stands in for a front end: each line that holds code becomes a Name.
func byLine(src *ir.Source, offset int, code string) (nodes []ir.Node, _ []ir.Problem) {
	for line := range strings.Lines(code) {
		if text := strings.TrimSpace(line); text != "" && text != "0" {
			at := offset + strings.Index(line, text)
			nodes = append(nodes, &ir.Name{Pos: src.Pos(at, at+len(text)), Name: strings.Join(strings.Fields(text), " ")})
		}
		offset += len(line)
	}
	return nodes, nil
}

func describe(nodes []ir.Node) (out []string) {
	for _, node := range nodes {
		at := node.Where().Span()
		place := fmt.Sprintf("%d/%d:%d ", at.Cell, at.Line, at.Col)
		switch n := node.(type) {
		case *ir.Name:
			out = append(out, place+n.Name)
		case *ir.Include:
			out = append(out, place+"run "+n.Path)
		case *ir.Assign:
			out = append(out, describe([]ir.Node{n.Value})...)
		case *ir.Call:
			out = append(out, place+"sql "+strings.Join(strings.Fields(n.Args[0].Value.(*ir.String).Value), " "))
		case *ir.Foreign:
			out = append(out, n.Language+" "+strings.Join(describe(n.Body), ", "))
		}
	}
	return out
}

func jupyter(kernel string, cells ...string) string {
	stored := []string{`{"cell_type":"markdown","source":"prose"}`}
	for _, code := range cells {
		source, _ := json.Marshal(strings.SplitAfter(code, "\n"))
		stored = append(stored, fmt.Sprintf(`{"cell_type":"code","source":%s,"outputs":[{"text":"printed"}]}`, source))
	}
	return fmt.Sprintf(`{"cells":[%s],"metadata":{"kernelspec":{"name":%q}}}`, strings.Join(stored, ","), kernel)
}

const databricks = `# Databricks notebook source
# MAGIC %run
# MAGIC "./Includes/Class room" $a=1

# COMMAND ----------

# DBTITLE 1,Load
a

# COMMAND ----------

# MAGIC %md # Prose

# COMMAND ----------

# MAGIC %sql SELECT x
# MAGIC FROM t

# COMMAND ----------

# MAGIC %scala
# MAGIC val b
`

var examples = []struct {
	name, file, text, language string
	want                       []string
}{
	{"line magics", "a.ipynb", jupyter("python3", "%matplotlib inline\n!pip install a \\\n  b\na\n%run -i lib.py\ndf?\npip install x\nb", "%time c = 1\nd = !ls\ne = %time f()"),
		python, []string{"1/4:1 a", "1/5:9 run lib.py", "1/8:1 b", "2/1:1 0; c = 1", "2/2:1 d = _", "2/3:1 e = f()"}},
	{"operators are not magics", "a.ipynb", jupyter("env", "p('%d'\n  %n)\n'''\n!x\n'''\n!y"),
		python, []string{"1/1:1 p('%d'", "1/2:3 %n)", "1/3:1 '''", "1/4:1 !x", "1/5:1 '''"}},
	{"cell magics", "a.ipynb", jupyter("pyspark", "%%time\na", "%%bash\nls", "%%sql -o out\nSELECT 1", "%%spark -c sql\nSELECT 2", "%%scala\nb", "%sql SELECT 3"),
		python, []string{"1/2:1 a", "3/2:1 sql SELECT 1", "4/2:1 sql SELECT 2", "scala 5/2:1 b", "6/1:6 sql SELECT 3"}},
	{"another database", "a.ipynb", jupyter("python3", "%load_ext sql", "%%sql\nSELECT 1", "%%sparksql\nSELECT 2"), python, []string{"3/2:1 sql SELECT 2"}},
	{"Scala kernel", "a.ipynb", jupyter("apache_toree_scala", "%AddJar x\n!done\n:paste", "%%python\na"), scala, []string{"1/2:1 !done", "python 2/2:1 a"}},
	{"SQL kernel", "a.ipynb", jupyter("sparksql", "SELECT 1"), python, []string{"1/1:1 sql SELECT 1"}},
	{"R kernel", "a.ipynb", jupyter("ir", "x <- 1"), python, nil},
	{"nbformat 3", "a.ipynb", `{"worksheets":[{"cells":[{"cell_type":"code","input":["a\n","b"]}]}]}`, python, []string{"0/1:1 a", "0/2:1 b"}},
	{"Databricks", "a.py", databricks, python, []string{"0/3:10 run ./Includes/Class room", "0/8:1 a", "0/16:14 sql SELECT x FROM t", "scala 0/22:9 val b"}},
	{"Databricks SQL", "a.sql", "-- Databricks notebook source\r\nSELECT 1\r\n-- COMMAND ----------\r\n-- MAGIC %python\r\n-- MAGIC a\r\n-- COMMAND ----------\r\n-- MAGIC %pip install x",
		python, []string{"0/2:1 sql SELECT 1", "0/5:10 a"}},
	{"Zeppelin", "note.json", `{"paragraphs":[{"text":"%md hi"},{"text":"a"},{"text":"%spark2.pyspark\nb"},{"text":"%sql SELECT 1"},{"text":"%jdbc.sql SELECT 2"},{"text":"c","config":{"enabled":false}}]}`,
		scala, []string{"1/1:1 a", "python 2/2:1 b", "3/1:6 sql SELECT 1"}},
}

func TestParse(t *testing.T) {
	for _, test := range examples {
		t.Run(test.name, func(t *testing.T) {
			file := Read(test.file, test.text).Parse(Languages{Python: byLine, Scala: byLine})
			if diff := cmp.Diff(test.want, describe(file.Body)); diff != "" {
				t.Error(diff)
			}
			if file.Language != test.language || len(file.Problems) > 0 {
				t.Errorf("language %s, problems %v", file.Language, file.Problems)
			}
		})
	}
}

func TestDamageIsAProblem(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"cells\": [\n<<<<<<<": "not valid JSON, at line 3",
		`{"cells": 3}`:             `"cells" can't be a JSON number`,
		`{}`:                       "no list of cells",
		jupyter("scala", "a"):      "scala cells are not read",
	} {
		problems := Read("a.ipynb", text).Parse(Languages{}).Problems
		if len(problems) != 1 || !strings.Contains(problems[0].Message, want) || problems[0].Span().File != "a.ipynb" {
			t.Errorf("%q: got %v, want %q", text, problems, want)
		}
	}
}

func TestMentionsLooksAtCodeAlone(t *testing.T) {
	text := jupyter("python3", "import pandas", "%%bash\nhadoop", "%%sql\nSELECT 1")
	for word, want := range map[string]bool{"pandas": true, "spark": true, "printed": false, "prose": false, "hadoop": false} {
		if got := strings.Contains(strings.Join(Read("a.ipynb", text).Code(), "\n"), word); got != want {
			t.Errorf("%s: got %v", word, got)
		}
	}
}

func TestOtherFilesAreNoNotebooks(t *testing.T) {
	for file, text := range map[string]string{"a.py": "import os", "a.json": `{"paragraphs":[{"context":"x"}]}`, "a.txt": databricks} {
		if Is(file, text) {
			t.Errorf("%s is taken for a notebook", file)
		}
	}
}

func TestResolve(t *testing.T) {
	paths := []string{"py/a/main.py", "py/a/setup.py", "py/inc/My lib.py", "sc/a/setup.scala", "x/dup.py", "y/dup.py"}
	for target, want := range map[string]string{
		"./setup": "py/a/setup.py", "../inc/My lib": "py/inc/My lib.py", "setup.py": "py/a/setup.py",
		"/Repos/me/project/x/dup": "x/dup.py", "/Shared/dup": "", "./absent": "",
	} {
		if got, _ := Resolve("py/a/main.py", target, paths); got != want {
			t.Errorf("%s: got %q, want %q", target, got, want)
		}
	}
}

func FuzzCellsKeepTheirLength(f *testing.F) {
	for _, test := range examples {
		f.Add(test.file, test.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		lower := func(src *ir.Source, offset int, code string) ([]ir.Node, []ir.Problem) {
			if end := offset + len(code); end > len(src.Text) || strings.Count(src.Text[offset:end], "\n") != strings.Count(code, "\n") {
				t.Fatalf("%q does not lie over %q at %d", code, src.Text, offset)
			}
			return byLine(src, offset, code)
		}
		Read(file, text).Parse(Languages{Python: lower, Scala: lower})
	})
}
