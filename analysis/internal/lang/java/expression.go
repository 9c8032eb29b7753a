package java

import (
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func init() {
	maps.Copy(rules, map[string]rule{
		"decimal_integer_literal":        (*lowerer).integer,
		"hex_integer_literal":            (*lowerer).integer,
		"octal_integer_literal":          (*lowerer).integer,
		"binary_integer_literal":         (*lowerer).integer,
		"decimal_floating_point_literal": (*lowerer).float,
		"hex_floating_point_literal":     (*lowerer).float,
		"true":                           (*lowerer).boolean,
		"false":                          (*lowerer).boolean,
		"null_literal":                   (*lowerer).null,
		"string_literal":                 (*lowerer).quoted,
		"character_literal":              (*lowerer).quoted,
		"identifier":                     (*lowerer).name,
		"this":                           func(l *lowerer, n *syntax.Node) ir.Node { return &ir.This{Pos: l.at(n)} },
		"super":                          func(l *lowerer, n *syntax.Node) ir.Node { return &ir.Super{Pos: l.at(n)} },
		"class_literal":                  func(l *lowerer, n *syntax.Node) ir.Node { return l.className(n.Child(0)) },
		"parenthesized_expression":       (*lowerer).parenthesized,
		"field_access":                   (*lowerer).fieldAccess,
		"array_access":                   (*lowerer).arrayAccess,
		"method_invocation":              (*lowerer).invocation,
		"method_reference":               (*lowerer).methodReference,
		"object_creation_expression":     (*lowerer).creation,
		"array_creation_expression":      (*lowerer).arrayCreation,
		"array_initializer":              (*lowerer).arrayInitializer,
		"lambda_expression":              (*lowerer).lambda,
		"cast_expression":                (*lowerer).cast,
		"assignment_expression":          (*lowerer).assignment,
		"update_expression":              (*lowerer).update,
		"binary_expression":              (*lowerer).binary,
		"unary_expression":               (*lowerer).unary,
		"ternary_expression":             (*lowerer).conditional,
		"instanceof_expression":          (*lowerer).instanceOf,
	})
}

func (l *lowerer) name(n *syntax.Node) ir.Node { return &ir.Name{Pos: l.at(n), Name: l.text(n)} }

func (l *lowerer) parenthesized(n *syntax.Node) ir.Node {
	if len(n.Children) != 1 {
		return l.salvage(n)
	}
	return l.lower(n.Child(0))
}

func (l *lowerer) fieldAccess(n *syntax.Node) ir.Node {
	if n.Field("field").Is("this") {
		return &ir.This{Pos: l.at(n)}
	}
	return l.member(n, n.Field("field"))
}

// member lowers the part of a field access or a call that names the member.
func (l *lowerer) member(n, name *syntax.Node) ir.Node {
	object := n.Field("object")
	if super := n.Find("super"); super != nil {
		object = super
	}
	// In an inner class, Outer.this.x is what x means if nothing hides it.
	outer := object.Field("field").Is("this") && l.text(object.Field("object")) != l.class
	if object == nil || outer {
		return l.name(name)
	}
	return &ir.Get{Pos: l.at(name), Of: l.lower(object), Name: l.text(name)}
}

func (l *lowerer) arrayAccess(n *syntax.Node) ir.Node {
	return &ir.Op{Pos: l.at(n), Name: "[]", Args: []ir.Node{l.lower(n.Field("array")), l.lower(n.Field("index"))}}
}

func (l *lowerer) invocation(n *syntax.Node) ir.Node {
	call := &ir.Call{Pos: l.at(n), Fn: l.member(n, n.Field("name")), Args: l.arguments(n), Types: ir.TypeArgsOf(l.types(n.Field("type_arguments")))}
	if method, ok := call.Fn.(*ir.Get); ok && slices.Contains(removers, method.Name) {
		escapeView(method.Of)
	}
	return call
}

var (
	views    = []string{"keySet", "values", "entrySet", "subList"}
	removers = []string{"remove", "removeAll", "removeIf", "retainAll", "clear"}
)

// escapeView marks the collection behind `map.keySet()` as changed. A view is
// evaluated as a copy, which would leave the original looking untouched.
func escapeView(receiver ir.Node) {
	if call, ok := receiver.(*ir.Call); ok {
		if view, ok := call.Fn.(*ir.Get); ok && slices.Contains(views, view.Name) {
			view.Of = &ir.Op{Pos: view.Of.Where(), Name: jvm.OpEscape, Args: []ir.Node{view.Of}}
		}
	}
}

func (l *lowerer) arguments(call *syntax.Node) []ir.Arg {
	list := call.Field("arguments").All()
	args := make([]ir.Arg, len(list))
	for i, child := range list {
		args[i].Value = l.lower(child)
	}
	return args
}

func (l *lowerer) methodReference(n *syntax.Node) ir.Node {
	ref := &ir.MethodRef{Pos: l.at(n), Name: "new"}
	if !n.Has("new") {
		ref.Name = l.text(n.Child(-1))
	}
	if of := n.Child(0); of != nil && rules[of.Kind] == nil {
		ref.Of = l.className(of)
	} else {
		ref.Of = l.lower(of)
	}
	return ref
}

func (l *lowerer) creation(n *syntax.Node) ir.Node {
	made := n.Field("type")
	call := &ir.Call{Pos: l.at(n), New: true, Fn: l.className(made), Args: l.arguments(n), Types: ir.TypeArgsOf(l.declaredType(made).Args)}
	if outer := n.Child(0); outer != nil && outer.Role == "" && rules[outer.Kind] != nil {
		call.Fn = &ir.Get{Pos: l.at(made), Of: l.lower(outer), Name: l.declaredType(made).Name}
	}
	if body := n.Find("class_body"); body != nil {
		return l.anonymous(call, made, body)
	}
	return call
}

// collections are the classes that double braces are commonly used to fill.
var collections = []string{"ArrayList", "LinkedList", "HashSet", "LinkedHashSet", "TreeSet", "HashMap", "LinkedHashMap", "TreeMap", "Properties"}

func (l *lowerer) anonymous(call *ir.Call, parent, body *syntax.Node) ir.Node {
	class := &ir.Class{Pos: l.at(parent), Parents: []ir.Parent{{Class: call.Fn}}}
	l.members(class, body)
	if len(class.Methods) == 0 && slices.Contains(collections, jvm.SimpleName(l.declaredType(parent).Name)) {
		return filled(call, class.Init)
	}
	call.Fn = class
	return call
}

// filled lowers `new ArrayList<>() {{ add("a"); }}` to calls on a plain list.
func filled(creation *ir.Call, body []ir.Node) ir.Node {
	self := &ir.Name{Pos: creation.Pos, Name: "$filled"}
	block := &ir.Block{Pos: creation.Pos, Scoped: true, Body: []ir.Node{jvm.Declare(self.Pos, self.Name, creation)}}
	for _, node := range body {
		ir.Walk(node, func(node ir.Node) bool {
			call, ok := node.(*ir.Call)
			if !ok || !slices.Contains([]string{"add", "addAll", "put", "putAll", "remove", "setProperty"}, ir.CalleeName(call)) {
				return true
			}
			switch fn := call.Fn.(type) {
			case *ir.Name:
				call.Fn = &ir.Get{Pos: fn.Pos, Of: self, Name: fn.Name}
			case *ir.Get:
				if _, own := fn.Of.(*ir.This); own {
					fn.Of = self
				}
			}
			return true
		})
	}
	block.Body = append(append(block.Body, body...), self)
	return block
}

func (l *lowerer) arrayCreation(n *syntax.Node) ir.Node {
	if items := n.Field("value"); items != nil {
		return &ir.List{Pos: l.at(n), Items: l.each(items.Children)}
	}
	array := zero(l.at(n), l.text(n.Field("type")))
	for _, size := range slices.Backward(n.Fields("dimensions")) {
		if size.Kind == "dimensions_expr" {
			array = &ir.Op{Pos: l.at(n), Name: jvm.OpNewArray, Args: []ir.Node{l.lower(size.Child(-1)), array}}
		} else {
			array = &ir.Null{Pos: l.at(n)}
		}
	}
	return array
}

func zero(at ir.Pos, typeName string) ir.Node {
	switch typeName {
	case "int", "long", "short", "byte":
		return &ir.Int{Pos: at}
	case "double", "float":
		return &ir.Float{Pos: at}
	case "boolean":
		return &ir.Bool{Pos: at}
	}
	return &ir.Null{Pos: at}
}

func (l *lowerer) arrayInitializer(n *syntax.Node) ir.Node {
	return &ir.List{Pos: l.at(n), Items: l.each(n.Children)}
}

func (l *lowerer) lambda(n *syntax.Node) ir.Node {
	body := n.Field("body")
	return &ir.Func{Pos: l.at(n), Params: l.parameters(n.Field("parameters")), Body: l.functionBody(body), Expression: !body.Is("block")}
}

// conversions name the library method that does what a cast to a primitive does.
var conversions = map[string]string{"int": "toInt", "long": "toLong", "double": "toDouble", "float": "toFloat"}

func (l *lowerer) cast(n *syntax.Node) ir.Node {
	value, to := l.lower(n.Field("value")), l.declaredType(n.Field("type"))
	if method, ok := conversions[to.Name]; ok {
		value = jvm.Method(l.at(n), value, method)
	} else if to.Name == "char" {
		value = character(value)
	}
	return &ir.Cast{Pos: l.at(n), Of: value, Type: to}
}

// character keeps the sum in `(char) ('a' + i)` from being a concatenation.
func character(value ir.Node) ir.Node {
	if sum, ok := value.(*ir.Op); ok && sum.Name == "+" {
		sum.Name = jvm.OpStep
	}
	return jvm.Method(value.Where(), value, "toChar")
}

func (l *lowerer) assignment(n *syntax.Node) ir.Node {
	target, value := l.lower(n.Field("left")), l.lower(n.Field("right"))
	at := l.at(n)
	assign, block := &ir.Assign{Pos: at, Target: target, Value: value}, &ir.Block{Pos: at, Scoped: true}
	if element, ok := target.(*ir.Op); ok && element.Name == "[]" && jvm.Assigns(element) {
		// In a[i++] = f(i), the index is evaluated first, and once.
		block.Body = []ir.Node{jvm.Declare(at, "$index", element.Args[1]), assign}
		element.Args[1] = &ir.Name{Pos: at, Name: "$index"}
	}
	if operator := strings.TrimSuffix(l.text(n.Field("operator")), "="); operator != "" {
		assign.Value = &ir.Op{Pos: at, Name: operator, Args: []ir.Node{reread(target), value}}
	}
	if block.Body != nil {
		return block
	}
	return assign
}

// reread gives the expression that reads a target before it is written. It is
// the same node, unless that holds another such pair: each would double the work.
func reread(target ir.Node) ir.Node {
	if jvm.Assigns(target) {
		return &ir.Opaque{Pos: target.Where(), Reason: "a target with effects of its own"}
	}
	return target
}

func (l *lowerer) update(n *syntax.Node) ir.Node {
	at, target, by := l.at(n), l.lower(n.Child(0)), int64(1)
	l.startsEmpty[l.variableName(n.Child(0))] = true
	if n.Has("--") {
		by = -1
	}
	step := func(from ir.Node, by int64) ir.Node {
		return &ir.Op{Pos: at, Name: jvm.OpStep, Args: []ir.Node{from, &ir.Int{Pos: at, Value: by}}}
	}
	assign := &ir.Assign{Pos: at, Target: target, Value: step(reread(target), by)}
	if target.Where().Start > at.Start {
		return assign
	}
	return step(assign, -by)
}

func (l *lowerer) binary(n *syntax.Node) ir.Node {
	left, right := l.lower(n.Field("left")), l.lower(n.Field("right"))
	operator := l.text(n.Field("operator"))
	if operator == "&&" || operator == "||" {
		return &ir.Logic{Pos: l.at(n), Or: operator == "||", Left: left, Right: right}
	}
	return &ir.Op{Pos: l.at(n), Name: operator, Args: []ir.Node{left, right}}
}

func (l *lowerer) unary(n *syntax.Node) ir.Node {
	operand, operator := l.lower(n.Field("operand")), l.text(n.Field("operator"))
	switch operator {
	case "+":
		return operand
	case "-":
		operator = "neg"
	}
	return &ir.Op{Pos: l.at(n), Name: operator, Args: []ir.Node{operand}}
}

func (l *lowerer) conditional(n *syntax.Node) ir.Node {
	l.noteLazy(n.Field("condition").Child(0), n.Field("consequence"))
	return &ir.If{Pos: l.at(n), Cond: l.lower(n.Field("condition")), Then: l.lower(n.Field("consequence")), Else: l.optional(n.Field("alternative"))}
}

// instanceOf declares the pattern's variables in the enclosing scope, since
// they may outlive the test: `if (!(a instanceof B b)) return; b.f();`.
func (l *lowerer) instanceOf(n *syntax.Node) ir.Node {
	at, value := l.at(n), l.lower(n.Field("left"))
	pattern := &ir.Pattern{Pos: at, Type: l.declaredType(n.Field("right")), Bind: l.text(n.Field("name"))}
	if record := n.Field("pattern"); record != nil {
		pattern = l.pattern(record)
	} else if pattern.Bind == "" {
		return jvm.Fits(at, value, pattern)
	}
	tested := &ir.Name{Pos: at, Name: "$tested"}
	return &ir.Block{Pos: at, Body: []ir.Node{
		jvm.Declare(at, tested.Name, value),
		&ir.Assign{Pos: at, Target: pattern, Value: tested, Declare: true},
		jvm.Fits(at, tested, pattern),
	}}
}
