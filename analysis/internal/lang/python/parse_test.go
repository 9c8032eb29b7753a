package python

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/lang/ir"
)

// What programs mean is tested by evaluating them, in the library's package.

func TestStringsKnowTheirPlace(t *testing.T) {
	const text = "# é\nx = 'a\\tb' r'\\d\\\\' f\"{y}_{{ix}}\" '''\\x41\\u00e9\\101\\q'''"
	var got []string
	ir.Walk(Parse("a.py", text).Body[0], func(n ir.Node) bool {
		if s, ok := n.(*ir.String); ok {
			got = append(got, fmt.Sprintf("%s %s=%s", s.Span(), s.Text(), s.Value))
		}
		return true
	})
	want := []string{"a.py:2:6 a\\tb=a\tb", `a.py:2:14 \d\\=\d\\`, "a.py:2:25 _{{ix}}=_{ix}", `a.py:2:37 \x41\u00e9\101\q=AéA\q`}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestASyntaxErrorCostsOneStatement(t *testing.T) {
	for _, test := range []struct {
		text, assigned string
		lines          []int
	}{
		{"a = <FILL IN>\nb = 1\nc = f(<FILL>)\nd = 2", "a? b c? d", []int{1, 3}},
		{"def f():\n  a = (1,\n  b = 2\nc = 1", "a? b c", []int{2}},
		{"if a ==:\n  b = 1\nelse:\n  c = 2\nd = 3", "b? c? d", []int{1}},
		{"a = 'open\nb = 1", "a? b", []int{1}},
		{"try:\n  a = $\nexcept E, e:\n  b = 1\nfinally:\n  c = 1", "a? b c", []int{2}},
		{"def f():\n    a = (x. # why\n  y)\n    b = 1", "a b", nil},
		{"a = 1\rb = 2\r", "a b", nil},
	} {
		file := Parse("a.py", test.text)
		var assigned []string
		ir.Walk(&ir.Block{Body: file.Body}, func(n ir.Node) bool {
			if assign, ok := n.(*ir.Assign); ok {
				name := assign.Target.(*ir.Name).Name
				if _, unknown := assign.Value.(*ir.Opaque); unknown {
					name += "?"
				}
				assigned = append(assigned, name)
			}
			return true
		})
		var lines []int
		for _, problem := range file.Problems {
			lines = append(lines, problem.Span().Line)
		}
		if strings.Join(assigned, " ") != test.assigned || !slices.Equal(lines, test.lines) {
			t.Errorf("%q: assigns %v, with problems on lines %v", test.text, assigned, lines)
		}
	}
}

func TestCellPositionsCountFromTheSource(t *testing.T) {
	const text = "# MAGIC %python\n# MAGIC if a:\n# MAGIC   f('x')\n"
	body, problems := Cell(ir.NewSource("a.sql", text), 16, strings.ReplaceAll(text[16:], "# MAGIC", "       "))
	if len(problems) > 0 || len(body) != 1 {
		t.Fatalf("got %v, %v", body, problems)
	}
	if at := body[0].(*ir.If).Then.Where(); at.Text() != "f('x')" || at.Span().String() != "a.sql:3:11" {
		t.Errorf("got %q at %s", at.Text(), at.Span())
	}
}
