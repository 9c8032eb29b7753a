package jvm

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// objectMethods are what the compiler gives the project's enums and case classes.
func objectMethods() table {
	field := func(name string) func(call) eval.Value {
		return func(c call) eval.Value { return c.M.Field(c.Recv, name) }
	}
	return table{
		"name":                field(ir.EnumName),
		"ordinal":             field(ir.EnumOrdinal),
		"copy":                copyRecord,
		"productIterator":     func(c call) eval.Value { return c.M.Seq(c.M.RecordValues(c.Recv.(*eval.Object))...) },
		"getClass":            func(c call) eval.Value { return c.Recv.(*eval.Object).Class },
		"values valueOf":      func(c call) eval.Value { return c.on(c.Recv.(*eval.Object).Class, c.Args...).method() },
		"parse":               parseOptions,
		"opt trailArg choice": declareOption,
	}
}

func copyRecord(c call) eval.Value {
	object := c.Recv.(*eval.Object)
	if !object.Class.Decl.Record {
		return nil
	}
	return c.rebuild(object, func(i int, param ir.Param, old eval.Value) eval.Value {
		if changed := c.Arg(i, param.Name); changed != nil {
			return changed
		}
		return old
	})
}

func (c call) rebuild(object *eval.Object, change func(i int, param ir.Param, old eval.Value) eval.Value) eval.Value {
	made := *c.Call
	made.Recv, made.Named, made.New, made.Bare, made.Args = nil, nil, true, false, nil
	for i, old := range c.M.RecordValues(object) {
		param := object.Class.Decl.Params[i]
		if v := change(i, param, old); param.Rest {
			made.Args = append(made.Args, c.contentOf(v).items...)
		} else {
			made.Args = append(made.Args, v)
		}
	}
	return c.M.Apply(object.Class, &made)
}

func classMethods() table {
	constants := func(c call) []eval.Value { return c.M.Constants(c.Recv.(*eval.Class)) }
	return table{
		"values getEnumConstants": func(c call) eval.Value { return c.when(len(constants(c)) > 0, c.M.Seq(constants(c)...)) },
		"valueOf": func(c call) eval.Value {
			for _, constant := range constants(c) {
				if equal, known := c.M.Equal(c.M.Field(constant, ir.EnumName), c.arg(0)); equal && known {
					return constant
				}
			}
			return c.when(len(constants(c)) > 0, c.undecided())
		},
		"getSimpleName": func(c call) eval.Value {
			decl := c.Recv.(*eval.Class).Decl
			return c.when(!decl.Singleton, eval.Plain(decl.Name))
		},
		"getClassLoader getClass": receiver,
		"tupled":                  func(c call) eval.Value { return c.first(c.lib.functions[c.Name]) },
	}
}

// isPlain reports whether a value is one whose equality and text are known here.
func isPlain(v eval.Value) bool {
	_, native := v.(eval.Native)
	return !native
}

// universalMethods are those of every value.
func universalMethods() table {
	equals := func(c call) eval.Value {
		if !isPlain(c.Recv) || len(c.Args) != 1 {
			return nil
		}
		return c.operate("==", c.Recv, c.arg(0))
	}
	return table{
		"equals == contentEquals": equals,
		"!=":                      negated(equals),
		"toString": func(c call) eval.Value {
			if object, ok := c.Recv.(*eval.Object); ok {
				name, named := plainName(c, object)
				return c.when(named, name)
			}
			return c.when(isPlain(c.Recv), c.self())
		},
		"hashCode getClass": func(c call) eval.Value { return c.notFollowed() },
		"pipe |>": func(c call) eval.Value {
			if !isFunction(c.arg(0)) {
				return nil
			}
			return c.run(c.arg(0), c.Recv)
		},
		"synchronized":                    argument,
		"getResource getResourceAsStream": resource,
		MethodItems:                       receiver,
	}
}

// collectionTypes are the declared types of an unknown whose items a function may see.
var collectionTypes = words.Of(scalaSequences + " " + scalaSets + " " + scalaMaps + " Collection ArrayList Option Optional")

// unknownMethods keep what is known when the receiver is not.
func unknownMethods() table {
	mayBeList := func(c call) bool { return c.Recv.TypeName() == "" || collectionTypes[SimpleName(c.Recv.TypeName())] }
	asList := func(c call) eval.Value {
		if !mayBeList(c) {
			return nil
		}
		return c.on(c.seq(c.content()), c.Args...).method()
	}
	return table{
		"toString trim intern asScala asJava toList toSeq toArray stream getPath getAbsolutePath toURI toUri toFile toPath getFile": func(c call) eval.Value {
			return c.when(mayBeList(c) || !strings.HasPrefix(c.Recv.TypeName(), "Data"), c.Recv)
		},
		"++ :+ +: :: ::: foldLeft": asList,
		"getOrElse orElse getOrDefault": func(c call) eval.Value {
			unknown := c.Recv.(*eval.Unknown)
			if _, text := eval.KnownString(c.arg(-1)); !unknown.Input || !text {
				return nil
			}
			if len(c.Args) == 2 {
				unknown = unknown.Derive("[" + c.text(c.arg(0)).Symbolic() + "]")
			}
			return c.M.Default(unknown.Label, c.arg(-1), c.Whole)
		},
		"opt":                             declareOption,
		"getOptionValue":                  optionValue,
		"getOptions":                      givenOptions,
		"getProperty getRequiredProperty": springProperty,
	}
}
