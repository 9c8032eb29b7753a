// Package diagram decides what a picture of a result holds: which cards, lanes,
// nodes and links, and what they say. It has no geometry.
package diagram

import (
	"slices"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

// Diagram is a result, filtered and folded. All its text is on one line.
type Diagram struct {
	Result  *analysis.Result
	Options Options
	// Trail, unless nil, is all that it holds.
	Trail *analysis.Trail
	// Detail is the level in force, with Auto resolved.
	Detail Detail
	// TooLarge says that every step was asked for, which would pass MostSpan, and that Detail is coarser.
	TooLarge bool
	// Pipelines are those that passed the filters.
	Pipelines []*lineage.Pipeline
	// Nodes are the outermost ones. Steps are inside their lanes.
	Nodes []*Node
	Links []*Link

	// homes give the node that stands for a thing, itself or what it is folded into.
	homes map[Ref]*Node
	// states say whether each thing that can be opened is open, and chosen which the user decided.
	states, chosen map[Ref]bool
	// enclosures list what must be open for a thing to show.
	enclosures map[Ref][]Ref
	// findings are the open ones, by step, and read holds the columns that some edge carries.
	findings map[string][]*lineage.Finding
	read     map[lineage.Port]bool
	// readers are the steps that each node's edges lead to.
	readers map[string][]string
	marks   map[string]Mark
	// spellings give the sources that share another's card.
	spellings map[string]string
	// parts title the pipelines of jobs that are made of many files.
	parts map[string]string
	// edges are the graph's, and then its deliveries, whose ends are in writers.
	edges   []lineage.Edge
	writers map[lineage.Port][]string
}

// Gravity lists the statuses that a node can have, the gravest last.
var Gravity = []lineage.Status{lineage.OK, lineage.NoSchema, lineage.Unknown, lineage.Changed, lineage.Broken}

// Form is the way a node is drawn.
type Form uint8

// The forms.
const (
	// Card is a source or an output, with a row for each column.
	Card Form = iota
	// Lane is an open pipeline, with its steps inside.
	Lane
	// Module is a closed pipeline or job.
	Module
	// Box is a step, or a folded run of steps.
	Box
)

// Node is one thing in the picture.
type Node struct {
	Ref   Ref
	Form  Form
	Title string
	// Details are lines of small print under or beside the title.
	Details []string
	// Status is the verdict that colours it: for a Box, its lane's. Fault is the
	// worst finding on the node itself. Either may be empty.
	Status, Fault lineage.Status
	// Blind marks a step whose work on the columns cannot be read.
	Blind bool
	Mark  Mark
	// Opens is what its control opens or closes, if it has one.
	Opens Ref
	// Job is the open job that it came out of, if any.
	Job Ref

	Rows []Row
	// Footer is the text of a card's control.
	Footer string

	Lane     *Node
	Children []*Node
	// Steps are those that it draws or stands for.
	Steps     []*lineage.Step
	Pipelines []*lineage.Pipeline
}

// Outermost returns the node's lane, or else the node.
func (n *Node) Outermost() *Node {
	if n.Lane != nil {
		return n.Lane
	}
	return n
}

// Link is an edge of the picture.
type Link struct {
	From, To *Node
	// Columns are empty where only rows are known to flow.
	Columns []Column
}

// Column is one column on a link.
type Column struct {
	lineage.Hop
	Missing bool
	// Uses says that it is read for a filter, a join or a grouping.
	Uses string
	// Row is where it starts on a card: an index into Rows, Header or Footer.
	Row int
}

// The places on a card that are no column's own.
const (
	Header = -1
	Footer = -2
)

// Missing reports whether any of the link's columns fails to arrive.
func (l *Link) Missing() bool {
	return slices.ContainsFunc(l.Columns, func(c Column) bool { return c.Missing })
}

// New makes the diagram of a result whose graph is linked. Open holds what the
// user has opened or closed.
func New(result *analysis.Result, options Options, open map[Ref]bool) *Diagram {
	trail := trailOf(result, options)
	result = new(*result)
	result.Graph = result.Shown()
	d := &Diagram{
		Result: result, Trail: trail, Options: options, chosen: open, marks: marksOf(result),
		homes: map[Ref]*Node{}, states: map[Ref]bool{}, enclosures: map[Ref][]Ref{},
		findings: map[string][]*lineage.Finding{}, read: map[lineage.Port]bool{}, readers: map[string][]string{},
	}
	for i := range result.Graph.Findings {
		if f := &result.Graph.Findings[i]; f.Open() && f.Step != "" {
			d.findings[f.Step] = append(d.findings[f.Step], f)
		}
	}
	if trail != nil {
		d.addTrail()
		return d
	}
	d.spellings = result.Spellings()
	if folders := foldersOf(result, options); folders != nil {
		d.addFolders(folders)
		return d
	}
	d.edges, d.writers = slices.Concat(result.Graph.Edges, deliveries(result.Graph)), map[lineage.Port][]string{}
	for i, edge := range d.edges {
		d.readers[edge.From] = append(d.readers[edge.From], edge.To)
		for _, column := range edge.Columns {
			port := lineage.Port{Node: edge.From, Column: column.Name}
			if d.read[port] = true; i >= len(result.Graph.Edges) {
				d.writers[port] = append(d.writers[port], edge.To)
			}
		}
	}
	d.Pipelines = d.choosePipelines()
	groups := groupSteps(result.Graph, d.Pipelines)
	d.Detail = chooseDetail(options.Detail, groups)
	if d.Detail == Columns && tooLarge(groups) {
		d.Detail, d.TooLarge = Modules, true
	}
	d.addLanes(groups)
	d.addLinks(groups)
	d.addCards()
	return d
}

// Home returns the node that stands for a thing, or nil if it is filtered out.
func (d *Diagram) Home(ref Ref) *Node { return d.homes[Whole(ref)] }

// RefOf names a column by the kind of node that makes it.
func (d *Diagram) RefOf(port lineage.Port) Ref {
	if d.Result.Graph.Step(port.Node) != nil {
		return Ref{Kind: Step, ID: port.Node, Column: port.Column}
	}
	return Ref{Kind: Source, ID: port.Node, Column: port.Column}
}

// IsOpen reports whether a thing that can be opened is.
func (d *Diagram) IsOpen(ref Ref) bool { return d.states[ref] }

// decide settles whether a thing is open, and notes that it can be toggled.
func (d *Diagram) decide(ref Ref, byDefault bool) bool {
	open, chosen := d.chosen[ref]
	d.states[ref] = open || !chosen && byDefault
	return d.states[ref]
}

// Hiding lists what is closed that must be opened for a thing to show as itself.
func (d *Diagram) Hiding(ref Ref) []Ref {
	closed := slices.DeleteFunc(slices.Clone(d.enclosures[Whole(ref)]), d.IsOpen)
	if card := d.Home(ref); card != nil && card.Form == Card && ref.Column != "" && card.RowOf(ref.Column) < 0 {
		if card.Opens == card.Ref && !d.IsOpen(card.Ref) {
			closed = append(closed, card.Ref)
		}
	}
	return closed
}
