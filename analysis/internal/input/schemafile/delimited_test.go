package schemafile

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

const (
	clean        = "id,café,score\n1,Ann,1.5\n2,Bo,2.25\n3,Cy,3.5\n"
	cleanColumns = "id int, café string, score double"
)

func encoded(codec encoding.Encoding) string {
	text, _ := codec.NewEncoder().String(clean)
	return text
}

func cleanWith(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }

// Each way of saving gives the same columns, and a reader with only header=true
// either gets them too or is told the cause.
func TestWaysOfSavingOneTable(t *testing.T) {
	for _, test := range []struct{ text, cause string }{
		{clean, ""},
		{"\ufeff" + clean, ""},
		{cleanWith("\n", "\r\n"), ""},
		{cleanWith("\n", "\r"), ""},
		{"\n\n" + cleanWith("\n", "\n\n"), ""},
		{strings.TrimSpace(clean), ""},
		{clean + "\x1a", ""},
		{clean + ",,\n,,\n", ""},
		{clean + clean, ""},
		{`"` + strings.TrimSuffix(cleanWith(",", `","`, "\n", "\"\n\""), `"`), ""},
		{cleanWith("Ann", `"Lee, Ann"`), ""},
		{cleanWith("Ann", `"a;b;c|d"`), ""},
		{gzipped(t, strings.NewReader(clean)), ""},
		{cleanWith(",", ";"), "by semicolons, and the reader expects commas"},
		{cleanWith(",", ";", ".", ","), "by semicolons"},
		{cleanWith(",", "\t"), "by tabs"},
		{cleanWith(",", "|"), "by pipes"},
		{cleanWith(",", "~"), "by tildes"},
		{cleanWith(",", "||"), `by "||"`},
		{cleanWith(",", "\x01"), `by "\x01"`},
		{"sep=;\r\n" + cleanWith(",", ";"), "by semicolons"},
		{"```csv\n" + clean + "```\n", ""},
		{clean + "Total,,7.25\n", "total on line 5"},
		{cleanWith("\n", ",\n"), "ends its lines with a separator"},
		{"sep=,\n" + clean, "sep= line"},
		{cleanWith(",", ", "), "spaces around"},
		{cleanWith(",", "\u00a0,", "1,", "1,", "2,", "2,", "3,", "3,"), "no-break space"},
		{"Scores\n\n" + clean, "table on line 3"},
		{"Scores,,\nAs of,2024-01-31,\n,,\n" + clean, "table on line 4"},
		{"# by the nightly job, as ever\n" + clean, "table on line 2"},
		{encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)), "UTF-16LE"},
		{encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)), "UTF-16BE"},
		{cleanWith("Ann", `"say ""hi"", Ann"`), "quote inside a quoted value on line 2"},
	} {
		file := parsed(t, test.text)
		if got := spell(file.Columns); got != cleanColumns {
			t.Errorf("%q: got %s", test.text, got)
		}
		switch reading := file.As(Options{"header": "true"}); {
		case test.cause == "" && (reading.Misread != nil || spell(reading.Columns) != cleanColumns):
			t.Errorf("%q: the reader gets %s, %v", test.text, spell(reading.Columns), reading.Misread)
		case test.cause != "" && (reading.Misread == nil || !strings.Contains(reading.Misread.Cause, test.cause)):
			t.Errorf("%q: got the cause %v, want %q", test.text, reading.Misread, test.cause)
		}
	}
}

func TestHeadersAndTheirNotes(t *testing.T) {
	for _, test := range []struct{ text, want, note string }{
		{"1,Ann,1.5\n2,Bo,2.5\n", "_c0 int, _c1 string, _c2 double", "looks like data"},
		{"1,5;2,5\n3,5;4,25\n", "_c0 double, _c1 double", "decimal comma"},
		{"red,round\nred,flat\nblue,round\n", "_c0 string, _c1 string", "looks like data"},
		{"name,city\nAnn,Oslo\n", "name string, city string", "was taken for the header"},
		{"land,2023,2024\nNO,1.5,2.5\n", "land string, 2023 double, 2024 double", "was taken for the header"},
		{",a,A\n0,1,2\n", "_c0 int, a1 int, A2 int", "numbered, as Spark does"},
		{"\"a,1\",\"b\nc\"\n1,2\n", "a,1 int, b\nc int", ""},
		{"#id,n\n1,2\n", "#id int, n int", ""},
		{"price\n1,5\n2,25\n", "price double", "decimal comma"},
		{"review\ngood, cheap\nbad\nfine\n", "review string", "line 2 has 2 fields"},
		{"id,age\n1,31\n2,N/A\n3,40\n", "id int, age string", `"age" is a string because of "N/A" on line 3`},
		{"id,age\n1,old\n2,31\n3,40\n", "id int, age string", `because of "old" on line 2`},
		{"id,day\n1,31/01/2020\n", "id int, day string", `because of "31/01/2020" on line 2`},
		{"a,b,\n1,2,3\n", "a int, b int, _c2 int", "numbered"},
		{" 0.5  18  2\n10.5   0  7 \n", "_c0 double, _c1 int, _c2 int", "separator"},
		{"a,b", "a unknown, b unknown", "no types"},
	} {
		file := parsed(t, test.text)
		if got, notes := spell(file.Columns), strings.Join(file.Notes, "\n"); got != test.want || !strings.Contains(notes, test.note) {
			t.Errorf("%q: got %s, with the notes %q", test.text, got, notes)
		}
	}
}

func TestACodePageMattersOnlyInNames(t *testing.T) {
	if file := parsed(t, "id,name\n1,Zo\xeb\n2,Bo\n"); spell(file.Columns) != "id int, name string" || file.As(Options{"header": "true"}).Misread != nil {
		t.Errorf("in a value: %s", spell(file.Columns))
	}
	file, err := Parse([]byte("id,caf\xe9\n1,Ann\n2,Bo\n"))
	if err != nil || file.Doubt == nil || !strings.Contains(file.Doubt.Error(), "not UTF-8") {
		t.Fatalf("in a name: %+v, %v", file, err)
	}
	if misread := file.As(Options{"header": "true"}).Misread; misread == nil || !strings.Contains(misread.Cause, "code page") {
		t.Errorf("a reader that names none is told %v", misread)
	}
	if named := file.Under(Options{"encoding": "ISO-8859-1"}); spell(named.Columns) != "id int, café string" || named.Doubt != nil {
		t.Errorf("under its reader's encoding: %s, %v", spell(named.Columns), named.Doubt)
	}
}
