package branch

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// Cause is an edited line, and changes of one kind that it makes to one dataset.
type Cause struct {
	At      span.Span
	Changes []Change
}

// Causes finds the edit behind each change. One that a job only passes on has none. fileOf gives the file that defines a source.
func (s Sides) Causes(changes []Change, edits *Edits, fileOf func(id string) string) (causes []Cause) {
	for _, change := range changes {
		at := s.editBehind(change, changes, edits, fileOf)
		same := slices.IndexFunc(causes, func(c Cause) bool {
			return c.At == at && c.Changes[0].isToSameDataset(change) && c.Changes[0].Kind == change.Kind && c.Changes[0].Tentative == change.Tentative
		})
		switch {
		case at.IsZero():
		case same >= 0:
			causes[same].Changes = append(causes[same].Changes, change)
		default:
			causes = append(causes, Cause{at, []Change{change}})
		}
	}
	// What is lost matters most.
	slices.SortStableFunc(causes, func(a, b Cause) int {
		order := []schema.ChangeKind{schema.Drop, schema.Rename, schema.Retype, schema.Reorder, schema.Add}
		return cmp.Or(slices.Index(order, a.Changes[0].Kind)-slices.Index(order, b.Changes[0].Kind), span.Compare(a.At, b.At))
	})
	return causes
}

// isToSameDataset holds for two ids of one dataset too, such as a path and the table over it.
func (c Change) isToSameDataset(other Change) bool {
	return c.Source == other.Source || c.OldWriter != nil && c.OldWriter == other.OldWriter
}

// trail is the code that leads to a write.
type trail struct {
	// steps are the places of its steps, and names those at which they name the changed column.
	steps, names []span.Span
	sources      []string
}

func trailOf(g *lineage.Graph, writer *lineage.Step, change Change) (t trail) {
	if writer == nil {
		return t
	}
	named := func(name string) bool { return words.Same(name, change.Column) || words.Same(name, change.To) }
	var steps []*lineage.Step
	steps, t.sources = behind(g, writer)
	for _, step := range steps {
		t.steps, t.sources = append(t.steps, step.At), append(t.sources, step.ID)
		for i := range step.Reads {
			if read := &step.Reads[i]; named(read.Name) && !read.Carried {
				t.names = append(t.names, read.At)
			}
		}
		for _, write := range step.Writes {
			if named(write.Name) {
				t.names = append(t.names, cmp.Or(write.At, step.At))
			}
		}
	}
	return t
}

// editBehind picks the hunk that most likely makes a change: by how it has the column's name, and how near it is to the write.
func (s Sides) editBehind(change Change, all []Change, edits *Edits, fileOf func(id string) string) span.Span {
	old, now := trailOf(s.Was, change.OldWriter, change), trailOf(s.Now, change.Writer, change)
	near := map[string]bool{}
	for _, at := range slices.Concat(old.steps, old.names, now.steps, now.names) {
		near[at.File] = true
	}
	fallback := span.Span{File: fileOf(change.Source)}
	if writer := cmp.Or(change.Writer, change.OldWriter); writer != nil {
		fallback = writer.At
	}
	near[fallback.File] = true
	word, table := wordPattern(change.Column, change.To), wordPattern(change.Was.Name().Short())
	if change.Column == "" {
		return editEnding(table, old, fallback, edits)
	}
	const alters = 8
	best, most := hunk{}, 0
	for _, file := range edits.Files {
		// A migration alters a table that another script creates.
		if !near[file] && (change.OldWriter != nil || path.Ext(file) != path.Ext(fallback.File)) {
			continue
		}
		for _, h := range edits.in(file) {
			score := 0
			count := func(weight int, holds bool) {
				if holds {
					score += weight
				}
			}
			covered := func(places []span.Span, atBase bool) bool {
				return slices.ContainsFunc(places, func(at span.Span) bool { return h.covers(at, atBase) })
			}
			removed, added := h.mentions(word)
			_, namesTable := h.mentions(table)
			count(alters, removed != added)
			count(4, covered(old.names, true) || covered(now.names, false))
			count(2, removed+added > 0)
			count(1, covered(old.steps, true) || covered(now.steps, false) || change.OldWriter == nil && namesTable > 0)
			if score > most {
				best, most = h, score
			}
		}
	}
	switch {
	case most < alters && slices.ContainsFunc(all, func(other Change) bool { return other.feeds(change, now.sources) }):
		return span.Span{}
	case most > 0:
		return best.place(word)
	}
	return fallback
}

// editEnding finds the edit by which a dataset is no longer made: the deletion of a file of its code, or of its name from any file.
func editEnding(name *regexp.Regexp, old trail, write span.Span, edits *Edits) span.Span {
	for _, at := range append(old.steps, write) {
		if edits.Now.linesOf(span.Span{File: at.File}) == nil {
			return at
		}
	}
	for _, file := range append([]string{write.File}, edits.Files...) {
		for _, h := range edits.in(file) {
			if removed, added := h.mentions(name); (removed > added || h.covers(write, true)) && path.Ext(file) != ".md" {
				return h.place(name)
			}
		}
	}
	return write
}

// feeds reports whether a change is to the same column of something that another's writer reads.
func (c Change) feeds(other Change, read []string) bool {
	return c.Source != other.Source && c.Kind == other.Kind && words.Same(c.Column, other.Column) &&
		(slices.Contains(read, c.Source) || c.Writer != nil && c.Writer != other.Writer && slices.Contains(read, c.Writer.ID))
}

// Message words a cause, to follow its place: "no longer writes card_entry to gold.payments".
func (c Cause) Message() string {
	first := c.Changes[0]
	var names []string
	for _, change := range c.Changes {
		if change.Source != first.Source {
			continue
		}
		switch change.Kind {
		case schema.Rename:
			names = append(names, change.Column+" as "+change.To)
		case schema.Retype:
			names = append(names, fmt.Sprintf("%s as %s (was %s)", change.Column, change.NewType, change.OldType))
		default:
			names = append(names, change.Column)
		}
	}
	const most = 5
	if len(names) > most {
		names = append(names[:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	wording := writeWordings[first.Kind]
	switch {
	case first.Column == "" && (first.OldWriter == nil || first.Was.IsView):
		return "no longer defines " + first.Source
	case first.Column == "":
		return "no longer writes " + first.Source
	case first.Tentative:
		wording = "may no longer write %s to %s"
	case first.Writer == nil || first.Now.IsView:
		wording = definitionWordings[first.Kind]
	}
	return fmt.Sprintf(wording, strings.Join(names, ", "), first.Source)
}

var (
	writeWordings = map[schema.ChangeKind]string{
		schema.Drop: "no longer writes %s to %s", schema.Add: "now writes %s to %s", schema.Rename: "now writes %s to %s",
		schema.Retype: "now writes %s to %s", schema.Reorder: "moves %s in %s",
	}
	definitionWordings = map[schema.ChangeKind]string{
		schema.Drop: "no longer has %s in %s", schema.Add: "now has %s in %s", schema.Rename: "now has %s in %s",
		schema.Retype: "now has %s in %s", schema.Reorder: "moves %s in %s",
	}
)
