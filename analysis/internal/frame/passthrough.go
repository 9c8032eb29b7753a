package frame

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// passthrough is a place whose columns a frame passes on wholesale. It says where a
// missing column was expected and, if it is open, supplies whatever is asked.
type passthrough struct {
	// source is empty when the columns come from a step.
	source    string
	view      *viewEnd
	qualifier []string
	open      *unknownColumns
	// gone are the names that were dropped or renamed on the way.
	gone *nameList
	// absent are the names that an open source is known to lack.
	absent *nameList
	// overlaps says that it may have a column of another passthrough's name, without that being
	// ambiguous, as after a union that allows missing columns.
	overlaps bool
	// notEndingIn are the suffixes of a join, which its sources' own names do not have.
	notEndingIn []string
}

// supplies reports whether a column of this name may be asked of the passthrough.
func (f passthrough) supplies(name string) bool {
	return f.open != nil && !f.gone.has(name) && !f.absent.has(name) && suffixOf(name, f.notEndingIn) < 0 && (f.open.suffixes == nil || suffixOf(name, f.open.suffixes) >= 0)
}

// suffixOf gives the position of the suffix that a name has, or -1.
func suffixOf(name string, suffixes []string) int {
	return slices.IndexFunc(suffixes, func(suffix string) bool { return suffix != "" && strings.HasSuffix(name, suffix) })
}

func (f passthrough) isBlind() bool { return f.open != nil && f.open.blind }

func (f passthrough) isRemade() bool { return f.open != nil && f.source == "" && f.open.peers == nil }

// node is the id of the source or the step that an open passthrough's columns come from.
func (f passthrough) node() string {
	if f.source != "" {
		return f.source
	}
	return f.open.op.Step.ID
}

// unknownColumns makes up the columns of a source without a schema, or of a step whose
// outputs are not known.
type unknownColumns struct {
	op     *Op
	source string
	// blind says that code which cannot be followed makes the columns. It may well make
	// one of a name that its input has lost.
	blind bool
	// peers must have every column too: the sides of a unionByName. peerSources keep them open.
	peers       []*Frame
	peerSources []string
	// suffixes, unless nil, say that it has only the names that both peers have, each with the suffix of one.
	suffixes []string
	values   map[string]*Value
}

type nameList struct {
	name string
	next *nameList
}

func (l *nameList) has(name string) bool {
	for ; l != nil; l = l.next {
		if sameName(l.name, name, false) {
			return true
		}
	}
	return false
}

// alsoIn keeps the names that another list has too.
func (l *nameList) alsoIn(other *nameList) (both *nameList) {
	if l == other {
		return l
	}
	for ; l != nil; l = l.next {
		if other.has(l.name) {
			both = &nameList{l.name, both}
		}
	}
	return both
}

func (l *nameList) all() (names []string) {
	for ; l != nil; l = l.next {
		names = append(names, l.name)
	}
	return names
}

// openPassthrough returns a passthrough of the columns that this step makes by a rule, as x.* does, but that are not known.
func (op *Op) openPassthrough() passthrough { return passthrough{open: &unknownColumns{op: op}} }

// blindPassthrough returns a passthrough of the columns that this step, which cannot be followed, may make.
func (op *Op) blindPassthrough() passthrough {
	return passthrough{open: &unknownColumns{op: op, blind: true}}
}

// value returns the column of this name, the same one each time.
func (e *unknownColumns) value(name string) *Value {
	key := strings.ToLower(name)
	if value := e.values[key]; value != nil {
		return value
	}
	var value *Value
	if e.source != "" {
		value = e.op.rec.sourceValue(e.source, schema.Column{Name: e.op.rec.spelling(e.source, name)})
	} else {
		var inputs []*Value
		for _, peer := range e.peers {
			if at := suffixOf(name, e.suffixes); at >= 0 {
				inputs = append(inputs, e.op.Lookup(peer, Name{Text: strings.TrimSuffix(name, e.suffixes[at]), AnyType: true}, Lookup{Use: lineage.UseValue, Plain: true, Raises: "KeyError"}).Value)
			} else if found := e.op.findAnywhere(peer, []Name{{Text: name}}); found.attr != nil {
				inputs = append(inputs, found.attr.Value)
			}
		}
		value = e.op.compute(name, schema.Type{}, inputs).Value
		e.op.Step.Writes[value.write].Asked = true
	}
	if e.values == nil {
		e.values = map[string]*Value{}
	}
	value.asked, e.values[key] = true, value
	return value
}

