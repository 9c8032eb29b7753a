package branch

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/change/match"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Sides are a project's graphs at the base and now.
type Sides struct {
	Was, Now *lineage.Graph
	// Shown is what the jobs at the base show of the sources with no schema. It may be nil.
	Shown *evidence.Evidence
	// IsDefined reports whether a source has its columns from a file or from DDL, in both.
	IsDefined func(id string) bool
}

// Change is one to a dataset.
type Change struct {
	schema.Change
	// Was and Now are the dataset. Now is nil if nothing writes it any more.
	Was, Now *Dataset
	// OldWriter and Writer are the steps whose results differ. Both are nil if its file or its definition does.
	OldWriter, Writer *lineage.Step
	// Others are further writers that make the same change, as when several jobs call one function.
	Others []*lineage.Step
}

// IsLoss reports whether a column is no longer there under its name.
func (c Change) IsLoss() bool {
	return c.Column != "" && (c.Kind == schema.Drop || c.Kind == schema.Rename && !words.Same(c.Column, c.To))
}

// LeavesNulls reports whether the table keeps a column that its writer has lost, as it does under an INSERT that lists its columns.
func (c Change) LeavesNulls() bool {
	return c.IsLoss() && c.Writer != nil && (c.Writer.Op == lineage.OpInsert || c.Writer.Op == lineage.OpModify) && byPosition(c.Writer) == nil
}

// Misfits reports whether an INSERT now gives another number of values than the table's other writers still do.
func (c Change) Misfits() bool {
	if c.Writer == nil || byPosition(c.Writer) == nil || byPosition(c.OldWriter) == nil {
		return false
	}
	width := func(step *lineage.Step) int {
		if shape := shapeOf(step); !shape.Open() && (step.Op != lineage.OpInsert || byPosition(step) != nil) {
			return len(shape.Columns())
		}
		return -1
	}
	was := width(c.OldWriter)
	return was > 0 && width(c.Writer) > 0 && width(c.Writer) != was && slices.ContainsFunc(c.Now.Writers, func(other *lineage.Step) bool { return width(other) == was })
}

// byPosition gives the rows that a step inserts into a table whose columns are not known, or nil.
func byPosition(step *lineage.Step) lineage.Shape {
	for _, pairing := range step.Pairings {
		if pairing.By == lineage.ByPosition && pairing.Table != "" && step.Result.Open() {
			return pairing.Left
		}
	}
	return nil
}

// shapeOf is what a step writes.
func shapeOf(step *lineage.Step) lineage.Shape {
	if rows := byPosition(step); rows != nil {
		return rows
	}
	return step.Result
}

// Changes lists what each dataset gains, loses, or has renamed, retyped or moved, in the order of their ids.
func (s Sides) Changes() (changes []Change) {
	was, now := Datasets(s.Was), Datasets(s.Now)
	pairs := counterparts(was, now)
	for _, old := range sorted(was) {
		d, first := pairs[old], len(changes)
		switch {
		case d == nil && len(old.Writers) > 0 && old.Name().Short() != "" && !isStillWritten(old, now):
			gone := schema.Change{Source: old.ID, Kind: schema.Drop, OldIndex: -1, NewIndex: -1}
			changes = append(changes, Change{Change: gone, Was: old, OldWriter: old.Writers[0]})
		case d == nil:
		case old.hasSchema() && d.hasSchema() && s.IsDefined(d.ID):
			for _, change := range match.Match(old.Source.Columns, d.Source.Columns, match.Hints{Unordered: d.Source.Format == "json"}).Changes(d.ID) {
				changes = append(changes, Change{Change: change, Was: old, Now: d})
			}
		default:
			for _, w := range pairWriters(old, d) {
				for _, change := range s.differences(w, old, d.ID) {
					if at := slices.IndexFunc(changes[first:], func(c Change) bool { return c.Kind == change.Kind && c.Column == change.Column }); at >= 0 {
						changes[first+at].Others = append(changes[first+at].Others, w.now)
					} else {
						changes = append(changes, Change{Change: change, Was: old, Now: d, OldWriter: w.old, Writer: w.now})
					}
				}
			}
		}
	}
	return changes
}

