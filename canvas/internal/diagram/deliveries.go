package diagram

import "faultline/analysis/lineage"

// delivered lists the columns that a step writes out to a file or a table.
func delivered(step *lineage.Step) []lineage.Column {
	if step == nil || step.Target == "" || step.Result == nil {
		return nil
	}
	return step.Result.Columns()
}

// deliveries are edges for the columns that a write takes without naming them.
// The graph has none for these, since no change of name can break them.
func deliveries(graph *lineage.Graph) []lineage.Edge {
	missing := map[lineage.Port]bool{}
	for _, edge := range graph.Edges {
		for _, column := range edge.Columns {
			port := lineage.Port{Node: edge.From, Column: column.Name}
			missing[port] = missing[port] || column.Missing
		}
	}
	var edges []lineage.Edge
	for _, step := range graph.Steps {
		columns := delivered(step)
		if len(columns) == 0 {
			continue
		}
		index, named := map[string]int{}, map[lineage.Port]bool{}
		for _, read := range step.Reads {
			named[read.From] = true
		}
		for _, column := range columns {
			from := column.From
			if from.Node == "" || from.Node == step.ID || named[from] {
				continue
			}
			if _, ok := index[from.Node]; !ok {
				index[from.Node], edges = len(edges), append(edges, lineage.Edge{From: from.Node, To: step.ID})
			}
			edge := &edges[index[from.Node]]
			edge.Columns = append(edge.Columns, lineage.EdgeColumn{Name: from.Column, Missing: missing[from]})
		}
	}
	return edges
}
