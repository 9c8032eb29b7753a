package syntax

import (
	"reflect"
	"strings"
	"testing"

	sitter "github.com/smacker/go-tree-sitter"
)

func parse(t *testing.T, grammar *Grammar, text string) *Tree {
	t.Helper()
	tree, err := grammar.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func TestKindsAndRoles(t *testing.T) {
	for _, test := range []struct {
		grammar    *Grammar
		text, want string
	}{
		{Java, "", "(program)"},
		{Java, "f(/* none */ a);", "(program (expression_statement (method_invocation name: (identifier) arguments: (argument_list (identifier)))))"},
		{Python, "a \\\n  .b # c\n", "(module (expression_statement (attribute object: (identifier) attribute: (identifier))))"},
		{Scala, "val a = 1 // b", "(compilation_unit (val_definition pattern: (identifier) value: (integer_literal)))"},
	} {
		tree := parse(t, test.grammar, test.text)
		if got := tree.Root.String(); got != test.want || len(tree.Errors) > 0 {
			t.Errorf("%q: got %s with faults %v", test.text, got, tree.Errors)
		}
	}
}

func TestOffsetsAndTokens(t *testing.T) {
	const text = "é\nx = a + b"
	tree := parse(t, Python, text)
	sum := tree.Root.Child(1).Child(-1).Field("right")
	if sum.Text(text) != "a + b" || !sum.Field("operator").Is("+") || !sum.Has("+") || sum.Field("none").Child(0) != nil {
		t.Errorf("got %s at %q", sum, sum.Text(text))
	}
}

func TestFaults(t *testing.T) {
	tree := parse(t, Java, "class A { int a = 1 }\nclass B {}")
	if len(tree.Errors) != 1 || tree.Errors[0].Message != `syntax error: missing ";"` {
		t.Errorf("got %v", tree.Errors)
	}
	if !tree.Root.Child(0).HasError || tree.Root.Child(1).HasError {
		t.Error("only the first class should be faulty")
	}
}

func TestDepthIsBounded(t *testing.T) {
	tree := parse(t, Python, strings.Repeat("(", 10000)+"1"+strings.Repeat(")", 10000))
	if len(tree.Errors) != 1 || tree.Errors[0].Message != "nested too deeply" {
		t.Errorf("got %v", tree.Errors)
	}
}

func BenchmarkJava(b *testing.B) {
	text := "class A {" + strings.Repeat("void f(int a) { df.select(col(\"a\"), g(a + 1)).show(); }\n", 1000) + "}"
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Java.Parse(text); err != nil {
			b.Fatal(err)
		}
	}
}

func TestTheCursorIsAsLargeAsTreeSitters(t *testing.T) {
	if theirs := reflect.TypeFor[sitter.TreeCursor]().Field(0).Type.Elem().Size(); theirs != cursorSize {
		t.Errorf("flatten.h gives TSTreeCursor %d bytes, and tree-sitter %d", cursorSize, theirs)
	}
}
