package eval

import "math"

func number(v Value) (float64, bool) {
	switch v := v.(type) {
	case Int:
		return float64(v), true
	case Float:
		return float64(v), true
	}
	return 0, false
}

// arithmetic computes as the JVM does, or returns nil.
func arithmetic(op string, a, b Value) Value {
	if x, ok := a.(Bool); ok {
		if y, ok := b.(Bool); ok {
			return map[string]Value{"&": x && y, "|": x || y, "^": Bool(x != y)}[op]
		}
	}
	if x, ok := a.(Int); ok {
		if y, ok := b.(Int); ok {
			return wholeArithmetic(op, x, y)
		}
	}
	x, leftNumber := number(a)
	y, rightNumber := number(b)
	if !leftNumber || !rightNumber {
		return nil
	}
	switch op {
	case "+":
		return Float(x + y)
	case "-":
		return Float(x - y)
	case "*":
		return Float(x * y)
	case "/":
		return Float(x / y)
	case "%":
		return Float(math.Mod(x, y))
	}
	return nil
}

func wholeArithmetic(op string, x, y Int) Value {
	switch {
	case op == "+":
		return x + y
	case op == "-":
		return x - y
	case op == "*":
		return x * y
	case op == "/" && y != 0:
		return x / y
	case op == "%" && y != 0:
		return x % y
	case op == "&":
		return x & y
	case op == "|":
		return x | y
	case op == "^":
		return x ^ y
	}
	return nil
}
