package pylib

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/eval"
)

type strMethod = func(*eval.Call, eval.Str) eval.Value

var strMethods = methods[eval.Str]{
	"lower":      recase(strings.ToLower),
	"casefold":   recase(strings.ToLower),
	"upper":      recase(strings.ToUpper),
	"title":      recase(title),
	"capitalize": recase(capitalize),
	"encode":     func(_ *eval.Call, s eval.Str) eval.Value { return s },
	"decode":     func(_ *eval.Call, s eval.Str) eval.Value { return s },

	"strip":        strip(true, true),
	"lstrip":       strip(true, false),
	"rstrip":       strip(false, true),
	"removeprefix": closed(removePrefix),
	"removesuffix": closed(removeSuffix),
	"replace":      replace,
	"join":         join,
	"format":       func(c *eval.Call, s eval.Str) eval.Value { return format(c, s, fill(c, c.M.NewMap(nil), nil)) },
	"format_map":   func(c *eval.Call, s eval.Str) eval.Value { return format(c, s, orNone(c, 0)) },
	"zfill":        justify("0="),
	"ljust":        justify(" <"),
	"rjust":        justify(" >"),
	"center":       justify(" ^"),

	"split":      split(false),
	"rsplit":     split(true),
	"splitlines": closed(func(c *eval.Call, s eval.Str) eval.Value { return lines(c, s, c.Arg(0, "keepends") == eval.Bool(true)) }),
	"partition":  closed(partition(strings.Index)),
	"rpartition": closed(partition(strings.LastIndex)),

	"startswith": affix(true),
	"endswith":   affix(false),
	"find":       closed(find(strings.Index)),
	"index":      closed(find(strings.Index)),
	"rfind":      closed(find(strings.LastIndex)),
	"rindex":     closed(find(strings.LastIndex)),
	"count":      closed(countText),

	"isdigit":   every(unicode.IsDigit),
	"isdecimal": every(unicode.IsDigit),
	"isnumeric": every(unicode.IsNumber),
	"isalpha":   every(unicode.IsLetter),
	"isspace":   every(unicode.IsSpace),
	"isalnum":   every(func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }),
	"islower":   cased(strings.ToLower, strings.ToUpper),
	"isupper":   cased(strings.ToUpper, strings.ToLower),
}

// closed marks a method that needs all of its string.
func closed(method strMethod) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		if !s.Known() || !c.M.Spend(len(s.S)/64, c.Whole) {
			return nil
		}
		return method(c, s)
	}
}

func recase(change func(string) string) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		c.M.Spend(len(s.S)/64, c.Whole)
		return s.Derive(change(s.S))
	}
}

func title(s string) string {
	inWord := false
	return strings.Map(func(r rune) rune {
		starts := !inWord
		if inWord = unicode.IsLetter(r); starts {
			return unicode.ToTitle(r)
		}
		return unicode.ToLower(r)
	}, s)
}

func capitalize(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + strings.ToLower(s[size:])
}

func strip(left, right bool) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		unwanted := unicode.IsSpace
		if !absent(c.Arg(0)) {
			set, ok := known(c.Arg(0))
			if !ok {
				return nil
			}
			unwanted = func(r rune) bool { return strings.ContainsRune(set.S, r) }
		}
		if left {
			s = s.Slice(len(s.S)-len(strings.TrimLeftFunc(s.S, unwanted)), len(s.S))
		}
		if right {
			s = s.Slice(0, len(strings.TrimRightFunc(s.S, unwanted)))
		}
		return s
	}
}

func removePrefix(c *eval.Call, s eval.Str) eval.Value {
	if prefix, ok := known(c.Arg(0)); ok {
		return s.Slice(len(s.S)-len(strings.TrimPrefix(s.S, prefix.S)), len(s.S))
	}
	return nil
}

func removeSuffix(c *eval.Call, s eval.Str) eval.Value {
	if suffix, ok := known(c.Arg(0)); ok {
		return s.Slice(0, len(strings.TrimSuffix(s.S, suffix.S)))
	}
	return nil
}

