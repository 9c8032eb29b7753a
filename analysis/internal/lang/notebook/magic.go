package notebook

import (
	"strings"

	"faultline/analysis/internal/lazy"
)

// blank turns all but line ends into spaces, byte for byte.
func blank(text string) string {
	out := []byte(text)
	for i, b := range out {
		if b != '\n' && b != '\r' {
			out[i] = ' '
		}
	}
	return string(out)
}

// cellLanguages are the magics that give a cell its language. Jupyter writes
// them with two percent signs, and Databricks with one.
var cellLanguages = map[string]string{
	"python": python, "pyspark": python, "py": python, "local": python,
	"scala": scala,
	"sql":   sql, "sparksql": sql,
	"sh": other, "fs": other, "r": other,
	"md": prose, "md-sandbox": prose, "markdown": prose, "html": prose, "skip": prose,
}

// wrappers are the magics that run the code they are given.
var wrappers = map[string]bool{"time": true, "timeit": true, "capture": true, "prun": true, "memit": true, "spark": true, "pretty": true}

var (
	cellMagic = lazy.Pattern(`^(?:\s*#[^\n]*\n)*\s*(%%?)([A-Za-z][\w-]*)([^\n]*)`)
	sqlOption = lazy.Pattern(`(-c|--context)\s+sql\b`)
	// sqlStart tells a query on the magic's own line from the magic's options.
	sqlStart = lazy.Pattern(`(?i)^\s*(select|with|create|insert|merge|drop|alter|use|update|delete|from|describe|show|cache)\b`)
)

// withCellMagic applies the magic at the start of a cell, and blanks it.
func withCellMagic(c cell) cell {
	m := cellMagic().FindStringSubmatch(c.code)
	if m == nil {
		return c
	}
	double, name, rest := m[1] == "%%", strings.ToLower(m[2]), m[3]
	end := len(m[0])
	language, known := cellLanguages[name]
	switch {
	case name == "run" && isLoneRun(c.code[end-len(rest):]):
		c.language, end = include, end-len(rest)
	case known:
		c.language = language
		if !double || sqlStart().MatchString(rest) {
			end -= len(rest)
		}
	case !double:
		if c.language == sql {
			c.language = other
		}
		return c
	case name == "spark" && sqlOption().MatchString(rest):
		c.language = sql
	case name == "spark" && c.synapse:
		c.language = scala
	case !wrappers[name]:
		c.language = other
	}
	c.code = blank(c.code[:end]) + c.code[end:]
	return c
}

// isLoneRun reports whether nothing but a path and widget values follow a %run.
// Databricks lets the path stand on a later line.
func isLoneRun(rest string) bool {
	count := 0
	for line := range strings.Lines(rest) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '$' {
			count++
		}
	}
	return count == 1
}

// magic is a line magic, with the range of its arguments.
type magic struct {
	name       string
	start, end int
}

var (
	lineMagic = lazy.Pattern(`^%{1,2}([A-Za-z]\w*)[ \t]*`)
	// assigned is `files = !ls` or `t = %time f()`, up to the magic.
	assigned = lazy.Pattern(`^([\w., ()]+=\s*)(!|%[A-Za-z])`)
	help     = lazy.Pattern(`^(\?\??[\w.*%]+|[\w.*]+(\(\))?\?\??)$`)
	// automagic is a magic that IPython accepts with no percent sign.
	automagic = lazy.Pattern(`^((pip3?|conda) +(install|uninstall|list|show|freeze)\b|(cd|ls|cat|mkdir) +[\w/~."'-][^=(]*$)`)
	// replCommand is a command of Scala's shell, or Almond's way to load a library.
	replCommand = lazy.Pattern(`^(:[a-z]+\b|import \$(ivy|cp|file|repo)\b)`)
)

// blankMagics returns code that a parser accepts, of the same length, and the
// line magics that were in it.
func blankMagics(code, language string) (string, []magic) {
	var out strings.Builder
	var magics []magic
	scan := scanner{comment: "#"}
	if language == scala {
		scan.comment = "//"
	}
	continued := false
	for line := range strings.Lines(code) {
		text := strings.TrimSpace(line)
		indent := strings.Index(line, text)
		plain := text
		switch {
		case continued:
			plain = blank(text)
		case scan.atStatement():
			plain = unmagic(text, language)
			if m := lineMagic().FindStringSubmatch(text); m != nil {
				at := out.Len() + indent
				magics = append(magics, magic{m[1], at + len(m[0]), at + len(text)})
			}
		}
		continued = plain != text && strings.HasSuffix(text, `\`) && !strings.HasSuffix(plain, `\`)
		scan.line(plain)
		out.WriteString(line[:indent] + plain + line[indent+len(text):])
	}
	return out.String(), magics
}

// unmagic rewrites one trimmed line. In Python a 0 takes the magic's place, so
// that the indentation stays and no block is left empty.
func unmagic(text, language string) string {
	m := lineMagic().FindStringSubmatch(text)
	if language == scala {
		if m != nil || replCommand().MatchString(text) {
			return blank(text)
		}
		return text
	}
	if m != nil && m[1] == "time" && len(m[0]) < len(text) {
		return "0;" + blank(m[0][2:]) + text[len(m[0]):]
	}
	if m != nil || strings.HasPrefix(text, "!") || strings.HasPrefix(text, "%") || help().MatchString(text) || automagic().MatchString(text) {
		return "0" + blank(text[1:])
	}
	if a := assigned().FindStringSubmatch(text); a != nil {
		value := text[len(a[1]):]
		if rest, timed := strings.CutPrefix(value, "%time "); timed {
			return a[1] + blank("%time ") + rest
		}
		// IPython's own name for the last output: nothing defines it, so it is unknown.
		return a[1] + "_" + blank(value[1:])
	}
	return text
}

// scanner follows strings and brackets, since a line inside them may start with
// an operator:
//
//	print("%d rows"
//	      % n)
type scanner struct {
	comment string
	quote   string
	depth   int
	joined  bool
}

func (s *scanner) atStatement() bool { return s.quote == "" && s.depth == 0 && !s.joined }

func (s *scanner) line(text string) {
	s.joined = false
	for i := 0; i < len(text); i++ {
		rest := text[i:]
		switch c := text[i]; {
		case c == '\\':
			s.joined = len(rest) == 1
			i++
		case s.quote != "":
			if strings.HasPrefix(rest, s.quote) {
				i += len(s.quote) - 1
				s.quote = ""
			}
		case strings.HasPrefix(rest, s.comment):
			return
		case strings.HasPrefix(rest, `"""`) || strings.HasPrefix(rest, `'''`):
			s.quote = rest[:3]
			i += 2
		case c == '"' || c == '\'' && s.comment == "#":
			s.quote = rest[:1]
		case c == '(' || c == '[' || c == '{':
			s.depth++
		case c == ')' || c == ']' || c == '}':
			s.depth = max(s.depth-1, 0)
		}
	}
	if len(s.quote) == 1 && !s.joined {
		s.quote = ""
	}
}