// isStillWritten reports whether only one partition of a dataset, or one spelling of it, is no longer written.
func isStillWritten(old *Dataset, now map[string]*Dataset) bool {
	name := old.Name()
	for _, d := range now {
		if len(d.Writers) > 0 && strings.Contains(d.ID, "=") && d.Name().Short() == name.Short() && !d.Name().Differs(name) {
			return true
		}
	}
	return false
}

// writers are one write, at the base and now.
type writers struct{ old, now *lineage.Step }

// pairWriters leaves out the writes that are as they were, and pairs each of the others with the one that is most like it.
func pairWriters(was, now *Dataset) (pairs []writers) {
	if slices.EqualFunc(was.Writers, now.Writers, func(a, b *lineage.Step) bool { return a.Result == b.Result }) {
		return nil
	}
	wasKept, isKept := alike(was.Writers, now.Writers)
	for i, step := range now.Writers {
		best, most := writers{}, -1
		for j, old := range was.Writers {
			// Of writes that were alike, one may have changed.
			if isKept[i] && wasKept[j] || (isKept[i] || wasKept[j]) && old.ID != step.ID {
				continue
			}
			if shared := len(shapeOf(old).Columns()) - len(missingFrom(shapeOf(step).Columns(), shapeOf(old).Columns())); shared > most {
				best, most = writers{old, step}, shared
			}
		}
		if best.old != nil {
			pairs = append(pairs, best)
		}
	}
	return pairs
}

// alike says of each write on either side whether one on the other gives the same columns.
func alike(was, now []*lineage.Step) (wasKept, isKept []bool) {
	signatures := func(steps []*lineage.Step) (each []string, all words.Set) {
		all = words.Set{}
		for i, step := range steps {
			each = append(each, signature(step))
			all[each[i]] = true
		}
		return each, all
	}
	old, before := signatures(was)
	current, after := signatures(now)
	for _, text := range old {
		wasKept = append(wasKept, after[text])
	}
	for _, text := range current {
		isKept = append(isKept, before[text])
	}
	return wasKept, isKept
}

func signature(step *lineage.Step) string {
	var text strings.Builder
	for _, column := range shapeOf(step).Columns() {
		text.WriteString(column.Name + " " + column.Type.String() + ",")
	}
	if shapeOf(step).Open() {
		text.WriteString("* but " + strings.Join(frame.Lacking(shapeOf(step)), ","))
	}
	if frame.IsRemade(shapeOf(step)) {
		text.WriteString(" remade")
	}
	return text.String()
}

// missingFrom lists the columns that others have none of.
func missingFrom(others, columns []lineage.Column) []lineage.Column {
	has := make(map[string]bool, len(others))
	for _, other := range others {
		has[words.Fold(other.Name)] = true
	}
	return slices.DeleteFunc(slices.Clone(columns), func(column lineage.Column) bool { return has[words.Fold(column.Name)] })
}

// differences compares what one write gives. Of a frame whose columns are not all known, the known ones are
// those that the code happens to name, so only what it makes or takes away counts.
func (s Sides) differences(w writers, was *Dataset, id string) []schema.Change {
	before, after := shapeOf(w.old).Columns(), shapeOf(w.now).Columns()
	wasOpen, isOpen := shapeOf(w.old).Open(), shapeOf(w.now).Open()
	if wasOpen {
		before = append(slices.Clone(before), missingFrom(before, s.impliedColumns(w, was))...)
	}
	lost, gained := missingFrom(after, before), missingFrom(before, after)
	passed := slices.DeleteFunc(slices.Clone(lost), func(column lineage.Column) bool { return !isOpen || s.isLost(w, column) })
	found := slices.DeleteFunc(slices.Clone(gained), func(column lineage.Column) bool {
		return !wasOpen || isMade(s.Now, column) || hasName(frame.Lacking(shapeOf(w.old)), column.Name)
	})
	lost, gained = missingFrom(passed, lost), missingFrom(found, gained)
	hints := match.Hints{Unordered: wasOpen || isOpen}
	for _, from := range lost {
		for _, to := range gained {
			pair := match.Pair{From: from.Name, To: to.Name}
			if isRename(from, to, lost, gained) {
				hints.Confirmed = append(hints.Confirmed, pair)
			} else {
				hints.Rejected = append(hints.Rejected, pair)
			}
		}
	}
	changes := match.Match(columnsOf(missingFrom(passed, before)), columnsOf(missingFrom(found, after)), hints).Changes(id)
	for i := range changes {
		changes[i].Guessed = false
		changes[i].Tentative = changes[i].Kind == schema.Drop && isOpen && !hasName(frame.Lacking(shapeOf(w.now)), changes[i].Column) &&
			opaqueSteps(s.Now, w.now) > opaqueSteps(s.Was, w.old)
	}
	if byPosition(w.now) != nil && (len(before) == len(after) || wasOpen || isOpen) {
		// The table does not go by the names of the values.
		changes = slices.DeleteFunc(changes, func(c schema.Change) bool { return c.Kind != schema.Reorder })
	}
	return slices.DeleteFunc(changes, func(c schema.Change) bool {
		return c.Kind == schema.Retype && (evidence.IsPartial(c.OldType) || evidence.IsPartial(c.NewType) || c.OldType.String() == c.NewType.String())
	})
}

