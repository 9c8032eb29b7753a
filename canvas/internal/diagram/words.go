package diagram

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
	"faultline/canvas/internal/typeset"
)

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

func andMore(n int) string {
	if n <= 0 {
		return ""
	}
	return fmt.Sprintf(" +%d", n)
}

func joinParts(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// Tally sums up some pipelines by their worst verdict: "2 of 5 pipelines broken".
func Tally(pipelines []*lineage.Pipeline) string {
	worst, counts := lineage.OK, map[lineage.Status]int{}
	for _, p := range pipelines {
		worst = lineage.Worst(worst, p.Status)
		counts[p.Status]++
	}
	all := count(len(pipelines), "pipeline")
	switch {
	case len(pipelines) == 0:
		return "no pipelines"
	case counts[worst] == len(pipelines):
		return all + " " + string(worst)
	}
	return fmt.Sprintf("%d of %s %s", counts[worst], all, worst)
}

// shortName is the end of a path: its last part, and more if that is only a pattern.
// A variable that has its file before it, as in Job.scala:${path}, needs no more.
func shortName(id string) string {
	parts := strings.Split(strings.TrimRight(id, "/"), "/")
	start := len(parts) - 1
	for start > 0 && strings.ContainsAny(parts[start], "*${=") && !strings.Contains(parts[start], ":") {
		start--
	}
	return typeset.OneLine(cmp.Or(strings.Join(parts[start:], "/"), id))
}

// spelt quotes a name that has a space at an end, or a character with no ink, so
// that a rename to or from it shows a difference.
func spelt(name string) string {
	if name != strings.TrimSpace(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(name)
	}
	return typeset.OneLine(name)
}

func typeName(t schema.Type) string {
	if t.Kind == schema.Struct || t.Kind == schema.Map || t.Element().Kind == schema.Struct {
		return string(t.Kind)
	}
	return typeset.OneLine(t.String())
}

func line(at span.Span) string {
	if at.InCell {
		return fmt.Sprintf("cell %d, line %d", at.Cell, at.Line)
	}
	return fmt.Sprintf("line %d", at.Line)
}

// place says where something is, but does not repeat a file's name that its title already gives.
func place(at span.Span, title string) string {
	if at.IsZero() {
		return ""
	}
	file := typeset.OneLine(path.Base(at.File))
	stem := strings.TrimSuffix(file, path.Ext(file))
	switch {
	case at.Line > 0 && (title == stem || strings.HasPrefix(title, stem+":")):
		return line(at)
	case at.InCell:
		return fmt.Sprintf("%s, cell %d", file, at.Cell)
	case at.Line > 0:
		return fmt.Sprintf("%s:%d", file, at.Line)
	}
	return file
}

// wrap breaks a sentence into a few short lines, for a node's small print.
func wrap(text string) []string { return wrapAt(text, 28, 3) }

func wrapAt(text string, width, most int) []string {
	var lines []string
	for _, word := range strings.Fields(typeset.OneLine(text)) {
		last := len(lines) - 1
		switch {
		case last >= 0 && len(lines[last])+len(word) < width:
			lines[last] += " " + word
		case len(lines) == most:
			lines[last] += "…"
			return lines
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// LabelLine is one line of a link's label.
type LabelLine struct {
	Text, Uses string
	Missing    bool
	// Port is the column that it names, or zero for a count of the others.
	Port lineage.Port
}

// Label names a link's columns in at most so many lines. Missing ones are the last to be left out.
func (l *Link) Label(most int) []LabelLine {
	var lines []LabelLine
	index := map[lineage.Port]int{}
	for _, c := range l.Columns {
		if _, ok := index[c.From]; !ok {
			index[c.From] = len(lines)
			lines = append(lines, LabelLine{Text: typeset.OneLine(c.From.Column), Uses: c.Uses, Port: c.From})
		}
		if c.Missing {
			lines[index[c.From]].Missing = true
		}
	}
	if len(lines) <= most {
		return lines
	}
	missing := slices.DeleteFunc(slices.Clone(lines), func(l LabelLine) bool { return !l.Missing })
	lines = append(missing, slices.DeleteFunc(lines, func(l LabelLine) bool { return l.Missing })...)
	rest := LabelLine{Text: fmt.Sprintf("+%d more", len(lines)-most+1), Missing: lines[most-1].Missing}
	return append(lines[:most-1], rest)
}

// Difference is one change of a schema, in words.
type Difference struct {
	Kind schema.ChangeKind
	Text string
}

// Differences lists the changes to the sources in the picture.
func (d *Diagram) Differences() []Difference {
	var list []Difference
	for _, c := range d.Result.Changes {
		if d.Home(Ref{Kind: Source, ID: c.Source}) == nil && !slices.ContainsFunc(d.Pipelines, func(p *lineage.Pipeline) bool { return p.Name == c.Source }) {
			continue
		}
		list = append(list, Difference{c.Kind, typeset.OneLine(shortName(c.Source) + ": " + strings.TrimSpace(spelt(c.Column)+" "+whatBecame(c)))})
	}
	return list
}

func whatBecame(c schema.Change) string {
	what := map[schema.ChangeKind]string{
		schema.Add:        "added",
		schema.Drop:       "dropped",
		schema.Rename:     "renamed to " + spelt(c.To),
		schema.Retype:     "was " + typeName(c.OldType) + ", is now " + typeName(c.NewType),
		schema.Reorder:    "moved",
		schema.Conditions: "selects other rows",
	}[c.Kind]
	if c.Guessed {
		what += " (a guess)"
	}
	return what
}

// Summary says what the picture shows, for the line under an export's title.
func (d *Diagram) Summary() string {
	var scope string
	if all := len(d.Result.Graph.Pipelines); len(d.Pipelines) < all {
		scope = fmt.Sprintf("%d more not shown", all-len(d.Pipelines))
	}
	return joinParts(Tally(d.Pipelines), scope)
}

// Describe returns a few lines about a thing, in full where the picture abbreviates.
func (d *Diagram) Describe(ref Ref) []string {
	const width, most = 64, 4
	node := d.Home(ref)
	if node == nil {
		return nil
	}
	var lines []string
	switch step := d.Result.Graph.Step(ref.ID); {
	case ref.Column != "":
		lines = []string{ref.Column, d.reachOf(ref)}
	case ref.Kind == Source:
		lines = []string{ref.ID}
		if source := d.Result.Graph.Source(ref.ID); source != nil {
			lines = append(lines, wrapAt(source.Origin, width, most)...)
		}
	case ref.Kind == Step && step != nil:
		lines = []string{step.Kind, step.At.String()}
		for _, f := range d.findings[step.ID][:min(most, len(d.findings[step.ID]))] {
			lines = append(lines, wrapAt(string(f.Status)+": "+f.Message, width, most)...)
		}
	case ref.Kind == Pipeline && len(node.Pipelines) == 1:
		lines = []string{joinParts(node.Title, string(node.Status)), node.Pipelines[0].At.String()}
	default:
		lines = []string{node.Title}
		for _, p := range node.Pipelines[:min(2*most, len(node.Pipelines))] {
			lines = append(lines, joinParts(p.Name, string(p.Status)))
		}
	}
	if value, ok := d.Value(ref); ok {
		lines = append(lines, d.Options.Shading.Name+": "+Number(value))
	}
	for i := range lines {
		lines[i] = typeset.OneLine(lines[i])
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}

func (d *Diagram) reachOf(ref Ref) string {
	steps := map[string]bool{}
	for _, hop := range d.Result.Graph.Downstream(lineage.Port{Node: ref.ID, Column: ref.Column}) {
		steps[hop.To] = true
	}
	if len(steps) == 0 {
		return "no step reads it"
	}
	return "reaches " + count(len(steps), "step")
}

// rowUses words what a step does with a column beyond taking its value. A step
// that is itself a filter or a join says so already.
func rowUses(step *lineage.Step, uses []lineage.Use) string {
	var words []string
	for _, use := range []lineage.Use{lineage.UseJoin, lineage.UseFilter, lineage.UseGroup} {
		if slices.Contains(uses, use) && !strings.HasPrefix(step.Kind, string(use)) {
			words = append(words, string(use))
		}
	}
	return strings.Join(words, ", ")
}

// tellApart retitles what would look alike. Files and jobs get their folder, and
// a closed pipeline, such as the Q1 of each file, changes places with its file's name.
func (d *Diagram) tellApart() {
	type look struct {
		kind  Kind
		title string
	}
	alike := map[look]int{}
	for _, node := range d.Nodes {
		alike[look{node.Ref.Kind, node.Title}]++
	}
	for _, node := range d.Nodes {
		folder, inFolder := strings.CutSuffix(strings.TrimRight(node.Ref.ID, "/"), "/"+node.Title)
		switch {
		case alike[look{node.Ref.Kind, node.Title}] == 1:
		case inFolder && (node.Ref.Kind == Source || node.Ref.Kind == Job):
			node.Title = shortName(folder) + "/" + node.Title
		case node.Ref.Kind == Pipeline && node.Form == Module && node.Job.IsZero() && node.Pipelines[0].Job != "":
			node.Title, node.Details = shortName(node.Pipelines[0].Job), []string{node.Title}
		}
	}
}
