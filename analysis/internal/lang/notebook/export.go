package notebook

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// Databricks and Fabric keep a notebook as a file of its language, with comments between the cells.

// export is how a notebook of one language is written.
type export struct{ language, comment string }

var exports = map[string]export{".py": {python, "#"}, ".scala": {scala, "//"}, ".sql": {sql, "--"}}

var (
	exportHeaders = []string{" Databricks notebook source", " Fabric notebook source", " Synapse Analytics notebook source"}
	cellBorders   = []string{" COMMAND ---", " CELL ***", parametersBorder, " MARKDOWN ***", " METADATA ***"}
)

var bareMagic = lazy.Pattern(`^ ?%(?:sql|py|python|scala|md)\s*$`)

const parametersBorder = " PARAMETERS CELL ***"

// marked reports whether a text starts with a comment that starts with one of some marks.
func (e export) marked(text string, marks ...string) bool {
	rest, isComment := strings.CutPrefix(text, e.comment)
	return isComment && slices.ContainsFunc(marks, func(mark string) bool { return strings.HasPrefix(rest, mark) })
}

func isExport(file, text string) bool { return exports[extension(file)].marked(text, exportHeaders...) }

// readExport splits an export into cells. They share the file's source, so
// that places are the file's own lines.
func readExport(file, text string) (document, error) {
	e := exports[extension(file)]
	src := ir.NewSource(file, text)
	doc := document{language: e.language}
	next := cell{src: src, language: e.language, synapse: !e.marked(text, exportHeaders[0])}
	var code strings.Builder
	at, wrapped, inScriptBlock := 0, false, false
	flush := func() {
		// Some exports have had their MAGIC prefixes taken off.
		if next.code = code.String(); wrapped || strings.HasPrefix(strings.TrimSpace(next.code), "%") {
			doc.cells = append(doc.cells, withCellMagic(next))
		} else {
			doc.cells = append(doc.cells, next)
		}
		code.Reset()
		next.offset, wrapped = at, false
	}
	for line := range strings.Lines(text) {
		if !wrapped && bareMagic().MatchString(line) && strings.TrimSpace(code.String()) != "" {
			flush() // The border before it has gone with the prefixes.
		}
		at += len(line)
		magic := e.comment + " MAGIC"
		switch {
		case e.marked(line, cellBorders...):
			flush()
			next.parameters = e.marked(line, parametersBorder)
		case e.marked(line, " ///"): // The notebook's environment stands between two such lines.
			inScriptBlock = e.marked(line, " /// script")
			code.WriteString(blank(line))
		case at == len(line) || inScriptBlock && e.marked(line, "") || e.marked(line, " DBTITLE "):
			code.WriteString(blank(line))
		case strings.HasPrefix(line, magic) && (wrapped || strings.TrimSpace(code.String()) == ""):
			wrapped = true
			code.WriteString(blank(magic) + line[len(magic):])
		default:
			code.WriteString(line)
		}
	}
	flush()
	return doc, nil
}
