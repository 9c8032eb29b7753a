package sql

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/lang/words"
)

// extent is a run of tokens, from an index up to another.
type extent struct{ from, to int }

// outside lists the tokens of a run that stand in no parentheses and no CASE.
// An opening parenthesis stands for its group.
func (e *editor) outside(x extent) (indexes []int) {
	cases := 0
	for i := x.from; i < x.to; i++ {
		switch key := e.tokens[i].key; {
		case key == "case":
			cases++
		case key == "end" && cases > 0:
			cases--
		case cases == 0:
			indexes = append(indexes, i)
		}
		if e.tokens[i].key == "(" {
			i = e.closing(i)
		}
	}
	return indexes
}

// split parts a run at a separator. The AND of a BETWEEN is none.
func (e *editor) split(x extent, separator string) (parts []extent) {
	between := false
	for _, i := range e.outside(x) {
		switch key := e.tokens[i].key; {
		case key == "between", key == "and" && between:
			between = key == "between"
		case key == separator:
			parts, x.from = append(parts, extent{x.from, i}), i+1
		}
	}
	return append(parts, x)
}

// clause is a keyword with what follows it.
type clause struct {
	word string
	// whole includes the keyword, and body does not.
	whole, body extent
}

var clauseStarts = words.Of("select from where having qualify limit window set values returning union intersect except minus")

// clauses parts a query or a statement at its keywords. The first may have none.
func (e *editor) clauses(x extent) []clause {
	clauses := []clause{{whole: x, body: x}}
	for _, i := range e.outside(x) {
		e.at = i
		word, before := e.key(), ""
		if i > x.from {
			before = e.tokens[i-1].key
		}
		switch {
		case before == "." || word == "from" && before == "distinct" || word == "except" && before == "*":
			continue
		case e.accept("group", "by"), e.accept("order", "by"), e.accept("sort", "by"), e.accept("cluster", "by"), e.accept("distribute", "by"):
		case clauseStarts[word] && e.ahead(1).key != ",":
			e.next()
			e.acceptAny("distinct", "all")
		default:
			continue
		}
		last := &clauses[len(clauses)-1]
		last.whole.to, last.body.to = i, i
		clauses = append(clauses, clause{word, extent{i, x.to}, extent{e.at, x.to}})
	}
	return clauses
}

// editQuery edits a query, and reports whether it would have no column left.
// Only the top one has the statement's outputs.
func (e *editor) editQuery(x extent, top bool) (emptied bool) {
	clauses := e.clauses(x)
	lists, doomed := e.selectLists(clauses)
	if top && len(lists) > 0 {
		lists = e.editOutputs(clauses, lists, doomed)
	}
	aliases := map[string]bool{}
	for _, items := range lists {
		if len(items) != len(doomed) {
			continue // A star hides which column is which.
		}
		for i, item := range items {
			if at, aliased := e.itemName(item); aliased && doomed[i] {
				aliases[e.lowerName(at)] = true
			}
		}
		emptied = e.cutEntries(items, doomed) || emptied
	}
	if len(lists) > 0 && slices.ContainsFunc(lists[0], func(item extent) bool { return item.to > item.from && e.tokens[item.to-1].key == "*" }) {
		doomed = nil
	}
	for _, c := range clauses {
		e.editClause(c, aliases, doomed)
	}
	return emptied
}

// selectLists returns the select list of each side of a query, and the positions
// that any side loses.
func (e *editor) selectLists(clauses []clause) (lists [][]extent, doomed []bool) {
	for _, c := range clauses {
		if c.word != "select" {
			continue
		}
		items := e.split(c.body, ",")
		if lists = append(lists, items); doomed == nil {
			doomed = make([]bool, len(items))
		}
		for i, item := range items {
			if e.tainted(item, nil) && i < len(doomed) {
				doomed[i] = true
			}
			e.renameAlias(item)
		}
	}
	return lists, doomed
}

func (e *editor) lowerName(at int) string { return strings.ToLower(e.nameOf(e.tokens[at]).Text) }

// itemName finds the token that names a select list's entry, or -1.
func (e *editor) itemName(item extent) (at int, aliased bool) {
	last := item.to - 1
	if last < item.from || !isName(e.tokens[last]) || e.tokens[last].key == "end" {
		return -1, false
	}
	if last == item.from {
		return last, false
	}
	if before := e.tokens[last-1]; before.kind != symbolToken || before.key == ")" {
		return last, true
	} else if before.key == "." {
		return last, false
	}
	return -1, false
}

// renameAlias lets `sum(x) AS x` follow x, since it is the same name.
func (e *editor) renameAlias(item extent) {
	alias, aliased := e.itemName(item)
	for i := item.from; aliased && i < alias; i++ {
		if name, renamed := e.Renamed[nameStart(e.tokens[i])]; renamed && e.lowerName(i) == e.lowerName(alias) {
			e.respell(alias, name)
		}
	}
}

// editOutputs makes the changes to the statement's own columns. It returns the
// lists with a view's list of names, which loses what they do.
func (e *editor) editOutputs(clauses []clause, lists [][]extent, doomed []bool) [][]extent {
	names := e.viewColumns(clauses[0].whole)
	naming := lists[0]
	if len(names) == len(naming) {
		naming = names
	}
	found := 0
	for i, item := range naming {
		at, aliased := e.itemName(item)
		if at < 0 {
			continue
		}
		name, changed := e.Outputs[e.lowerName(at)]
		if !changed {
			continue
		}
		switch found++; {
		case name == "":
			doomed[i] = true
		case aliased || names != nil:
			e.respell(at, name)
		default:
			e.insertAfter(item, " AS "+e.quoted(name))
		}
	}
	if e.fillsByPosition && names == nil && slices.Contains(doomed, true) {
		e.refuse("its table takes a value for each column")
	}
	if found < len(e.Outputs) {
		e.refuse("its select list does not name the column")
	}
	if len(lists) == 1 && names == nil {
		e.addOutputs(clauses, lists[0])
	}
	if names != nil {
		return append(lists, names)
	}
	return lists
}

