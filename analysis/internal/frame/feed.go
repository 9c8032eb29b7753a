package frame

import (
	"slices"
	"strings"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/schema"
)

// feed is a place whose columns a frame passes on wholesale. It says where a
// missing column was expected and, if it is open, supplies whatever is asked.
type feed struct {
	// source is empty when the columns come from a step.
	source    string
	view      *viewEnd
	qualifier []string
	open      *openEnd
	// gone are the names that were dropped or renamed on the way.
	gone *nameList
	// absent are the names that an open source is known to lack.
	absent *nameList
	// overlaps says that it may have a column of another feed's name, without that being
	// ambiguous, as after a union that allows missing columns.
	overlaps bool
}

// supplies reports whether a column of this name may be asked of the feed.
func (f feed) supplies(name string) bool {
	return f.open != nil && !f.gone.has(name) && !f.absent.has(name)
}

// node is the id of the source or the step that an open feed's columns come from.
func (f feed) node() string {
	if f.source != "" {
		return f.source
	}
	return f.open.op.Step.ID
}

// openEnd makes up the columns of a source without a schema, or of a step whose
// outputs are not known.
type openEnd struct {
	op     *Op
	source string
	// blind says that code which cannot be followed makes the columns. It may well make
	// one of a name that its input has lost.
	blind bool
	// peers must have every column too: the sides of a unionByName. peerSources keep them open.
	peers       []*Frame
	peerSources []string
	values      map[string]*Value
}

type nameList struct {
	name string
	next *nameList
}

func (l *nameList) has(name string) bool {
	for ; l != nil; l = l.next {
		if strings.EqualFold(l.name, name) {
			return true
		}
	}
	return false
}

func (l *nameList) all() (names []string) {
	for ; l != nil; l = l.next {
		names = append(names, l.name)
	}
	return names
}

// openFeed returns a feed of the columns that this step makes by a rule, as x.* does, but that are not known.
func (op *Op) openFeed() feed { return feed{open: &openEnd{op: op}} }

// blindFeed returns a feed of the columns that this step, which cannot be followed, may make.
func (op *Op) blindFeed() feed { return feed{open: &openEnd{op: op, blind: true}} }

// value returns the column of this name, the same one each time.
func (e *openEnd) value(name string) *Value {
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
			if found := e.op.findAnywhere(peer, []Name{{Text: name}}); found.attr != nil {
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

// feedsWithout notes that the feeds no longer supply a name.
func feedsWithout(feeds []feed, name string) []feed {
	feeds = slices.Clone(feeds)
	for i := range feeds {
		feeds[i].gone = &nameList{name, feeds[i].gone}
	}
	return feeds
}

// mergeFeeds lists both sides' feeds, each once: a frame joined with itself in
// a loop would otherwise double them at every turn.
func mergeFeeds(left, right []feed) []feed {
	merged := slices.Clip(left)
	for _, next := range right {
		if !slices.ContainsFunc(merged, func(have feed) bool {
			return have.source == next.source && have.view == next.view && have.open == next.open && have.gone == next.gone &&
				slices.Equal(have.qualifier, next.qualifier)
		}) {
			merged = append(merged, next)
		}
	}
	return merged
}

// Lacks reports whether the frame is known to have no column of this name.
func (f *Frame) Lacks(name string) bool {
	return !f.Has(name, false) && !slices.ContainsFunc(f.feeds, func(feed feed) bool { return feed.supplies(name) })
}

// Absent lists the names that an open frame lacks because its sources do.
func (f *Frame) Absent() (names []string) {
	for _, feed := range f.feeds {
		for _, name := range feed.absent.all() {
			if f.Lacks(name) && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Blind reports whether the frame may have a column although the source that gave it has lost it.
func (f *Frame) Blind() bool {
	return slices.ContainsFunc(f.feeds, func(feed feed) bool { return feed.open != nil && (feed.open.blind || feed.overlaps) })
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
	open := slices.DeleteFunc(slices.Clone(f.feeds), func(feed feed) bool { return feed.open == nil })
	if len(open) == 1 && open[0].open.peers != nil {
		copied.Made = slices.Concat(copied.Made, open[0].gone.all())
		for _, peer := range open[0].open.peers {
			all = append(all, peer.copies(copied, seen)...)
		}
		return all
	}
	for _, feed := range open {
		if feed.source == "" {
			copied.Elsewhere = true
		} else {
			copied.From = append(copied.From, evidence.Passage{Source: feed.source, Except: feed.gone.all()})
		}
	}
	if copied.From == nil {
		return nil
	}
	return []evidence.Copy{copied}
}
