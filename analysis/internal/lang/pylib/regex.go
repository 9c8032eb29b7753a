package pylib

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lazy"
)

// The flags of the module re that are followed.
const (
	ignoreCase eval.Int = 2
	multiline  eval.Int = 8
	dotAll     eval.Int = 16
)

// pattern is a regular expression in Go's syntax. One that needs what Go lacks,
// such as a lookahead, gives unknown results.
type pattern struct{ source string }

func (pattern) TypeName() string { return "Pattern" }

// Invoke implements eval.Native.
func (p pattern) Invoke(c *eval.Call) (eval.Value, bool) { return patternMethods.call(c, p) }

var patternMethods = methods[pattern]{
	"match":     matcher(`\A(?:`, `)`),
	"fullmatch": matcher(`\A(?:`, `)\z`),
	"search":    matcher("", ""),
	"findall":   findAll,
	"finditer":  findAll,
	"split":     splitAtMatches,
	"sub":       replaceMatches,
}

// regexFunctions offers each method of a pattern as a function of the module re.
func regexFunctions() map[string]function {
	table := map[string]function{
		"re.compile": func(c *eval.Call) eval.Value { return compile(c, 1) },
		"re.escape":  func(c *eval.Call) eval.Value { s := text(c, c.Arg(0)); return s.Derive(regexp.QuoteMeta(s.S)) },
	}
	flagsAt := map[string]int{"sub": 4, "split": 3}
	for name, method := range patternMethods {
		table["re."+name] = func(c *eval.Call) eval.Value {
			at := max(flagsAt[name], 2)
			p, ok := compile(c, at).(pattern)
			if !ok || len(c.Args) == 0 {
				return nil
			}
			call := *c
			call.Args = c.Args[1:min(at, len(c.Args))]
			return method(&call, p)
		}
	}
	return table
}

func compile(c *eval.Call, flagsAt int) eval.Value {
	if p, ok := c.Arg(0).(pattern); ok {
		return p
	}
	source, ok := known(c.Arg(0, "pattern"))
	flags, isNumber := or(c.Arg(flagsAt, "flags"), eval.Int(0)).(eval.Int)
	if !ok || !isNumber || flags&^(ignoreCase|multiline|dotAll) != 0 {
		return nil
	}
	prefix := ""
	for i, flag := range []eval.Int{ignoreCase, multiline, dotAll} {
		if flags&flag != 0 {
			prefix += "(?" + "ims"[i:i+1] + ")"
		}
	}
	return pattern{prefix + strings.ReplaceAll(source.S, `\Z`, `\z`)}
}

var (
	// A class is matched whole, since \w is written differently inside one.
	classOrEscape = lazy.Pattern(`\[\^?\]?(?:[^\]\\]|\\.)*\]|\\.`)
	wideEscapes   = map[string]string{`\w`: `[\pL\pN_]`, `\W`: `[^\pL\pN_]`}
)

// on compiles the pattern for a subject. Python's \w knows all letters, and Go's only ASCII.
func (p pattern) on(c *eval.Call, subject eval.Value) (*regexp.Regexp, eval.Str) {
	s, ok := known(subject)
	source := p.source
	if len(s.S) != utf8.RuneCountInString(s.S) {
		source = classOrEscape().ReplaceAllStringFunc(source, func(part string) string {
			if wide, found := wideEscapes[part]; found {
				return wide
			}
			ok = ok && part != `\b` && !strings.Contains(part, `\W`)
			return strings.ReplaceAll(part, `\w`, `\pL\pN_`)
		})
	}
	if !ok || !c.M.Spend(len(source)+len(s.S)/4, c.Whole) {
		return nil, s
	}
	re, _ := regexp.Compile(source) // It is nil for syntax that Go lacks.
	return re, s
}

func matcher(before, after string) func(*eval.Call, pattern) eval.Value {
	return func(c *eval.Call, p pattern) eval.Value {
		re, s := pattern{before + p.source + after}.on(c, c.Arg(0, "string"))
		if re == nil || len(c.Args) > 1 {
			return nil
		}
		if at := re.FindStringSubmatchIndex(s.S); at != nil {
			return &match{re, s, at}
		}
		return eval.Null{}
	}
}

