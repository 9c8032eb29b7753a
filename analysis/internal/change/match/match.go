package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// matcher pairs columns off, by ever weaker evidence.
type matcher struct {
	*Diff
	taken []bool
}

// Match works out which column became which.
func Match(before, after []schema.Column, hints Hints) *Diff {
	d := &Diff{before: before, after: slices.Clone(after), links: slices.Repeat([]link{{from: -1}}, len(after)), hints: hints}
	m := matcher{d, make([]bool, len(before))}
	m.confirmed()
	m.byKey(func(name string) string { return name })
	m.byKey(letters)
	m.bySpelling()
	switch {
	case hints.Partial:
	case hints.Unordered:
		m.lastLeft()
	default:
		m.inPlace()
	}
	return d
}

func (m matcher) pair(from, to int) bool {
	pair := Pair{m.before[from].Name, m.after[to].Name}
	if m.taken[from] || m.links[to].from >= 0 || slices.Contains(m.hints.Rejected, pair) {
		return false
	}
	m.taken[from], m.links[to] = true, link{from: from, guessed: pair.From != pair.To}
	return true
}

// left returns the indexes that are still unpaired.
func (m matcher) left() (dropped, added []int) {
	for from, taken := range m.taken {
		if !taken {
			dropped = append(dropped, from)
		}
	}
	for to, link := range m.links {
		if link.from < 0 {
			added = append(added, to)
		}
	}
	return dropped, added
}

func (m matcher) confirmed() {
	for _, pair := range m.hints.Confirmed {
		from := slices.IndexFunc(m.before, func(c schema.Column) bool { return c.Name == pair.From })
		to := slices.IndexFunc(m.after, func(c schema.Column) bool { return c.Name == pair.To })
		if from >= 0 && to >= 0 && m.pair(from, to) {
			m.links[to].guessed = false
		}
	}
}

func (m matcher) byKey(key func(string) string) {
	dropped, added := m.left()
	waiting := make(map[string][]int, len(dropped))
	for _, from := range dropped {
		k := key(m.before[from].Name)
		waiting[k] = append(waiting[k], from)
	}
	for _, to := range added {
		k := key(m.after[to].Name)
		if queue := waiting[k]; len(queue) > 0 && m.pair(queue[0], to) {
			waiting[k] = queue[1:]
		}
	}
}

// letters makes one name of "Customer ID", "customer_id" and "customerId".
func letters(name string) string {
	return cmp.Or(keep(words.Fold(name), func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }), name)
}

func keep(text string, wanted func(rune) bool) string {
	return strings.Map(func(r rune) rune {
		if wanted(r) {
			return r
		}
		return -1
	}, text)
}

// Likeness is how alike two names are, from 0 to 1.
func Likeness(a, b string) float64 { return likeness(letters(a), letters(b)) }

func likeness(a, b string) float64 {
	const longest = 100
	if len(a) > len(b) {
		a, b = b, a
	}
	if a == "" || len(b) > longest {
		return 0
	}
	score := 1 - float64(levenshtein.ComputeDistance(a, b))/float64(len([]rune(b)))
	if len(a) >= 3 && (strings.HasPrefix(b, a) || strings.HasSuffix(b, a)) {
		return max(score, 0.6+0.4*score) // rain and rain_mm
	}
	return score
}

func (m matcher) bySpelling() {
	const mostPairs, alike = 100_000, 0.7
	dropped, added := m.left()
	if len(dropped)*len(added) > mostPairs {
		return
	}
	type candidate struct {
		from, to int
		score    float64
	}
	var candidates []candidate
	names, numbers := make([]string, len(added)), make([]string, len(added))
	for i, to := range added {
		names[i], numbers[i] = letters(m.after[to].Name), keep(m.after[to].Name, unicode.IsDigit)
	}
	for _, from := range dropped {
		name, number := letters(m.before[from].Name), keep(m.before[from].Name, unicode.IsDigit)
		for i, to := range added {
			if number != "" && numbers[i] != "" && !strings.HasPrefix(numbers[i], number) {
				continue // feature_1 and feature_5 are two of a series.
			}
			if score := likeness(name, names[i]); score >= alike {
				candidates = append(candidates, candidate{from, to, score})
			}
		}
	}
	distance := func(c candidate) int { return max(c.from-c.to, c.to-c.from) }
	slices.SortStableFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(distance(a), distance(b)))
	})
	for _, c := range candidates {
		m.pair(c.from, c.to)
	}
}

// inPlace pairs the columns that replace others: as many between the same two
// neighbours, or else at the same position.
func (m matcher) inPlace() {
	dropped, added := m.left()
	steady, became := m.steady(), m.became()
	// A gap is known by the steady column before it, as an index of after.
	oldGaps, newGaps := map[int][]int{}, map[int][]int{}
	gap := -1
	for from, to := range became {
		if to < 0 {
			oldGaps[gap] = append(oldGaps[gap], from)
		} else if steady[to] {
			gap = to
		}
	}
	gap = -1
	for to, link := range m.links {
		if link.from < 0 {
			newGaps[gap] = append(newGaps[gap], to)
		} else if steady[to] {
			gap = to
		}
	}
	for gap, olds := range oldGaps {
		if news := newGaps[gap]; len(news) == len(olds) {
			for i := range olds {
				m.pairAlike(olds[i], news[i])
			}
		}
	}
	for _, from := range dropped {
		if _, found := slices.BinarySearch(added, from); found {
			m.pairAlike(from, from)
		}
	}
}

// lastLeft pairs the only column that went with the only one that came.
func (m matcher) lastLeft() {
	if dropped, added := m.left(); len(dropped) == 1 && len(added) == 1 {
		m.pairAlike(dropped[0], added[0])
	}
}

// pairAlike pairs two columns unless their types tell them apart.
func (m matcher) pairAlike(from, to int) {
	a, b := m.before[from].Type, m.after[to].Type
	if !a.Known() || !b.Known() || a.Kind == b.Kind || a.Numeric() && b.Numeric() {
		m.pair(from, to)
	}
}
