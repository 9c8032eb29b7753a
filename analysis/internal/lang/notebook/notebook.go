// Package notebook reads the notebooks of Jupyter, Databricks, Synapse, Fabric and
// Zeppelin as programs that run from top to bottom. It knows the formats
// and their magics, and leaves the code in the cells to the front ends.
package notebook

import (
	"errors"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
)

// The languages of cells. The first two are also the names of front ends.
const (
	python = "python"
	scala  = "scala"
	sql    = "sql"
	// include is a cell that holds nothing but a %run.
	include = "run"
	// other is code that is not followed, such as a shell script or R.
	other = "other"
	prose = "prose"
)

// Lower lowers the code of one cell. The code is as long as the text at offset
// in src, and differs from it only where magics were blanked.
type Lower func(src *ir.Source, offset int, code string) ([]ir.Node, []ir.Problem)

// Languages are the front ends for cells. A cell whose front end is nil is a Problem.
type Languages struct {
	Python, Scala Lower
}

// cell is a stretch of a source in one language.
type cell struct {
	src      *ir.Source
	offset   int
	code     string
	language string
	// parameters says that its variables are the notebook's parameters.
	parameters bool
	// synapse says that it is Synapse's or Fabric's, where %%spark means Scala.
	synapse bool
}

func (c cell) pos(start, end int) ir.Pos { return c.src.Pos(c.offset+start, c.offset+end) }

func (c cell) isFollowed() bool { return c.language != other && c.language != prose }

// document is a notebook of any format, reduced to its code.
type document struct {
	language string
	cells    []cell
}

// format is one way to store a notebook.
type format struct {
	extensions []string
	is         func(file, text string) bool
	read       func(file, text string) (document, error)
}

var formats = []format{
	{[]string{".ipynb"}, func(string, string) bool { return true }, readJupyter},
	{[]string{".py", ".scala", ".sql"}, isExport, readExport},
	{[]string{".json"}, isSynapse, readJupyter},
	{[]string{".zpln", ".json"}, isZeppelin, readZeppelin},
}

func extension(file string) string { return strings.ToLower(path.Ext(file)) }

func (f format) names(file string) bool { return slices.Contains(f.extensions, extension(file)) }

func formatOf(file, text string) (format, bool) {
	for _, f := range formats {
		if f.names(file) && f.is(file, text) {
			return f, true
		}
	}
	return format{}, false
}

// MayBe reports whether a file of this name can be a notebook.
func MayBe(file string) bool {
	return slices.ContainsFunc(formats, func(f format) bool { return f.names(file) })
}

// Is reports whether a file is a notebook. The first HeadSize bytes of its text are enough.
func Is(file, text string) bool {
	_, ok := formatOf(file, text)
	return ok
}

// HeadSize is how much of a file Is looks at.
const HeadSize = 4096

// Notebook is a file that has been cut into cells, or has failed to be.
type Notebook struct {
	file, text string
	document
	err error
}

// Read finds the cells of a notebook.
func Read(file, text string) *Notebook {
	n := &Notebook{file: file, text: text, err: errors.New("not a notebook")}
	if f, ok := formatOf(file, text); ok {
		n.document, n.err = f.read(file, text)
	}
	return n
}

// Code lists a notebook's code, as opposed to its prose and its outputs, for a search. An SQL cell comes with the call
// spark.sql that it stands for. Of a damaged notebook it gives all the text, so that its damage gets reported.
func (n *Notebook) Code() (code []string) {
	if n.err != nil {
		return []string{n.text}
	}
	for _, c := range n.cells {
		if c.language == sql {
			code = append(code, "spark.sql")
		}
		if c.isFollowed() {
			code = append(code, c.code)
		}
	}
	return code
}

// OtherCode gives the cells in languages that are not followed. Each code is as long as the text at its place.
func (n *Notebook) OtherCode(yield func(at ir.Pos, code string) bool) {
	for _, c := range n.cells {
		if c.language == other && !yield(c.pos(0, len(c.code)), c.code) {
			return
		}
	}
}

