package diagram

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/canvas/internal/typeset"
)

// Row is one column on a card.
type Row struct {
	// Column is its exact name, and Name the same as it is shown.
	Column, Name string
	// Note stands at the right: its type, or what became of it.
	Note string
	// Change is what happened to it. A rename is a row for the old name and an Add for the new.
	Change schema.ChangeKind
	// Gone says that the source does not have it, and Missed that a step needs it all the same.
	Gone, Missed bool
	// Dataset is what it stands for on the map of folders, where a row is no column.
	Dataset Ref
	// Used says that some link in the picture carries it.
	Used bool
}

// RowOf returns the index of a column's row on a card, or Header if it has none.
func (n *Node) RowOf(column string) int { return indexRows(n.Rows).find(column) }

type rowIndex map[string]int

func indexRows(rows []Row) rowIndex {
	index := make(rowIndex, len(rows))
	for i, row := range slices.Backward(rows) {
		index[strings.ToLower(row.Column)] = i
	}
	for i, row := range slices.Backward(rows) {
		index[row.Column] = i
	}
	return index
}

// find looks for a name as Spark would: as it is, in any case, then as a field of a struct.
func (index rowIndex) find(column string) int {
	root, _, _ := strings.Cut(column, ".")
	for _, name := range []string{column, strings.ToLower(column), root} {
		if i, ok := index[name]; ok {
			return i
		}
	}
	return Header
}

// card returns the card of a source or an output, which is added when first asked for.
func (d *Diagram) card(id string) *Node {
	ref := Ref{Kind: Source, ID: id}
	if first, respelt := d.spellings[id]; respelt {
		d.homes[ref] = d.card(first)
	} else if d.homes[ref] == nil {
		d.homes[ref] = &Node{Ref: ref, Form: Card, Mark: d.marks[id]}
		d.Nodes = append(d.Nodes, d.homes[ref])
	}
	return d.homes[ref]
}

// addCards fills in the cards that links have asked for, and splits their links by column.
func (d *Diagram) addCards() {
	changes := map[string][]schema.Change{}
	for _, change := range d.Result.Changes {
		changes[change.Source] = append(changes[change.Source], change)
	}
	for id, first := range d.spellings {
		if changes[first] == nil {
			changes[first] = changes[id]
		}
	}
	for _, source := range d.Result.Graph.Sources {
		unfiltered := d.Options.Only.IsZero() && (!d.Options.AffectedOnly || len(changes[source.ID]) > 0)
		if unfiltered || d.Options.Only.Kind == Source && d.Options.Only.ID == source.ID {
			d.card(source.ID)
		}
	}
	leaving := map[*Node][]*Link{}
	for _, link := range d.Links {
		leaving[link.From] = append(leaving[link.From], link)
	}
	for _, node := range d.Nodes {
		if node.Form == Card {
			d.fillCard(node, changes[node.Ref.ID], leaving[node])
		}
	}
	d.finishCards()
}

// finishCards puts the cards first, and gives each of their columns a link of its own.
func (d *Diagram) finishCards() {
	d.tellApart()
	// Cards come first, so that in a cycle it is the write that is drawn leading back.
	slices.SortStableFunc(d.Nodes, func(a, b *Node) int { return int(min(a.Form, Lane)) - int(min(b.Form, Lane)) })
	var links []*Link
	for _, link := range d.Links {
		links = append(links, splitByColumn(link)...)
	}
	d.Links = links
}

func (d *Diagram) fillCard(card *Node, changes []schema.Change, links []*Link) {
	source := d.Result.Graph.Source(card.Ref.ID)
	if source == nil {
		d.nameCard(card, &lineage.Source{Format: "output", Open: true}, nil)
		return
	}
	d.nameCard(card, source, changes)
	rows := markUsed(rowsOf(source, slices.DeleteFunc(slices.Clone(changes), isWhole)), links)
	card.Rows = d.foldRows(card, rows, links)
	shown := indexRows(card.Rows)
	for _, link := range links {
		for i := range link.Columns {
			c := &link.Columns[i]
			if c.Row = shown.find(c.From.Column); link.To.Form != Box && !c.Missing {
				c.Row = Header
			} else if c.Row == Header && card.Footer != "" {
				c.Row = Footer
			}
		}
	}
}

// nameCard titles a card as people call its dataset. What that lies in goes into the small print, unless the name is short.
func (d *Diagram) nameCard(card *Node, source *lineage.Source, changes []schema.Change) {
	const short = 24
	title, kind := shortName(card.Ref.ID), source.Format
	if name, within := analysis.DatasetName(card.Ref.ID); name != "" && (len(title) > short || strings.Contains(card.Ref.ID, "${")) {
		title, kind = typeset.OneLine(name), cmp.Or(within, kind)
	}
	card.Title, card.Details = title, []string{typeset.OneLine(cmp.Or(joinParts(kind, stateOf(source, changes)), "dataset"))}
}

// isWhole reports whether a change is to the source itself, and not to a column.
func isWhole(change schema.Change) bool { return change.Column == "" }

// stateOf is a card's small print: what became of the source, or else its size.
func stateOf(source *lineage.Source, changes []schema.Change) string {
	switch i := slices.IndexFunc(changes, isWhole); {
	case i >= 0:
		return whatBecame(changes[i])
	case source.Open:
		return ""
	}
	return count(len(source.Columns), "column")
}

