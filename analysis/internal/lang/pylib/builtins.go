package pylib

import (
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

var builtins = map[string]function{
	"print":         printAll,
	"pprint.pprint": nothing,
	"len":           length,
	"str":           func(c *eval.Call) eval.Value { return text(c, c.Arg(0)) },
	"unicode":       func(c *eval.Call) eval.Value { return text(c, c.Arg(0)) },
	"repr":          func(c *eval.Call) eval.Value { return repr(c, orNone(c, 0), maxNesting) },
	"format":        func(c *eval.Call) eval.Value { return formatValue(c, c.Arg(0), "", text(c, c.Arg(1))) },
	"bool":          func(c *eval.Call) eval.Value { return verdict(flag(c, c.Arg(0))) },
	"int":           toInt,
	"long":          toInt,
	"float":         toFloat,
	"abs":           absolute,
	"round":         round,
	"math.floor":    rounding(math.Floor),
	"math.ceil":     rounding(math.Ceil),
	"chr":           chr,
	"ord":           ord,
	"slice":         newSlice,

	"list":                    collection(ir.Sequence),
	"iter":                    collection(ir.Sequence),
	"tuple":                   collection(ir.Tuple),
	"set":                     collection(ir.Set),
	"frozenset":               collection(ir.Set),
	"collections.deque":       collection(ir.Sequence),
	"tqdm.tqdm":               first,
	"tqdm.auto.tqdm":          first,
	"tqdm.notebook.tqdm":      first,
	"typing.cast":             func(c *eval.Call) eval.Value { return c.Arg(1) },
	"dict":                    newDict,
	"dict.fromkeys":           fromKeys,
	"collections.OrderedDict": newDict,
	"collections.defaultdict": newDefaultDict,

	"collections.OrderedDict.fromkeys": fromKeys,

	"textwrap.dedent":  dedent,
	"inspect.cleandoc": dedent,
	"string.Template":  func(c *eval.Call) eval.Value { return template{text(c, c.Arg(0))} },

	"exit":                  exit,
	"quit":                  exit,
	"sys.exit":              exit,
	"os._exit":              exit,
	"dbutils.notebook.exit": func(c *eval.Call) eval.Value { return c.M.Exit(c.Whole, nil) },
}

// constants are the names that have a value without being called.
var constants = map[string]function{
	"__name__":   moduleName,
	"__file__":   func(c *eval.Call) eval.Value { return eval.Plain("./" + c.M.File().Path) },
	"sys.argv":   argv,
	"os.environ": func(*eval.Call) eval.Value { return environment{} },

	"os.sep":                 constant(eval.Plain("/")),
	"os.path.sep":            constant(eval.Plain("/")),
	"os.pardir":              constant(eval.Plain("..")),
	"os.path.pardir":         constant(eval.Plain("..")),
	"os.curdir":              constant(eval.Plain(".")),
	"os.linesep":             constant(eval.Plain("\n")),
	"typing.TYPE_CHECKING":   constant(eval.Bool(false)),
	"string.digits":          constant(eval.Plain("0123456789")),
	"string.ascii_lowercase": constant(eval.Plain("abcdefghijklmnopqrstuvwxyz")),
	"string.ascii_uppercase": constant(eval.Plain("ABCDEFGHIJKLMNOPQRSTUVWXYZ")),
	"string.punctuation":     constant(eval.Plain("!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~")),

	"re.I": constant(ignoreCase), "re.IGNORECASE": constant(ignoreCase),
	"re.M": constant(multiline), "re.MULTILINE": constant(multiline),
	"re.S": constant(dotAll), "re.DOTALL": constant(dotAll),
	"re.U": constant(eval.Int(0)), "re.UNICODE": constant(eval.Int(0)),
}

func constant(v eval.Value) function { return func(*eval.Call) eval.Value { return v } }

func nothing(*eval.Call) eval.Value { return eval.Null{} }

func first(c *eval.Call) eval.Value { return c.Arg(0) }

func exit(c *eval.Call) eval.Value { return c.M.Exit(c.Whole, c.Arg(0)) }

func moduleName(c *eval.Call) eval.Value {
	if c.M.IsMain() {
		return eval.Plain("__main__")
	}
	file := c.M.File().Path
	return eval.Plain(strings.ReplaceAll(strings.TrimSuffix(file, path.Ext(file)), "/", "."))
}

func collection(kind ir.ListKind) function {
	return func(c *eval.Call) eval.Value {
		if c.M.Candidates(c.Arg(0)) != nil {
			return joinLists(c, kind, c.Arg(0))
		}
		items, rest := each(c, c.Arg(0))
		return c.M.NewList(kind, items, rest)
	}
}

// namesArray takes an array of names for a tuple. One of numbers has other operators.
func namesArray(c *eval.Call) eval.Value {
	items, rest := each(c, c.Arg(0))
	if len(items) == 0 || slices.ContainsFunc(items, func(v eval.Value) bool { _, isText := v.(eval.Str); return !isText }) {
		return nil
	}
	return c.M.NewList(ir.Tuple, items, rest)
}

func printAll(c *eval.Call) eval.Value {
	for _, arg := range c.Args {
		if table, ok := arg.(eval.Tabular); ok {
			table.Print(c)
		}
		if into, ok := c.Arg(-1, "file").(file); ok {
			c.Invoke(into, "write", c.M.Text(arg, c.Whole))
		}
	}
	return eval.Null{}
}

func length(c *eval.Call) eval.Value {
	switch v := c.Arg(0).(type) {
	case eval.Tabular:
		return v.Length(c)
	case nil:
		return nil
	case eval.Str:
		if !v.Known() {
			return nil
		}
		return eval.Int(utf8.RuneCountInString(v.S))
	case *eval.Object:
		if size := dunder(c, v, "__len__"); size != nil {
			return size
		}
	}
	return c.M.Len(c.Arg(0), c.Whole)
}

// number reads a number, or a bool as one.
func number(v eval.Value) (float64, bool) {
	switch v := v.(type) {
	case eval.Int:
		return float64(v), true
	case eval.Float:
		return float64(v), true
	case eval.Bool:
		if v {
			return 1, true
		}
		return 0, true
	}
	return 0, false
}

// fromFloat is a whole number, or nil if it does not fit.
func fromFloat(x float64) eval.Value {
	if math.Abs(x) < 1<<53 {
		return eval.Int(x)
	}
	return nil
}

func toInt(c *eval.Call) eval.Value {
	if s, ok := known(c.Arg(0)); ok {
		base, _ := whole(c.Arg(1, "base"), 10)
		if n, err := strconv.ParseInt(strings.TrimSpace(s.S), base, 64); err == nil {
			return eval.Int(n)
		}
		return fail(c, "ValueError", nil, "")
	}
	if len(c.Args) == 0 {
		return eval.Int(0)
	}
	return rounding(math.Trunc)(c)
}

func toFloat(c *eval.Call) eval.Value {
	if s, ok := known(c.Arg(0)); ok {
		if x, err := strconv.ParseFloat(strings.TrimSpace(s.S), 64); err == nil {
			return eval.Float(x)
		}
		return fail(c, "ValueError", nil, "")
	}
	if x, ok := number(or(c.Arg(0), eval.Int(0))); ok {
		return eval.Float(x)
	}
	return nil
}

func rounding(how func(float64) float64) function {
	return func(c *eval.Call) eval.Value {
		if x, ok := number(c.Arg(0)); ok {
			return fromFloat(how(x))
		}
		return nil
	}
}

func round(c *eval.Call) eval.Value {
	if absent(c.Arg(1, "ndigits")) {
		return rounding(math.RoundToEven)(c)
	}
	x, isFloat := c.Arg(0).(eval.Float)
	digits, ok := whole(c.Arg(1, "ndigits"), 0)
	if !isFloat || !ok || digits < 0 || digits > 30 {
		return nil
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(float64(x), 'f', digits, 64), 64) // It reads what it wrote.
	return eval.Float(rounded)
}

func absolute(c *eval.Call) eval.Value {
	switch v := c.Arg(0).(type) {
	case eval.Int:
		return max(v, -v)
	case eval.Float:
		return max(v, -v)
	}
	return nil
}

func chr(c *eval.Call) eval.Value {
	if code, ok := c.Arg(0).(eval.Int); ok {
		return eval.Plain(string(rune(code)))
	}
	return nil
}

func ord(c *eval.Call) eval.Value {
	if s, ok := known(c.Arg(0)); ok && utf8.RuneCountInString(s.S) == 1 {
		return eval.Int([]rune(s.S)[0])
	}
	return nil
}
