package sql

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/lineage"
)

// A project's statements are evaluated in parts, which may run at once. The first has
// all that may depend on another statement. The others share the plain queries.
const (
	leastQueriesInPart = 6
	mostParts          = 16
)

// Parts is the number of parts, which is at least one.
func (p *Project) Parts() int { return len(p.parts) }

func (p *Project) divide() {
	isApart := p.apartness()
	var rest, apart []*unit
	for _, u := range p.units {
		if isApart(u) {
			apart = append(apart, u)
		} else {
			rest = append(rest, u)
		}
	}
	if len(apart) < 2*leastQueriesInPart {
		p.parts = [][]*unit{p.units}
		return
	}
	p.parts = slices.AppendSeq([][]*unit{rest}, slices.Chunk(apart, max(leastQueriesInPart, len(apart)/(mostParts-1)+1)))
}

// apartness gives the test for a query that reads nothing which another statement makes.
func (p *Project) apartness() func(*unit) bool {
	// declared holds the names that only ever stand for a list of columns.
	declared := map[string]bool{}
	for _, def := range p.tables {
		plain, seen := declared[lastPart(def.key)]
		declared[lastPart(def.key)] = (plain || !seen) && def.table.Name != "" && len(def.table.Columns) > 0 && def.by.command.(*createTable).query == nil
	}
	made, scripted := map[string]bool{}, map[string]bool{}
	for _, u := range p.units {
		switch c := u.command.(type) {
		case *selection:
			continue
		case *createView:
			made[lastPart(c.key())] = true
		case *unreadable:
			made[lastPart(c.view)] = true
		case *control:
			scripted[u.file] = true
		}
		for _, id := range u.tables {
			made[lastPart(id)] = made[lastPart(id)] || !declared[lastPart(id)]
		}
	}
	return func(u *unit) bool {
		_, query := u.command.(*selection)
		return query && !scripted[u.file] && !slices.ContainsFunc(u.tables, func(id string) bool { return made[lastPart(id)] })
	}
}

// SortPipelines puts those of several parts in the order of their statements.
func SortPipelines(pipelines []*lineage.Pipeline) {
	slices.SortStableFunc(pipelines, func(a, b *lineage.Pipeline) int {
		return cmp.Or(strings.Compare(a.Job, b.Job), cmp.Compare(a.At.Start, b.At.Start))
	})
}
