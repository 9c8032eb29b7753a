package sql

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
)

var (
	digitRun      = lazy.Pattern(`\d+`)
	migrationName = lazy.Pattern(`^V\d[\d._]*__|^\d{3,}_|^\d{4}-\d\d-\d\d|\bup\.sql$`)
	// undoName and undoMark begin the statements that take a migration back.
	undoName = lazy.Pattern(`^U\d[\d._]*__|(^|[._])(down|undo|rollback)\.sql$`)
	undoMark = lazy.Pattern(`(?im)^--\s*(\+goose down|\+migrate down|migrate:down|!downs)`)
)

// isMigration goes by the name of the file, V2__add.sql, or of its folder, 0002/add.sql.
func isMigration(file string) bool {
	return migrationName().MatchString(path.Base(file)) || migrationName().MatchString(path.Base(path.Dir(file))+"_")
}

// withoutUndo leaves out what a migration's file says about taking it back.
func withoutUndo(file Text) string {
	if undoName().MatchString(path.Base(file.name())) {
		return ""
	}
	if strings.Contains(file.Value, "own") {
		if mark := undoMark().FindStringIndex(file.Value); mark != nil {
			return file.Value[:mark[0]]
		}
	}
	return file.Value
}

// migrationOrder puts a folder's files before those of its subfolders, and
// V2__b.sql before V10__a.sql.
func (p *Project) migrationOrder() []*unit {
	const width = 20
	keys := map[string]string{}
	for _, u := range p.units {
		if _, seen := keys[u.file]; !seen {
			padded := digitRun().ReplaceAllStringFunc(u.file, func(digits string) string { return fmt.Sprintf("%0*s", width, digits) })
			keys[u.file] = fmt.Sprintf("%04d%s", strings.Count(u.file, "/"), padded)
		}
	}
	return slices.SortedStableFunc(slices.Values(p.units), func(a, b *unit) int { return cmp.Compare(keys[a.file], keys[b.file]) })
}

// skipHistory leaves out what a migration did to rows before their table was
// altered again, and a query on a column that its own file removes further down.
// It has run, against columns that are no more.
func skipHistory(ordered []*unit) {
	migrations := map[string]bool{}
	for _, u := range ordered {
		switch u.command.(type) {
		case *alterTable, *createTable:
			migrations[u.file] = true
		}
	}
	altered := map[string]bool{}
	// lost are the names that each file takes from a table further down.
	lost := map[[2]string][]string{}
	for _, u := range slices.Backward(ordered) {
		switch c := u.command.(type) {
		case *alterTable:
			altered[c.name.id()] = altered[c.name.id()] || len(c.changes) > 0 || c.renameTo != ""
			lost[[2]string{u.file, c.name.id()}] = append(lost[[2]string{u.file, c.name.id()}], c.lostNames()...)
		case *selection:
			u.history = slices.ContainsFunc(u.tables, func(id string) bool {
				names := lost[[2]string{u.file, id}]
				return len(names) > 0 && slices.ContainsFunc(u.tokens, func(t token) bool { return slices.Contains(names, t.key) })
			})
		case *insert, *modification, *prefixed:
			u.history = (migrations[u.file] || isMigration(u.file)) && slices.ContainsFunc(u.tables, func(id string) bool { return altered[id] })
			u.dated = u.history && !migrations[u.file]
		}
		u.skipped = u.skipped || u.history
	}
}
