package catalog

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/schema"
)

// filtered narrows a folder or a pattern to the files whose names pathGlobFilter takes. If that
// leaves some out, they are a source of their own, unless the folder is remembered as one.
func (f *Files) filtered(at place, filter string) place {
	if at.path == "" || filter == "" || filter == Unset || !doublestar.ValidatePattern(filter) {
		return at
	}
	parts := slices.Clone(at.parts)
	if parts == nil {
		prefix := strings.TrimPrefix(at.path+"/", "./")
		for _, file := range f.names().under(prefix) {
			if part := file[len(prefix):]; !isPattern(part) && !slices.ContainsFunc(strings.Split(part, "/"), schemafile.Hidden) {
				parts = append(parts, part)
			}
		}
	}
	all := len(parts)
	parts = slices.DeleteFunc(parts, func(part string) bool { return !doublestar.MatchUnvalidated(filter, path.Base(part)) })
	if len(parts) == all {
		return at
	}
	if own := at.id + "/" + filter; f.remembers(own) || !f.remembers(at.id) {
		at.id = own
	}
	if at.parts = parts; len(parts) == 0 {
		return place{id: at.id}
	}
	return at
}

func (m Memory) remembers(id string) bool {
	return m.Snapshot[id] != nil || m.Pinned[id] != nil || m.Bindings[id] != ""
}

// partitionsOf gives the partition columns that a reader finds: those below its path, and
// those between basePath and its path.
func partitionsOf(file *schemafile.File, read Read) []schema.Column {
	if schemafile.Options(read.Options).On("recursivefilelookup") {
		return nil
	}
	return schemafile.WithPartitions(partitionsAbove(read), file.Partitions)
}

func partitionsAbove(read Read) []schema.Column {
	base := read.Options["basepath"]
	if base == "" {
		return nil
	}
	below, _ := strings.CutPrefix(read.Path, strings.TrimSuffix(base, "/"))
	columns := schemafile.PartitionColumns([]string{below + "/part"})
	for i, column := range columns {
		if _, value, _ := strings.Cut(below, column.Name+"="); isPattern(strings.SplitN(value, "/", 2)[0]) {
			columns[i].Type = schema.Type{}
		}
	}
	return columns
}

// lenientJSON are the options that let a reader take what is not JSON.
var lenientJSON = []string{"allowcomments", "allowunquotedfieldnames", "allownumericleadingzeros", "allowunquotedcontrolchars"}

// unfollowed names an option with which a reader takes the file in a way that is not known, or is empty.
func unfollowed(file *schemafile.File, format string, options schemafile.Options) string {
	if end := options["linesep"]; strings.Trim(end, "\r\n") != "" && end != Unset && (format == schemafile.CSV || format == schemafile.JSON) && file.Holds(end) {
		return "lineSep"
	}
	if format == schemafile.JSON && slices.ContainsFunc(lenientJSON, options.On) &&
		(file.Format != format && file.Holds("{") || slices.ContainsFunc(file.As(options).Columns, func(c schema.Column) bool { return c.Name == "_corrupt_record" })) {
		return "lenient syntax"
	}
	return ""
}
