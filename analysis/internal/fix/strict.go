package fix

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang"
	scalatext "faultline/analysis/internal/lang/scala"
	"faultline/analysis/internal/lang/syntax"
	"faultline/analysis/span"
)

var grammars = map[language]*syntax.Grammar{java: syntax.Java, scala: syntax.Scala, python: syntax.Python}

// verifySyntax parses each edited program again, more strictly than its evaluation does. SQL has only the one parser.
func (t *texts) verifySyntax(edits []edit) error {
	var faulty []string
	for where, sorted := range sortedByPart(edits) {
		at := span.Span{File: where.file, InCell: where.inCell, Cell: where.cell}
		grammar := t.grammarOf(at)
		if grammar == nil {
			continue
		}
		before, _ := t.at(at) // The edits were made from it.
		after, err := splice(before, sorted)
		if err != nil {
			return fmt.Errorf("%s: %w", where.file, err)
		}
		if faults := grammar.Faults(parsable(grammar, after)); faults > 0 && faults > grammar.Faults(parsable(grammar, before)) {
			faulty = append(faulty, where.file)
		}
	}
	if faulty != nil {
		return fmt.Errorf("%s would not compile after the edit", slices.Min(faulty))
	}
	return nil
}

func parsable(grammar *syntax.Grammar, text string) string {
	if grammar == syntax.Scala {
		return scalatext.ForGrammar(text)
	}
	return text
}

// grammarOf is that of the whole text which a place lies in, or nil.
func (t *texts) grammarOf(at span.Span) *syntax.Grammar {
	if at.InCell {
		return grammars[t.languageAt(at)]
	}
	return grammars[language(lang.Of(at.File).Name)]
}

// isBare reports whether a place in a program lies outside all strings, as the name in df.age does.
func (t *texts) isBare(text string, at span.Span) bool {
	grammar := grammars[t.languageAt(at)]
	if grammar == nil {
		return false
	}
	if grammar == syntax.Scala && strings.HasSuffix(text[:at.Start], "'") {
		return true // In SQL that would start a text, and no column's name.
	}
	if grammar != t.grammarOf(at) { // A cell of another language is kept as comments, so only its line can be read.
		line := lineUpTo(text, at.Start)
		return strings.Count(line, `"`)%2 == 0 && strings.Count(line, `'`)%2 == 0
	}
	tree, err := t.parsed(grammar, text)
	if err != nil {
		return false
	}
	for _, node := range slices.Backward(tree.Around(at.Start, at.End)) {
		if node.Is("interpolation") || strings.Contains(node.Kind, "string") {
			return node.Is("interpolation")
		}
	}
	return true
}

// parsed keeps the latest tree, since a file's places come together.
func (t *texts) parsed(grammar *syntax.Grammar, text string) (tree *syntax.Tree, err error) {
	if t.tree == nil || t.treeText != text {
		t.tree, err = grammar.Parse(parsable(grammar, text))
		t.treeText = text
	}
	return t.tree, err
}
