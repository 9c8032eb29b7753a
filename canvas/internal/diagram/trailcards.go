package diagram

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// fillTrailCard gives a dataset's card a row for each column that comes to it or leaves it.
func (d *Diagram) fillTrailCard(card *Node) {
	const mostRows = 8
	id := card.Ref.ID
	changes := slices.DeleteFunc(slices.Clone(d.Result.Changes), func(c schema.Change) bool { return c.Source != id })
	source := cmp.Or(d.Result.Graph.Source(id), &lineage.Source{Format: "output", Open: true})
	d.nameCard(card, source, changes)
	var leaving []*Link
	changes = slices.DeleteFunc(changes, isWhole)
	rows := rowsOf(source, changes)
	want := func(column string) *Row {
		i := indexRows(rows).find(column)
		if i < 0 {
			i, rows = len(rows), append(rows, Row{Column: column, Name: spelt(column)})
		}
		rows[i].Used = true
		return &rows[i]
	}
	for _, link := range d.Links {
		if link.From == card {
			leaving = append(leaving, link)
		}
		for _, c := range link.Columns {
			if link.To == card {
				d.markWritten(want(c.From.Column), c.From.Node)
			}
		}
	}
	for _, hop := range d.Trail.Hops {
		if hop.Dataset == id {
			want(hop.Column)
		}
	}
	for _, row := range markUsed(rows, leaving) {
		if row.Used || row.Change != "" && len(changes) <= mostRows {
			card.Rows = append(card.Rows, row)
		}
	}
	for _, link := range leaving {
		for i := range link.Columns {
			link.Columns[i].Row = card.RowOf(link.Columns[i].From.Column)
		}
	}
}

// markWritten shows what the change does to a column that a step writes out.
func (d *Diagram) markWritten(row *Row, step string) {
	for _, f := range d.findings[step] {
		if !f.Brought() || f.Change == nil || row.Change != "" || !strings.EqualFold(f.Column, row.Column) {
			continue
		}
		switch row.Change = f.Change.Kind; row.Change {
		case schema.Drop, schema.Rename:
			row.Gone, row.Note = true, "lost"
		case schema.Add:
			row.Note = "new"
		}
	}
}
