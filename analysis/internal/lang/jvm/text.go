package jvm

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

func textMethods() table {
	return table{
		"intern toChar mkString": func(c call) eval.Value { return c.when(len(c.Args) == 0, c.Recv) },
		"concat ++":              func(c call) eval.Value { return eval.Concat(c.self(), c.text(c.arg(0))) },
		"toLowerCase toLower":    recase(strings.ToLower),
		"toUpperCase toUpper":    recase(strings.ToUpper),
		"capitalize":             recase(capitalize),
		"trim strip":             func(c call) eval.Value { return trim(c.self()) },
		"stripMargin":            stripMargin,
		"stripPrefix":            stripPrefix,
		"stripSuffix":            stripSuffix,
		"stripLineEnd":           func(c call) eval.Value { return stripSuffix(c.on(c.Recv, eval.Plain("\n"))) },
		"format formatted":       func(c call) eval.Value { return c.format(c.self(), c.Args) },
		"replace":                replace,
		"replaceAllLiterally":    replace,
		"repeat":                 repeat,
		"isEmpty":                func(c call) eval.Value { return c.not(c.Recv) },
		"nonEmpty":               func(c call) eval.Value { return c.not(c.not(c.Recv)) },
		"isBlank":                func(c call) eval.Value { return c.not(trim(c.self())) },
		"contains":               func(c call) eval.Value { return c.operate("in", c.arg(0), c.Recv) },
		"startsWith":             affix(strings.HasPrefix),
		"endsWith":               affix(strings.HasSuffix),
		"equalsIgnoreCase":       known2(func(a, b string) eval.Value { return eval.Bool(strings.EqualFold(a, b)) }),
		"compareTo compare":      known2(func(a, b string) eval.Value { return eval.Int(strings.Compare(a, b)) }),
		"indexOf":                position(strings.Index),
		"lastIndexOf":            position(strings.LastIndex),
		"length size":            known(func(s string) eval.Value { return eval.Int(utf8.RuneCountInString(s)) }),
		"toInt toLong":           known(parseInt),
		"toDouble toFloat":       known(parseFloat),
		"toBoolean":              known(func(s string) eval.Value { return eval.Bool(strings.EqualFold(s, "true")) }),
		"lines linesIterator":    func(c call) eval.Value { return c.seq(lines(c.self())) },
		"toCharArray":            func(c call) eval.Value { return c.seq(c.content()) },
		"substring slice":        substring,
		"charAt apply":           func(c call) eval.Value { return c.M.Index(c.seq(c.content()), c.arg(0), c.Whole) },
		"to":                     characterRange,
		MethodItems:              commaItems,
		"toList toSeq toSet map flatMap foreach exists forall count head last zipWithIndex": asCharacters,
		"take drop takeRight dropRight takeWhile dropWhile filter filterNot reverse tail init": func(c call) eval.Value {
			return c.Invoke(asCharacters(c), "mkString")
		},
	}
}

func asCharacters(c call) eval.Value { return c.Invoke(c.seq(c.content()), c.Name, c.Args...) }

func characters(s eval.Str) content {
	if hole := s.Hole(); hole != nil {
		return content{rest: hole}
	}
	var items []eval.Value
	for i := 0; i < len(s.S) && len(items) <= eval.MaxItems; {
		_, size := utf8.DecodeRuneInString(s.S[i:])
		items, i = append(items, s.Slice(i, i+size)), i+size
	}
	return content{items: items}
}

// known makes a method of a function that needs the whole string, and may give nil.
func known(do func(string) eval.Value) func(call) eval.Value {
	return func(c call) eval.Value {
		if s, ok := eval.KnownString(c.Recv); ok {
			if v := do(s); v != nil {
				return v
			}
		}
		return c.undecided()
	}
}

func known2(do func(a, b string) eval.Value) func(call) eval.Value {
	return func(c call) eval.Value {
		if b, ok := eval.KnownString(c.arg(0)); ok && len(c.Args) == 1 {
			return known(func(a string) eval.Value { return do(a, b) })(c)
		}
		return c.undecided()
	}
}

func parseInt(s string) eval.Value {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return eval.Int(n)
	}
	return nil
}

func parseFloat(s string) eval.Value {
	if n, err := strconv.ParseFloat(strings.TrimSpace(s), 64); err == nil {
		return eval.Float(n)
	}
	return nil
}

func recase(change func(string) string) func(call) eval.Value {
	return func(c call) eval.Value { return c.self().Derive(change(c.self().S)) }
}

func capitalize(s string) string {
	_, size := utf8.DecodeRuneInString(s)
	return strings.ToUpper(s[:size]) + s[size:]
}

func trim(s eval.Str) eval.Str {
	end := len(strings.TrimRight(s.S, " \t\r\n"))
	return s.Slice(end-len(strings.TrimLeft(s.S[:end], " \t\r\n")), end)
}

