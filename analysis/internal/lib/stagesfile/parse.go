// Package stagesfile reads and writes stages.txt, the list of stages that
// earlier tools exchange:
//
//	columnsOfFile: [id, feature_1, label]
//	------ start of pipeline0-----
//	node1: StringIndexer
//	inputs for node1:["feature_1"]
//	outputs for node1:["feature_1_index"]
//	------ end of pipeline0-----
package stagesfile

import (
	"encoding/json"
	"fmt"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// File is a parsed stages.txt. It never changes.
type File struct {
	pipelines []*pipeline
}

// header is one columnsOfFile line. It holds for the pipelines that follow it.
type header struct {
	source  string
	columns []name
	at      span.Span
}

type pipeline struct {
	name   string
	at     span.Span
	header *header
	nodes  []*node
	// unread are the lines that made no sense, each of which may hide a column.
	unread []lineage.Problem
}

type node struct {
	label, kind             string
	at                      span.Span
	inputs, labels, outputs []name
}

// name is a column's name where the file spells it.
type name struct {
	text    string
	at      span.Span
	literal bool
}

var (
	headerLine = lazy.Pattern(`(?i)^columnsOfFile\s*:`)
	startLine  = lazy.Pattern(`(?i)^-*\s*start of\s+(.*?)\s*-*$`)
	endLine    = lazy.Pattern(`(?i)^-*\s*end of\b`)
	listLine   = lazy.Pattern(`(?i)^(inputs|outputs)\s+for\s+(\w+)\s*:`)
	nodeLine   = lazy.Pattern(`(?i)^(node\w*)\s*:\s*(\S.*)$`)
	signature  = lazy.Pattern(`(?im)^\s*(columnsOfFile\s*:|-*\s*start of\s+pipeline)`)
)

// Is reports whether a text is a stages.txt.
func Is(text string) bool { return signature().MatchString(text) }

type parser struct {
	path, text string
	lineStarts []int
	// next is the offset of what has not been read.
	next     int
	file     File
	headers  map[string]*header
	header   *header
	open     *pipeline
	nodes    map[string]*node
	problems []lineage.Problem
}

// Parse reads a stages.txt. A line that it does not understand is a problem,
// and the rest goes on.
func Parse(path, text string) (*File, []lineage.Problem) {
	p := parser{path: path, text: text, lineStarts: []int{0}, headers: map[string]*header{}}
	for i := range len(text) {
		if text[i] == '\n' {
			p.lineStarts = append(p.lineStarts, i+1)
		}
	}
	p.header = &header{source: sourceName, at: span.Span{File: path}}
	for p.next < len(text) {
		p.line()
	}
	for _, pipeline := range p.file.pipelines {
		if pipeline.header.columns == nil {
			pipeline.header = p.header
		}
		pipeline.findLabels()
	}
	return &p.file, p.problems
}

func (p *parser) line() {
	raw, _, _ := strings.Cut(p.text[p.next:], "\n")
	line := strings.TrimSpace(raw)
	start := p.next + strings.Index(raw, line)
	p.next += len(raw) + 1
	at := p.span(start, start+len(line))
	if match := headerLine().FindString(line); match != "" {
		p.setHeader(p.list(start+len(match), at), at)
	} else if match := listLine().FindStringSubmatch(line); match != nil {
		p.setList(match[2], strings.EqualFold(match[1], "inputs"), p.list(start+len(match[0]), at), at)
	} else if match := nodeLine().FindStringSubmatch(line); match != nil {
		p.addNode(&node{label: match[1], kind: match[2], at: at})
	} else if match := startLine().FindStringSubmatch(line); match != nil {
		p.start(match[1], at)
	} else if endLine().MatchString(line) {
		p.open = nil
	} else if strings.Trim(line, "-") != "" {
		p.complain(at, "this line is no header, node or list of columns")
	}
}

const sourceName = "columnsOfFile"

// setHeader gives equal lists one source, so that one new header serves them all.
func (p *parser) setHeader(columns []name, at span.Span) {
	var key strings.Builder
	for _, column := range columns {
		key.WriteString(column.text + "\x00")
	}
	if p.headers[key.String()] == nil {
		source := sourceName
		if len(p.headers) > 0 {
			source = fmt.Sprint(sourceName, len(p.headers)+1)
		}
		p.headers[key.String()] = &header{source: source, columns: columns, at: at}
	}
	p.header = p.headers[key.String()]
	if p.open != nil && len(p.open.nodes) == 0 {
		p.open.header = p.header
	}
}

func (p *parser) start(name string, at span.Span) {
	p.open, p.nodes = &pipeline{name: name, at: at, header: p.header}, map[string]*node{}
	p.file.pipelines = append(p.file.pipelines, p.open)
}

func (p *parser) addNode(n *node) {
	if p.open == nil {
		p.start(fmt.Sprint("pipeline", len(p.file.pipelines)), n.at)
	}
	p.nodes[strings.ToLower(n.label)] = n
	p.open.nodes = append(p.open.nodes, n)
}

func (p *parser) setList(label string, inputs bool, names []name, at span.Span) {
	switch n := p.nodes[strings.ToLower(label)]; {
	case n == nil || p.open == nil:
		p.complain(at, fmt.Sprintf("no line %q stands before this list", label+": KIND"))
	case inputs:
		n.inputs = append(n.inputs, names...)
	default:
		n.outputs = append(n.outputs, names...)
	}
}

var (
	listStart = lazy.Pattern(`^\s*\[`)
	// listItem takes a quoted or a bare name, and the comma after it.
	listItem = lazy.Pattern(`^[\s,]*(?:("(?:[^"\\\n]|\\.)*")|'([^'\n]*)'|([^\s,\]"][^,\]\r\n]*))`)
	listEnd  = lazy.Pattern(`^[\s,]*\]`)
)

// list reads names in brackets from an offset on, over as many lines as they take.
func (p *parser) list(offset int, at span.Span) []name {
	names := []name{}
	opening := listStart().FindString(p.text[offset:])
	if opening == "" {
		p.complain(at, "a list in brackets should follow the colon")
		return names
	}
	for offset += len(opening); ; {
		if closing := listEnd().FindString(p.text[offset:]); closing != "" {
			p.next = offset + len(closing)
			return names
		}
		match := listItem().FindStringSubmatchIndex(p.text[offset:])
		if match == nil || match[6] >= 0 && isStatement(p.text[offset+match[6]:offset+match[7]]) {
			p.complain(at, "this list is not closed with ]")
			p.next = max(p.next, offset)
			return names
		}
		if item := p.item(offset, match); item.text != "" {
			names = append(names, item)
		}
		offset += match[1]
	}
}

func isStatement(line string) bool {
	return headerLine().MatchString(line) || listLine().MatchString(line) || nodeLine().MatchString(line) ||
		strings.HasPrefix(line, "-") && (startLine().MatchString(line) || endLine().MatchString(line))
}

func (p *parser) item(offset int, match []int) name {
	switch {
	case match[2] >= 0:
		start, end := offset+match[2]+1, offset+match[3]-1
		text := p.text[start:end]
		_ = json.Unmarshal([]byte(p.text[start-1:end+1]), &text) // A bad escape stands for itself.
		return name{text, p.span(start, end), text == p.text[start:end]}
	case match[4] >= 0:
		return name{p.text[offset+match[4] : offset+match[5]], p.span(offset+match[4], offset+match[5]), true}
	}
	// The pattern's spaces are ASCII's, so a no-break space may still stand first.
	text := strings.TrimLeftFunc(p.text[offset+match[6]:offset+match[7]], unicode.IsSpace)
	start := offset + match[7] - len(text)
	text = strings.TrimSpace(text)
	return name{text, p.span(start, start+len(text)), true}
}

// span covers offsets on one line.
func (p *parser) span(start, end int) span.Span {
	line := sort.SearchInts(p.lineStarts, start+1)
	col := utf8.RuneCountInString(p.text[p.lineStarts[line-1]:start]) + 1
	return span.Span{File: p.path, Line: line, Col: col, EndLine: line, EndCol: col + utf8.RuneCountInString(p.text[start:end]), Start: start, End: end}
}

func (p *parser) complain(at span.Span, message string) {
	problem := lineage.Problem{At: at, Message: message}
	p.problems = append(p.problems, problem)
	if p.open != nil {
		p.open.unread = append(p.open.unread, problem)
	}
}
