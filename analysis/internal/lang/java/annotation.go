package java

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

// annotation finds the first of a declaration's annotations with one of the names.
func (l *lowerer) annotation(declaration *syntax.Node, names ...string) *syntax.Node {
	for _, n := range declaration.Find("modifiers").All() {
		if slices.Contains(names, jvm.SimpleName(l.text(n.Field("name")))) {
			return n
		}
	}
	return nil
}

// argument is an annotation's first value, named or not.
func argument(annotation *syntax.Node) *syntax.Node {
	first := annotation.Field("arguments").Child(0)
	if first.Is("element_value_pair") {
		return first.Field("value")
	}
	return first
}

// injected lowers the value that Spring's @Value gives a field or a parameter,
// or the default of one of picocli's options.
func (l *lowerer) injected(declaration *syntax.Node) ir.Node {
	template := argument(l.annotation(declaration, "Value"))
	for _, pair := range l.annotation(declaration, "Option", "Parameters").Field("arguments").All() {
		if l.text(pair.Field("key")) == "defaultValue" {
			template = pair.Field("value")
		}
	}
	if template == nil {
		return nil
	}
	return inject(l.at(template), l.declaredType(declaration.Field("type")), l.lower(template))
}

// fillOption gives a field that JCommander, picocli or args4j fills its value from the command line.
func (l *lowerer) fillOption(field *ir.Assign, declaration *syntax.Node) {
	annotation := l.annotation(declaration, "Parameter", "Option")
	var names []ir.Node
	for _, pair := range annotation.Field("arguments").All() {
		if key := l.text(pair.Field("key")); key == "names" || key == "name" || key == "aliases" {
			if value := pair.Field("value"); value.Is("element_value_array_initializer") {
				for _, name := range value.All() {
					names = append(names, l.lower(name))
				}
			} else {
				names = append(names, l.lower(value))
			}
		}
	}
	if names == nil {
		return
	}
	at := field.Target.Where()
	operands := []ir.Node{&ir.String{Pos: at, Value: at.Text()}, cmp.Or[ir.Node](field.Value, &ir.Null{Pos: at})}
	field.Value = &ir.Op{Pos: at, Name: jvm.OpOption, Args: append(operands, names...)}
}

// springTypes name the method that turns a property's text into a declared type.
var springTypes = map[string]string{
	"int": "toInt", "Integer": "toInt", "long": "toLong", "Long": "toLong", "double": "toDouble", "Double": "toDouble",
	"float": "toFloat", "Float": "toFloat", "boolean": "toBoolean", "Boolean": "toBoolean",
	"Array": jvm.MethodItems, "List": jvm.MethodItems, "Set": jvm.MethodItems,
}

func inject(at ir.Pos, declared ir.Type, operands ...ir.Node) ir.Node {
	var value ir.Node = &ir.Op{Pos: at, Name: jvm.OpInject, Args: operands}
	if method, ok := springTypes[declared.Name]; ok {
		return jvm.Method(at, value, method)
	}
	return value
}

// field is an instance field, with the declaration that holds its annotations.
type field struct {
	ir.Param
	assign      *ir.Assign
	declaration *syntax.Node
}

func (l *lowerer) instanceFields(class *ir.Class, body *syntax.Node) []field {
	declarations := map[int32]*syntax.Node{}
	for _, n := range slices.Concat(body.All(), body.Find("enum_body_declarations").All()) {
		for _, declarator := range n.Fields("declarator") {
			declarations[int32(declarator.Start)] = n
		}
	}
	var fields []field
	for _, node := range class.Init {
		if assign, ok := node.(*ir.Assign); ok {
			name := assign.Target.Where()
			fields = append(fields, field{ir.Param{Pos: name, Name: name.Text(), Type: assign.Type}, assign, declarations[assign.Start]})
		}
	}
	return fields
}

// generate adds the members that the compiler, Lombok and Spring would.
func (l *lowerer) generate(class *ir.Class, n *syntax.Node) {
	for _, param := range class.Params {
		supply(class, getter(param.Name, param))
	}
	fields := l.instanceFields(class, n.Field("body"))
	l.accessors(class, n, fields)
	l.constructors(class, n, fields)
	if prefix := argument(l.annotation(n, "ConfigurationProperties")); prefix != nil {
		for _, f := range fields {
			l.bindProperty(prefix, f)
		}
	}
}

