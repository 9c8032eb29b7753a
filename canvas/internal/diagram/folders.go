package diagram

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/internal/typeset"
)

// The map of a large platform has a module for each folder of jobs. Before it stands a card with
// the datasets that come to it from outside, and after it one with those that it writes.

// foldersOf returns the folders to draw, or nil if the options ask for more, or the jobs can be drawn one by one.
func foldersOf(result *analysis.Result, options Options) []analysis.Folder {
	const fewJobs, fewFolders = 40, 3
	if options.Detail != Auto || options.AffectedOnly || !options.Only.IsZero() || options.Shading != nil {
		return nil
	}
	folders, jobs := result.Folders(), 0
	for _, folder := range folders {
		jobs += folder.Jobs
	}
	if jobs <= fewJobs || len(folders) < fewFolders {
		return nil
	}
	return folders
}

// DrawsFolders reports whether the picture of a whole project is a map of its folders.
func DrawsFolders(result *analysis.Result) bool { return foldersOf(result, Options{}) != nil }

// stock is a dataset on the map, with the folders that use it, once for each pipeline.
type stock struct {
	id               string
	writers, readers []*Node
}

func (d *Diagram) addFolders(folders []analysis.Folder) {
	d.Detail, d.Pipelines = Folders, d.Result.Graph.Pipelines
	var modules []*Node
	for _, folder := range folders {
		modules = append(modules, d.addFolder(folder))
	}
	held, fed := map[Ref][]*stock{}, map[*Node][]Ref{}
	for _, s := range d.stocks() {
		shelf := Ref{Kind: Inputs}
		if strings.HasSuffix(s.id, "}") && len(s.writers) == 0 {
			continue // It has no name to show.
		}
		if len(s.writers) > 0 {
			shelf = Ref{Kind: Outputs, ID: commonest(s.writers)[0].Ref.ID}
		} else if len(s.readers) > 0 {
			shelf.ID = commonest(s.readers)[0].Ref.ID
		}
		held[shelf] = append(held[shelf], s)
		for _, reader := range commonest(s.readers) {
			if reader.Ref.ID != shelf.ID && shelf.Kind == Outputs {
				fed[reader] = append(fed[reader], shelf)
			}
		}
	}
	k := &linker{Diagram: d, byEnds: map[[2]*Node]*Link{}}
	for _, module := range modules {
		k.between(d.addShelf(Ref{Kind: Inputs, ID: module.Ref.ID}, held), module)
		k.between(module, d.addShelf(Ref{Kind: Outputs, ID: module.Ref.ID}, held))
	}
	for _, module := range modules {
		const mainFeeds = 2
		feeds := commonest(fed[module])
		for _, shelf := range feeds[:min(len(feeds), mainFeeds)] {
			if !d.leadsTo(module, d.homes[shelf]) { // The map runs one way, from raw to final.
				k.between(d.homes[shelf], module)
			}
		}
	}
}

// commonest lists each item once, the most frequent first.
func commonest[T comparable](items []T) (distinct []T) {
	times := map[T]int{}
	for _, item := range items {
		if times[item]++; times[item] == 1 {
			distinct = append(distinct, item)
		}
	}
	slices.SortStableFunc(distinct, func(a, b T) int { return times[b] - times[a] })
	return distinct
}

func (d *Diagram) addFolder(folder analysis.Folder) *Node {
	node := &Node{Ref: Ref{Kind: Folder, ID: folder.Path}, Form: Module, Title: typeset.OneLine(path.Base(folder.Path)), Pipelines: folder.Pipelines, Status: lineage.OK}
	if folder.Path == "." {
		node.Title = typeset.OneLine(d.Result.Name)
	}
	for _, p := range folder.Pipelines {
		status := p.Status
		if status == lineage.Unknown && p.Impact == "" {
			status = lineage.NoSchema // Among many jobs, one always has a blind spot.
		}
		node.Status = lineage.Worst(node.Status, status)
		d.homes[Ref{Kind: Pipeline, ID: p.ID}], d.homes[Ref{Kind: Job, ID: p.Job}] = node, node
		for _, step := range p.Steps {
			d.homes[stepRef(step)] = node
		}
	}
	node.Details = []string{joinParts(count(folder.Jobs, "job"), typeset.OneLine(strings.TrimPrefix(path.Dir(folder.Path), ".")))}
	d.Nodes, d.homes[node.Ref] = append(d.Nodes, node), node
	return node
}

// stocks lists the datasets, the most read first, and last those that only run time names.
func (d *Diagram) stocks() (all []*stock) {
	graph, byID, isRead := d.Result.Graph, map[string]*stock{}, map[string]bool{}
	of := func(id string) *stock {
		if id = cmp.Or(d.spellings[id], id); byID[id] == nil {
			byID[id] = &stock{id: id}
			all = append(all, byID[id])
		}
		return byID[id]
	}
	addUsers := func(users *[]*Node, id string) {
		for _, p := range graph.PipelinesOf(id) {
			*users = append(*users, d.homes[Ref{Kind: Pipeline, ID: p.ID}])
		}
	}
	for _, source := range graph.Sources {
		addUsers(&of(source.ID).readers, source.ID)
		for _, writer := range source.Writers {
			isRead[writer] = true
			addUsers(&of(source.ID).writers, writer)
		}
	}
	for _, step := range graph.Steps {
		if step.Target != "" && !isRead[step.ID] {
			addUsers(&of(step.Target).writers, step.ID)
		}
	}
	weight := func(s *stock) int {
		if strings.HasSuffix(s.id, "}") {
			return -1
		}
		return len(s.readers)
	}
	slices.SortStableFunc(all, func(a, b *stock) int { return weight(b) - weight(a) })
	return all
}

// addShelf adds a card that names the first of some datasets, under the database or folder that most of them lie in. It is nil for none.
func (d *Diagram) addShelf(ref Ref, held map[Ref][]*stock) *Node {
	const named = 4
	if len(held[ref]) == 0 {
		return nil
	}
	card := &Node{Ref: ref, Form: Card, Title: count(len(held[ref]), map[Kind]string{Inputs: "input", Outputs: "dataset"}[ref.Kind])}
	var places []string
	for _, s := range held[ref] {
		name, within := analysis.DatasetName(s.id)
		home := Ref{Kind: Source, ID: s.id}
		card.Rows, d.homes[home] = append(card.Rows, Row{Name: typeset.OneLine(cmp.Or(name, s.id)), Dataset: home, Used: true}), card
		if within != "" && !strings.HasSuffix(s.id, "}") {
			places = append(places, within[strings.LastIndexAny(within, "./")+1:])
		}
	}
	card.Details = []string{"from outside"}
	if ref.Kind == Outputs {
		card.Details[0] = "written by " + d.homes[Ref{Kind: Folder, ID: ref.ID}].Title
	}
	if distinct := commonest(places); len(distinct) > 0 && distinct[0] != "…" {
		there := slices.DeleteFunc(places, func(place string) bool { return place != distinct[0] })
		if 2*len(there) > len(card.Rows) {
			card.Title, card.Details[0] = typeset.OneLine(distinct[0]), card.Title
		}
	}
	if len(card.Rows) > named+1 {
		if card.Opens, card.Footer = ref, "fewer"; !d.decide(ref, false) {
			card.Rows, card.Footer = card.Rows[:named], count(len(card.Rows)-named, "other")
		}
	}
	d.Nodes, d.homes[ref] = append(d.Nodes, card), card
	return card
}
