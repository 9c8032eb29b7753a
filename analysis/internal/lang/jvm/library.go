// Package jvm holds what Java and Scala share: their literals, and the library
// of strings, collections, files and configuration that both run on.
package jvm

import (
	"strings"
	"sync"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// Dialect picks a meaning where Java and Scala use one name for two things.
type Dialect uint8

// The dialects.
const (
	Java Dialect = iota
	Scala
)

// table maps names to what they do. A key may list several names. A function
// gives nil for a call that it does not know.
type table map[string]func(call) eval.Value

func merge(tables ...table) table {
	merged := table{}
	for _, t := range tables {
		for names, do := range t {
			for name := range strings.FieldsSeq(names) {
				if merged[name] != nil {
					panic("jvm: " + name + " is defined twice")
				}
				merged[name] = do
			}
		}
	}
	return merged
}

// library holds the methods of each kind of value. Both dialects have all of
// them, since Scala programs use Java's classes freely.
type library struct {
	dialect Dialect
	// statics are keyed by the last two segments of their path, or the last one.
	statics, constants                         table
	texts, numbers, lists, options, tuples     table
	maps, functions, objects, classes, other   table
	unknowns, operators, mutators, mapMutators table
	// configs caches the files of settings that have been parsed.
	configs sync.Map
}

// NewLibrary gives the standard library of a dialect. It is safe for concurrent use.
func NewLibrary(dialect Dialect) eval.Language {
	return &library{
		dialect:     dialect,
		statics:     merge(constructors(), collectionStatics(), collectors(), textStatics(), numberStatics(), systemStatics(), futureStatics(), fileStatics(), configStatics(), bindingStatics()),
		constants:   merge(constants()),
		texts:       merge(textMethods(), regexMethods(), pathMethods()),
		numbers:     merge(numberMethods()),
		lists:       merge(listQueries(), listConversions(), listSlices(), listTransforms(), listFolds()),
		mutators:    merge(listMutators()),
		options:     merge(optionMethods()),
		tuples:      merge(tupleMethods()),
		maps:        merge(mapQueries(), mapTransforms()),
		mapMutators: merge(mapMutators()),
		functions:   merge(functionMethods()),
		objects:     merge(objectMethods()),
		classes:     merge(classMethods()),
		other:       merge(universalMethods()),
		unknowns:    merge(unknownMethods()),
		operators:   merge(operators()),
	}
}

func (l *library) Traits() eval.Traits {
	return eval.Traits{SeparateMethods: l.dialect == Java, ArrayVarargs: l.dialect == Java}
}

func (l *library) Static(c *eval.Call) (eval.Value, bool) {
	known := l.statics
	if c.Bare {
		known = l.constants
	}
	path := strings.TrimSuffix(c.Path, ".apply")
	name := SimpleName(path)
	owner := SimpleName(strings.TrimSuffix(strings.TrimSuffix(path, name), "."))
	v := call{c, l}.first(known[owner+"."+name])
	// A function that needs no import is not a member of some class.
	if v == nil && (owner == "" || owner[0] >= 'a' || owner == "Predef" || c.New) {
		v = call{c, l}.first(known[name])
	}
	if v == nil && !c.Bare {
		call{c, l}.unknownStatic(owner, name)
	}
	if list, ok := v.(*eval.List); ok && len(c.Args) == 0 && len(c.Types) == 1 {
		list.Of = &c.Types[0]
	}
	return v, v != nil
}

func (l *library) Method(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, l}
	var v eval.Value
	if c.Operator {
		v = c.operator()
	} else if v = c.method(); v == nil {
		v = c.first(l.other[c.Name])
	}
	return v, v != nil
}

// takesArgument are the methods that Scala makes a function of where they get none, as in names.filter(df.columns.contains).
var takesArgument = words.Of(`contains containsKey startsWith endsWith equals equalsIgnoreCase matches concat isDefinedAt indexOf lift apply
	append prepend add remove +=`)

