package schemafile

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

var (
	treeStart    = lazy.Pattern(`(?m)^[^\w\n]*(root\s*$\s*[^\w\n]*)?\|-- .*: .*\((nullable|containsNull) = |^[^\w\n]*root\s+[^\w\n]*\|-- `)
	joinedBranch = lazy.Pattern(`(?:\| +)*\|-- `)
	// Names are not quoted and may hold anything, so a line is read from its end.
	treeLine = lazy.Pattern(`^(.*?)\|-- (.*): ([^:]*?)(?: \((?:nullable|containsNull|valueContainsNull) = \w+\))?\s*$`)
)

// branch is one line of printSchema's tree.
type branch struct {
	depth          int
	name, typeName string
}

// readPrintSchema reads printSchema's tree, also where its lines are commented
// out or stand among other output.
func readPrintSchema(s sample) (*File, error) {
	if head := s.head(); !strings.Contains(head, "|-- ") || !treeStart().MatchString(head) {
		return nil, nil
	}
	if s.partial {
		return nil, errNeedMore
	}
	file := &File{Format: PrintSchema}
	if !strings.ContainsAny(strings.TrimSpace(s.text), "\r\n") { // A chat has joined its lines.
		s.text = joinedBranch().ReplaceAllString(s.text, "\n$0")
	}
	var branches []branch
	for number, line := range strings.Split(strings.ReplaceAll(strings.ReplaceAll(s.text, "\r\n", "\n"), "\r", "\n"), "\n") {
		match := treeLine().FindStringSubmatch(line)
		switch {
		case match != nil:
			branches = append(branches, branch{strings.Count(match[1], "|"), match[2], match[3]})
			if branches[len(branches)-1].depth > maxDepth {
				return nil, errTooDeep
			}
		case strings.Contains(line, "|--"):
			return nil, fmt.Errorf("has no name and type on line %d: it may be truncated", number+1)
		case len(branches) > 0 && strings.Trim(line, " \t#/*->") == "root":
			return nil, fmt.Errorf("holds a second schema on line %d: give one at a time", number+1)
		}
	}
	if len(branches) == 0 {
		return nil, nil
	}
	file.Columns, _ = grow(branches, 0)
	file.noteUntyped()
	return file, nil
}

// grow reads the branches from the first on that are at least this deep.
func grow(branches []branch, depth int) (columns []schema.Column, rest []branch) {
	for len(branches) > 0 && branches[0].depth >= depth {
		first := branches[0]
		var inner []schema.Column
		inner, branches = grow(branches[1:], first.depth+1)
		columns = append(columns, schema.Column{Name: first.name, Type: treeType(first.typeName, inner)})
	}
	return columns, branches
}

func treeType(name string, inner []schema.Column) schema.Type {
	child := func(i int) schema.Type {
		if i < len(inner) {
			return inner[i].Type
		}
		return schema.Type{}
	}
	switch name {
	case "struct":
		return schema.StructOf(inner)
	case "vectorudt":
		return schema.Of(schema.Vector)
	case "array":
		return schema.ArrayOf(child(0))
	case "map":
		return schema.MapOf(child(0), child(1))
	}
	return namedType(name)
}

// noteUntyped names the columns whose types were not understood.
func (f *File) noteUntyped() {
	var names []string
	for _, column := range f.Columns {
		if !whollyKnown(column.Type) {
			names = append(names, column.Name)
		}
	}
	if len(names) > 0 {
		f.note("no type is known for %s", listed(names))
	}
}

func whollyKnown(t schema.Type) bool {
	return t.Known() && (t.Kind != schema.Array || whollyKnown(t.Element())) &&
		!slices.ContainsFunc(t.Fields, func(field schema.Column) bool { return !whollyKnown(field.Type) })
}
