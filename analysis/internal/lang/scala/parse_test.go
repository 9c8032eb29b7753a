package scala

import (
	"slices"
	"testing"

	"faultline/analysis/internal/lang/ir"
)

func TestDeclares(t *testing.T) {
	for text, want := range map[string][]string{
		"package a\n/* class No /* nested */ class Nor */\ncase class A(val b: Int) { def c = \"}\" }\nobject `B c` { s\"${ {1} }\" }\ntrait D": {"A", "B c", "D"},
		"package a\npackage object b extends C {\n  val d = 1\n  def e = { val f = '{' }\n}":                                                    {"b", "d", "e"},
		"object A:\n  val b = 1\n\n@main def run() = 1\nenum C:\n  case D":                                                                      {"A", "run", "C"},
	} {
		if got := Declares(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestWhatTheGrammarRejects(t *testing.T) {
	for _, text := range []string{
		`df.select($"a", $"b${c}").withColumn($(out), s"${$(in)}")`,
		`xs.map { s: Integer => (s / 100.0).round }`,
		"xs.map { s: Seq[Int] =>\nval a = 1\na }",
		"val page = <a href={b}><a>c</a>\n<br/></a>\nval d = 1",
		"for (a ← b) yield a match { case c ⇒ c → 1 }",
		"def f(a: List[T] forSome { type T }) = 1",
		":paste\nval a = 1",
		"#!/usr/bin/env scala\nval a = b \\\n  .c",
		"object A {\n    val a = b\n\n  // c\n\n  .d\ndef e = 1\n}",
		`val a = """\"""; val b = raw"\d$$"`,
		"class A extends B(1)(2) with C",
		"val end = a.open + given.size; val enum = 1",
		"val a = 1\rval b = 2",
	} {
		if file := Parse("a.scala", text); len(file.Problems) > 0 {
			t.Errorf("%q: %s at %s", text, file.Problems[0].Message, file.Problems[0].Span())
		}
	}
}

func TestSyntaxErrorSparesTheRest(t *testing.T) {
	file := Parse("a.scala", "package p\nobject A {\n def f = g(1 2 ,, ])\n}\nobject B { def h = 1 }")
	if len(file.Problems) == 0 || file.Problems[0].Span().Line != 3 {
		t.Errorf("got problems %v", file.Problems)
	}
	if file.Script || !slices.ContainsFunc(file.Funcs, func(fn *ir.Func) bool { return fn.Name == "h" }) {
		t.Errorf("got script %v with functions %v", file.Script, file.Funcs)
	}
}

func TestCellKeepsItsPlace(t *testing.T) {
	source := ir.NewSource("a.scala", "%scala\nf(\"a\")")
	nodes, problems := Cell(source, 7, source.Text[7:])
	if got := nodes[0].(*ir.Call).Args[0].Value.Where().Span(); got.Line != 2 || got.Col != 4 || problems != nil {
		t.Errorf("got %s with problems %v", got, problems)
	}
}
