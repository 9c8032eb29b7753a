package fix

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// field is the code that declares one field: a StructField, an add call, or a
// part of a DDL string.
type field struct {
	lineage.Write
	start, end int
}

// alignDeclared brings each declared schema that binds by position in line with
// the file: its fields move, go with their columns, or are added.
func (p *planner) alignDeclared(change schema.Change) (Repair, error) {
	return p.redeclare(change, false)
}

// declareAll also adds the columns at the file's end, for a reader that verifies its schema.
func (p *planner) declareAll(change schema.Change) (Repair, error) {
	return p.redeclare(change, true)
}

func (p *planner) redeclare(change schema.Change, all bool) (Repair, error) {
	repair := Repair{Summary: "bring the declared schema in line with the columns of " + change.Source}
	for _, step := range p.readers(change.Source) {
		if !step.Positional || len(step.Writes) == 0 || p.After.Source(change.Source) == nil {
			continue
		}
		text, fields, err := p.fieldsOf(step)
		if err != nil {
			return repair, err
		}
		aligned, err := p.align(text, fields, p.After.Source(change.Source), all)
		if err != nil {
			return repair, fmt.Errorf("%s: %w", step.Writes[0].At, err)
		}
		repair.edits = append(repair.edits, rewrite(partOf(step.Writes[0].At), text, fields, aligned)...)
	}
	if repair.edits == nil {
		return repair, errNoUse
	}
	return repair, nil
}

// align returns the code of a field for each of the source's columns: all, or
// those up to the last that is declared.
func (p *planner) align(text string, fields []field, source *lineage.Source, all bool) ([]string, error) {
	// A field's own name is the surer guide: the schema may have been aligned already.
	byName := !slices.ContainsFunc(fields, func(f field) bool { return !p.everHad(source.ID, f.Name) })
	codeOf := map[string]string{}
	for _, f := range fields {
		column := f.Name
		if !byName && len(f.From) == 1 {
			column = f.From[0].Column
		}
		codeOf[strings.ToLower(p.nameNow(source.ID, column))] = text[f.start:f.end]
	}
	last := -1
	for i, column := range source.Columns {
		if all || codeOf[words.Fold(column.Name)] != "" {
			last = i
		}
	}
	var aligned []string
	for _, column := range source.Columns[:last+1] {
		code := codeOf[words.Fold(column.Name)]
		if code == "" {
			like := slices.IndexFunc(fields, func(f field) bool { return f.Type.Equal(column.Type) || f.Type.Kind == schema.String })
			if like < 0 || !identifier().MatchString(column.Name) {
				return nil, fmt.Errorf("declare the new column %q here by hand, at position %d", column.Name, len(aligned)+1)
			}
			code = text[fields[like].start:fields[like].At.Start] + column.Name + text[fields[like].At.End:fields[like].end]
		}
		aligned = append(aligned, code)
	}
	if aligned == nil {
		return nil, errNoUse
	}
	return aligned, nil
}

func (p *planner) everHad(source, name string) bool {
	return slices.ContainsFunc(slices.Concat(p.Before.Source(source).Columns, p.After.Source(source).Columns),
		func(column schema.Column) bool { return words.Same(column.Name, name) })
}

func (p *planner) nameNow(source, name string) string {
	for _, change := range p.Changes {
		if change.Kind == schema.Rename && change.Source == source && words.Same(change.Column, name) {
			return change.To
		}
	}
	return name
}

// rewrite fills the fields' places with other code. What stands between them
// stays, and serves as the model for a field that is added at the end.
func rewrite(where part, text string, fields []field, codes []string) []edit {
	var edits []edit
	kept := min(len(fields), len(codes))
	for i, f := range fields[:kept] {
		if text[f.start:f.end] != codes[i] {
			edits = append(edits, edit{part: where, start: f.start, end: f.end, text: codes[i]})
		}
	}
	tail := edit{part: where, start: fields[kept-1].end, end: fields[len(fields)-1].end}
	separator := ", "
	if len(fields) > 1 {
		separator = comment().ReplaceAllString(text[fields[0].end:fields[1].start], "")
	}
	for _, code := range codes[kept:] {
		tail.text += separator + code
	}
	if len(codes) != len(fields) {
		edits = append(edits, tail)
	}
	return edits
}

var (
	comment = lazy.Pattern(`[ \t]*(//|#|--)[^\r\n]*`)
	// fieldCall ends the text before a field's name in quotes.
	fieldCall = lazy.Pattern(`(\.add|(new\s+)?[\w.]*StructField(\.apply)?)\(\s*(name\s*=\s*)?$`)
)

// fieldsOf finds the code of a reader's declared fields, which must stand in one text, in order.
func (p *planner) fieldsOf(reader *lineage.Step) (text string, fields []field, err error) {
	first := reader.Writes[0].At
	unwritten := fmt.Errorf("%s: the fields of this reader's schema are not written out one by one", reader.At)
	if first.IsZero() {
		return "", nil, unwritten
	}
	if text, err = p.texts.at(first); err != nil {
		return "", nil, err
	}
	done := 0
	for _, write := range reader.Writes {
		if partOf(write.At) != partOf(first) || write.At.End > len(text) {
			return "", nil, unwritten
		}
		start, end := fieldAround(text, write.At)
		if start < done {
			return "", nil, unwritten
		}
		fields, done = append(fields, field{write, start, end}), end
	}
	return text, fields, nil
}

// fieldAround widens a field's name to its declaration. Its start is -1 if there is none.
func fieldAround(text string, name span.Span) (start, end int) {
	if wholeString(text, name) == 0 {
		start = len(strings.TrimSuffix(text[:name.Start], "`"))
		return start, len(strings.TrimRight(text[:closing(text, name.End, `,"')`)], " \t\r\n"))
	}
	call := fieldCall().FindString(text[max(0, name.Start-120) : name.Start-1])
	if end = closing(text, name.End+1, ")") + 1; call == "" || end > len(text) {
		return -1, 0
	}
	return name.Start - 1 - len(call), end
}

// closing returns the offset of the first of the stops that no bracket holds.
func closing(text string, offset int, stops string) int {
	for depth := 0; offset < len(text); offset++ {
		switch c := text[offset]; {
		case depth == 0 && strings.IndexByte(stops, c) >= 0:
			return offset
		case c == '(' || c == '<':
			depth++
		case c == ')' || c == '>':
			depth--
		}
	}
	return offset
}
