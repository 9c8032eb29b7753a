package notebook

import (
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

type zeppelinNote struct {
	Paragraphs []struct {
		Text   string `json:"text"`
		Config struct {
			Enabled *bool `json:"enabled"`
		} `json:"config"`
	} `json:"paragraphs"`
	Interpreter string `json:"defaultInterpreterGroup"`
}

var (
	// paragraphs tells a note from other JSON that has paragraphs, such as a text corpus.
	paragraphs = lazy.Pattern(`^\s*\{\s*"paragraphs"\s*:\s*\[\s*\{`)
	noteFields = lazy.Pattern(`"(dateUpdated|jobName|editorMode|colWidth)"\s*:|"text"\s*:\s*"%[a-z]`)
	// interpreter is a paragraph's first word, as in %spark.pyspark(pool=a).
	interpreter = lazy.Pattern(`^\s*%([\w.]+)(\([^)\n]*\))?`)
	sparkGroup  = lazy.Pattern(`^(spark|livy)\d*`)
)

func isZeppelin(file, text string) bool {
	head := text[:min(len(text), HeadSize)]
	return extension(file) == ".zpln" || paragraphs().MatchString(head) && noteFields().MatchString(head)
}

// readZeppelin counts paragraphs as cells. The note's language is that of its first program.
func readZeppelin(file, text string) (document, error) {
	var note zeppelinNote
	if err := decode(text, &note); err != nil {
		return document{}, err
	}
	usual := scala
	if note.Interpreter != "" {
		usual = interpreterLanguage(note.Interpreter)
	}
	var doc document
	for i, p := range note.Paragraphs {
		if p.Config.Enabled != nil && !*p.Config.Enabled {
			continue
		}
		c := cell{src: ir.NewCell(file, i, p.Text), code: p.Text, language: usual}
		if m := interpreter().FindStringSubmatch(p.Text); m != nil {
			c.language, c.code = interpreterLanguage(m[1]), blank(m[0])+p.Text[len(m[0]):]
		}
		if doc.language == "" && (c.language == python || c.language == scala) {
			doc.language = c.language
		}
		doc.cells = append(doc.cells, c)
	}
	return doc, nil
}

// interpreterLanguage knows Spark's interpreters. %jdbc.sql and the like run elsewhere.
func interpreterLanguage(name string) string {
	switch strings.TrimPrefix(sparkGroup().ReplaceAllString(name, ""), ".") {
	case "", "spark", "scala":
		return scala
	case "pyspark", "ipyspark", "pyspark3", "python":
		return python
	case "sql":
		return sql
	case "md":
		return prose
	}
	return other
}
