package schemafile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"
)

const wide = "id int, big bigint, small smallint, tiny tinyint, ratio float, score double, price decimal(10,2), full name string, " +
	"a: b boolean, raw binary, born date, seen timestamp, local timestamp_ntz, tags array<string>, counts map<string,int>, " +
	"home struct<city:string,spots:array<struct<x:double,y:double>>>"

const people = "id int, name string, score double, born date, seen timestamp, active boolean"

func TestFilesFromTheirProducers(t *testing.T) {
	for name, want := range map[string]string{
		"spark/parquet":     wide + ", features vector",
		"spark/struct.json": wide + ", features vector",
		"spark/tree.txt":    wide + ", features vector",
		"spark/repr.txt":    wide + ", features vector",
		"spark/dtypes.txt":  wide,
		"spark/ddl.txt":     wide,
		"spark/by-year":     "id int, name string, score double, city string, year int",
		"spark/csv":         "id int, name string, score double, city string, year int",
		"spark/json":        "city string, id bigint, name string, score double, year bigint",
		"spark/orc":         "id int, name string, score double, year int, city string",
		"spark/show.txt":    "id unknown, name unknown, score unknown, year unknown, city unknown",
		"arrow.parquet": "id int, count bigint, name string, price decimal(3,2), born date, local timestamp_ntz, seen timestamp, " +
			"tags array<string>, counts map<string,bigint>, home struct<spots:array<struct<x:double>>>",
		"people.avro": "id bigint, name string, born date, amount bigint, price decimal(9,2), home struct<x:double>, " +
			"spots array<struct<x:double>>, counts map<string,int>",
		"plain.xlsx":       people,
		"report.xlsx":      people,
		"delta":            "id bigint, year bigint, tags array<string>",
		"delta-checkpoint": "id bigint, year bigint, tags array<string>",
	} {
		file, err := Read(filepath.Join("testdata", name))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := spell(file.All()); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func parsed(t *testing.T, text string) *File {
	t.Helper()
	file, err := Parse([]byte(text))
	if err == nil {
		err = file.Doubt
	}
	if err != nil {
		t.Errorf("%.80q: %v", text, err)
		return &File{}
	}
	return file
}

func TestXMLAndSchemaLanguages(t *testing.T) {
	packer, _ := zstd.NewWriter(nil)
	for text, want := range map[string]string{
		string(packer.EncodeAll([]byte("id,name\n1,Ann\n"), nil)):                                                          "id int, name string",
		`<?xml version="1.0"?><all><row id="1"><tag>a</tag><tag>b</tag></row><row id="2"><at><x>1.5</x></at></row></all>`:  "_id bigint, at struct<x:double>, tag array<string>",
		`["null", {"type": "record", "name": "R", "fields": [{"name": "a-b", "type": ["int", "null"], "default": null}]}]`: "a-b int",
		`{"$schema": "http://json-schema.org/draft-07/schema#", "definitions": {"at": {"properties": {"x": {"type": ["number", "null"]}}}},
		  "properties": {"id": {"type": "integer"}, "spots": {"type": "array", "items": {"$ref": "#/definitions/at"}}, "self": {"$ref": "#"}}}`: "id bigint, self unknown, spots array<struct<x:double>>",
	} {
		if got := spell(parsed(t, text).Columns); got != want {
			t.Errorf("%.40q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPastedDescriptions(t *testing.T) {
	const typed, untyped = "id int, name string", "id unknown, name unknown"
	for text, want := range map[string]string{
		"id INT, name STRING":                               typed,
		"id int,name string":                                typed,
		`"id INT NOT NULL, name STRING"`:                    typed,
		"id: int\nname: string\n":                           typed,
		"id\tint\nname\tstring\n":                           typed,
		"struct<id:int,name:string>":                        typed,
		"DataFrame[id: int, name: string]":                  typed,
		"-- people\nCREATE TABLE p (id INT, name TEXT);":    typed,
		"# root\n#  |-- id: integer\n#  |-- name: string\n": typed,
		">>> df.printSchema()\r\nroot\r\n |-- id: integer (nullable = true)\r\n |-- name: string (nullable = true)\r\n": typed,
		"|-- id: integer (nullable = true)\n |-- name: string (nullable = true)":                                        typed,
		"StructType(StructField(id,IntegerType,true),StructField(name,StringType,true))":                                typed,
		`{"type":"record","name":"P","fields":[{"name":"id","type":"int"},{"name":"name","type":"string"}]}`:            typed,
		"```id, name```": untyped,
		"root\r |-- id: integer\r |-- name: string\r":                                                             typed,
		"// v2\n" + `{"type":"struct","fields":[{"name":"id","type":"integer"},{"name":"name","type":"string"}]}`: typed,
		"id, name":                              untyped,
		"id\tname\n":                            untyped,
		"['id', 'name']":                        untyped,
		"| id | name |\n|---|:--|\n| 1 | a |\n": untyped,
		"order date,ship date":                  "order date unknown, ship date unknown",
		"[id],[name]":                           "[id] unknown, [name] unknown",
		"ORCID,PAR1":                            "ORCID unknown, PAR1 unknown",
	} {
		if file := parsed(t, text); spell(file.Columns) != want || file.HasRows {
			t.Errorf("%q: got %s, with rows: %t", text, spell(file.Columns), file.HasRows)
		}
	}
}

func TestSchemasAsChatsAndPromptsPassThemOn(t *testing.T) {
	for want, texts := range map[string][]string{
		"id unknown, name unknown": {
			"- id\n- name\n", "1. `id`\n2. `name`", "`id`, `name`", "“id”,“name”", "[‘id’, ‘name’]", "'id', 'name'", "('id', 'name')", "id,\nname\n",
			"sep=,\nid,name\n", "columns: id, name", "> id,name", "`id,name`", "| id | name |", "[id, name]", "res0: Array[String] = Array(id, name)", "Out[3]: ['id',\n 'name']",
			"id       int64\nname    object\ndtype: object\n", "Here it is:\n```csv\nid,name\n```\nthanks", "# Exported\n# today\nid,name\n", "id,name\n,\n,\n",
		},
		"id int, name string": {
			"id\u00a0INT,\u00a0name\u00a0STRING", "CREATE\u00a0TABLE\u00a0p (id INT, name TEXT)", "\x1b[32mCREATE TABLE\x1b[0m p (id INT, name TEXT)",
			"root\n\u00a0|--\u00a0id:\u00a0integer\n\u00a0|--\u00a0name:\u00a0string", "root\n |– id: integer\n |– name: string",
			"root |-- id: integer (nullable = true) |-- name: string (nullable = true)",
			"+---+\n|col_name|data_type|comment|\n+---+\n|  id|int|NULL|\n|name|string|NULL|\n|# Partition Information|||\n+---+",
			"col_name\tdata_type\tcomment\nid\tint\tnull\nname\tstring\tnull\n", "| Column | Type |\n|---|---|\n| `id` | int |\n| name | string |",
			`StructType().add("id", IntegerType()).add(StructField("name", StringType()))`, `val s = new StructType().add("id", "int").add("name", StringType)`,
			"StructType([StructField(name='id', dataType=IntegerType()), # the key (\n StructField('name', StringType())])",
			"[StructField('id', IntegerType(), True), StructField('name', StringType(), True)]",
			`DataTypes.createStructType(new StructField[]{DataTypes.createStructField("id", DataTypes.IntegerType, true), new StructField("name", DataTypes.StringType)});`,
			`[{"name":"id","type":"integer","nullable":true},{"name":"name","type":"string","nullable":true}]`,
			`"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"integer\"},{\"name\":\"name\",\"type\":\"string\"}]}"`,
			"{'type': 'struct', 'fields': [{'name': 'id', 'type': 'integer', 'nullable': True}, {'name': 'name', 'type': 'string'}]}",
		},
		"home struct<x:double>":            {`new StructType().add("home", new StructType().add("x", DoubleType))`},
		"id unknown, my\u00a0name unknown": {"id,my\u00a0name"},
	} {
		for _, text := range texts {
			if file := parsed(t, text); spell(file.Columns) != want || file.HasRows {
				t.Errorf("%q: got %s, with rows: %t", text, spell(file.Columns), file.HasRows)
			}
		}
	}
}

func TestDataIsNotTakenForADescription(t *testing.T) {
	for text, want := range map[string]string{
		"id,text\n1,\"see\n```\na,b\n```\"\n":     "id int, text string",
		"id,name,\n1,a":                           "id int, name string",
		"'id','name'\n'1','a'\n":                  "id int, name string",
		" id | name \n----+------\n  1 | a\n":     "id int, name string",
		"id,name\n--,----\n1,a\n(1 row affected)": "id int, name string",
		"id^name\n1^a\n":                          "id int, name string",
		"id,sum\n1,a^2\n2,b^2\n":                  "id int, sum string",
		"# Wikis\n# Format is name,size\n# That is all, folks\na,1\nb,2\n": "_c0 string, _c1 int",
		"column,type\na,int\n": "column string, type string",
	} {
		if file := parsed(t, text); spell(file.Columns) != want || !file.HasRows {
			t.Errorf("%q: got %s, with rows: %t", text, spell(file.Columns), file.HasRows)
		}
	}
}

func TestACoverSheetIsPassedOver(t *testing.T) {
	book := excelize.NewFile()
	_, err := book.NewSheet("Data")
	if err := errors.Join(err, book.SetCellStr("Sheet1", "A1", "Exported today"), book.SetSheetRow("Data", "A1", &[]string{"id", "name"})); err != nil {
		t.Fatal(err)
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	if got := spell(parsed(t, saved.String()).Columns); got != "id unknown, name unknown" {
		t.Errorf("got %s", got)
	}
}

func gzipped(t testing.TB, content io.Reader) string {
	t.Helper()
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	if _, err := io.Copy(writer, content); err != nil || writer.Close() != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func zipped(t *testing.T, parts ...string) string {
	t.Helper()
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for i := 0; i < len(parts); i += 2 {
		part, _ := writer.Create(parts[i])
		if _, err := io.WriteString(part, parts[i+1]); err != nil {
			t.Fatal(err)
		}
	}
	if err := writer.Close(); err != nil {
		t.Fatal(err)
	}
	return packed.String()
}

func fixture(t testing.TB, pattern string) string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join("testdata", pattern))
	data, err := os.ReadFile(append(names, pattern)[0])
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestBadInputNamesItsCause(t *testing.T) {
	half := func(text string) string { return text[:len(text)/2] }
	for _, test := range []struct{ content, want string }{
		{"", "is empty"},
		{"\xef\xbb\xbf \r\n", "is empty"},
		{"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x10", "is binary"},
		{half(fixture(t, "arrow.parquet")), "is truncated"},
		{half(fixture(t, "people.avro")), "is truncated"},
		{half(fixture(t, "spark/orc/part*")), "is truncated"},
		{"<all><row><id>1</id></row><row><id>", "unexpected EOF"},
		{`{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"$ref":"other.json"}}}`, "other.json"},
		{half(fixture(t, "plain.xlsx")), "is truncated"},
		{half(fixture(t, "spark/struct.json")), "is truncated"},
		{half(fixture(t, "spark/repr.txt")), "truncated"},
		{half(fixture(t, "spark/csv/*/part*")), "is truncated"},
		{"{\"a\":1}\n{\"a\":", "is truncated, on line 2"},
		{"{\"a\":1,,}", "is not valid JSON"},
		{"\"id,name\n1,a\n", "quote on line 1"},
		{"id,name\n1,\"An", "quote on line 2"},
		{"a,b;c\n1,x;y\n", "by commas or by semicolons"},
		{"a,b\n1,2,3\n4,5,6\n", "2 fields on line 1, and 3"},
		{"id INT, name STRING, age INTT", "not a schema"},
		{"CREATE TABLE t (", "on line 1"},
		{`{"$schema":"x","properties":{}}`, "has no columns"},
		{"+-+\n|col_name|data_type|\n+-+\n|a|int|\n+-+\nonly showing top 20 rows", "cut short"},
		{"<!DOCTYPE html><title>Sign in</title>", "web page"},
		{"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"},
		{strings.Repeat(`{"a":`, 50_000), "deep"},
		{strings.Repeat("c,", MaxColumns+1), "more than 200000 columns"},
		{gzipped(t, strings.NewReader(strings.Repeat("a", maxHead+9))), "more than 32 MB"},
		{gzipped(t, strings.NewReader(fixture(t, "arrow.parquet"))), "unpack it"},
		{zipped(t, "a.csv", "a,b"), "unpack it"},
		{zipped(t, "xl/workbook.xml", "", "xl/worksheets/sheet1.xml", strings.Repeat(" ", 2*sampleSize)), "no whole row"},
	} {
		file, err := Parse([]byte(test.content))
		if err == nil {
			err = file.Doubt
		}
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%.40q: got %v, want %q", test.content, err, test.want)
		}
	}
}

func TestAFolderIsSampledAtBothEnds(t *testing.T) {
	folder := t.TempDir()
	for i, text := range []string{"a,b\n1,\n2,\n3,\n4,\n", "a,b\n1,2\n", "a,b\n1,\n", "a,b\nx,y\n", "a,b\nx,y\n", "a,b,c\n1,2,3\n"} {
		if err := os.WriteFile(filepath.Join(folder, fmt.Sprint("part-", i)), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	file, err := Read(folder)
	if err != nil || spell(file.Columns) != "a int, b int" || !strings.Contains(strings.Join(file.Cautions, ""), "part-5 has other columns") {
		t.Errorf("got %+v, %v", file, err)
	}
}

func wideTable(columns, rows int) string {
	var text strings.Builder
	for i := range columns {
		fmt.Fprintf(&text, "a_rather_long_name_for_measurement_number_%d,", i)
	}
	return text.String() + "label\n" + strings.Repeat(strings.Repeat("1.25,", columns)+"x\n", rows)
}

func TestFiftyThousandColumns(t *testing.T) {
	file := parsed(t, wideTable(50_000, 3))
	if got := file.As(Options{"header": "true"}); len(got.Columns) != 50_001 || spell(got.Columns) != spell(file.Columns) ||
		!strings.HasSuffix(spell(got.Columns), "_49999 double, label string") {
		t.Errorf("got %d columns", len(got.Columns))
	}
}

// endless is a CSV file of any size, which counts what is read of it.
type endless struct{ read int }

func (e *endless) ReadAt(p []byte, offset int64) (int, error) {
	const header, row = "id,name\n", "12,abcd\n"
	for i := range p {
		if at := offset + int64(i); at < int64(len(header)) {
			p[i] = header[at]
		} else {
			p[i] = row[at%int64(len(row))]
		}
	}
	e.read += len(p)
	return len(p), nil
}

func TestAHugeFileCostsOnlyItsSample(t *testing.T) {
	var content endless
	file, err := read(io.NewSectionReader(&content, 0, 20<<30))
	if err != nil || spell(file.Columns) != "id int, name string" || content.read > sampleSize+100 {
		t.Fatalf("read %d bytes, and got %v", content.read, err)
	}
	if notes := strings.Join(file.Notes, "\n"); !strings.Contains(notes, "inferred from the first") {
		t.Errorf("the notes do not mention the sample: %s", notes)
	}
}

func FuzzParse(f *testing.F) {
	for _, reading := range recorded[recordedReading](f, "readings.jsonl") {
		f.Add([]byte(reading.Text), reading.Options["sep"])
	}
	for _, name := range []string{"spark/struct.json", "spark/tree.txt", "spark/repr.txt", "spark/dtypes.txt", "spark/ddl.txt", "spark/show.txt"} {
		f.Add([]byte(fixture(f, name)), "yyyy-MM-dd'T'[HH]")
	}
	for _, text := range []string{
		"- a\n- b", "```\n'a', `b`\n```", "Out[1]: Array(a, b)", "col_name,data_type,comment\na,int,\n", "+-+\n|col_name|data_type|\n+-+\n|a|int|", "a\u00a0INT, “b” INT",
		`new StructType().add("a", MapType(IntegerType, StringType))`, "a    int64\ndtype: object", "#c\n#d\na,b\n--,--\n", "CREATE TABLE t (a INT);",
		`<a><b c="1">x</b><b><d/></b></a>`, `{"$schema":"http://json-schema.org/draft-07/schema#","properties":{"a":{"$ref":"#"}}}`,
	} {
		f.Add([]byte(text), ";")
	}
	f.Fuzz(func(t *testing.T, data []byte, option string) {
		// readText, unlike Parse, lets a panic through.
		file, err := readText(bytes.NewReader(data), 0)
		if err != nil {
			return
		}
		// An option with no effect must not change the outcome by barring the short cut.
		quick, full := file.As(Options{"header": "true"}), file.As(Options{"header": "true", "skiprows": "0"})
		if spell(quick.Columns) != spell(full.Columns) {
			t.Errorf("the short cut gives %s, and the full reading %s", spell(quick.Columns), spell(full.Columns))
		}
		file.As(Options{"sep": option, "quote": option, "multiline": "true", "dateformat": option, "encoding": option})
		if again, _ := readText(bytes.NewReader(data), 0); spell(again.Columns) != spell(file.Columns) {
			t.Errorf("two readings differ: %s and %s", spell(file.Columns), spell(again.Columns))
		}
	})
}

func FuzzBinary(f *testing.F) {
	for _, name := range []string{"arrow.parquet", "people.avro", "plain.xlsx", "spark/orc/part*"} {
		f.Add([]byte(fixture(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if file, err := Parse(data); err == nil && len(file.Columns)+len(file.Tables) == 0 {
			t.Error("no error, and no columns")
		}
	})
}

func BenchmarkParse(b *testing.B) {
	for name, text := range map[string]string{"long": wideTable(20, 100_000), "wide": wideTable(50_000, 3)} {
		b.Run(name, func(b *testing.B) {
			data := []byte(text)
			for b.Loop() {
				if _, err := Parse(data); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
