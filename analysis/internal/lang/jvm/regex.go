package jvm

import (
	"regexp"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// regex is a java.util.regex.Pattern or a Scala Regex.
type regex struct {
	lib    *library
	source eval.Str
	// compiled is nil if the source is not known, or uses what Go lacks.
	compiled *regexp.Regexp
}

// javaSyntax respells what Java and Go write differently.
var javaSyntax = strings.NewReplacer(`\p{Punct}`, `[[:punct:]]`, `\p{Alpha}`, `[[:alpha:]]`, `\p{Digit}`, `[[:digit:]]`,
	`\p{Alnum}`, `[[:alnum:]]`, `\p{Space}`, `\s`, `\p{Upper}`, `[A-Z]`, `\p{Lower}`, `[a-z]`)

func newRegex(c call, v eval.Value) *regex {
	r := &regex{lib: c.lib, source: c.text(v)}
	c.M.Spend(20+len(r.source.S), c.Whole)
	// Go would read the intersection [a&&b] as three characters.
	if r.source.Known() && !strings.Contains(r.source.S, "&&") {
		if compiled, err := regexp.Compile(javaSyntax.Replace(r.source.S)); err == nil {
			r.compiled = compiled
		}
	}
	return r
}

func (*regex) TypeName() string { return "Regex" }

func (r *regex) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, r.lib}
	if c.Operator {
		return nil, false
	}
	s := c.text(c.arg(0))
	switch c.Name {
	case "pattern", "regex":
		return r, true
	case "matcher":
		return &matcher{r, s, c.M.NewCell(eval.Int(0))}, true
	case "matches", "unapplySeq", "split", "replaceAllIn", "replaceFirstIn", "findFirstIn", "findAllIn":
		return r.apply(c, s), true
	}
	return nil, false
}

func regexMethods() table {
	return table{
		"r": func(c call) eval.Value { return newRegex(c, c.Recv) },
		"matches replaceAll replaceFirst": func(c call) eval.Value {
			return newRegex(c, c.arg(0)).apply(c, c.self())
		},
		"split": func(c call) eval.Value {
			// Scala's split('.') takes a character, and no pattern is written so.
			pattern := c.arg(0)
			if r, single := character(pattern); single && c.scala() {
				pattern = eval.Plain(regexp.QuoteMeta(string(r)))
			}
			return newRegex(c, pattern).apply(c, c.self())
		},
	}
}

// apply carries out the method c.Name on a text. A replacement or a limit is
// the second argument, whether the text or the pattern is the first.
func (r *regex) apply(c call, s eval.Str) eval.Value {
	c.M.Spend(len(s.S)/8, c.Whole)
	replaces := strings.HasPrefix(c.Name, "replace")
	switch {
	case c.Name == "split" && !s.Known():
		return c.seq(content{rest: s.Hole()})
	case r.compiled == nil || !s.Known() && !replaces || isFunction(c.arg(1)):
		return c.because(s, r.source)
	case replaces:
		return r.replace(c, s)
	case c.Name == "split":
		return r.split(c, s)
	case c.Name == "matches":
		return eval.Bool(r.whole(s) != nil)
	case c.Name == "unapplySeq":
		if found := r.whole(s); found != nil {
			return c.some(c.M.Seq(values(found[1:])...))
		}
		return c.none()
	}
	var found []eval.Value
	for _, match := range r.compiled.FindAllStringIndex(s.S, eval.MaxItems+1) {
		found = append(found, s.Slice(match[0], match[1]))
	}
	if c.Name == "findFirstIn" {
		return c.M.NewList(ir.Option, found[:min(1, len(found))], nil)
	}
	return c.M.Seq(found...)
}

func values(texts []eval.Str) []eval.Value {
	converted := make([]eval.Value, len(texts))
	for i, text := range texts {
		converted[i] = text
	}
	return converted
}

// whole gives the groups if the pattern matches all of the text.
func (r *regex) whole(s eval.Str) []eval.Str {
	longest := *r.compiled
	longest.Longest()
	if match := longest.FindStringSubmatchIndex(s.S); match != nil && match[0] == 0 && match[1] == len(s.S) {
		return s.Groups(match)
	}
	return nil
}

var groupReference = lazy.Pattern(`\$(\d)|\\(.)`)

func (r *regex) replace(c call, s eval.Str) eval.Value {
	limit, with := -1, c.text(c.arg(1))
	if strings.HasPrefix(c.Name, "replaceFirst") {
		limit = 1
	}
	if !c.M.Spend(len(s.S)*len(with.S)/256, c.Whole) {
		return c.notFollowed()
	}
	replaced := s.Substitute(r.compiled, limit, func(found []eval.Str) eval.Str {
		return with.Substitute(groupReference(), -1, func(reference []eval.Str) eval.Str {
			if group, err := strconv.Atoi(reference[1].S); err == nil && group < len(found) {
				return found[group]
			}
			return reference[2]
		})
	})
	if !s.Known() && replaced.Known() {
		return eval.HoleFor(s.Hole())
	}
	return replaced
}

func (r *regex) split(c call, s eval.Str) eval.Value {
	limit, _ := c.integer(1)
	var items []eval.Value
	done := 0
	for _, match := range r.compiled.FindAllStringIndex(s.S, eval.MaxItems+1) {
		if limit > 0 && len(items) == limit-1 {
			break
		}
		if match[1] > 0 {
			items, done = append(items, s.Slice(done, match[0])), match[1]
		}
	}
	items = append(items, s.Slice(done, len(s.S)))
	for limit == 0 && s.S != "" && len(items) > 0 && c.text(items[len(items)-1]).S == "" {
		items = items[:len(items)-1]
	}
	return c.M.Seq(items...)
}

// matcher is a java.util.regex.Matcher.
type matcher struct {
	*regex
	text eval.Str
	// finds counts the calls of find.
	finds *eval.Cell
}

func (*matcher) TypeName() string { return "Matcher" }

func (t *matcher) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, t.lib}
	finds, counted := c.M.Get(t.finds).(eval.Int)
	if c.Operator || !counted || t.compiled == nil || !t.text.Known() || !c.M.Spend(len(t.text.S)/8, c.Whole) {
		return nil, false
	}
	switch c.Name {
	case "matches", "replaceAll", "replaceFirst":
		return t.apply(c.on(t, t.text, c.arg(0)), t.text), true
	case "find":
		c.M.Set(t.finds, finds+1)
		return eval.Bool(len(t.compiled.FindAllStringIndex(t.text.S, int(finds)+1)) > int(finds)), true
	case "group":
		found := t.whole(t.text)
		if matches := t.compiled.FindAllStringSubmatchIndex(t.text.S, int(finds)); finds > 0 && len(matches) == int(finds) {
			found = t.text.Groups(matches[finds-1])
		}
		if group, numbered := c.integer(0); (numbered || len(c.Args) == 0) && group >= 0 && group < len(found) {
			return found[group], true
		}
	}
	return nil, false
}
