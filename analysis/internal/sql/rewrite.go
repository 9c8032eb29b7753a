package sql

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
)

// Rewrite says how one statement is to change. Places are byte offsets of names.
type Rewrite struct {
	// Lost are the mentions of columns that are gone. What is computed from one
	// goes with it, and a comparison on one is left out of its condition.
	Lost map[int]bool
	// Renamed gives mentions their new names.
	Renamed map[int]string
	// Outputs gives the statement's own columns, by lower-case name, a new name.
	// An empty one drops the column.
	Outputs map[string]string
	// Added are the columns to pass on.
	Added []Addition
	// Tables gives tables and views, by id, a new name. An empty one says that
	// the table is gone.
	Tables map[string]string
	// Mentions lists, by the lower-case name that FROM gives a table, where its
	// columns are used. A table that loses them all is left out.
	Mentions map[string][]int
}

// Addition is a column of the table that FROM calls Via.
type Addition struct {
	Via, Column string
}

// Edit replaces the bytes from Start to End.
type Edit struct {
	Start, End int
	Text       string
}

// Script is a file whose statements can be rewritten.
type Script struct {
	text    string
	tokens  []token
	dialect dialect
}

// NewScript prepares a file's text for rewriting.
func NewScript(text string) *Script {
	s := &Script{text: text, tokens: lex(text)}
	var signs evidence
	signs.scan(s.tokens)
	s.dialect = signs.dialect()
	return s
}

// Edits rewrites the statement that begins at an offset, in place.
func (s *Script) Edits(start int, rw Rewrite) ([]Edit, error) {
	e, err := s.editor(start, rw)
	if err != nil {
		return nil, err
	}
	return e.run()
}

// Clone returns the edit that puts a rewritten copy of a view, under another
// name, after the view that begins at an offset.
func (s *Script) Clone(start int, name string, rw Rewrite) (Edit, error) {
	e, err := s.editor(start, rw)
	if err != nil {
		return Edit{}, err
	}
	if e.at = slices.IndexFunc(e.tokens, func(t token) bool { return t.key == "view" }) + 1; e.at == 0 {
		return Edit{}, errors.New("it is no CREATE VIEW, so its second version must be written by hand")
	}
	e.accept("if", "not", "exists")
	e.tableName()
	e.respell(e.at-1, lastPart(name))
	edits, err := e.run()
	if err != nil {
		return Edit{}, err
	}
	var clone strings.Builder
	done, end := start, e.endOf(len(e.tokens))
	for _, edit := range edits {
		clone.WriteString(s.text[done:edit.Start] + edit.Text)
		done = edit.End
	}
	gap := ";\n\n"
	if strings.Contains(s.text, "\r\n") {
		gap = ";\r\n\r\n"
	}
	return Edit{end, end, gap + clone.String() + s.text[done:end]}, nil
}

// editor collects the edits of one statement. It finds clauses and list entries
// by their tokens, which the tree does not keep.
type editor struct {
	*parser
	Rewrite
	edits []Edit
	// entries are those of FROM clauses that could be left out.
	entries []fromEntry
	// changesRows marks an UPDATE, a DELETE or a MERGE.
	changesRows bool
	// fillsByPosition marks an INSERT that does not go BY NAME.
	fillsByPosition bool
	refusal         error
}

func (s *Script) editor(start int, rw Rewrite) (*editor, error) {
	first, found := slices.BinarySearchFunc(s.tokens, start, func(t token, start int) int { return int(t.start) - start })
	if !found {
		return nil, errors.New("the file has changed")
	}
	tokens := s.tokens[first:]
	if end := slices.IndexFunc(tokens, func(t token) bool { return t.key == ";" }); end >= 0 {
		tokens = tokens[:end]
	}
	p := &parser{text: Text{Value: s.text}, tokens: tokens, context: context{dialect: s.dialect}}
	command := p.statement().command
	if p.err != nil {
		return nil, p.err
	}
	p.tokens = tokens[:p.at]
	if with, ok := command.(*prefixed); ok {
		command = with.commands[0]
	}
	_, changesRows := command.(*modification)
	in, inserts := command.(*insert)
	return &editor{parser: p, Rewrite: rw, changesRows: changesRows, fillsByPosition: inserts && !in.byName && in.directory == ""}, nil
}

func (e *editor) run() ([]Edit, error) {
	for i, t := range e.tokens {
		if name, renamed := e.Renamed[nameStart(t)]; renamed {
			e.respell(i, name)
		}
	}
	if e.editQuery(extent{0, len(e.tokens)}, true) {
		e.refuse("it would have no column left")
	}
	e.pruneTables()
	edits := outermost(e.edits)
	for at := range e.Lost {
		if !covered(edits, at) {
			e.refuse("it names the column where nothing can be left out")
		}
	}
	if e.changesRows && len(e.Lost) > 0 {
		e.refuse("with a condition left out it would change other rows")
	}
	var sparing []Edit
	for _, edit := range edits {
		sparing = append(sparing, e.aroundComments(edit)...)
	}
	return sparing, e.refusal
}

