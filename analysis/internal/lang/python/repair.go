package python

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/syntax"
	"faultline/analysis/internal/lazy"
)

// hole is a statement that was cut out because it does not parse.
type hole struct {
	start        int
	text, reason string
}

// logicalLine is a statement or a block's header, however many lines it spans.
type logicalLine struct {
	start, end, indent int
}

// repair cuts out each statement that does not parse on its own, and leaves a 0
// in its place. The grammar's own recovery would make `a = 1` of
//
//	a = <FILL IN>
//	b = 1
//
// It also joins the lines inside brackets, some of which the grammar misreads.
func repair(code string) (string, []hole) {
	out := []byte(code)
	lines := logicalLines(out)
	var holes []hole
	for i := 0; i < len(lines); i++ {
		first := lines[i]
		text := string(out[first.start:first.end])
		reason := faultOf(text)
		if reason == "" {
			continue
		}
		for strings.HasSuffix(text, ":") && i+1 < len(lines) && belongsTo(first, lines[i+1], out) {
			i++
		}
		cut := out[first.start:lines[i].end]
		holes = append(holes, hole{first.start, string(cut), reason})
		fill(cut)
		cut[0] = '0'
	}
	return string(out), holes
}

func fill(text []byte) {
	for i := range text {
		text[i] = ' '
	}
}

var laterClause = lazy.Pattern(`^(elif|else|except|finally)\b`)

func belongsTo(header, line logicalLine, code []byte) bool {
	return line.indent > header.indent || line.indent == header.indent && laterClause().Match(code[line.start:line.end])
}

// faultOf parses a logical line with just enough around it to make it whole.
func faultOf(line string) string {
	clause := laterClause().FindString(line)
	whole := line
	if strings.HasSuffix(line, ":") {
		whole += " 0"
	}
	switch {
	case clause == "elif" || clause == "else":
		whole = "if 0: 0\n" + whole
	case clause != "":
		whole = "try: 0\n" + whole
	case strings.HasPrefix(line, "try:") || strings.HasPrefix(line, "try "):
		whole += "\nfinally: 0"
	case strings.HasPrefix(line, "@"):
		whole += "\ndef f(): 0"
	case strings.HasPrefix(line, "match ") && whole != line:
		whole = line + "\n case 0: 0"
	case strings.HasPrefix(line, "case ") && strings.Contains(line, ":"):
		whole = "match 0:\n " + whole
	}
	tree, err := syntax.Python.Parse(whole + "\n")
	if err != nil {
		return err.Error()
	}
	if len(tree.Errors) > 0 {
		return tree.Errors[0].Message
	}
	return ""
}

// logicalLines splits code, and blanks its comments and the line ends inside brackets.
func logicalLines(code []byte) []logicalLine {
	var lines []logicalLine
	// Each bracket that never closes costs a pass over the rest, so only so many get one.
	searches := 100
	lineStart := 0
	for i := 0; i < len(code); i++ {
		switch code[i] {
		case '\n':
			lineStart = i + 1
			continue
		case ' ', '\t', '\r', '\f':
			continue
		}
		limit := len(code)
		if searches == 0 {
			limit = nextAtIndent(code, i, i-lineStart)
		}
		end, closed := scanLine(code[:limit], i, false)
		if !closed && searches > 0 {
			searches--
			limit = nextAtIndent(code, i, i-lineStart)
			end, _ = scanLine(code[:limit], i, false)
		}
		scanLine(code[:end], i, true)
		if length := len(strings.TrimRight(string(code[i:end]), " \t\r\n")); length > 0 {
			lines = append(lines, logicalLine{i, i + length, i - lineStart})
		}
		i = max(i, end-1)
	}
	return lines
}

// nextAtIndent finds the line end before the next line that is indented no further.
func nextAtIndent(code []byte, from, indent int) int {
	for i := from; i < len(code); i++ {
		if code[i] != '\n' {
			continue
		}
		j := i + 1
		for j < len(code) && (code[j] == ' ' || code[j] == '\t') {
			j++
		}
		if j < len(code) && j-i-1 <= indent && !strings.ContainsRune("\r\n#)]}", rune(code[j])) {
			return i
		}
	}
	return len(code)
}

// scanLine finds the end of the logical line at start, and whether its brackets close.
func scanLine(code []byte, start int, join bool) (end int, closed bool) {
	depth := 0
	for i := start; i < len(code); i++ {
		from := i
		switch code[i] {
		case '"', '\'':
			i = stringEnd(code, i) - 1
			continue
		case '(', '[', '{':
			depth++
			continue
		case ')', ']', '}':
			depth--
			continue
		case '#':
			for i+1 < len(code) && code[i+1] != '\n' {
				i++
			}
		case '\\':
			if i+1 < len(code) && code[i+1] == '\r' {
				i++
			}
			if i+1 == len(code) || code[i+1] != '\n' {
				continue
			}
			i++
		case '\n':
			if depth <= 0 {
				return i, true
			}
		default:
			continue
		}
		if join {
			fill(code[from : i+1])
		}
	}
	return len(code), depth <= 0
}

// stringEnd is the index after the string whose quote is at start. One that is
// never closed ends with its line.
func stringEnd(code []byte, start int) int {
	quote := code[start : start+1]
	if start+2 < len(code) && code[start+1] == code[start] && code[start+2] == code[start] {
		quote = code[start : start+3]
	}
	for i := start + len(quote); i < len(code); i++ {
		switch {
		case code[i] == '\\':
			if i++; i < len(code) && code[i] == '\r' {
				i++
			}
		case code[i] == '\n' && len(quote) == 1:
			return i
		case slices.Equal(code[i:min(i+len(quote), len(code))], quote):
			return i + len(quote)
		}
	}
	return len(code)
}

var (
	assignedNames = lazy.Pattern(`(?m)^\s*(?:(?:def|class) +(\w+)|\(?([\w, ]+)\)? *[-+|]?=[^=])`)
	changedNames  = lazy.Pattern(`(?m)^\s*([A-Za-z_]\w*)[.\[]`)
	identifier    = lazy.Pattern(`[A-Za-z_]\w*`)
)

// unparsed stands for a statement that does not parse. What it seems to assign
// is unknown from here on, and what it seems to change goes to an unknown call.
func unparsed(at ir.Pos, text, reason string) ir.Node {
	unknown := func() ir.Node { return &ir.Opaque{Pos: at, Reason: reason} }
	out := block(at)
	for _, m := range changedNames().FindAllStringSubmatch(text, -1) {
		name := &ir.Name{Pos: at, Name: m[1]}
		out.Body = append(out.Body, call(at, unknown(), name), op(at, OpForget, name))
	}
	for _, m := range assignedNames().FindAllStringSubmatch(text, -1) {
		for _, name := range identifier().FindAllString(m[1]+m[2], -1) {
			out.Body = append(out.Body, declare(&ir.Name{Pos: at, Name: name}, unknown()))
		}
	}
	if len(out.Body) == 0 {
		return unknown()
	}
	return out
}

// holeAt finds the hole whose 0 is at an offset.
func (l *lowerer) holeAt(start int) (hole, bool) {
	i, found := slices.BinarySearchFunc(l.holes, start, func(h hole, start int) int { return h.start - start })
	if !found {
		return hole{}, false
	}
	return l.holes[i], true
}
