package syntax

import (
	"strings"
	"testing"
)

// inBody puts statements where each language has them.
func inBody(grammar *Grammar, statements string) string {
	switch grammar {
	case Java:
		return "class A { void f() {\n" + statements + "\n} }\n"
	case Scala:
		return "object A {\n" + statements + "\n}\n"
	}
	return statements + "\n"
}

func TestQuickParserReadsPlainStatements(t *testing.T) {
	for grammar, statements := range map[*Grammar][]string{
		Java: {
			`Map<String, List<Row>> all = new HashMap<>();`, `a.b = c[0] - 1 + "" + 2.5;`, `go(true, false, null, "s".trim());`,
			"rows // why\n  .select(new String[] {\"a\", b}).c.d();", `var made = new Thing(1).size;`,
			"return a || b % 2 == -1 && c - d * e / 2 != 0;",
		},
		Python: {
			`a.b[0] = c(1, 'x', "", key=[2.5, None,], more=(True, False),) + (d)`, "rows = (df  # why\n  .a()\n  .b)",
			"rows = df \\\n  .a()", `print("a".join(b), (c,))`, "a = 1\r\n\r\nb = 2\r",
			"import a.b as c, d\nfrom e.f import g as h, i\nfrom j import *\nfrom k import (\n l,\n m,\n)", "a = '''Two \"lines\",\nit's'''",
			`a(lambda b, c: b * -2 % c | d & e >= 1, {"f": f'{g.h[0]}/i{j()}'})`,
		},
		Scala: {
			`val all: Map[Key, Seq[Row]] = new Store[Key](a).load[Row](b)(c)`, `var pair = (a -> 1.5, (b === d"c".as("e")) && true)`,
			"df\n  .select(s\"a\", key = null)\n  .show", "a.b = c\nimport d.{e, f}\nimport g._",
			"a.map(b => b * -1). filter(_.c > 0);",
		},
	} {
		for _, statement := range statements {
			short := compareWithWhole(t, grammar, inBody(grammar, statement))
			if len(short.grafts) != 1 || !short.grafts[0].statements || len(short.misses) > 0 {
				t.Errorf("%q is not read as one run: %q", statement, short.text)
			}
		}
	}
}

func TestQuickParserLeavesWhatOnlyLooksPlain(t *testing.T) {
	for grammar, statements := range map[*Grammar][]string{
		Java: {
			"if (a)\n b();\nc();", "for (\na();\nb();\nc()) {}", "go(new Task() { });", "go(a++, b-- - 1, c -> c, 010, 1f, 1., 'c');",
			"enum Level {\n LOW(1),\n HIGH(2);\n Level() {}\n}", "int a = (int) b() * c();", "a\n.b(\"\\n\");", "boolean is = a < b(c);", "go(\"\"\"\n\"\"\");",
		},
		Python: {
			"if a:\n  b()\n  if c:\n    d()\n  e()\nf()", "a = b = c()", "a == b()", "a(b for b in c())", "a('b' 'c', f'{d}', '''e''', 1j, *f)", "a()[1, 2]",
			"@a.b()\ndef c(d=e()): return f()if g else h()", "match a:\n  case B(c): d()", "class A(b()): pass", "a(); b()", "a: B = c()", "with a()as b: pass",
			"a(b < c < d, -1 ** 2, e // f, g << 1)", "a(f'{b!r} {{c}} {d:>3} {e=}', {f}, {**g})", "a(lambda: b, lambda c=1: c, lambda d: d if e else f)", "from . import a\nfrom __future__ import b",
		},
		Scala: {
			"val a = new B(c) { }", "val a = new B(c)\n  with D", "a(b)\n  .c(_ + 1)", "a(b) { c }", "a b(c)", "if (a) b()\nelse c()", "val Pair(a, b) = c()",
			"val (A(b), c) = d", "for {\n a <- b\n c = d(a)\n e = f\n} yield c", "a match {\n case B(c) |\n  D(c) => e()\n f()\n}", "def a(b: C)(d: E) = f(\ng(),\nh()\n)",
			"val a = s\"${b(c)}\"", "val a = \"\"\"\nxx\nxx\n\"\"\"", "a(b)\n(c)", "class A\n  extends B(c)\n  with D", "a(1L, 1d, 0x1, -1)", "a(b) = c", "a(); b()", "a(b => c match { case _ => d })",
		},
	} {
		for _, statement := range statements {
			compareWithWhole(t, grammar, inBody(grammar, statement))
		}
	}
}

func TestQuickParserHidesNoSyntaxError(t *testing.T) {
	for grammar, statements := range map[*Grammar][]string{
		Java:   {"a(b,);", "a(b)\nc();", "a(b = );", "A a = b c;", "a.();", "a(1 +);"},
		Python: {"a()\n.b()", "a(b c)", "a = ", "a(b=)", "a('b)", "from a import ()", "a(f'{b')", "a(lambda b c: d)"},
		Scala:  {"a(,)", "val = a()", "a(b", "a.(b)", "val a: = b", "val a = new =B()"},
	} {
		for _, statement := range statements {
			if tree := parse(t, grammar, inBody(grammar, statement)); len(tree.Faults) == 0 {
				t.Errorf("%q passes as %s", statement, tree.Root)
			}
		}
	}
}

func TestQuickParserStopsAtItsLimits(t *testing.T) {
	for _, grammar := range []*Grammar{Java, Python, Scala} {
		for _, chain := range []string{
			"a" + strings.Repeat(".b(c)", maxLinks), "a(b" + strings.Repeat(" + c", 2*maxLinks) + ")",
			strings.Repeat("a(", 2*maxBrackets) + strings.Repeat(")", 2*maxBrackets), "a(b" + strings.Repeat(", c", 1000) + ")",
		} {
			compareWithWhole(t, grammar, inBody(grammar, chain+grammar.shapes.terminator))
		}
	}
}
