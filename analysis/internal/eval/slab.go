package eval

// slab hands out small things from larger blocks, which costs a fraction of allocating each.
type slab[T any] struct {
	free []T
	size int
}

// take returns so many zero things, with no room to append to.
func (s *slab[T]) take(count int) []T {
	const least, most = 8, 128
	if count > least {
		return make([]T, count)
	}
	if count > len(s.free) {
		s.size = min(max(2*s.size, least), most)
		s.free = make([]T, s.size)
	}
	taken := s.free[:count:count]
	s.free = s.free[count:]
	return taken
}

func (s *slab[T]) place(v T) *T {
	placed := &s.take(1)[0]
	*placed = v
	return placed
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
}
