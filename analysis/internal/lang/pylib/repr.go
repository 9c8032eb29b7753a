package pylib

import (
	"math"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

// maxNesting bounds how deep collections are gone into, since one may hold itself.
const maxNesting = 12

func (library) Text(m *eval.Machine, v eval.Value, at ir.Pos) (eval.Str, bool) {
	c := &eval.Call{M: m, Name: "str", At: at, Whole: at}
	switch v := v.(type) {
	case eval.Int, eval.Float, eval.Bool, eval.Null, *eval.List, *eval.Map:
		return repr(c, v, maxNesting), true
	case filePath:
		return v.text, true
	case *eval.Object:
		return objectText(c, v)
	case eval.Native:
		c.Name, c.Recv = "__str__", v
		answer, _ := v.Invoke(c)
		s, ok := answer.(eval.Str)
		return s, ok
	}
	return eval.Str{}, false
}

func objectText(c *eval.Call, object *eval.Object) (eval.Str, bool) {
	for _, method := range []string{"__str__", "__repr__"} {
		if s, ok := dunder(c, object, method).(eval.Str); ok {
			return s, true
		}
	}
	if s, ok := c.M.EnumText(object).(eval.Str); ok {
		return s, true
	}
	name, ok := c.M.Field(object, ir.EnumName).(eval.Str)
	return eval.Concat(eval.Plain(object.TypeName()+"."), name), ok
}

var (
	keywords = map[eval.Value]string{eval.Null{}: "None", eval.Bool(true): "True", eval.Bool(false): "False"}
	brackets = map[ir.ListKind]string{ir.Sequence: "[]", ir.Tuple: "()", ir.Set: "{}", ir.Option: "[]"}
	escapes  = strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\t", `\t`, "\r", `\r`)
)

func repr(c *eval.Call, v eval.Value, depth int) eval.Str {
	if depth == 0 || !c.M.Spend(1, c.Whole) {
		return eval.HoleFor(c.Unknown("the value is nested too deeply"))
	}
	switch v := v.(type) {
	case eval.Null, eval.Bool:
		return eval.Plain(keywords[v])
	case eval.Int:
		return eval.Plain(strconv.FormatInt(int64(v), 10))
	case eval.Float:
		return eval.Plain(floatText(float64(v)))
	case eval.Str:
		c.M.Spend(len(v.S)/64, c.Whole)
		return quoted(v)
	case *eval.List:
		return listText(c, v, depth-1)
	case *eval.Map:
		keys, values, rest := c.M.Entries(v)
		pieces := make([]eval.Str, len(keys))
		for i, key := range keys {
			pieces[i] = eval.Concat(repr(c, key, depth-1), eval.Plain(": "), repr(c, values[i], depth-1))
		}
		return enclose("{", pieces, rest, "}")
	}
	return text(c, v)
}

func floatText(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e16) || math.IsNaN(x) {
		return strings.TrimPrefix(strings.ToLower(strconv.FormatFloat(x, 'e', -1, 64)), "+")
	}
	out := strconv.FormatFloat(x, 'f', -1, 64)
	if !strings.Contains(out, ".") {
		out += ".0"
	}
	return out
}

func quoted(s eval.Str) eval.Str {
	quote, inner := "'", escapes.Replace(s.S)
	if strings.Contains(inner, "'") && !strings.Contains(inner, `"`) {
		quote = `"`
	}
	return eval.Concat(eval.Plain(quote), s.Derive(strings.ReplaceAll(inner, quote, `\`+quote)), eval.Plain(quote))
}

func listText(c *eval.Call, l *eval.List, depth int) eval.Str {
	items, rest := c.M.Items(l)
	pieces := make([]eval.Str, len(items))
	for i, item := range items {
		pieces[i] = repr(c, item, depth)
	}
	open, end := brackets[l.Kind][:1], brackets[l.Kind][1:]
	switch {
	case rest == nil && l.Kind == ir.Set && len(items) == 0:
		return eval.Plain("set()")
	case rest == nil && l.Kind == ir.Tuple && len(items) == 1:
		end = ",)"
	}
	return enclose(open, pieces, rest, end)
}

func enclose(open string, pieces []eval.Str, rest *eval.Unknown, end string) eval.Str {
	if rest != nil {
		pieces = append(pieces, eval.HoleFor(rest))
	}
	return eval.Concat(eval.Plain(open), interleave(pieces, eval.Plain(", ")), eval.Plain(end))
}
