package eval

import "sync"

// slab hands out small things from blocks that serve one machine after another. That
// costs a fraction of allocating each, and gives the collector nothing to do.
type slab[T any] struct {
	free []T
	// blocks are those that are kept, of which the first used are in use.
	blocks [][]T
	used   int
}

// A long run goes on in blocks that are not kept, so that its garbage can be collected.
const blockSize, keptBlocks = 128, 256

// take returns so many zero things, with no room to append to.
func (s *slab[T]) take(count int) []T {
	if count > blockSize/8 {
		return make([]T, count)
	}
	if count > len(s.free) {
		s.refill()
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}

func (s *slab[T]) refill() {
	if s.used < len(s.blocks) {
		s.free, s.used = s.blocks[s.used], s.used+1
		return
	}
	if s.free = make([]T, blockSize); s.used < keptBlocks {
		s.blocks, s.used = append(s.blocks, s.free), s.used+1
	}
}

func (s *slab[T]) place(v T) *T {
	placed := &s.take(1)[0]
	*placed = v
	return placed
}

func (s *slab[T]) wipe() {
	for _, block := range s.blocks[:s.used] {
		clear(block)
	}
	s.free, s.used = nil, 0
}

// slabs are a machine's, for what it makes most of.
type slabs struct {
	values   slab[Value]
	cells    slab[Cell]
	scopes   slab[scope]
	frames   slab[frame]
	lists    slab[List]
	states   slab[listState]
	bindings slab[binding]
	refs     slab[Ref]
	calls    slab[Call]
	unknowns slab[Unknown]
	origins  slab[origin]
	parts    slab[part]
}

var idleSlabs = sync.Pool{New: func() any { return &slabs{} }}

// Release ends the use of the machine and of every Value and Call that it has made.
func (m *Machine) Release() {
	s := m.fresh
	for _, each := range []interface{ wipe() }{
		&s.values, &s.cells, &s.scopes, &s.frames, &s.lists, &s.states, &s.bindings, &s.refs, &s.calls, &s.unknowns, &s.origins, &s.parts,
	} {
		each.wipe()
	}
	m.fresh = nil
	idleSlabs.Put(s)
}
