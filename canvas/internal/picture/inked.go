package picture

import (
	"math"
	"slices"
	"sort"

	"faultline/canvas/internal/geom"
)

// inked remembers what one pen has drawn. Edges share trunks and buses, and a
// line drawn a hundred times would be slow and look bold.
type inked struct {
	curves map[geom.Curve]bool
	// stretches are the drawn parts of each level or upright line, in order.
	stretches map[axis][]interval
}

// axis is an endless level or upright line, at a place in hundredths.
type axis struct {
	upright bool
	at      int
}

type interval struct{ from, to float64 }

// inks holds what each pen has drawn.
type inks map[pen]*inked

func (all inks) of(p pen) *inked {
	if all[p] == nil {
		all[p] = &inked{map[geom.Curve]bool{}, map[axis][]interval{}}
	}
	return all[p]
}

// fresh returns the parts of a path that have not been drawn yet.
func (k *inked) fresh(path geom.Path) []geom.Path {
	var parts []geom.Path
	for _, whole := range path {
		for _, c := range k.freshCurves(whole) {
			if n := len(parts); n > 0 && parts[n-1].End().Sub(c.A).Len() < 0.01 {
				parts[n-1] = append(parts[n-1], c)
			} else {
				parts = append(parts, geom.Path{c})
			}
		}
	}
	return parts
}

func (k *inked) freshCurves(c geom.Curve) []geom.Curve {
	r := c.Bounds()
	if !c.Straight() || min(r.W, r.H) > 0.01 {
		if k.curves[c] {
			return nil
		}
		k.curves[c] = true
		return []geom.Curve{c}
	}
	line, stretch, reversed := axis{false, int(math.Round(100 * r.Y))}, interval{r.X, r.Right()}, c.B.X < c.A.X
	at := func(x float64) geom.Point { return geom.Pt(x, r.Y) }
	if r.H > r.W {
		line, stretch, reversed = axis{true, int(math.Round(100 * r.X))}, interval{r.Y, r.Bottom()}, c.B.Y < c.A.Y
		at = func(y float64) geom.Point { return geom.Pt(r.X, y) }
	}
	var curves []geom.Curve
	for _, gap := range k.cover(line, stretch) {
		if reversed {
			gap.from, gap.to = gap.to, gap.from
		}
		curves = append(curves, geom.Line(at(gap.from), at(gap.to)))
	}
	return curves
}

// cover notes a stretch of a line, and returns its parts that are new.
func (k *inked) cover(line axis, stretch interval) (gaps []interval) {
	const speck = 0.01
	drawn, merged, next := k.stretches[line], stretch, stretch.from
	first := sort.Search(len(drawn), func(i int) bool { return drawn[i].to >= stretch.from-speck })
	end := first
	for ; end < len(drawn) && drawn[end].from <= stretch.to+speck; end++ {
		old := drawn[end]
		if old.from > next+speck {
			gaps = append(gaps, interval{next, old.from})
		}
		merged, next = interval{min(merged.from, old.from), max(merged.to, old.to)}, max(next, old.to)
	}
	if next+speck < stretch.to {
		gaps = append(gaps, interval{next, stretch.to})
	}
	k.stretches[line] = slices.Replace(drawn, first, end, merged)
	return gaps
}
