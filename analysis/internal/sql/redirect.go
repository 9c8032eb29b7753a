package sql

import (
	"maps"
	"slices"
	"strings"
)

// fromEntry is a table in a FROM clause, with the comma or JOIN before it.
type fromEntry struct {
	whole extent
	// via is the name that it goes by, and gone says that the table is.
	via   string
	gone  bool
	first bool
	// next is where the second entry's table starts, if a comma leads to it.
	next int
}

// editFrom edits each entry of a FROM clause.
func (e *editor) editFrom(x extent) {
	starts := []int{x.from}
	for _, i := range e.outside(x) {
		key, before := e.tokens[i].key, e.tokens[i-1].key
		if e.at = i; key == "," || (joinWords[key] || key == "join" || key == "natural") && !joinWords[before] && before != "natural" && !e.atCall() {
			starts = append(starts, i)
		}
	}
	for n, start := range starts {
		entry := fromEntry{whole: extent{start, append(starts, x.to)[n+1]}, first: n == 0}
		if entry.first && entry.whole.to+1 < x.to && e.tokens[entry.whole.to].key == "," {
			entry.next = entry.whole.to + 1
		}
		e.editEntry(entry)
	}
}

func (e *editor) editEntry(entry fromEntry) {
	parts := e.split(entry.whole, "on")
	if len(parts) > 1 && e.editCondition(parts[1], nil) {
		e.edits = append(e.edits, Edit{int(e.tokens[parts[1].from].start), e.endOf(parts[1].to), "1 = 1"})
	}
	if e.tainted(parts[0], nil) {
		e.refuse("its FROM clause cannot do without the column")
	}
	for e.at = entry.whole.from; !entry.first && (joinWords[e.key()] || e.sees(",") || e.sees("join") || e.sees("natural")); {
		e.next()
	}
	if !isName(e.peek()) || e.atCall() {
		return
	}
	start := e.at
	name := e.tableName()
	end := e.at
	alias := e.alias()
	if entry.via = strings.ToLower(alias.name); alias.name == "" {
		entry.via = lastPart(name.id())
	}
	to, changed := e.newName(name)
	if entry.gone = changed && to == ""; to != "" {
		e.redirect(extent{start, end}, to, alias.name == "")
	}
	e.entries = append(e.entries, entry)
}

func (e *editor) newName(name tableName) (string, bool) {
	if to, changed := e.Tables[name.id()]; changed {
		return to, true
	}
	for _, id := range slices.Sorted(maps.Keys(e.Tables)) {
		if strings.HasSuffix(id, "."+name.id()) || strings.HasSuffix(name.id(), "."+id) {
			return e.Tables[id], true
		}
	}
	return "", false
}

// redirect names another table. Where it has no alias, the columns' qualifiers follow.
func (e *editor) redirect(name extent, to string, qualifies bool) {
	old := e.lowerName(name.to - 1)
	e.respell(name.to-1, lastPart(to))
	for i := range e.tokens[:len(e.tokens)-1] {
		if qualifies && isName(e.tokens[i]) && e.tokens[i+1].key == "." && e.lowerName(i) == old {
			e.respell(i, lastPart(to))
		}
	}
}

// redirectTarget follows a renamed table in INSERT INTO t and UPDATE t.
func (e *editor) redirectTarget(head extent) {
	for _, i := range e.outside(head) {
		if e.at = i; e.acceptAny("into", "update", "overwrite", "using") {
			e.accept("table")
			if start := e.at; isName(e.peek()) {
				name := e.tableName()
				if to, _ := e.newName(name); to != "" {
					e.redirect(extent{start, e.at}, to, true)
				}
			}
		}
	}
}

// pruneTables leaves out the tables of which nothing is used any more.
func (e *editor) pruneTables() {
	cuts := slices.DeleteFunc(slices.Clone(e.edits), func(edit Edit) bool { return edit.Text != "" && edit.Text != "1 = 1" })
	for _, entry := range e.entries {
		mentions := e.Mentions[entry.via]
		if !entry.gone && (len(mentions) == 0 || slices.ContainsFunc(mentions, func(at int) bool { return !covered(cuts, at) })) {
			continue
		}
		switch {
		case !entry.first:
			e.cutClause(entry.whole)
		case entry.next > 0:
			e.edits = append(e.edits, Edit{Start: int(e.tokens[entry.whole.from].start), End: int(e.tokens[entry.next].start)})
		case entry.gone && !covered(cuts, int(e.tokens[entry.whole.from].start)):
			e.refuse("it cannot do without the table")
		}
	}
}
