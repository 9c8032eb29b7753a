package listing

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis/span"
)

func TestMarkCountsCodePoints(t *testing.T) {
	lines := Colour("a.py", "# 年\r\n\treturn f(\"年齢\", \"age\")\r\n")
	if len(lines) != 2 {
		t.Fatalf("got %d lines", len(lines))
	}
	want := Line{
		{Text: tab}, {Text: "return", Class: Keyword}, {Text: " f("}, {Text: `"年齢"`, Class: String}, {Text: ", "},
		{Text: `"`, Class: String}, {Text: "age", Class: String, Marked: true}, {Text: `"`, Class: String}, {Text: ")"},
	}
	if diff := cmp.Diff(want, lines[1].Shown(2, span.Span{Line: 2, Col: 18, EndLine: 2, EndCol: 21})); diff != "" {
		t.Error(diff)
	}
}

func TestLongLineIsCutAroundItsMark(t *testing.T) {
	line := Colour("a.txt", strings.Repeat("x", 5000)+"age"+strings.Repeat("y", 5000))[0]
	shown := line.Shown(1, span.Span{Line: 1, Col: 5001, EndLine: 1, EndCol: 5004})
	if !slices.Contains(shown, Token{Text: "age", Marked: true}) {
		t.Errorf("the mark is lost in %v", shown)
	}
	if length := len(shown[1].Text) + len(shown[3].Text); length > longestLine {
		t.Errorf("%d characters are drawn", length)
	}
}