// affix tests an end of a string. A known end settles it, whatever the holes hold.
func affix(has func(s, part string) bool) func(call) eval.Value {
	return func(c call) eval.Value {
		part, ok := eval.KnownString(c.arg(0))
		if s := c.self(); ok && len(c.Args) == 1 && (s.Known() || has(s.S, part)) {
			return eval.Bool(has(s.S, part))
		}
		return c.undecided()
	}
}

func position(index func(s, part string) int) func(call) eval.Value {
	return known2(func(s, part string) eval.Value {
		at := index(s, part)
		if at < 0 {
			return eval.Int(-1)
		}
		return eval.Int(utf8.RuneCountInString(s[:at]))
	})
}

func stripPrefix(c call) eval.Value {
	s, part := c.self(), c.text(c.arg(0))
	if !part.Known() {
		return c.undecided()
	}
	return s.Slice(len(s.S)-len(strings.TrimPrefix(s.S, part.S)), len(s.S))
}

func stripSuffix(c call) eval.Value {
	s, part := c.self(), c.text(c.arg(0))
	if !part.Known() {
		return c.undecided()
	}
	return s.Slice(0, len(strings.TrimSuffix(s.S, part.S)))
}

func stripMargin(c call) eval.Value {
	s, margin := c.self(), "|"
	if len(c.Args) > 0 {
		margin = c.text(c.arg(0)).S
	}
	var pieces []eval.Str
	end := 0
	for line := range strings.Lines(s.S) {
		end += len(line)
		if rest, found := strings.CutPrefix(strings.TrimLeft(line, " \t"), margin); found {
			line = rest
		}
		pieces = append(pieces, s.Slice(end-len(line), end))
	}
	return eval.Concat(pieces...)
}

func lines(s eval.Str) content {
	if hole := s.Hole(); hole != nil {
		return content{rest: hole}
	}
	var items []eval.Value
	start := 0
	for line := range strings.Lines(s.S) {
		items = append(items, s.Slice(start, start+len(strings.TrimRight(line, "\r\n"))))
		start += len(line)
	}
	return content{items: items}
}

func substring(c call) eval.Value {
	s := c.self()
	chars := []rune(s.S)
	start, knownStart := c.integer(0)
	end, knownEnd := c.integer(1)
	if len(c.Args) < 2 {
		end, knownEnd = len(chars), true
	}
	if c.Name == "slice" {
		end = min(end, len(chars))
	}
	if !knownStart || !knownEnd || !s.Known() || !utf8.ValidString(s.S) || start < 0 || start > end || end > len(chars) {
		return c.undecided()
	}
	return s.Slice(len(string(chars[:start])), len(string(chars[:end])))
}

func replace(c call) eval.Value {
	old, ok := eval.KnownString(c.arg(0))
	if !ok || old == "" {
		return c.undecided()
	}
	return c.join(cut(c.self(), old), c.text(c.arg(1)))
}

// cut splits a string at each occurrence of a separator, which is not empty.
func cut(s eval.Str, separator string) content {
	var items []eval.Value
	start := 0
	for piece := range strings.SplitSeq(s.S, separator) {
		items = append(items, s.Slice(start, start+len(piece)))
		start += len(piece) + len(separator)
	}
	return content{items: items}
}

func commaItems(c call) eval.Value {
	s := c.self()
	switch {
	case !s.Known():
		return c.seq(content{rest: s.Hole()})
	case s.S == "":
		return c.M.Seq()
	}
	parts := cut(s, ",")
	for i, part := range parts.items {
		parts.items[i] = trim(c.text(part))
	}
	return c.seq(parts)
}

// join puts a separator between the items' texts. A rest becomes a hole.
func (c call) join(of content, separator eval.Str) eval.Str {
	pieces := make([]eval.Str, 0, 2*len(of.items)+1)
	for _, item := range of.items {
		pieces = append(pieces, c.text(item), separator)
	}
	if of.rest != nil {
		pieces = append(pieces, eval.HoleFor(of.rest), separator)
	}
	joined := eval.Concat(pieces[:max(len(pieces)-1, 0)]...)
	c.M.Spend(len(pieces)/4+len(joined.S)/64, c.Whole)
	return joined
}

func repeat(c call) eval.Value {
	n, ok := c.integer(0)
	if !ok || n > eval.MaxItems {
		return c.undecided()
	}
	return c.join(copies(n, c.Recv), eval.Plain(""))
}

func characterRange(c call) eval.Value {
	from, knownFrom := character(c.Recv)
	to, knownTo := character(c.arg(0))
	if !knownFrom || !knownTo {
		return nil
	}
	var items []eval.Value
	for r := from; r <= to && len(items) <= eval.MaxItems; r++ {
		items = append(items, eval.Plain(string(r)))
	}
	return c.M.NewList(ir.Sequence, items, nil)
}

func character(v eval.Value) (rune, bool) {
	s, ok := eval.KnownString(v)
	r, size := utf8.DecodeRuneInString(s)
	return r, ok && size > 0 && size == len(s)
}