// cut splits s at up to limit separators, or at all if limit is negative. It
// returns nil if the pieces would be too many.
func cut(c *eval.Call, s eval.Str, separator string, limit int, fromRight bool) []eval.Str {
	total := strings.Count(s.S, separator)
	if separator == "" || total > maxRange || !c.M.Spend(total+len(s.S)/64, c.Whole) {
		return nil
	}
	if limit < 0 || limit > total {
		limit = total
	}
	var pieces []eval.Str
	start, at := 0, 0
	for i := 0; len(pieces) < limit; i++ {
		at += strings.Index(s.S[at:], separator)
		if !fromRight || i >= total-limit {
			pieces, start = append(pieces, s.Slice(start, at)), at+len(separator)
		}
		at += len(separator)
	}
	return append(pieces, s.Slice(start, len(s.S)))
}

func interleave(pieces []eval.Str, separator eval.Str) eval.Str {
	all := make([]eval.Str, 0, 2*len(pieces))
	for i, piece := range pieces {
		if i > 0 {
			all = append(all, separator)
		}
		all = append(all, piece)
	}
	return eval.Concat(all...)
}

func replace(c *eval.Call, s eval.Str) eval.Value {
	old, ok := known(c.Arg(0))
	limit, counted := whole(c.Arg(2, "count"), -1)
	pieces := cut(c, s, old.S, limit, false)
	if !ok || !counted || pieces == nil {
		return nil
	}
	return interleave(pieces, text(c, c.Arg(1)))
}

// join puts a hole for an unknown rest.
func join(c *eval.Call, separator eval.Str) eval.Value {
	items, rest := each(c, c.Arg(0))
	pieces := make([]eval.Str, len(items))
	for i, item := range items {
		pieces[i] = text(c, item)
	}
	if rest != nil {
		pieces = append(pieces, eval.HoleFor(rest))
	}
	return interleave(pieces, separator)
}

// split keeps only the pieces with no hole, since a hole may hide separators.
func split(fromRight bool) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		limit, ok := whole(c.Arg(1, "maxsplit"), -1)
		var pieces []eval.Str
		if separator, isText := known(c.Arg(0, "sep")); isText {
			pieces = cut(c, s, separator.S, limit, fromRight)
		} else if absent(c.Arg(0, "sep")) && c.M.Spend(len(s.S)/8, c.Whole) {
			pieces = words(s, limit, fromRight)
		}
		if !ok || pieces == nil {
			return nil
		}
		// In orders/day=${ds}, what run time fills in is one part of the path.
		separator, _ := known(c.Arg(0, "sep"))
		isPath := (separator.S == "/" || separator.S == "=") && len(pieces) > 1 && pieces[0].Known()
		var items []eval.Value
		for _, piece := range pieces {
			if piece.Known() || isPath {
				items = append(items, piece)
			}
		}
		if isPath {
			return list(c, items, nil)
		}
		return list(c, items, s.Hole())
	}
}

func words(s eval.Str, limit int, fromRight bool) []eval.Str {
	var spans [][2]int
	at := 0
	for word := range strings.FieldsSeq(s.S) {
		at += strings.Index(s.S[at:], word) + len(word)
		spans = append(spans, [2]int{at - len(word), at})
	}
	if extra := len(spans) - 1 - limit; limit >= 0 && extra >= 0 && fromRight {
		spans = spans[extra:]
		spans[0][0] = 0
	} else if limit >= 0 && extra >= 0 {
		spans = spans[:limit+1]
		spans[limit][1] = len(s.S)
	}
	pieces := make([]eval.Str, len(spans))
	for i, span := range spans {
		pieces[i] = s.Slice(span[0], span[1])
	}
	return pieces
}