func findAll(c *eval.Call, p pattern) eval.Value {
	re, s := p.on(c, c.Arg(0, "string"))
	if re == nil {
		return nil
	}
	var items []eval.Value
	for _, at := range re.FindAllStringSubmatchIndex(s.S, -1) {
		switch m := (&match{re, s, at}); {
		case c.Name == "finditer":
			items = append(items, m)
		case re.NumSubexp() > 1:
			items = append(items, c.M.Tuple(m.groups(eval.Plain(""))...))
		default:
			items = append(items, or(m.group(eval.Int(re.NumSubexp())), eval.Plain("")))
		}
	}
	return list(c, items, nil)
}

// matches finds as many matches as an argument allows. They are nil if that is not known.
func matches(re *regexp.Regexp, s eval.Str, most eval.Value) []*match {
	limit, ok := whole(most, 0)
	if re == nil || !ok {
		return nil
	}
	if limit == 0 {
		limit = -1
	}
	found := []*match{}
	for _, at := range re.FindAllStringSubmatchIndex(s.S, limit) {
		found = append(found, &match{re, s, at})
	}
	return found
}

func splitAtMatches(c *eval.Call, p pattern) eval.Value {
	re, s := p.on(c, c.Arg(0, "string"))
	found := matches(re, s, c.Arg(1, "maxsplit"))
	if found == nil {
		return nil
	}
	var items []eval.Value
	done := 0
	for _, m := range found {
		items, done = append(append(items, s.Slice(done, m.at[0])), m.groups(eval.Null{})...), m.at[1]
	}
	return list(c, append(items, s.Slice(done, len(s.S))), nil)
}

func replaceMatches(c *eval.Call, p pattern) eval.Value {
	re, s := p.on(c, c.Arg(1, "string"))
	found := matches(re, s, c.Arg(2, "count"))
	replacement := c.Arg(0, "repl")
	if found == nil || replacement == nil {
		return nil
	}
	var pieces []eval.Str
	done := 0
	for _, m := range found {
		pieces, done = append(pieces, s.Slice(done, m.at[0]), m.expand(c, replacement)), m.at[1]
	}
	return eval.Concat(append(pieces, s.Slice(done, len(s.S)))...)
}

// match is a match of a pattern, with the offsets of its groups.
type match struct {
	re      *regexp.Regexp
	subject eval.Str
	at      []int
}

func (*match) TypeName() string { return "Match" }

// group is nil if there is no such group, or it took no part.
func (m *match) group(key eval.Value) eval.Value {
	i, _ := whole(key, 0)
	if name, ok := key.(eval.Str); ok {
		i = m.re.SubexpIndex(name.S)
	}
	if i < 0 || 2*i >= len(m.at) || m.at[2*i] < 0 {
		return nil
	}
	return m.subject.Slice(m.at[2*i], m.at[2*i+1])
}

func (m *match) groups(fallback eval.Value) []eval.Value {
	groups := make([]eval.Value, m.re.NumSubexp())
	for i := range groups {
		groups[i] = or(m.group(eval.Int(i+1)), fallback)
	}
	return groups
}

var reference = lazy.Pattern(`\\(?:(\d\d?)|g<(\w+)>|.)`)

func (m *match) expand(c *eval.Call, replacement eval.Value) eval.Str {
	s, isText := replacement.(eval.Str)
	if !isText {
		return text(c, c.Apply(replacement, m))
	}
	return substitute(c, s, reference(), func(groups []eval.Str) eval.Str {
		name := groups[1].S + groups[2].S
		if name == "" {
			return eval.Plain(python.Unescape(groups[0].S))
		}
		if i, err := strconv.Atoi(name); err == nil {
			return text(c, m.group(eval.Int(i)))
		}
		return text(c, m.group(eval.Plain(name)))
	})
}

// Invoke implements eval.Native.
func (m *match) Invoke(c *eval.Call) (eval.Value, bool) {
	key := c.Arg(len(c.Args) - 1)
	switch {
	case eval.IsUnknown(key):
		return nil, false
	case c.Name == "[]" || c.Name == "group" && len(c.Args) < 2:
		return or(m.group(key), eval.Null{}), true
	case c.Name == "groups":
		return c.M.Tuple(m.groups(or(key, eval.Null{}))...), true
	}
	return nil, false
}
