package streams

import (
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/lineage"
)

// key is a key of an item. It has several makers where branches or queues meet.
type key struct {
	name            string
	makers, origins []lineage.Port
}

// item is what is known of the items at one point of a process. It is a value:
// its slices are replaced, never written into.
type item struct {
	keys []key
	// lost are the keys that would be there if an earlier one were not missing.
	lost []key
	// openings are what may have added keys that the XML does not show, the latest last.
	openings []opening
	// parents are the steps that the item has just left, and source is where it started.
	parents []string
	source  string
}

// opening is a source of unknown schema, or a step that may write any key.
type opening struct {
	node     string
	isSource bool
	// passes are the tests that its keys have had to pass since.
	passes []func(name string) bool
}

func (o opening) mayHave(name string) bool {
	return !slices.ContainsFunc(o.passes, func(pass func(string) bool) bool { return !pass(name) })
}

func find(keys []key, name string) int {
	return slices.IndexFunc(keys, func(k key) bool { return k.name == name })
}

// Columns implements lineage.Shape. A step holds a pointer to its item, since shapes are compared with ==.
func (it item) Columns() []lineage.Column {
	columns := make([]lineage.Column, len(it.keys))
	for i, k := range it.keys {
		columns[i] = lineage.Column{Name: k.name, From: k.makers[0], Origins: k.origins}
	}
	return columns
}

// Open implements lineage.Shape.
func (it item) Open() bool { return len(it.openings) > 0 }

// with sets a key, in its old place if it has one.
func (it item) with(k key) item {
	it.keys = slices.Clone(it.keys)
	if at := find(it.keys, k.name); at >= 0 {
		it.keys[at] = k
	} else {
		it.keys = append(it.keys, k)
	}
	return it
}

// only keeps the keys that pass a test, known or not.
func (it item) only(pass func(name string) bool) item {
	it.keys = slices.DeleteFunc(slices.Clone(it.keys), func(k key) bool { return !pass(k.name) })
	it.openings = slices.Clone(it.openings)
	for i, o := range it.openings {
		it.openings[i].passes = append(slices.Clip(o.passes), pass)
	}
	return it
}

func (it item) opened(by opening) item {
	it.openings = append(slices.Clip(it.openings), by)
	return it
}

// or is an item that may have come either way.
func (it item) or(other item) item {
	for _, k := range other.keys {
		if at := find(it.keys, k.name); at >= 0 {
			k.makers, k.origins = both(it.keys[at].makers, k.makers), both(it.keys[at].origins, k.origins)
		}
		it = it.with(k)
	}
	for _, o := range other.openings {
		if !slices.ContainsFunc(it.openings, func(own opening) bool { return own.node == o.node && len(own.passes) <= len(o.passes) }) {
			it = it.opened(o)
		}
	}
	for _, k := range other.lost {
		if find(it.lost, k.name) < 0 {
			it.lost = append(slices.Clip(it.lost), k)
		}
	}
	if it.parents = both(it.parents, other.parents); it.source == "" {
		it.source = other.source
	}
	return it
}

// both lists what is in either, once.
func both[T comparable](a, b []T) []T {
	a = slices.Clip(a)
	for _, v := range b {
		if !slices.Contains(a, v) {
			a = append(a, v)
		}
	}
	return a
}

// patterns select keys, as in "*,!@*". They apply from left to right.
type patterns []pattern

type pattern struct {
	// name is set if the pattern is a plain name.
	name    eval.Str
	negated bool
	matches *regexp.Regexp
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

// parsePatterns reports false for a list with a variable that is not set, or a regular expression that Go can't read.
func parsePatterns(list eval.Str) (patterns, bool) {
	var all patterns
	for _, text := range commaList(list) {
		p := pattern{negated: strings.HasPrefix(text.S, "!")}
		if p.negated {
			text = text.Slice(1, len(text.S))
		}
		source := "(?is)^" + wildcards.Replace(regexp.QuoteMeta(text.S)) + "$"
		if len(text.S) > 2 && text.S[0] == '/' && text.S[len(text.S)-1] == '/' {
			source = text.S[1 : len(text.S)-1]
		} else if !strings.ContainsAny(text.S, "*?") {
			p.name = text
		}
		var err error
		if p.matches, err = regexp.Compile(source); err != nil {
			return nil, false
		}
		all = append(all, p)
	}
	return all, list.Known()
}

func (all patterns) match(name string) bool {
	selected := false
	for _, p := range all {
		if p.matches.MatchString(name) {
			selected = !p.negated
		}
	}
	return selected
}
