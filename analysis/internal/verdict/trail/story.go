package trail

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Hop is what analysis.Hop says.
type Hop struct {
	Dataset, Column string
	Distance        int
	Job, How        string
	Read            bool
	At              span.Span
}

// Story follows some columns, which are spellings of one, to where they come from and to all that is made of them.
func Story(g *lineage.Graph, starts []lineage.Port) ([]Hop, []Leg) {
	s := story{flow: newFlow(g), legs: newLegs(g), told: map[Hop]bool{}}
	for _, start := range starts {
		s.trace(start, true)
		if s.isDataset(start.Node) {
			s.tell(s.hopAt(start, s.into(start), 0))
		}
		s.trace(start, false)
	}
	slices.SortStableFunc(s.hops, func(a, b Hop) int { return cmp.Compare(a.Distance, b.Distance) })
	return s.hops, s.legs.all
}

type story struct {
	*flow
	legs *legs
	hops []Hop
	told map[Hop]bool
}

func (s *story) tell(hop Hop) {
	hop.Dataset = s.legs.canonical(hop.Dataset)
	if same := (Hop{Dataset: hop.Dataset, Column: words.Fold(hop.Column), Job: hop.Job, Read: hop.Read}); !s.told[same] {
		s.told[same], s.hops = true, append(s.hops, hop)
	}
}

func (s *story) jobOf(step *lineage.Step) string {
	if pipelines := s.PipelinesOf(step.ID); len(pipelines) > 0 {
		return cmp.Or(pipelines[0].Job, pipelines[0].Name)
	}
	return ""
}

// hopAt is a dataset's column, at the line where it last gets its name on some way to it.
func (s *story) hopAt(port lineage.Port, way []link, distance int) Hop {
	hop := Hop{Dataset: port.Node, Column: port.Column, Distance: distance}
	if source := s.Source(port.Node); source != nil {
		hop.At = source.At
	}
	if len(way) == 0 {
		return hop
	}
	writer := way[len(way)-1]
	hop.Job, hop.How, hop.At = s.jobOf(writer.step), "written", writer.step.At
	if maker := s.Step(writer.from.Node); maker != nil && maker.Role != lineage.Input {
		hop.At = maker.At
	}
	return hop
}

// trace tells of each dataset's column that is reached and, downstream, of each job's first mention of one.
func (s *story) trace(start lineage.Port, upstream bool) {
	found := s.search(start, upstream)
	for _, port := range found.order {
		isDataset := s.isDataset(port.Node)
		if upstream && !isDataset && port != start && len(s.into(port)) == 0 {
			s.legs.follow(s.flow, port, found.way(port, true)) // It is made of no column that is known.
		}
		if !isDataset && (upstream || s.Step(port.Node).Role != lineage.Input && port != start) {
			continue
		}
		way := found.way(port, upstream)
		distance, read := 0, start
		for _, l := range way {
			if upstream && s.isDataset(l.from.Node) {
				distance--
			} else if !upstream && s.isDataset(l.to.Node) {
				distance, read = distance+1, l.to
			}
		}
		switch {
		case upstream && port != start:
			if at := s.legs.follow(s.flow, port, way); at.Node != start.Node {
				s.legs.add(Leg{From: at.Node, To: start.Node, Column: at.Column})
			}
			s.tell(s.hopAt(port, s.into(port), distance))
		case !upstream:
			at := s.legs.follow(s.flow, start, way)
			if isDataset && port != start {
				s.tell(s.hopAt(port, way, distance))
			}
			s.mentions(port, at, read, distance)
		}
	}
}

// mentions adds the first step of each job that names a column, which it has from a dataset's.
func (s *story) mentions(port, at, from lineage.Port, distance int) {
	for _, step := range s.takers[key(port)] {
		i := slices.IndexFunc(step.Reads, func(read lineage.Read) bool {
			return key(read.From) == key(port) && (!read.Carried || read.Use == lineage.UseFeature)
		})
		if i < 0 {
			continue
		}
		told := len(s.hops)
		if s.isDataset(from.Node) {
			s.tell(Hop{Dataset: from.Node, Column: from.Column, Distance: distance, Job: s.jobOf(step), How: step.Kind, Read: true, At: cmp.Or(step.Reads[i].At, step.At)})
		}
		if len(s.hops) > told && !s.writesOn(port, s.jobOf(step)) || !s.isDataset(from.Node) {
			s.legs.add(Leg{From: at.Node, To: step.ID, Column: at.Column})
		}
	}
}

// writesOn reports whether a job writes out a column, or something made of it. That then shows its way.
func (s *story) writesOn(port lineage.Port, job string) bool {
	seen := map[lineage.Port]bool{}
	for queue := []lineage.Port{port}; len(queue) > 0; queue = queue[1:] {
		for _, l := range s.next[key(queue[0])] {
			switch {
			case seen[key(l.to)] || s.jobOf(l.step) != job:
			case s.isDataset(l.to.Node):
				return true
			default:
				seen[key(l.to)], queue = true, append(queue, l.to)
			}
		}
	}
	return false
}
