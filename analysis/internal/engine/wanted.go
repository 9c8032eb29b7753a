package engine

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/parallel"
)

// wanted lists the files to parse from the start: those that use Spark, and
// those that run or extend them.
func (p *Program) wanted(units []*unit) []*unit {
	if only := p.units[p.files.Only]; only != nil {
		return slices.DeleteFunc([]*unit{only}, func(u *unit) bool { return !u.isProgram() })
	}
	taken := map[*unit]bool{}
	var added []*unit
	for _, u := range units {
		if (u.usesSpark || u.usesBistro) && u.isProgram() {
			added = append(added, u)
		}
	}
	const rounds = 3
	for round := 0; len(added) > 0; round++ {
		names := &nameSet{all: map[string]bool{}}
		for _, u := range added {
			taken[u] = true
			for _, name := range u.names() {
				names.add(name)
			}
		}
		leading := make([]*unit, len(units))
		parallel.Each(len(units), func(i int) {
			if u := units[i]; round < rounds && !taken[u] && u.leadsTo(names) {
				leading[i] = u
			}
		})
		added = slices.DeleteFunc(leading, func(u *unit) bool { return u == nil })
	}
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !taken[u] })
}

// names are those by which other files refer to this one.
func (u *unit) names() []string {
	if u.declares != nil {
		return u.declares
	}
	return []string{stem(u.Path)}
}

func stem(file string) string {
	if path.Base(file) == "__init__.py" {
		return path.Base(path.Dir(file))
	}
	return strings.TrimSuffix(path.Base(file), path.Ext(file))
}

// leadsTo reports whether a file imports, runs or extends one of some names.
func (u *unit) leadsTo(names *nameSet) bool {
	for _, lead := range u.leads {
		for start := 0; start < len(lead); start++ {
			end := start
			for end < len(lead) && isWordByte(lead[end]) {
				end++
			}
			if names.has(lead[start:end]) {
				return true
			}
			start = end
		}
	}
	return false
}

func (u *unit) findLeads() (leads []string) {
	markers := []string{"import ", "%run "}
	if u.declares != nil {
		if containsAny(u.text, " main(", " App", "@main") {
			return []string{u.text}
		}
		markers = []string{" extends ", " implements "}
	}
	for _, marker := range markers {
		for rest := u.text; ; {
			at := index(rest, marker)
			if at < 0 {
				break
			}
			start, end := strings.LastIndexByte(rest[:at], '\n')+1, len(rest)
			if length := strings.IndexByte(rest[at:], '\n'); length >= 0 {
				end = at + length
			}
			leads, rest = append(leads, rest[start:end]), rest[end:]
		}
	}
	return leads
}

func isWordByte(b byte) bool {
	return b == '_' || b >= utf8.RuneSelf || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}
