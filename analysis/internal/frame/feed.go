package frame

import (
	"slices"
	"strings"

	"faultline/analysis/lineage"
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
}

// openEnd makes up the columns of a source without a schema, or of a step whose
// outputs are not known.
type openEnd struct {
	op     *Op
	source string
	// peers must have every column too: the other sides of a unionByName.
	peers  []*Frame
	values map[string]*Value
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

// openFeed returns a feed of columns that this step may make.
func (op *Op) openFeed() feed { return feed{open: &openEnd{op: op}} }

// value returns the column of this name, the same one each time.
func (e *openEnd) value(name string) *Value {
	key := strings.ToLower(name)
	if value := e.values[key]; value != nil {
		return value
	}
	var value *Value
	if e.source != "" {
		value = e.op.rec.sourceValue(e.source, schema.Column{Name: e.op.rec.ask(e.source, schema.Column{Name: name})})
	} else {
		var inputs []*Value
		for _, peer := range e.peers {
			if found := e.op.findAnywhere(peer, []Name{{Text: name}}); found.attr != nil {
				inputs = append(inputs, found.attr.Value)
			}
		}
		value = e.op.compute(name, schema.Type{}, inputs).Value
	}
	if e.values == nil {
		e.values = map[string]*Value{}
	}
	e.values[key] = value
	return value
}

// askOpen takes a column from those open feeds that could have it.
func (op *Op) askOpen(f *Frame, qualifier []Name, name string) *Attr {
	var candidates []feed
	for _, feed := range f.feeds {
		if feed.open != nil && op.qualifies(feed.qualifier, qualifier) && !feed.gone.has(name) && !feed.absent.has(name) {
			candidates = append(candidates, feed)
		}
	}
	if len(candidates) == 0 {
		return nil
	}
	chosen, decided := chooseFeed(candidates, name)
	if !decided {
		// Claiming it for either source would put a false need in its contract.
		return &Attr{Name: name, Value: &Value{ID: op.rec.newID(), From: lineage.Port{Node: f.Step.ID, Column: name}}}
	}
	return &Attr{Name: name, Qualifier: chosen.qualifier, Value: chosen.open.value(name)}
}

// chooseFeed prefers a feed that has supplied the name before, then the latest
// opaque step. Between several sources it cannot decide.
func chooseFeed(candidates []feed, name string) (feed, bool) {
	key := strings.ToLower(name)
	for _, feed := range candidates {
		if feed.open.values[key] != nil {
			return feed, true
		}
	}
	for _, feed := range slices.Backward(candidates) {
		if feed.source == "" {
			return feed, true
		}
	}
	first := candidates[0]
	return first, !slices.ContainsFunc(candidates, func(other feed) bool { return other.source != first.source })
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