// passthroughsWithout notes that the passthroughs no longer supply a name.
func passthroughsWithout(passthroughs []passthrough, name string) []passthrough {
	passthroughs = slices.Clone(passthroughs)
	for i := range passthroughs {
		passthroughs[i].gone = &nameList{name, passthroughs[i].gone}
	}
	return passthroughs
}

// mergePassthroughs lists both sides' passthroughs, each once: a frame joined with itself in
// a loop would otherwise double them at every turn.
func mergePassthroughs(left, right []passthrough) []passthrough {
	if len(left) == 0 {
		return slices.Clip(right)
	} else if len(right) == 0 {
		return left
	}
	return mergeInto(slices.Clone(left), right)
}

// mergeInto is mergePassthroughs for a list that may be written to.
func mergeInto(merged, right []passthrough) []passthrough {
	if len(merged) == 0 {
		return slices.Clone(right)
	}
	// Past so many, those that differ only in what they have lost are taken as one, and so are those of steps that cannot be followed.
	const many = 32

	for _, next := range right {
		at := slices.IndexFunc(merged, func(have passthrough) bool {
			alike := have.open == next.open || len(merged) > many && have.isBlind() && next.isBlind()
			return alike && have.source == next.source && have.view == next.view && (have.gone == next.gone || len(merged) > many) &&
				slices.Equal(have.qualifier, next.qualifier)
		})
		if at < 0 {
			merged = append(merged, next)
		} else {
			merged[at].gone = merged[at].gone.alsoIn(next.gone)
		}
	}
	return merged
}

// Lacks reports whether the frame is known to have no column of this name.
func (f *Frame) Lacks(name string) bool {
	return !f.Has(name, false) && !slices.ContainsFunc(f.passthroughs, func(passthrough passthrough) bool { return passthrough.supplies(name) })
}

// Absent lists the names that an open frame lacks because its sources do.
func (f *Frame) Absent() (names []string) {
	for _, passthrough := range f.passthroughs {
		for _, name := range passthrough.absent.all() {
			if f.Lacks(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Blind reports whether the frame may have a column although the source that gave it has lost it.
func (f *Frame) Blind() bool {
	return slices.ContainsFunc(f.passthroughs, func(passthrough passthrough) bool {
		return passthrough.open != nil && (passthrough.open.blind || passthrough.overlaps)
	})
}

// Copies says where the unknown columns come from when the frame is written to a target.
// Each copy has them all: there is one for each side of a unionByName.
func (f *Frame) Copies(target string) []evidence.Copy {
	return f.copies(evidence.Copy{Target: target, Made: f.Names()}, map[*Frame]bool{})
}

func (f *Frame) copies(copied evidence.Copy, seen map[*Frame]bool) (all []evidence.Copy) {
	if seen[f] {
		return nil
	}
	seen[f] = true
	open := slices.DeleteFunc(slices.Clone(f.passthroughs), func(passthrough passthrough) bool { return passthrough.open == nil })
	if len(open) == 1 && open[0].open.peers != nil {
		copied.Made = slices.Concat(copied.Made, open[0].gone.all())
		for _, peer := range open[0].open.peers {
			all = append(all, peer.copies(copied, seen)...)
		}
		return all
	}
	for _, passthrough := range open {
		if passthrough.source == "" {
			copied.Elsewhere = true
		} else {
			copied.From = append(copied.From, evidence.Passage{Source: passthrough.source, Except: passthrough.gone.all()})
		}
	}
	if copied.From == nil {
		return nil
	}
	return []evidence.Copy{copied}
}