// Parse lowers a notebook to one finished file. What can't be read is among its Problems.
func (n *Notebook) Parse(languages Languages) *ir.File {
	out := &ir.File{Path: n.file, Language: python, Script: true}
	if n.err != nil {
		out.Problems = append(out.Problems, ir.Problem{Pos: ir.NewSource(n.file, "").Pos(0, 0), Message: n.err.Error()})
		return ir.Finish(out)
	}
	if n.language == scala {
		out.Language = scala
	}
	b := builder{file: out, lower: map[string]Lower{python: languages.Python, scala: languages.Scala}}
	for _, c := range n.cells {
		b.add(c)
	}
	return ir.Finish(out)
}

// builder appends cells to a file.
type builder struct {
	file  *ir.File
	lower map[string]Lower
}

func (b builder) add(c cell) {
	if !c.isFollowed() || strings.TrimSpace(c.code) == "" {
		return
	}
	var body []ir.Node
	switch c.language {
	case sql:
		body = []ir.Node{b.query(c, 0, len(c.code))}
	case include:
		body = includeOf(c, 0, len(c.code))
	default:
		body = b.program(c)
		if c.language != b.file.Language {
			body = []ir.Node{&ir.Foreign{Pos: c.pos(0, len(c.code)), Language: c.language, Body: body}}
		}
	}
	b.file.Body = append(b.file.Body, body...)
}

// program lowers a Python or Scala cell. What its line magics stand for runs
// before the first statement that follows them.
func (b builder) program(c cell) []ir.Node {
	lower := b.lower[c.language]
	if lower == nil {
		b.file.Problems = append(b.file.Problems, ir.Problem{Pos: c.pos(0, len(c.code)), Message: c.language + " cells are not read"})
		return nil
	}
	code, magics := blankMagics(c.code, c.language)
	statements, problems := lower(c.src, c.offset, code)
	b.file.Problems = append(b.file.Problems, problems...)
	if c.parameters {
		takeParameters(statements)
	}
	var body []ir.Node
	for _, m := range magics {
		for len(statements) > 0 && int(statements[0].Where().Start) < c.offset+m.start {
			body, statements = append(body, statements[0]), statements[1:]
		}
		switch m.name {
		case "run":
			body = append(body, includeOf(c, m.start, m.end)...)
		case "sparksql":
			body = append(body, b.query(c, m.start, m.end))
		}
	}
	return append(body, statements...)
}

// takeParameters lets whoever runs the notebook replace the values that some statements assign.
func takeParameters(statements []ir.Node) {
	for _, statement := range statements {
		if assign, ok := statement.(*ir.Assign); ok && assign.Value != nil {
			if name, ok := assign.Target.(*ir.Name); ok {
				args := []ir.Arg{{Value: &ir.String{Pos: name.Pos, Value: name.Name}}, {Value: assign.Value}}
				assign.Value = &ir.Call{Pos: name.Pos, Fn: &ir.Name{Pos: name.Pos, Name: ir.Parameter}, Args: args}
			}
		}
	}
}

// query is the call that SQL text stands for. Databricks keeps its result in
// _sqldf for the Python cells that follow.
func (b builder) query(c cell, start, end int) ir.Node {
	text := strings.TrimSpace(c.code[start:end])
	start += strings.Index(c.code[start:end], text)
	at := c.pos(start, start+len(text))
	call := &ir.Call{
		Pos:  at,
		Fn:   &ir.Get{Pos: at, Of: &ir.Name{Pos: at, Name: "spark"}, Name: "sql"},
		Args: []ir.Arg{{Value: &ir.String{Pos: at, Value: text}}},
	}
	if b.file.Language != python {
		return call
	}
	return &ir.Assign{Pos: at, Target: &ir.Name{Pos: at, Name: "_sqldf"}, Value: call, Declare: true}
}
