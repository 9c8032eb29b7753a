package syntax

import (
	"fmt"
	"strings"
	"testing"
)

func TestAbridging(t *testing.T) {
	for _, test := range []struct {
		grammar    *Grammar
		text, want string
	}{
		{Java, "package a.bc;\n  /* no */  frame.select(\"age\", 1e10); // no", "package x;\n" + `  x.x("x", 1e10); `},
		{Java, "import static a.b.C.*; import a.b.*;", "import static a.b.C.*; import x.*;"},
		{Java, "class A { void f() {\n List<Row> all = df.take(1);\n df.show();\n return df.count() > 0; } }", "class A { void f() {\nnull;\nreturn null  > 0; } }"},
		{Python, "if ready:  # no\n    name = rb'\\d' + f'{first}' + '#'  \n", "if x: \n    x = rb'\\d' + f'{first}' + 'x'\n"},
		{Python, "if ready:\n  a = [1]\n  b(a)\nc(key=a)\n", "if x:\n  None\nNone\n"},
		{Scala, "import org.apache.spark.sql.{Row => R}\ndef unary_! = null", "import x.{x => R}\ndef unary_! = null"},
		{Scala, "import a.b._\nval rows = df\n  .limit(1)\nrows.cache().map(_ + 1)\n", "null\nnull .x(_ + 1)\n"},
		{Python, `f"{row["name"]}"`, ""},
		{Java, `"never closed`, ""},
	} {
		var short abridged
		if ok := short.abridge(test.text, test.grammar, &nodeStore{}); ok != (test.want != "") || ok && string(short.text) != test.want {
			t.Errorf("%q: got %q, %t", test.text, short.text, ok)
		}
	}
}

// spell gives all of a tree but the ends of inner nodes, to which a grammar may add blanks.
func spell(n *Node, text string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "(%s %s %d", n.Role, n.Kind, n.Start)
	if len(n.Children) == 0 {
		out.WriteString(" " + n.Text(text))
	}
	for _, token := range n.Tokens {
		out.WriteString(" " + token.Role + token.Kind)
	}
	for _, child := range n.Children {
		out.WriteString(spell(child, text))
	}
	return out.String() + ")"
}

// compareWithWhole parses a text both ways, and returns what the first try made of it.
func compareWithWhole(t *testing.T, grammar *Grammar, text string) *abridged {
	t.Helper()
	var whole, alone Tree
	short := &abridged{misses: map[int]miss{}}
	if err := grammar.parseAsIs(text, &whole); err != nil || whole.Root.Faulty || !short.abridge(text, grammar, &alone.store) {
		t.Errorf("%q is no fair example: %v", text, err)
		return short
	}
	if err := grammar.parseAsIs(string(short.text), &alone); err != nil || short.attach(&alone) && alone.Root.Faulty {
		t.Errorf("%q does not parse as %q", text, short.text)
	}
	if got, want := spell(parse(t, grammar, text).Root, text), spell(whole.Root, text); got != want {
		t.Errorf("%q:\n got %s\nwant %s", text, got, want)
	}
	return short
}

func TestAbridgingAltersNoTree(t *testing.T) {
	for grammar, texts := range map[*Grammar][]string{
		Java: {
			"non-sealed class Größe extends Base { static void go(boolean flag) { var text = \"\"\"\n  two \\\"\"\" lines\n\"\"\"; char quote = '\\''; if (this.total != null) return; } }",
			"@interface Marked { /** \" */ int size() default 0x1Fp3; // '\n String path = \"a//b\"; }",
		},
		Python: {
			"async def load(path, *, flag=True):\n\t'''It's # here.'''\n\tawait first \\\n  .second(None)  # it's\n\treturn f'{path!r:>{width}}' 'more'\n",
			"match point:\n  case Point(left=0) if left is not False:\n    print >>out, ur'text', 10L\n",
		},
		Scala: {
			"object Main extends App {\n  val total = rows.map { case (left, _) => left }\n    .sum\n\n\n  def name_=(text: String) = if (true) null else this\n}\n",
			"enum Colour:\n  case Red, Green\n\ngiven Ordering[Colour] = ordering\nval tab = '\\t'\nval `odd  name` = 'symbol\n",
		},
	} {
		for _, text := range texts {
			compareWithWhole(t, grammar, text)
		}
	}
}
