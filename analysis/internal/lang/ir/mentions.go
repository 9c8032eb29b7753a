package ir

import (
	"slices"
)

// names holds what the bodies that are being finished mention, as a stack. One table
// serves them all, since most are too short for a table of their own to pay.
type names struct {
	// latest is one more than the place of each name's innermost use, or 0.
	latest map[string]*int
	uses   []use
}

type use struct {
	name  string
	count int32
	// local says that the body declares a variable of the name, and member that it also stands for something else.
	local, member bool
	// latest is the name's entry, and outer what that was before.
	latest *int
	outer  int
}

// isVariable reports whether the name only stands for one of the body's own variables.
func (u use) isVariable() bool { return u.local && !u.member }

func (b *body) enter() *body { return &body{file: b.file, names: b.names, from: len(b.names.uses)} }

func (b *body) mention(name string) *use {
	latest := b.names.latest[name]
	if latest == nil {
		latest = new(int)
		b.names.latest[name] = latest
	}
	return b.useOf(name, latest)
}

func (b *body) useOf(name string, latest *int) *use {
	n := b.names
	if *latest <= b.from {
		n.uses = append(n.uses, use{name: name, latest: latest, outer: *latest})
		*latest = len(n.uses)
	}
	return &n.uses[*latest-1]
}

// mentions are sorted.
func (b *body) mentions() []string {
	all := make([]string, 0, len(b.names.uses)-b.from)
	for _, use := range b.names.uses[b.from:] {
		if !use.isVariable() {
			all = append(all, use.name)
		}
	}
	slices.Sort(all)
	return all
}

// leave takes a body's uses off the stack. Each is good until its place is taken again.
func (b *body) leave() []use {
	own := b.names.uses[b.from:]
	for _, use := range own {
		*use.latest = use.outer
	}
	b.names.uses = b.names.uses[:b.from]
	return own
}

// absorb makes what a lambda or a local class mentions count for its host.
func (b *body) absorb(inner *body) {
	for _, use := range inner.leave() {
		if !use.isVariable() {
			b.useOf(use.name, use.latest).member = true
		}
	}
}