// aroundComments splits a deletion, so that the comments between its tokens stay.
func (e *editor) aroundComments(cut Edit) (cuts []Edit) {
	text, from, gapStart := e.text.Value, cut.Start, cut.Start
	for _, t := range e.tokens {
		if cut.Text != "" || int(t.start) < cut.Start || int(t.start) > cut.End {
			continue
		}
		if gap := text[gapStart:t.start]; strings.TrimSpace(gap) != "" {
			keep := len(gap)
			if int(t.start) < cut.End && e.endsLine(cut.End) {
				keep = len(strings.TrimRight(gap, " \t\r\n"))
			}
			cuts, from = append(cuts, Edit{Start: from, End: gapStart}), gapStart+keep
		}
		gapStart = int(t.end)
	}
	cut.Start = from
	return slices.DeleteFunc(append(cuts, cut), func(edit Edit) bool { return edit.Start == edit.End && edit.Text == "" })
}

// endsLine reports whether nothing follows an offset in its line.
func (e *editor) endsLine(offset int) bool {
	rest := strings.TrimLeft(e.text.Value[offset:], " \t\r")
	return rest == "" || rest[0] == '\n'
}

func (e *editor) refuse(reason string) {
	if e.refusal == nil {
		e.refusal = errors.New(reason)
	}
}

// nameStart is where a name's own text begins, inside any quotes.
func nameStart(t token) int {
	if t.kind == quotedToken || t.kind == doubleToken {
		return int(t.start) + 1
	}
	return int(t.start)
}

var plainWord = lazy.Pattern(`^[\pL_][\pL\pN_]*$`)

// IsReserved reports whether a word needs quotes to be sure to name a column.
func IsReserved(word string) bool {
	word = strings.ToLower(word)
	return reserved[word] || clauseWords[word] || constants[word] != nil
}

func (e *editor) quoted(name string) string {
	switch {
	case plainWord().MatchString(name) && !IsReserved(name):
		return name
	case e.dialect.doubleQuotes != quoteStrings:
		return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

// respell gives the name at a token another text, in the quotes that it has.
func (e *editor) respell(at int, name string) {
	t, text := e.tokens[at], e.quoted(name)
	if raw := e.raw(t); t.kind != wordToken && text == name {
		text = raw[:1] + name + raw[len(raw)-1:]
	}
	e.edits = append(e.edits, Edit{int(t.start), int(t.end), text})
}

// endOf is the offset at which the tokens before this index end.
func (e *editor) endOf(index int) int { return int(e.tokens[index-1].end) }

func (e *editor) insertAfter(x extent, text string) {
	e.edits = append(e.edits, Edit{e.endOf(x.to), e.endOf(x.to), text})
}

// cutClause removes tokens with the space before them.
func (e *editor) cutClause(x extent) {
	e.edits = append(e.edits, Edit{Start: e.endOf(x.from), End: e.endOf(x.to)})
}

// cutEntries removes entries of a list with their separators. If none would be
// left it removes nothing, and reports true.
func (e *editor) cutEntries(entries []extent, doomed []bool) (emptied bool) {
	last := -1
	for i := range entries {
		if !doomed[i] {
			last = i
		}
	}
	if last < 0 {
		return len(entries) > 0
	}
	for i := range last {
		if doomed[i] {
			e.edits = append(e.edits, Edit{Start: int(e.tokens[entries[i].from].start), End: int(e.tokens[entries[i+1].from].start)})
		}
	}
	if last < len(entries)-1 {
		e.cutClause(extent{entries[last].to, entries[len(entries)-1].to})
	}
	return false
}

// outermost sorts edits, and drops those that lie within another.
func outermost(edits []Edit) (kept []Edit) {
	slices.SortStableFunc(edits, func(a, b Edit) int {
		return cmp.Or(a.Start-b.Start, min(a.End-a.Start, 1)-min(b.End-b.Start, 1), b.End-a.End)
	})
	for _, edit := range edits {
		if len(kept) == 0 || edit.Start >= kept[len(kept)-1].End && edit != kept[len(kept)-1] {
			kept = append(kept, edit)
		}
	}
	return kept
}

func covered(edits []Edit, at int) bool {
	return slices.ContainsFunc(edits, func(edit Edit) bool { return edit.Start <= at && at < edit.End })
}
