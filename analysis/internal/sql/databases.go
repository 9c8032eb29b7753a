package sql

import (
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
)

// databases tells when two placeholders are two databases. In ${db}.orders the table is as a rule
// just orders, since scripts call one database by many names. But code that has both
// ${raw}.orders and ${clean}.orders means two tables, and only one of them can keep the short name.
type databases struct {
	// home is the placeholder under which each table goes by its short name.
	home map[string]string
	// together are the pairs of placeholders that one file uses. It is nil for a
	// session, in which all are used together, and the first to name a table is its home.
	together map[[2]string]bool
}

// keeps reports whether a table under a placeholder is another than the one of its short name.
func (d *databases) keeps(placeholder, table string) bool {
	if d == nil {
		return false
	}
	home, known := d.home[words.Fold(table)]
	if !known && d.together == nil {
		d.home[words.Fold(table)] = placeholder
	}
	return known && home != placeholder && (d.together == nil || d.together[[2]string{home, placeholder}])
}

// placeholderKey gives one spelling to $db, ${DB} and {{ db }}.
func placeholderKey(text string) string { return settingKey(strings.Trim(text, "${} ")) }

// databasesOf goes through some files. A table's home is where it is first created, or else first named.
func databasesOf(files []Text, tokens [][]token) *databases {
	d := &databases{home: map[string]string{}, together: map[[2]string]bool{}}
	created := map[string]string{}
	for i, file := range files {
		used, all := words.Set{}, tokens[i]
		for at := 1; at+2 < len(all); at++ {
			if t := all[at]; t.kind != holeToken && t.kind != paramToken || all[at+1].key != "." || all[at+2].key == "" {
				continue
			}
			placeholder, table := placeholderKey(file.Value[all[at].start:all[at].end]), all[at+2].key
			used[placeholder] = true
			if d.home[table] == "" {
				d.home[table] = placeholder
			}
			if before := all[at-1].key; created[table] == "" && (before == "table" || before == "view" || before == "exists") {
				created[table] = placeholder
			}
		}
		const most = 50
		for _, a := range slices.Sorted(maps.Keys(used))[:min(len(used), most)] {
			for b := range used {
				d.together[[2]string{a, b}] = true
			}
		}
	}
	maps.Copy(d.home, created)
	return d
}
