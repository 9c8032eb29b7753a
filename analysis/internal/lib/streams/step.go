package streams

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// step is one processor at work on an item.
type step struct {
	*process
	*lineage.Step
	element *element
	item    item
	// guards are the keys of the conditions under which it runs.
	guards []key
}

func (s *step) get(names ...string) eval.Str { return s.element.get(names...) }

// name is an attribute that names a key, and has a default.
func (s *step) name(attribute, fallback string) eval.Str {
	if name := s.get(attribute); name.S != "" {
		return name
	}
	return eval.Plain(fallback)
}

func (s *step) report(id string, status lineage.Status, name eval.Str, message string) {
	at, _ := name.Locate(0, len(name.S))
	finding := lineage.Finding{Rule: id, Status: status, Step: s.ID, Source: s.item.source, Column: name.S, At: cmp.Or(at.Span(), s.At), Message: message}
	if n := len(s.out.Findings); n == 0 || s.out.Findings[n-1].Key() != finding.Key() {
		s.out.Findings = append(s.out.Findings, finding)
	}
}

// blind marks a step whose work on the keys can't be read.
func (s *step) blind(why string) {
	s.Role, s.item = lineage.Opaque, s.item.opened(opening{node: s.ID})
	s.report(rule.BlindSpot, lineage.Unknown, eval.Str{}, s.Kind+" cannot be followed: "+why)
}

// lookUp finds a key, or else what may have made it.
func (s *step) lookUp(name eval.Str) (key, bool) {
	if at := find(s.item.keys, name.S); at >= 0 {
		return s.item.keys[at], true
	}
	open := slices.DeleteFunc(slices.Clone(s.item.openings), func(o opening) bool { return !o.mayHave(name.S) })
	if len(open) == 0 {
		if at := find(s.item.lost, name.S); at >= 0 {
			return s.item.lost[at], false
		}
		port := []lineage.Port{{Node: s.item.source, Column: name.S}}
		return key{name.S, port, port}, false
	}
	last := open[len(open)-1]
	// A name that is no guess counts as a need of the source, which may well have it.
	if at := slices.IndexFunc(open, func(o opening) bool { return o.isSource }); at >= 0 && !s.Inferred {
		last = open[at]
	}
	k := key{name: name.S, makers: []lineage.Port{{Node: last.node, Column: name.S}}}
	if last.isSource {
		k.origins = k.makers
		s.schemas.Need(last.node, name.S)
	} else if !slices.ContainsFunc(open, func(o opening) bool { return o.isSource }) {
		s.report(rule.BlindSpot, lineage.Unknown, name, fmt.Sprintf("%s reads %q, which only a processor that is not known could make", s.Kind, name.S))
	}
	return k, true
}

// note records a read, once for each of the key's makers.
func (s *step) note(k key, written eval.Str, read lineage.Read) {
	at, exact := written.Locate(0, len(written.S))
	read.Name, read.Origins, read.At, read.AnyType = k.name, k.origins, cmp.Or(at.Span(), s.At), true
	for _, read.From = range k.makers {
		read.Literal = exact && read.From.Column == k.name
		s.Reads = append(s.Reads, read)
	}
}

// read reads a key by its name. otherwise says what happens if it is missing;
// if it is empty, the processor expects that.
func (s *step) read(name eval.Str, use lineage.Use, otherwise string) (key, bool) {
	if hole := name.Hole(); hole != nil {
		s.blind(hole.Reason)
		return key{}, true
	}
	if name.S == "" {
		return key{}, false
	}
	k, found := s.lookUp(name)
	s.note(k, name, lineage.Read{Use: use, Missing: !found, Optional: otherwise == ""})
	if !found && otherwise != "" {
		status := lineage.Changed
		if s.Inferred {
			status = lineage.Unknown
		}
		s.report(rule.MissingKey, status, name, fmt.Sprintf("%s reads %q, which its items do not have, so %s", s.Kind, name.S, otherwise))
	}
	return k, found
}

// carry reads the keys that the processor does not name.
func (s *step) carry(keys []key, use lineage.Use) {
	for _, k := range keys {
		s.note(k, eval.Str{}, lineage.Read{Use: use, Carried: true})
	}
}

// made is a key that this step makes of others.
func (s *step) made(name string, from []key) (key, lineage.Write) {
	write := lineage.Write{Name: name}
	for _, k := range slices.Concat(from, s.guards) {
		write.From, write.Origins = both(write.From, k.makers), both(write.Origins, k.origins)
	}
	return key{name, []lineage.Port{{Node: s.ID, Column: name}}, write.Origins}, write
}

func (s *step) write(name eval.Str, from ...key) {
	if hole := name.Hole(); hole != nil {
		s.blind(hole.Reason)
	} else if name.S != "" {
		k, write := s.made(name.S, from)
		s.item, s.Writes = s.item.with(k), append(s.Writes, write)
	}
}

// writeIf writes a key, or else remembers that it would have been made here.
func (s *step) writeIf(found bool, name eval.Str, from ...key) {
	if found {
		s.write(name, from...)
		return
	}
	k, _ := s.made(name.S, from)
	s.item.lost = append(slices.Clip(s.item.lost), k)
}

// narrow gives the item with only the keys that some patterns select.
func (s *step) narrow(list eval.Str) item {
	all, ok := parsePatterns(list)
	if !ok {
		s.blind("its list of keys, " + list.Symbolic() + ", is not understood")
		return s.item
	}
	narrowed := s.item.only(all.match)
	for _, p := range all {
		if p.name.S == "" || !all.match(p.name.S) {
			continue
		}
		// A pattern ignores case, unlike any other name.
		if at := slices.IndexFunc(s.item.keys, func(k key) bool { return strings.EqualFold(k.name, p.name.S) }); at >= 0 {
			s.note(s.item.keys[at], p.name, lineage.Read{Optional: true, Use: lineage.UseValue})
		} else if !s.item.Open() {
			s.read(p.name, lineage.UseValue, "")
		}
	}
	return narrowed
}

var (
	// dataKey is %{data.k}, and whether it is only tested against null.
	dataKey = lazy.Pattern(`%\{data\.([^}]+)\}(\s*(?:[=!]?=|@n?eq)\s*null\b)?`)
	// bareKey is the left side of a comparison in an old file.
	bareKey = lazy.Pattern(`(?i)(?:^|\(|\band\s|\bor\s)\s*([a-z_@][\w@.:]*)(\s*(?:[=!]?=|@n?eq)\s*null\b)?(?:\s*[=!<>]|\s+@|\s*$|\s*\))`)
)

// expression reads the keys in a value or a condition.
func (s *step) expression(text eval.Str, use lineage.Use, otherwise string) []key {
	pattern := dataKey
	if use == lineage.UseFilter && !strings.Contains(text.S, "%{") && text.S != "true" && text.S != "false" {
		pattern = bareKey
	}
	var keys []key
	for _, m := range pattern().FindAllStringSubmatchIndex(text.S, -1) {
		effect := otherwise
		if m[4] >= 0 {
			effect = ""
		}
		k, _ := s.read(text.Slice(m[2], m[3]), use, effect)
		keys = append(keys, k)
	}
	return keys
}