// rowsOf lists a source's columns, with those that it lost back in their old places.
func rowsOf(source *lineage.Source, changes []schema.Change) []Row {
	rows := make([]Row, len(source.Columns))
	for i, c := range source.Columns {
		rows[i] = Row{Column: c.Name, Name: spelt(c.Name)}
		if c.Type.Known() {
			rows[i].Note = typeName(c.Type)
		}
	}
	index := indexRows(rows)
	var lost []schema.Change
	for _, change := range changes {
		switch i := index.find(cmp.Or(change.To, change.Column)); {
		case change.Kind == schema.Drop && (i < 0 || rows[i].Column == change.Column || !strings.Contains(change.Column, ".")):
			lost = append(lost, change)
		case i < 0 || change.Kind == schema.Reorder:
		case !strings.EqualFold(rows[i].Column, cmp.Or(change.To, change.Column)):
			rows[i].Change = schema.Retype // one of its fields changed
		case change.Kind == schema.Retype && !change.OldType.Known():
			rows[i].Change, rows[i].Note = schema.Retype, "→ "+typeName(change.NewType)
		case change.Kind == schema.Retype:
			rows[i].Change, rows[i].Note = schema.Retype, typeName(change.OldType)+" → "+typeName(change.NewType)
		case change.Kind == schema.Rename:
			lost = append(lost, change)
			fallthrough
		default:
			rows[i].Change = schema.Add
		}
	}
	slices.SortStableFunc(lost, func(a, b schema.Change) int { return a.OldIndex - b.OldIndex })
	for _, change := range lost {
		row := Row{Column: change.Column, Name: spelt(change.Column), Note: "dropped", Change: change.Kind, Gone: true}
		at := slices.IndexFunc(rows, func(r Row) bool { return change.Kind == schema.Rename && r.Column == change.To })
		if at >= 0 {
			row.Note = "renamed"
		} else {
			at = oldPlace(rows, change.OldIndex)
		}
		rows = slices.Insert(rows, at, row)
	}
	return rows
}

// oldPlace returns the index in rows that follows the first n columns of the old schema.
func oldPlace(rows []Row, n int) int {
	for i, row := range rows {
		if n <= 0 {
			return i
		}
		if row.Change != schema.Add {
			n--
		}
	}
	return len(rows)
}

// markUsed notes which rows the links carry, and adds one for each column that
// is asked for and was never there.
func markUsed(rows []Row, links []*Link) []Row {
	index := indexRows(rows)
	for _, link := range links {
		for _, c := range link.Columns {
			name := c.From.Column
			i := index.find(name)
			if i < 0 {
				i, index[name] = len(rows), len(rows)
				rows = append(rows, Row{Column: name, Name: spelt(name), Gone: c.Missing})
				if c.Missing {
					rows[i].Note = "missing"
				}
			}
			rows[i].Used, rows[i].Missed = true, rows[i].Missed || c.Missing && rows[i].Gone
		}
	}
	return rows
}

// widestFan is the most columns that lead from a card to one step as separate links.
const widestFan = 6

// foldRows keeps the rows that matter: those that changed, and those that a step
// in view reads. A short card beside open lanes keeps all.
func (d *Diagram) foldRows(card *Node, rows []Row, links []*Link) []Row {
	const shortCard, longestBundle, fewestFolded = 20, 48, 3
	index, wanted := indexRows(rows), make([]bool, len(rows))
	for _, link := range links {
		if link.To.Form == Box && len(link.Columns) <= longestBundle {
			for _, c := range link.Columns {
				wanted[index.find(c.From.Column)] = true
			}
		}
	}
	var kept []Row
	own, foldedUsed := 0, false
	for i, row := range rows {
		if wanted[i] || row.Gone || row.Change != "" {
			kept = append(kept, row)
		} else {
			foldedUsed = foldedUsed || row.Used
		}
		if row.Change != schema.Add {
			own++
		}
	}
	folded := len(rows) - len(kept)
	if folded == 0 || d.Detail == Columns && (own <= shortCard || folded < fewestFolded) {
		return rows
	}
	card.Opens = card.Ref
	switch {
	case d.decide(card.Ref, d.Options.Unfolded && d.Detail == Columns):
		card.Footer = "fewer columns"
		return rows
	case len(kept) == 0 && d.Detail != Columns:
	case foldedUsed:
		card.Footer = count(folded, "more column")
	default:
		card.Footer = count(folded, "unused column")
	}
	return kept
}

// splitByColumn gives each column from a card to a step a link of its own, unless there are many.
func splitByColumn(link *Link) []*Link {
	if link.From.Form != Card || link.To.Form != Box {
		return []*Link{link}
	}
	var links []*Link
	byName := map[string]*Link{}
	for _, c := range link.Columns {
		if byName[c.From.Column] == nil {
			byName[c.From.Column] = &Link{From: link.From, To: link.To}
			links = append(links, byName[c.From.Column])
		}
		byName[c.From.Column].Columns = append(byName[c.From.Column].Columns, c)
	}
	if len(links) == 0 || len(links) > widestFan {
		return []*Link{link}
	}
	return links
}
