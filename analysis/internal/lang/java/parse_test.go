package java

import (
	"slices"
	"testing"

	"faultline/analysis/internal/lang/ir"
)

func TestDeclares(t *testing.T) {
	const text = `package a.record; import b.C;
	/* class No */ // enum Nor
	@Uses(X.class) public final class A<T> { class Inner {} String s = "}"; char c = '}'; }
	interface B {} enum C { D } record E(int a) {} @interface F {}`
	if got, want := Declares(text), []string{"A", "B", "C", "E", "F"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDeclarations(t *testing.T) {
	file := Parse("A.java", `package a.b;
	class A { public static void main(String[] args) {} Dataset<Row> f(int[] a, String... b) { return null; } }`)
	if file.Package != "a.b" || len(file.Funcs) != 2 || !file.Funcs[0].Main || file.Funcs[1].Main {
		t.Fatalf("got package %q and functions %v", file.Package, file.Funcs)
	}
	f := file.Funcs[1]
	if f.Result.Args[0].Name != "Row" || f.Params[0].Type.Name != "Array" || !f.Params[1].Rest || f.Span().Line != 2 {
		t.Errorf("got %+v", f)
	}
}

func TestSyntaxErrorSparesTheRest(t *testing.T) {
	file := Parse("A.java", "class A {\n void f() { a(); b( ??? ); c(); }\n void g() { d(); } }")
	if len(file.Problems) != 1 || file.Problems[0].Span().Line != 2 {
		t.Errorf("got problems %v", file.Problems)
	}
	var seen []string
	ir.Walk(file.Body[0], func(node ir.Node) bool {
		switch n := node.(type) {
		case *ir.Call:
			seen = append(seen, ir.CalleeName(n))
		case *ir.Opaque:
			seen = append(seen, "?")
		}
		return true
	})
	if want := []string{"a", "b", "?", "c", "d"}; !slices.Equal(seen, want) {
		t.Errorf("got %v, want %v", seen, want)
	}
}
