package schemafile

import (
	"errors"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

var (
	constructorStart = lazy.Pattern(`^\s*(?:[\w .:]*=\s*)?(?:new\s+|\[\s*)?(?:\w+\.)*(?:create)?Struct(?:Type|Field)\s*\(`)
	// A token is a string, a comment, an argument's keyword, a name or a parenthesis.
	constructorToken = lazy.Pattern(`'[^']*'|"[^"]*"|(?:#|//).*|\w+\s*=|[^\s()\[\]{},'"=;\\][^()\[\]{},=\n]*|[()]`)
)

// call is a name with arguments, such as DecimalType(10, 2).
type call struct {
	name string
	args []call
}

// readConstructor reads a schema as Python and Scala print it, or as it is
// written in code: StructType([StructField('a', IntegerType(), True)]), or
// new StructType().add("a", "int").
func readConstructor(s sample) (*File, error) {
	if !constructorStart().MatchString(s.head()) {
		return nil, nil
	}
	if s.partial {
		return nil, errNeedMore
	}
	stack := []call{{}}
	for _, token := range constructorToken().FindAllString(s.text, -1) {
		top := &stack[len(stack)-1]
		switch {
		case token[0] == '#', strings.HasPrefix(token, "//"), strings.HasSuffix(token, "="):
		case token == "(" && len(stack) > 3*maxDepth:
			return nil, errTooDeep
		case token == "(":
			var callee call
			if last := len(top.args) - 1; last >= 0 {
				callee, top.args = top.args[last], top.args[:last]
			}
			stack = append(stack, callee)
		case token == ")" && len(stack) > 1:
			stack = stack[:len(stack)-1]
			stack[len(stack)-1].args = append(stack[len(stack)-1].args, *top)
		default:
			top.args = append(top.args, call{name: strings.TrimSpace(token)})
		}
	}
	if len(stack) > 1 {
		return nil, errors.New("has a StructType that is never closed: it may be truncated")
	}
	file := &File{Format: StructJSON, Columns: fieldsIn(stack[0].args)}
	file.noteUntyped()
	return file, nil
}

func (c call) arg(i int) call {
	if i < len(c.args) {
		return c.args[i]
	}
	return call{}
}

func (c call) isString() bool {
	return strings.HasPrefix(c.name, `"`) || strings.HasPrefix(c.name, "'")
}

// simple is the name without what qualifies it: both new StructField and
// DataTypes.createStructField are StructField.
func (c call) simple() string {
	return strings.TrimPrefix(c.name[strings.LastIndexAny(c.name, ". ")+1:], "create")
}

// fieldsIn finds the fields among some calls, also inside List( and Seq(.
func fieldsIn(calls []call) (fields []schema.Column) {
	for _, c := range calls {
		if len(c.args) > 1 && (c.simple() == "StructField" || c.simple() == "add" && c.args[0].isString()) {
			fields = append(fields, schema.Column{Name: strings.Trim(c.args[0].name, `'"`), Type: typeOf(c.args[1:])})
		} else {
			fields = append(fields, fieldsIn(c.args)...)
		}
	}
	return fields
}

// typeOf reads the type that some calls start with. A struct goes on through its calls of add.
func typeOf(calls []call) schema.Type {
	if len(calls) == 0 {
		return schema.Type{}
	}
	c := calls[0]
	switch name := c.simple(); {
	case c.isString():
		return namedType(strings.Trim(c.name, `'"`))
	case name == "StructType":
		return schema.StructOf(fieldsIn(calls))
	case name == "ArrayType":
		return schema.ArrayOf(typeOf(c.args))
	case name == "MapType":
		return schema.MapOf(typeOf([]call{c.arg(0)}), typeOf(c.args[min(1, len(c.args)):]))
	case name == "DecimalType" && len(c.args) == 2:
		return namedType("decimal(" + c.args[0].name + "," + c.args[1].name + ")")
	case name == "TimestampNTZType":
		return schema.Of(schema.TimestampNTZ)
	case strings.HasPrefix(name, "VectorUDT"), name == "VectorType":
		return schema.Of(schema.Vector)
	default:
		return namedType(strings.TrimSuffix(name, "Type"))
	}
}
