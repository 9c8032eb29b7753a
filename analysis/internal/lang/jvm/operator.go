package jvm

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
)

func operators() table {
	return table{
		OpNewArray: func(c call) eval.Value { return c.array(c.arg(0), c.arg(1)) },
		OpInject:   inject,
		OpOption:   annotatedOption,
		OpStep:     step,
		OpEscape:   func(c call) eval.Value { return c.forget(c.arg(0)) },
		OpEntries + " iterate": func(c call) eval.Value {
			switch v := c.arg(0).(type) {
			case *eval.Map, eval.Str:
				return c.seq(c.contentOf(v))
			case *eval.List:
				if c.failure(v) != nil {
					return c.none()
				}
			}
			return c.when(c.Name == OpEntries, c.arg(0))
		},
		OpSubject: func(c call) eval.Value {
			if args := c.contentOf(c.arg(0)); len(args.items) != 1 {
				return c.make(ir.Tuple, args)
			}
			return c.M.Index(c.arg(0), eval.Int(0), c.Whole)
		},
		"[]": func(c call) eval.Value { return c.outOfBounds(c.arg(0), c.arg(1)) },
		"[]=": func(c call) eval.Value {
			if entries, ok := c.arg(0).(*eval.Map); ok && c.scala() && c.twin(entries) != nil {
				return c.Invoke(entries, "update", c.from(1)...)
			}
			return nil
		},
		"+= -= ++= --=": compound,
		"+ - & |": func(c call) eval.Value {
			if _, text := c.arg(1).(eval.Str); !c.scala() || !isCollection(c.arg(0)) || text && c.Name == "+" && c.Recv.TypeName() != "Set" {
				return nil
			}
			return c.on(c.arg(0), c.from(1)...).method()
		},
		"*": func(c call) eval.Value {
			if _, text := c.arg(0).(eval.Str); !text {
				return nil
			}
			return repeat(c.on(c.arg(0), c.arg(1)))
		},
	}
}

func isCollection(v eval.Value) bool {
	switch v.(type) {
	case *eval.List, *eval.Map:
		return true
	}
	return false
}

// operatorMethods name the methods by which Scala's classes define operators
// that are not spelt the same.
var operatorMethods = map[string]string{"[]=": "update", "[]": "apply", "neg": "unary_-", "!": "unary_!"}

func (c call) operator() eval.Value {
	if object, ok := c.arg(0).(*eval.Object); ok && c.scala() {
		name := c.Name
		if method := operatorMethods[name]; method != "" {
			name = method
		}
		if _, defined := c.M.Member(object, name).(*eval.Closure); defined && !isWord(c.Name) {
			return c.Invoke(object, name, c.from(1)...)
		}
	}
	return c.first(c.lib.operators[c.Name])
}

func isWord(name string) bool {
	return name != "neg" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz") == ""
}

// compound changes a collection, and gives what the variable holds afterwards.
func compound(c call) eval.Value {
	left, plain := c.arg(0), strings.TrimSuffix(c.Name, "=")
	switch {
	case isCollection(left):
		return c.Invoke(left, c.Name, c.from(1)...)
	case len(plain) == 2:
		return c.Invoke(left, plain, c.from(1)...)
	case eval.IsUnknown(left) && c.arg(1).TypeName() != "Int":
		return c.because(left)
	}
	return c.operate(plain, c.Args...)
}

func step(c call) eval.Value {
	a, b := c.arg(0), c.arg(1)
	if _, text := b.(eval.Str); text {
		a, b = b, a
	}
	if _, text := a.(eval.Str); !text {
		return c.operate("+", a, b)
	}
	r, single := character(a)
	if by, ok := b.(eval.Int); ok && single {
		return eval.Plain(string(r + rune(by)))
	}
	return c.because(a, b)
}
