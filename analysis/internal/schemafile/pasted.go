package schemafile

import (
	"errors"
	"strings"

	"faultline/analysis/schema"
)

// The forms in which a prompt or a notebook shows a frame's columns.

// readList reads df.columns or df.dtypes as Python shows them: ['a', 'b'] or
// [('a', 'int'), ('b', 'string')].
func readList(s sample) (*File, error) {
	j := jsonScanner{text: strings.TrimPrefix(strings.TrimSpace(s.text), "Index(")}
	if j.peek() != '[' {
		return nil, nil
	}
	file := &File{Format: NameList}
	typed := false
	err := j.items(']', func() (err error) {
		var parts []string
		add := func() error {
			part, err := j.name()
			parts = append(parts, part)
			return err
		}
		if typed = j.peek() == '('; typed {
			err = j.items(')', add)
		} else {
			err = add()
		}
		parts = append(parts, "", "")
		file.Columns = append(file.Columns, schema.Column{Name: parts[0], Type: namedType(parts[1])})
		return err
	})
	switch rest := strings.TrimSpace(j.text[min(j.at, len(j.text)):]); {
	case errors.Is(err, errJSONEnd) && len(file.Columns) > 1 && s.partial:
		return nil, errNeedMore
	case errors.Is(err, errJSONEnd) && len(file.Columns) > 1:
		return nil, err
	case len(file.Columns) == 0 || err != nil || rest != "" && !strings.Contains(rest, "dtype="):
		return nil, nil //nolint:nilerr // It is text of another form, such as [id],[name].
	case !typed:
		file.note("a list of names has no types")
	}
	return file, nil
}

var gridRule = lazyPattern(`^[ \t]*(\+-[-+]*\+[ \t]*\r?\n[ \t]*(\|.*\|)|(\|.*\|)[ \t]*\r?\n[ \t]*\|[-: |]*-[-: |]*\|)[ \t]*(\r?\n|$)`)

// readGrid reads the header of df.show()'s table, or of one in Markdown. Its
// values are shortened and rounded, so they say nothing of types.
func readGrid(s sample) (*File, error) {
	match := gridRule().FindStringSubmatch(strings.TrimSpace(s.text))
	if match == nil {
		return nil, nil
	}
	header := match[2] + match[3]
	names := strings.Split(header[1:len(header)-1], "|")
	for i := range names {
		names[i] = strings.TrimSpace(names[i])
	}
	file := &File{Format: NameList, Columns: columnsOf(SafeNames(names, ""), nil, false)}
	file.note("a printed table gives names, and no types")
	return file, nil
}

var (
	constructorStart = lazyPattern(`^\s*(?:[\w .:]*=\s*)?(?:\w+\.)*StructType\s*\(`)
	constructorToken = lazyPattern(`'[^']*'|"[^"]*"|[^\s()\[\],'"][^()\[\],\n]*|[()]`)
)

// call is a name with arguments, such as DecimalType(10, 2).
type call struct {
	name string
	args []call
}

// readConstructor reads a schema as Python and Scala print it, or as it is
// written in code: StructType([StructField('a', IntegerType(), True)]).
func readConstructor(s sample) (*File, error) {
	start := constructorStart().FindString(s.text)
	if start == "" {
		return nil, nil
	}
	if s.partial {
		return nil, errNeedMore
	}
	stack := []call{{name: "StructType"}}
	for _, token := range constructorToken().FindAllString(s.text[len(start):], -1) {
		top := &stack[len(stack)-1]
		switch {
		case token == "(" && len(stack) > 3*maxDepth:
			return nil, errTooDeep
		case token == "(" && len(top.args) > 0:
			callee := top.args[len(top.args)-1]
			top.args = top.args[:len(top.args)-1]
			stack = append(stack, callee)
		case token == ")" && len(stack) == 1:
			file := &File{Format: StructJSON, Columns: top.convert().Fields}
			file.noteUntyped()
			return file, nil
		case token == ")":
			stack = stack[:len(stack)-1]
			stack[len(stack)-1].args = append(stack[len(stack)-1].args, *top)
		default:
			top.args = append(top.args, call{name: strings.TrimSpace(token)})
		}
	}
	return nil, errors.New("has a StructType that is never closed: it may be truncated")
}

func (c call) arg(i int) call {
	if i < len(c.args) {
		return c.args[i]
	}
	return call{}
}

// fields finds the StructFields among the arguments, also inside List( and Seq(.
func (c call) fields() (fields []schema.Column) {
	for _, arg := range c.args {
		if strings.HasSuffix(arg.name, "StructField") {
			fields = append(fields, schema.Column{Name: strings.Trim(arg.arg(0).name, `'"`), Type: arg.arg(1).convert()})
		} else {
			fields = append(fields, arg.fields()...)
		}
	}
	return fields
}

func (c call) convert() schema.Type {
	switch name := c.name[strings.LastIndex(c.name, ".")+1:]; {
	case name == "StructType":
		return schema.StructOf(c.fields())
	case name == "ArrayType":
		return schema.ArrayOf(c.arg(0).convert())
	case name == "MapType":
		return schema.MapOf(c.arg(0).convert(), c.arg(1).convert())
	case name == "DecimalType" && len(c.args) == 2:
		return namedType("decimal(" + c.args[0].name + "," + c.args[1].name + ")")
	case name == "TimestampNTZType":
		return schema.Of(schema.TimestampNTZ)
	case strings.HasPrefix(name, "VectorUDT"):
		return schema.Of(schema.Vector)
	default:
		return namedType(strings.TrimSuffix(name, "Type"))
	}
}
