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
		{Java, "import a.bc.Row;\n  /* no */  frame.select(\"age\", 1e10); // no", `import x;` + "\n" + `  x.x("x", 1e10); `},
		{Java, "import static a.b.C.*; import a.b.*;", "import static a.b.C.*; import x.*;"},
		{Python, "if ready:  # no\n    name = rb'\\d' + f'{first}' + '#'  \n", "if x: \n    x = rb'\\d' + f'{first}' + 'x'\n"},
		{Scala, "import org.apache.spark.sql.{Row, functions}\ndef unary_! = null", "import x.{x, x}\ndef unary_! = null"},
		{Python, `f"{row["name"]}"`, ""},
		{Java, `"never closed`, ""},
	} {
		var short abridged
		if ok := short.abridge(test.text, test.grammar); ok != (test.want != "") || ok && string(short.text) != test.want {
			t.Errorf("%q: got %q, %t", test.text, short.text, ok)
		}
	}
}

// leaves spells a tree's nodes with no children, and the kinds of all.
func leaves(n *Node, text string) string {
	var out strings.Builder
	fmt.Fprintf(&out, "(%s %s %d", n.Role, n.Kind, n.Start)
	if len(n.Children) == 0 {
		out.WriteString(" " + n.Text(text))
	}
	for _, child := range n.Children {
		out.WriteString(leaves(child, text))
	}
	return out.String() + ")"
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
			whole, err := grammar.parseAsIs(text)
			var short abridged
			if err != nil || whole.Root.Faulty || !short.abridge(text, grammar) {
				t.Fatalf("%q is no fair example: %v", text, err)
			}
			if alone, _ := grammar.parseAsIs(string(short.text)); alone.Root.Faulty {
				t.Errorf("%q does not parse as %q", text, short.text)
			}
			if got, want := leaves(parse(t, grammar, text).Root, text), leaves(whole.Root, text); got != want {
				t.Errorf("%q:\n got %s\nwant %s", text, got, want)
			}
		}
	}
}
