package syntax

// nodeStore hands out nodes and their lists from blocks that serve one tree after another.
type nodeStore struct {
	nodes blocks[Node]
	links blocks[*Node]
}

// storeMark is how much of a store is in use.
type storeMark struct{ nodes, links int }

func (s *nodeStore) mark() storeMark { return storeMark{s.nodes.used, s.links.used} }

// rewind takes back what was handed out since a mark.
func (s *nodeStore) rewind(to storeMark) { s.nodes.used, s.links.used = to.nodes, to.links }

func (s *nodeStore) node(kind string, start, end int) *Node {
	node := &s.nodes.take(1)[0]
	*node = Node{Kind: kind, Start: start, End: end}
	return node
}

// list returns an empty one with room for so many nodes.
func (s *nodeStore) list(size int) []*Node { return s.links.take(size)[:0] }

type blocks[T any] struct {
	all  [][]T
	used int
}

func (b *blocks[T]) take(count int) []T {
	const size = 256
	if count > size {
		return make([]T, count)
	}
	if left := size - b.used%size; count > left {
		b.used += left
	}
	for b.used/size >= len(b.all) {
		b.all = append(b.all, make([]T, size))
	}
	b.used += count
	start := (b.used - count) % size
	return b.all[(b.used-count)/size][start : start+count : start+count]
}
