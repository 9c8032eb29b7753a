package jvm

import (
	"cmp"
	"math"

	"faultline/analysis/internal/eval"
)

func numberMethods() table {
	return table{
		"toInt toLong intValue longValue": whole(math.Trunc),
		"round":                           whole(func(x float64) float64 { return math.Floor(x + 0.5) }),
		"toDouble toFloat doubleValue floatValue": fractional(func(x float64) float64 { return x }),
		"floor":                  fractional(math.Floor),
		"ceil":                   fractional(math.Ceil),
		"toBoolean booleanValue": receiver,
		"toChar": func(c call) eval.Value {
			code, ok := c.Recv.(eval.Int)
			return c.when(ok, eval.Plain(string(rune(code))))
		},
		"min max": func(c call) eval.Value {
			order, ok := compare(c.Recv, c.arg(0))
			if ok && (order < 0) == (c.Name == "min") {
				return c.Recv
			}
			return c.when(ok, c.arg(0))
		},
		"compareTo compare": func(c call) eval.Value {
			order, ok := compare(c.Recv, c.arg(0))
			return c.when(ok, eval.Int(order))
		},
		"to":    func(c call) eval.Value { return c.count(c.Recv, c.arg(0), c.arg(1), true) },
		"until": func(c call) eval.Value { return c.count(c.Recv, c.arg(0), c.arg(1), false) },
	}
}

func numberStatics() table {
	onNumbers := func(c call) eval.Value {
		if _, ok := float(c.arg(0)); !ok {
			return nil
		}
		return c.on(c.arg(0), c.from(1)...).method()
	}
	return table{
		"Integer.parseInt Integer.valueOf Long.parseLong Long.valueOf":      shifted("toInt"),
		"Double.parseDouble Double.valueOf Float.parseFloat Float.valueOf":  shifted("toDouble"),
		"Boolean.parseBoolean Boolean.valueOf":                              shifted("toBoolean"),
		"Math.min Math.max Math.round Math.floor Math.ceil Integer.compare": onNumbers,
		"math.min math.max math.round math.floor math.ceil":                 onNumbers,
		"Range IntStream.range LongStream.range Array.range List.range Seq.range": func(c call) eval.Value {
			return c.count(c.arg(0), c.arg(1), c.arg(2), false)
		},
		"Range.inclusive IntStream.rangeClosed LongStream.rangeClosed": func(c call) eval.Value {
			return c.count(c.arg(0), c.arg(1), c.arg(2), true)
		},
	}
}

func float(v eval.Value) (float64, bool) {
	switch v := v.(type) {
	case eval.Int:
		return float64(v), true
	case eval.Float:
		return float64(v), true
	}
	return 0, false
}

func whole(round func(float64) float64) func(call) eval.Value {
	return func(c call) eval.Value {
		if x, ok := c.Recv.(eval.Float); ok {
			return eval.Int(round(float64(x)))
		}
		return c.Recv
	}
}

func fractional(change func(float64) float64) func(call) eval.Value {
	return func(c call) eval.Value {
		x, ok := float(c.Recv)
		return c.when(ok, eval.Float(change(x)))
	}
}

// compare orders two numbers, strings or booleans.
func compare(a, b eval.Value) (order int, known bool) {
	if x, ok := float(a); ok {
		y, ok := float(b)
		return cmp.Compare(x, y), ok
	}
	if x, ok := a.(eval.Bool); ok {
		y, ok := b.(eval.Bool)
		rank := map[eval.Bool]int{true: 1}
		return rank[x] - rank[y], ok
	}
	x, knownLeft := eval.KnownString(a)
	y, knownRight := eval.KnownString(b)
	return cmp.Compare(x, y), knownLeft && knownRight
}

// longestRange bounds a range. A longer one counts rows or rounds, not columns.
const longestRange = 20_000

// count lists a range of whole numbers. The step may be null.
func (c call) count(from, to, step eval.Value, inclusive bool) eval.Value {
	if step == null {
		step = eval.Int(1)
	}
	first, knownFirst := from.(eval.Int)
	last, knownLast := to.(eval.Int)
	by, knownStep := step.(eval.Int)
	if !knownFirst || !knownLast || !knownStep || by == 0 {
		return c.seq(content{rest: c.because(from, to, step)})
	}
	steps := (float64(last) - float64(first)) / float64(by)
	if steps >= longestRange {
		return c.seq(content{rest: c.Unknown("the range is too long to follow")})
	}
	var items []eval.Value
	for n := first; len(items) <= int(steps) && (by > 0 && n < last || by < 0 && n > last || inclusive && n == last); n += by {
		items = append(items, n)
	}
	return c.M.Seq(items...)
}

// stepped carries out `a to b by n` on a range whose step is one.
func stepped(c call) eval.Value {
	all := c.content()
	by, ok := c.integer(0)
	if !ok || by < 1 || all.rest != nil {
		return c.seq(content{rest: c.because(c.Values()...)})
	}
	var items []eval.Value
	for i := 0; i < len(all.items); i += by {
		items = append(items, all.items[i])
	}
	return c.M.Seq(items...)
}
