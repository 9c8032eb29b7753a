package notebook

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// export is how Databricks writes a notebook of one language.
type export struct{ language, comment string }

var exports = map[string]export{".py": {python, "#"}, ".scala": {scala, "//"}, ".sql": {sql, "--"}}

func isDatabricks(file, text string) bool {
	return strings.HasPrefix(text, exports[extension(file)].comment+" Databricks notebook source")
}

// readDatabricks splits an export into cells. They share the file's source, so
// that places are the file's own lines.
func readDatabricks(file, text string) (document, error) {
	e := exports[extension(file)]
	src := ir.NewSource(file, text)
	doc := document{language: e.language}
	var code strings.Builder
	start, at, wrapped := 0, 0, false
	flush := func() {
		c := cell{src: src, offset: start, code: code.String(), language: e.language}
		if wrapped {
			c = withCellMagic(c)
		}
		doc.cells = append(doc.cells, c)
		code.Reset()
		start, wrapped = at, false
	}
	for line := range strings.Lines(text) {
		at += len(line)
		magic := e.comment + " MAGIC"
		switch {
		case strings.HasPrefix(line, e.comment+" COMMAND ---"):
			flush()
		case at == len(line) || strings.HasPrefix(line, e.comment+" DBTITLE "):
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