// impliedColumns are those that an open write had without naming them: what its readers needed, and what the branch takes away.
func (s Sides) impliedColumns(w writers, was *Dataset) (columns []lineage.Column) {
	add := func(name string) {
		if !hasName(frame.Lacking(shapeOf(w.old)), name) {
			columns = append(columns, missingFrom(columns, []lineage.Column{{Name: name}})...)
		}
	}
	if was.Source != nil && len(was.Writers) == 1 {
		for _, column := range was.Source.Columns {
			if !was.Source.Open || s.Shown.Has(was.ID, column.Name) {
				add(column.Name)
			}
		}
	}
	steps, _ := behind(s.Now, w.now)
	for _, name := range frame.Lacking(shapeOf(w.now)) {
		isScratch := slices.ContainsFunc(steps, func(step *lineage.Step) bool {
			return slices.ContainsFunc(step.Writes, func(write lineage.Write) bool {
				return words.Same(write.Name, name) && isMade(s.Now, lineage.Column{Name: name, From: lineage.Port{Node: step.ID}, Origins: write.Origins})
			})
		})
		if !isScratch {
			add(name)
		}
	}
	return columns
}

// isLost reports whether a column is gone from a write that has other columns than it names.
func (s Sides) isLost(w writers, column lineage.Column) bool {
	if hasName(frame.Lacking(shapeOf(w.now)), column.Name) {
		return true
	}
	_, sources := behind(s.Now, w.now)
	return isMade(s.Was, column) && !slices.ContainsFunc(sources, func(source string) bool {
		return frame.PassesOn(shapeOf(w.now), source) && s.Shown.Has(source, column.Name)
	})
}

// isMade reports whether the code brings a column into being, and does not pass on or clean one that was there.
func isMade(g *lineage.Graph, column lineage.Column) bool {
	maker := g.Step(column.From.Node)
	return maker != nil && maker.Role != lineage.Input &&
		!slices.ContainsFunc(column.Origins, func(origin lineage.Port) bool { return words.Same(origin.Column, column.Name) }) &&
		!slices.ContainsFunc(maker.Writes, func(write lineage.Write) bool { return write.Asked && words.Same(write.Name, column.Name) }) &&
		!slices.ContainsFunc(maker.Reads, func(read lineage.Read) bool { return read.Asked && words.Same(read.Name, column.Name) })
}

// isRename reports whether a lost and a gained column are made of the same, as no other of those is.
func isRename(from, to lineage.Column, lost, gained []lineage.Column) bool {
	if len(from.Origins) == 0 {
		return len(to.Origins) == 1 && words.Same(to.Origins[0].Column, from.Name)
	}
	alike := func(columns []lineage.Column) (n int) {
		for _, column := range columns {
			if slices.Equal(column.Origins, from.Origins) {
				n++
			}
		}
		return n
	}
	return slices.Equal(from.Origins, to.Origins) && from.Type.Equal(to.Type) && alike(lost) == 1 && alike(gained) == 1
}

func opaqueSteps(g *lineage.Graph, last *lineage.Step) (n int) {
	steps, _ := behind(g, last)
	for _, step := range steps {
		if step.Role == lineage.Opaque {
			n++
		}
	}
	return n
}

func hasName(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return words.Same(other, name) })
}

func columnsOf(columns []lineage.Column) []schema.Column {
	plain := make([]schema.Column, len(columns))
	for i, column := range columns {
		plain[i] = schema.Column{Name: column.Name, Type: column.Type}
	}
	return plain
}
