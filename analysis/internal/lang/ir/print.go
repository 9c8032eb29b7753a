package ir

import (
	"fmt"
	"io"
	"reflect"
	"strings"
)

// Print writes a file's IR as an indented tree, with each node's line.
func Print(w io.Writer, file *File) {
	p := printer{w: w, seen: map[uintptr]bool{}}
	fmt.Fprintf(w, "%s (%s)\n", file.Path, file.Language)
	p.value(1, "", reflect.ValueOf(file.Body))
}

type printer struct {
	w io.Writer
	// seen holds the nodes that were printed: a method points back at its class.
	seen map[uintptr]bool
}

func (p printer) value(depth int, label string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface:
		p.value(depth, label, v.Elem())
	case reflect.Pointer:
		if !v.IsNil() && v.Type() != reflect.TypeFor[*File]() && !p.seen[v.Pointer()] {
			p.seen[v.Pointer()] = true
			p.value(depth, label, v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			p.value(depth, label, v.Index(i))
		}
	case reflect.Struct:
		p.node(depth, label, v)
	}
}

// node writes a struct's plain fields on one line, and the others below it.
func (p printer) node(depth int, label string, v reflect.Value) {
	line := strings.Repeat("  ", depth) + label + v.Type().Name()
	var children []reflect.StructField
	for field, value := range v.Fields() {
		if !field.IsExported() || value.IsZero() {
			continue
		}
		switch plain := value.Interface().(type) {
		case Pos:
			line += fmt.Sprintf(" @%d", plain.Span().Line)
		case string, []string:
			line += fmt.Sprintf(" %s=%q", field.Name, plain)
		default:
			if value.Kind() <= reflect.Float64 {
				line += fmt.Sprintf(" %s=%v", field.Name, plain)
			} else {
				children = append(children, field)
			}
		}
	}
	fmt.Fprintln(p.w, line)
	for _, field := range children {
		p.value(depth+1, field.Name+": ", v.FieldByIndex(field.Index))
	}
}
