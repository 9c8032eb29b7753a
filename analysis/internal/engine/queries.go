package engine

import (
	"maps"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/internal/sql"
	"faultline/analysis/span"
)

// Mentioning lists the files of code that have a word.
func (p *Program) Mentioning(word string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.units)), func(path string) bool {
		u := p.units[path]
		return !u.isProgram() || !u.mentions(func(other string) bool { return other == word })
	})
}

// otherCode are the extensions of files that may hold SQL, and are not parsed.
var otherCode = words.Of(`.sh .bash .ksh .r .rmd .kt .kts .groovy .js .ts .go .cs .rb .php .q .j2 .jinja .jinja2 .yml .yaml .tf .lkml`)

// Passages lists what jobs hand to code that is not followed, and then all SQL that is written in those files which have
// a word for one of some tables and for one of some columns, in lower case. With no columns, any file will do.
func (e *Evaluation) Passages(tables, columns words.Set) (found []sql.Passage) {
	for _, ran := range e.order {
		found = append(found, e.jobs[ran].Passages...)
	}
	p := e.program
	written := make([][]sql.Passage, len(p.files.Files))
	parallel.Each(len(written), func(i int) {
		file := p.files.Files[i]
		switch u := p.units[file.Path]; {
		case p.files.Only != "" && p.files.Only != file.Path:
		case u != nil && u.isProgram():
			if !p.isTest(u) && u.mayQuery() && hasBoth(u.text, tables, columns) {
				written[i] = u.passages()
			}
		case (otherCode[extension(file.Path)] || strings.HasSuffix(file.Path, ".lvdash.json") || path.Base(file.Path) == "Makefile") && !catalog.InTestFolder(file.Path):
			if source := p.source(file.Path); source != nil && sql.MayQuery(source.Text) && hasBoth(source.Text, tables, columns) {
				written[i] = passagesIn(source.Pos(0, 0), source.Text)
			}
		}
	})
	return append(found, slices.Concat(written...)...)
}

func hasBoth(text string, tables, columns words.Set) bool {
	hasTable, hasColumn := false, len(columns) == 0
	for word := range words.In(escapes.Replace(words.Fold(text))) {
		if hasTable, hasColumn = hasTable || tables[word], hasColumn || columns[word]; hasTable && hasColumn {
			return true
		}
	}
	return false
}

var (
	// escapes part words, in JSON and in a string of a program.
	escapes = strings.NewReplacer(`\n`, "  ", `\t`, "  ")
	// noSQL matches a line of comment, and the gap between two lines in a list of JSON.
	noSQL = lazy.Pattern(`(?m)^[ \t]*(?:#|//|--).*|\\n",\s*"`)
)

// passagesIn takes each stretch between semicolons for one, in code that is not parsed.
func passagesIn(at ir.Pos, code string) (found []sql.Passage) {
	text := noSQL().ReplaceAllStringFunc(code, func(match string) string { return strings.Repeat(" ", len(match)) })
	start := int(at.Start)
	for statement := range strings.SplitAfterSeq(escapes.Replace(text), ";") {
		if passage := sql.PassageIn(statement); passage.Tables != nil {
			passage.Places = []span.Span{at.Src.Pos(start+passage.Start, start+len(statement)).Span()}
			found = append(found, passage)
		}
		start += len(statement)
	}
	return found
}

// passages are the program's strings that look like SQL, and those in a notebook's cells of other languages.
func (u *unit) passages() (found []sql.Passage) {
	isDocumentation := map[ir.Node]bool{}
	noteDocumentation := func(body []ir.Node) {
		for _, statement := range body {
			_, isDocumentation[statement] = statement.(*ir.String)
		}
	}
	file := u.file()
	noteDocumentation(file.Body)
	for _, node := range file.Body {
		ir.Walk(node, func(node ir.Node) bool {
			if block, ok := node.(*ir.Block); ok && !u.isJVM {
				noteDocumentation(block.Body)
			}
			text, isText := spelling(node)
			if !isText || isDocumentation[node] {
				return !isText
			}
			passage := sql.PassageIn(text)
			if passage.Places = []span.Span{node.Where().Span()}; passage.Tables != nil {
				found = append(found, passage)
			}
			return false
		})
	}
	if u.isNotebook {
		for at, code := range notebook.Read(u.Path, u.text).OtherCode {
			found = append(found, passagesIn(at, code)...)
		}
	}
	return found
}

// spelling gives the text of a string, an interpolated one or a sum of them, with ${} for each other part.
func spelling(node ir.Node) (text string, isText bool) {
	var parts []ir.Node
	switch n := node.(type) {
	case *ir.String:
		return n.Value, true
	case *ir.Template:
		parts = n.Parts
	case *ir.Op:
		if n.Name == "+" {
			parts = n.Args
		}
	}
	if parts == nil {
		return "${}", false
	}
	var all strings.Builder
	for _, part := range parts {
		piece, known := spelling(part)
		isText = isText || known
		all.WriteString(piece)
	}
	return all.String(), isText
}