func lines(c *eval.Call, s eval.Str, keepEnds bool) *eval.List {
	var items []eval.Value
	at := 0
	for line := range strings.Lines(s.S) {
		end := at + len(line)
		if !keepEnds {
			end = at + len(strings.TrimRight(line, "\r\n"))
		}
		items, at = append(items, s.Slice(at, end)), at+len(line)
	}
	return list(c, items, s.Hole())
}

func partition(search func(s, part string) int) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		separator, ok := known(c.Arg(0))
		switch at, empty := search(s.S, separator.S), eval.Plain(""); {
		case !ok:
			return nil
		case at >= 0:
			return c.M.Tuple(s.Slice(0, at), separator, s.Slice(at+len(separator.S), len(s.S)))
		case c.Name == "partition":
			return c.M.Tuple(s, empty, empty)
		default:
			return c.M.Tuple(empty, empty, s)
		}
	}
}

// affix can often tell from the known end of a string that has holes.
func affix(atStart bool) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		wanted, rest := []eval.Value{c.Arg(0)}, (*eval.Unknown)(nil)
		if several, ok := c.Arg(0).(*eval.List); ok {
			wanted, rest = each(c, several)
		}
		stretches := strings.Split(s.S, eval.Hole)
		end, has := stretches[len(stretches)-1], strings.HasSuffix
		if atStart {
			end, has = stretches[0], strings.HasPrefix
		}
		sure := rest == nil && len(c.Args) == 1
		for _, v := range wanted {
			part, ok := known(v)
			if ok && len(c.Args) == 1 && has(end, part.S) {
				return eval.Bool(true)
			}
			sure = sure && ok && (s.Known() || !has(part.S, end))
		}
		return verdict(false, sure)
	}
}

func find(search func(s, part string) int) strMethod {
	return func(c *eval.Call, s eval.Str) eval.Value {
		part, ok := known(c.Arg(0))
		switch at := search(s.S, part.S); {
		case !ok || len(c.Args) != 1:
			return nil
		case at >= 0:
			return eval.Int(utf8.RuneCountInString(s.S[:at]))
		case strings.HasSuffix(c.Name, "index"):
			return fail(c, "ValueError", nil, "")
		}
		return eval.Int(-1)
	}
}

func countText(c *eval.Call, s eval.Str) eval.Value {
	if part, ok := known(c.Arg(0)); ok && len(c.Args) == 1 {
		return eval.Int(strings.Count(s.S, part.S))
	}
	return nil
}

func every(is func(rune) bool) strMethod {
	return closed(func(_ *eval.Call, s eval.Str) eval.Value {
		return eval.Bool(s.S != "" && strings.TrimFunc(s.S, is) == "")
	})
}

func cased(own, other func(string) string) strMethod {
	return closed(func(_ *eval.Call, s eval.Str) eval.Value { return eval.Bool(own(s.S) == s.S && other(s.S) != s.S) })
}

// justify pads as a format's fill and alignment do.
func justify(how string) strMethod {
	return closed(func(c *eval.Call, s eval.Str) eval.Value {
		width, ok := whole(c.Arg(0), 0)
		filler, isText := known(or(c.Arg(1), eval.Plain(how[:1])))
		if !ok || !isText || width > maxWidth {
			return nil
		}
		return pad(s, filler.S, how[1], width)
	})
}

func dedent(c *eval.Call) eval.Value {
	rows := cut(c, text(c, c.Arg(0)), "\n", -1, false)
	margin := eval.MaxString
	for i, row := range rows {
		if body := strings.TrimLeft(row.S, " \t"); body != "" && (i > 0 || c.Name == "dedent") {
			margin = min(margin, len(row.S)-len(body))
		}
	}
	for i, row := range rows {
		indent := len(row.S) - len(strings.TrimLeft(row.S, " \t"))
		if indent < len(row.S) {
			indent = min(indent, margin)
		}
		rows[i] = row.Slice(indent, len(row.S))
	}
	if rows == nil {
		return nil
	}
	return interleave(rows, eval.Plain("\n"))
}
