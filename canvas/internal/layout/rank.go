package layout

import "slices"

// rank gives each node a rank such that every edge but those that close a cycle
// leads to a higher one.
func rank(g Graph) []int {
	sorted, succs, preds := acyclic(g)
	ranks := make([]int, len(g.Nodes))
	first := 0
	if slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.Side == Left }) {
		first = 1
	}
	for _, v := range sorted {
		if g.Nodes[v].Side != Left {
			ranks[v] = first
		}
		for _, u := range preds[v] {
			ranks[v] = max(ranks[v], ranks[u]+1)
		}
	}
	// A node with more edges out than in shortens them by moving to its readers.
	for _, v := range slices.Backward(sorted) {
		if g.Nodes[v].Side == Anywhere && len(succs[v]) > len(preds[v]) {
			nearest := slices.MinFunc(succs[v], func(a, b int) int { return ranks[a] - ranks[b] })
			ranks[v] = ranks[nearest] - 1
		}
	}
	last := 0
	for v, n := range g.Nodes {
		if n.Side != Right {
			last = max(last, ranks[v]+1)
		}
	}
	for v, n := range g.Nodes {
		if n.Side == Right {
			ranks[v] = last
		}
	}
	return ranks
}

// acyclic returns the nodes in topological order, and their neighbours, after
// leaving out the edges that a depth-first search finds to lead back.
func acyclic(g Graph) (sorted []int, succs, preds [][]int) {
	all := make([][]int, len(g.Nodes))
	for _, e := range g.Edges {
		all[e.From] = append(all[e.From], e.To)
	}
	succs, preds = make([][]int, len(all)), make([][]int, len(all))
	seen, open := make([]bool, len(all)), make([]bool, len(all))
	var visit func(int)
	visit = func(u int) {
		seen[u], open[u] = true, true
		slices.Sort(all[u])
		for _, v := range slices.Compact(all[u]) {
			if open[v] {
				continue
			}
			succs[u], preds[v] = append(succs[u], v), append(preds[v], u)
			if !seen[v] {
				visit(v)
			}
		}
		open[u] = false
		sorted = append(sorted, u)
	}
	for u := range all {
		if !seen[u] {
			visit(u)
		}
	}
	slices.Reverse(sorted)
	return sorted, succs, preds
}
