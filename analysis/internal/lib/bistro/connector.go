package bistro

import (
	"slices"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/lineage"
)

// connector is a ConnectorSimulatorFile, which replays a CSV file into a table.
type connector struct {
	// file stands for the file's own columns, of which clock is asked for by name.
	file  *table
	clock eval.Value
}

// connect reads new ConnectorSimulatorFile(server, table, path, timestampColumn, speed).
func (j *run) connect(c *eval.Call) {
	d, path := j.database(c, nil), c.M.Text(argument(c, 2), c.At).Symbolic()
	file := &table{database: d, name: path, at: c.At}
	file.load(catalog.Read{Path: path})
	d.table(c, argument(c, 1)).connector = &connector{file, file.lookUp(c, c.M.Text(argument(c, 3), c.At))}
}

// addConnector fills a table's columns by position: the first with the time of
// arrival, and the others with the file's, of which the clock is left out.
func (b *builder) addConnector(t *table) {
	file := t.connector.file
	b.addSource(file)
	n := b.add(t, "(connector)", "ConnectorSimulatorFile", file.at)
	n.Positional, n.tables, b.fillers[t] = true, append(n.tables, file), []*node{n}
	fields := file.columns
	if clock, known := t.connector.clock.(*mention); known {
		clock.touched = true
		b.read(n, nil, clock, lineage.UseSort)
		fields = slices.DeleteFunc(slices.Clone(fields), func(c *column) bool { return c == clock.column })
	}
	for i, own := range t.columns {
		if len(own.definitions) > 0 {
			continue
		}
		write := lineage.Write{Name: own.name.Symbolic(), Used: true}
		b.ports[own] = lineage.Port{Node: n.ID, Column: write.Name}
		if i > 0 && i <= len(fields) {
			write.From = []lineage.Port{b.ports[fields[i-1]]}
			write.Origins, b.types[b.ports[own]] = write.From, b.types[write.From[0]]
			n.Reads = append(n.Reads, lineage.Read{Name: write.From[0].Column, From: write.From[0], Origins: write.From, Use: lineage.UseValue, At: n.At, Carried: true, AnyType: true})
		}
		n.Writes = append(n.Writes, write)
	}
}