// viewColumns are the names in CREATE VIEW v (a, b), or in an INSERT's list.
func (e *editor) viewColumns(head extent) []extent {
	for _, i := range e.outside(head) {
		if key := e.tokens[i].key; key == "as" || key == "with" {
			break
		} else if key == "(" && i > head.from && e.tokens[i-1].key != "partition" {
			return e.split(extent{i + 1, e.closing(i)}, ",")
		}
	}
	return nil
}

// addOutputs passes new columns on. A grouping counts them, as a new key would
// change its rows.
func (e *editor) addOutputs(clauses []clause, items []extent) {
	grouped := slices.ContainsFunc(clauses, func(c clause) bool { return c.word == "group" }) || e.aggregates > 0
	for _, added := range e.Added {
		if slices.ContainsFunc(items, func(item extent) bool { return e.isStarOf(item, added.Via) }) {
			continue
		}
		text := e.quoted(added.Via) + "." + e.quoted(added.Column)
		if grouped {
			text = "COUNT(" + text + ") AS " + e.quoted(added.Column)
		}
		e.insertAfter(items[len(items)-1], ", "+text)
	}
}

func (e *editor) isStarOf(item extent, via string) bool {
	return e.tokens[item.to-1].key == "*" && (item.to-item.from < 3 || e.lowerName(item.to-3) == strings.ToLower(via))
}

// tainted edits the subqueries in a run, and reports whether the run itself
// needs a lost column or one of the aliases.
func (e *editor) tainted(x extent, aliases map[string]bool) (tainted bool) {
	for i := x.from; i < x.to; i++ {
		e.at = i
		switch t := e.tokens[i]; {
		case t.key == "(" && e.startsQuery():
			end := e.closing(i)
			tainted, i = e.editQuery(extent{i + 1, end}, false) || tainted, end
		case e.Lost[nameStart(t)], isName(t) && aliases[e.lowerName(i)] && e.tokens[i-1].key != "." && e.ahead(1).key != "(":
			tainted = true
		}
	}
	return tainted
}

// editClause takes the positions that the select list loses, or nil if a star hides them.
func (e *editor) editClause(c clause, aliases map[string]bool, lost []bool) {
	switch c.word {
	case "select":
	case "from":
		e.editFrom(c.body)
	case "where":
		if e.editCondition(c.body, nil) {
			e.cutClause(c.whole)
		}
	case "having", "qualify":
		if e.editCondition(c.body, aliases) {
			e.cutClause(c.whole)
		}
	case "group", "order", "sort", "cluster", "distribute":
		keys := c.body
		if e.at = keys.from; c.word == "group" && e.sees("(") && e.closing(keys.from) == keys.to-1 {
			keys = extent{keys.from + 1, keys.to - 1}
		}
		if e.editKeys(keys, aliases, lost) {
			e.cutClause(c.whole)
		}
	default:
		e.redirectTarget(c.body)
		if e.tainted(c.body, nil) {
			e.refuse("it names the column where nothing can be left out")
		}
	}
}

func (e *editor) editKeys(x extent, aliases map[string]bool, lost []bool) (emptied bool) {
	entries := e.split(x, ",")
	doomed := make([]bool, len(entries))
	for i, entry := range entries {
		doomed[i] = e.tainted(entry, aliases)
		if entry.from < entry.to && e.tokens[entry.from].kind == numberToken && (entry.to-entry.from == 1 || e.tokens[entry.from+1].kind == wordToken) {
			doomed[i] = e.renumber(e.tokens[entry.from], lost)
		}
	}
	return e.cutEntries(entries, doomed)
}

// renumber lets a key that is a position follow its column, and reports whether that is lost.
func (e *editor) renumber(key token, lost []bool) bool {
	n, err := strconv.Atoi(e.raw(key))
	if err != nil || n < 1 || n > len(lost) {
		if len(e.Lost) > 0 || len(e.Outputs) > 0 {
			e.refuse("it groups or sorts by position, behind a star")
		}
		return false
	}
	now := len(slices.DeleteFunc(slices.Clone(lost[:n]), func(gone bool) bool { return gone }))
	if now != n && !lost[n-1] {
		e.edits = append(e.edits, Edit{int(key.start), int(key.end), strconv.Itoa(now)})
	}
	return lost[n-1]
}

// editCondition leaves out the comparisons on lost columns, which makes them
// true under AND and false under OR. It reports whether nothing would be left.
func (e *editor) editCondition(x extent, aliases map[string]bool) (emptied bool) {
	for _, operator := range [...]string{"or", "and"} {
		if operands := e.split(x, operator); len(operands) > 1 {
			doomed := make([]bool, len(operands))
			for i, operand := range operands {
				doomed[i] = e.editCondition(operand, aliases)
			}
			return e.cutEntries(operands, doomed)
		}
	}
	if e.at = x.from; e.sees("(") && !e.startsQuery() && e.closing(x.from) == x.to-1 {
		return e.editCondition(extent{x.from + 1, x.to - 1}, aliases)
	}
	return e.tainted(x, aliases)
}