func (c call) isMethodValue() bool {
	if !c.Bare || !c.scala() {
		return false
	}
	switch c.Recv.(type) {
	case *eval.Map:
		return takesArgument[c.Name] || c.Name == "get"
	case eval.Str, *eval.List:
		return takesArgument[c.Name]
	}
	return false
}

func (c call) method() eval.Value {
	l, name := c.lib, c.Name
	if c.isMethodValue() {
		return c.curried(func(later call) eval.Value { return later.Invoke(c.Recv, name, later.Args...) })
	}
	switch recv := c.Recv.(type) {
	case eval.Str:
		return c.first(l.texts[name])
	case eval.Int, eval.Float, eval.Bool:
		return c.first(l.numbers[name])
	case *eval.List:
		return c.listMethod(recv)
	case *eval.Map:
		return c.mapMethod(recv)
	case *eval.Closure, *eval.Builtin:
		return c.first(l.functions[name])
	case *eval.Object:
		return c.first(l.objects[name])
	case *eval.Class:
		return c.first(l.classes[name])
	case *eval.Unknown:
		return c.first(l.unknowns[name])
	}
	return nil
}

func (c call) listMethod(list *eval.List) eval.Value {
	if c.scala() && len(c.Args) > 0 && c.takesNothing(list) {
		// In `pair._2(0)` the argument is for the result.
		return c.Apply(c.Invoke(list, c.Name), c.Args...)
	}
	var v eval.Value
	if list.Kind == ir.Option || c.failure(list) != nil {
		v = c.first(c.lib.options[c.Name])
	} else if list.Kind == ir.Tuple {
		v = c.first(c.lib.tuples[c.Name])
	}
	if v == nil {
		v = c.first(c.asStack(list), c.lib.lists[c.Name], c.lib.mutators[c.Name])
	}
	if v == nil && c.mayMutate() {
		c.M.SetItems(list, nil, c.notFollowed())
	}
	return v
}

var parameterless = words.Of("head last tail toList toSeq toSet toMap toVector toBuffer")

func (c call) takesNothing(list *eval.List) bool {
	return parameterless[c.Name] || strings.HasPrefix(c.Name, "_") || c.Name == "get" && list.Kind == ir.Option
}

// mutating are the starts of the names of Scala's methods that change a collection.
var mutating = strings.Fields("add append prepend insert remove drop trim clear update put set push pop enqueue dequeue " +
	"retain subtract transform compute merge replace load sort poll offer")

// mayMutate says whether a method that is not known may change its collection.
// In Scala it may well be a harmless extension, such as toDF.
func (c call) mayMutate() bool {
	if c.lib.other[c.Name] != nil {
		return false
	}
	for _, start := range mutating {
		if strings.HasPrefix(c.Name, start) {
			return true
		}
	}
	return !c.scala() || strings.HasSuffix(c.Name, "InPlace")
}

// collectionClasses hold static functions that may change their first argument.
var collectionClasses = words.Of("Collections Arrays CollectionUtils ArrayUtils Iterables Sorting MapUtils")

func (c call) unknownStatic(owner, name string) {
	if collectionClasses[owner] && !strings.HasPrefix(name, "is") && !strings.HasPrefix(name, "to") {
		c.forget(c.arg(0))
	}
}

// forget makes the content of a collection unknown.
func (c call) forget(collection eval.Value) eval.Value {
	switch v := collection.(type) {
	case *eval.List:
		c.M.SetItems(v, nil, c.notFollowed())
	case *eval.Map:
		c.M.SetEntries(v, nil, nil, c.notFollowed())
	}
	return collection
}

// members spells each of some members of each of some classes.
func members(classes, names string) string {
	var all []string
	for class := range strings.FieldsSeq(classes) {
		for name := range strings.FieldsSeq(names) {
			all = append(all, class+"."+name)
		}
	}
	return strings.Join(all, " ") + " "
}
