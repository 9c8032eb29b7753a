package java

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) variableName(n *syntax.Node) string { return strings.TrimPrefix(l.text(n), "this.") }

// noteLazy looks for `if (cache == null) cache = …`.
func (l *lowerer) noteLazy(test, then *syntax.Node) {
	if !test.Has("==") || !test.Field("right").Is("null_literal") {
		return
	}
	if name := l.variableName(test.Field("left")); strings.Contains(l.text(then), name+" =") || strings.Contains(l.text(then), name+"=") {
		l.startsEmpty[name] = true
	}
}

// startEmpty gives null or zero to the fields whose code counts on it. Any other
// field without a value stays unknown, since a framework may be what sets it.
func (l *lowerer) startEmpty(class *ir.Class) {
	for _, node := range slices.Concat(class.Init, class.Statics) {
		if field, ok := node.(*ir.Assign); ok && field.Value == nil && l.startsEmpty[field.Target.Where().Text()] {
			field.Value = zero(field.Pos, field.Type.Name)
		}
	}
}

// chainConstructors writes out what a subclass's constructors start with: the
// call of super(), and then the fields' initialisers, which may use what that set.
func chainConstructors(class *ir.Class) {
	late := postpone(class)
	if late != nil && !slices.ContainsFunc(class.Methods, func(fn *ir.Func) bool { return fn.Constructor }) {
		class.Methods = append(class.Methods, &ir.Func{Pos: class.Pos, Name: jvm.Constructor, Constructor: true, Body: &ir.Block{Pos: class.Pos}})
	}
	for _, method := range class.Methods {
		body, ok := method.Body.(*ir.Block)
		if !ok || !method.Constructor {
			continue
		}
		first := slices.IndexFunc(body.Body, func(node ir.Node) bool {
			call, ok := node.(*ir.Call)
			return ok && ir.CalleeName(call) == jvm.Constructor
		})
		if first < 0 {
			first, body.Body = 0, slices.Insert(body.Body, 0, ir.Node(jvm.Method(method.Pos, &ir.Super{Pos: method.Pos}, jvm.Constructor)))
		}
		if _, delegates := body.Body[first].(*ir.Call).Fn.(*ir.Get).Of.(*ir.This); late != nil && !delegates {
			body.Body = slices.Insert(body.Body, first+1, ir.Node(jvm.Method(method.Pos, &ir.This{Pos: method.Pos}, late.Name)))
		}
	}
}

// postpone moves a class's initialisers to a method, or gives nil if it has none.
func postpone(class *ir.Class) *ir.Func {
	body := &ir.Block{Pos: class.Pos}
	class.Init = slices.DeleteFunc(class.Init, func(node ir.Node) bool {
		field, declares := node.(*ir.Assign)
		if !declares {
			body.Body = append(body.Body, node)
		} else if field.Value != nil {
			body.Body = append(body.Body, &ir.Assign{Pos: field.Pos, Target: field.Target, Value: field.Value, Type: field.Type})
			field.Value = nil
		}
		return !declares
	})
	if body.Body == nil {
		return nil
	}
	// The name is the class's own, so that a subclass does not override it.
	late := &ir.Func{Pos: class.Pos, Name: "<fields of " + class.Name + ">", Body: body}
	class.Methods = append(class.Methods, late)
	return late
}