func (l *lowerer) bindProperty(prefix *syntax.Node, f field) {
	if _, converts := springTypes[f.Type.Name]; !converts && f.Type.Name != "String" {
		return
	}
	operands := []ir.Node{&ir.Template{Pos: f.Pos, Parts: []ir.Node{
		&ir.String{Pos: f.Pos, Value: "${"}, l.lower(prefix), &ir.String{Pos: f.Pos, Value: "." + f.Name + "}"},
	}}}
	if f.assign.Value != nil {
		operands = append(operands, f.assign.Value)
	}
	f.assign.Value = inject(f.Pos, f.Type, operands...)
}

func (l *lowerer) accessors(class *ir.Class, n *syntax.Node, fields []field) {
	for _, f := range fields {
		if f.Name == "" {
			continue
		}
		property := strings.ToUpper(f.Name[:1]) + f.Name[1:]
		if l.annotation(n, "Getter", "Data", "Value") != nil || l.annotation(f.declaration, "Getter") != nil {
			verb := "get"
			if f.Type.Name == "boolean" {
				verb = "is"
			}
			supply(class, getter(verb+property, f.Param))
		}
		if l.annotation(n, "Setter", "Data") != nil || l.annotation(f.declaration, "Setter") != nil {
			supply(class, setter(f.Pos, "set"+property, f.Param))
		}
	}
}

func (l *lowerer) constructors(class *ir.Class, n *syntax.Node, fields []field) {
	var all, required []ir.Param
	for _, f := range fields {
		final := f.declaration.Find("modifiers").Has("final") || l.annotation(n, "Value") != nil
		if !final || f.assign.Value == nil {
			all = append(all, f.Param)
		}
		if f.assign.Value == nil && (final || l.annotation(f.declaration, "NonNull") != nil) {
			required = append(required, f.Param)
		}
	}
	construct := func(params []ir.Param, annotations ...string) {
		if l.annotation(n, annotations...) != nil {
			constructor := setter(class.Pos, jvm.Constructor, params...)
			constructor.Constructor = true
			supply(class, constructor)
		}
	}
	construct(all, "AllArgsConstructor", "Value")
	construct(required, "RequiredArgsConstructor", "Data")
	construct(nil, "NoArgsConstructor")
	if l.annotation(n, "Builder", "SuperBuilder") != nil {
		builder(class, all)
	}
}

// builder adds Lombok's builder(): an instance under construction, wrapped.
func builder(class *ir.Class, params []ir.Param) {
	at := class.Pos
	built := &ir.Name{Pos: at, Name: "$built"}
	nested := &ir.Class{Pos: at, Name: class.Name + "Builder", Static: true}
	nested.Init = []ir.Node{jvm.Declare(at, built.Name, &ir.Call{Pos: at, New: true, Fn: &ir.Name{Pos: at, Name: class.Name}})}
	nested.Methods = []*ir.Func{{Pos: at, Name: "build", Expression: true, Body: built}}
	for _, param := range params {
		nested.Methods = append(nested.Methods, &ir.Func{Pos: param.Pos, Name: param.Name, Params: []ir.Param{param}, Expression: true,
			Body: &ir.Block{Pos: param.Pos, Body: []ir.Node{store(built, param), &ir.This{Pos: at}}}})
	}
	class.Nested = append(class.Nested, nested)
	supply(class, &ir.Func{Pos: at, Name: "builder", Static: true, Expression: true,
		Body: &ir.Call{Pos: at, New: true, Fn: &ir.Name{Pos: at, Name: nested.Name}}})
}

// supply adds a method unless the class has written its own.
func supply(class *ir.Class, method *ir.Func) {
	if !slices.ContainsFunc(class.Methods, func(own *ir.Func) bool { return own.Name == method.Name && len(own.Params) == len(method.Params) }) {
		class.Methods = append(class.Methods, method)
	}
}

func getter(name string, of ir.Param) *ir.Func {
	return &ir.Func{Pos: of.Pos, Name: name, Result: of.Type, Expression: true, Body: &ir.Get{Pos: of.Pos, Of: &ir.This{Pos: of.Pos}, Name: of.Name}}
}

func setter(at ir.Pos, name string, params ...ir.Param) *ir.Func {
	body := &ir.Block{Pos: at}
	for _, param := range params {
		body.Body = append(body.Body, store(&ir.This{Pos: at}, param))
	}
	body.Body = append(body.Body, &ir.This{Pos: at})
	return &ir.Func{Pos: at, Name: name, Params: params, Body: body, Expression: true}
}

func store(in ir.Node, param ir.Param) ir.Node {
	return &ir.Assign{Pos: param.Pos, Target: &ir.Get{Pos: param.Pos, Of: in, Name: param.Name}, Value: &ir.Name{Pos: param.Pos, Name: param.Name}}
}
