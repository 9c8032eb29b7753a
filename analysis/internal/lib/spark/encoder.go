package spark

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// declaredKinds maps the JVM's and Python's types to Spark's.
var declaredKinds = map[string]schema.Kind{
	"String": schema.String, "str": schema.String, "int": schema.Int, "Int": schema.Int, "Integer": schema.Int, "long": schema.Long, "Long": schema.Long,
	"double": schema.Double, "Double": schema.Double, "float": schema.Float, "Float": schema.Float, "short": schema.Short, "Short": schema.Short,
	"byte": schema.Byte, "Byte": schema.Byte, "boolean": schema.Boolean, "Boolean": schema.Boolean, "bool": schema.Boolean,
	"Date": schema.Date, "LocalDate": schema.Date, "Timestamp": schema.Timestamp, "Instant": schema.Timestamp, "LocalDateTime": schema.TimestampNTZ,
	"DenseVector": schema.Vector, "SparseVector": schema.Vector,
}

// declaredType is the type that an encoder gives a value of a declared type.
func declaredType(c *eval.Call, declared ir.Type, depth int) schema.Type {
	const deepest = 6
	name := words.Last(declared.Name)
	if kind, ok := declaredKinds[name]; ok {
		return schema.Of(kind)
	}
	arg := func(i int) schema.Type {
		if i >= len(declared.Args) || depth > deepest {
			return schema.Type{}
		}
		return declaredType(c, declared.Args[i], depth+1)
	}
	switch {
	case name == "" || depth > deepest:
		return schema.Type{}
	case name == "Option":
		return arg(0)
	case name == "BigDecimal":
		return schema.Type{Kind: schema.Decimal, Precision: 38, Scale: 18}
	case name == "Vector" && len(declared.Args) == 0:
		return schema.Of(schema.Vector)
	case name == "Array" && arg(0).Kind == schema.Byte:
		return schema.Of(schema.Binary)
	case slices.Contains([]string{"Array", "Seq", "List", "Vector", "Set", "ArrayList", "IndexedSeq"}, name):
		return schema.ArrayOf(arg(0))
	case name == "Map":
		return schema.MapOf(arg(0), arg(1))
	case strings.HasPrefix(name, "Tuple"):
		fields := make([]schema.Column, len(declared.Args))
		for i := range fields {
			fields[i] = schema.Column{Name: fmt.Sprintf("_%d", i+1), Type: arg(i)}
		}
		return schema.StructOf(fields)
	}
	if class, ok := c.M.Resolve(declared.Name, c.At).(*eval.Class); ok {
		return classType(c, class, depth+1).dataType()
	}
	return schema.Type{}
}

// classType lists the columns of a case class, in order, or of a bean, by name.
func classType(c *eval.Call, class *eval.Class, depth int) *structType {
	var fields []*structField
	add := func(name string, at ir.Pos, declared ir.Type) {
		if declared.Name == "java.util.Date" || declared.Name == "Date" && at.Src != nil && !strings.Contains(at.Src.Text, "java.sql.") {
			// Only the Date of java.sql is a date. That of java.util is a bean.
			declared = ir.Type{}
		}
		if !slices.ContainsFunc(fields, func(f *structField) bool { return f.name.S == name }) {
			fields = append(fields, &structField{eval.Literal(name, at), &dataType{declaredType(c, declared, depth)}})
		}
	}
	for _, param := range class.Decl.Params {
		add(param.Name, param.Pos, param.Type)
	}
	if len(fields) > 0 {
		return structOf(c, fields, nil)
	}
	for _, decl := range c.M.Ancestors(class) {
		for _, method := range decl.Methods {
			if property, ok := beanProperty(method); ok {
				add(property, method.Pos, method.Result)
			}
		}
	}
	slices.SortFunc(fields, func(a, b *structField) int { return cmp.Compare(a.name.S, b.name.S) })
	if slices.ContainsFunc(c.M.Outside(class), func(parent *eval.Ref) bool { return !markers[parent.Name()] }) {
		return structOf(c, fields, c.Unknown(class.Decl.Name+" may inherit properties from another library"))
	}
	if len(fields) == 0 {
		return structOf(c, nil, c.Unknown("the properties of "+class.Decl.Name+" cannot be found"))
	}
	return structOf(c, fields, nil)
}

// markers are the interfaces that give a bean no property.
var markers = words.Of(`Serializable Comparable Cloneable Object Externalizable`)

// beanProperty names the property that a getter reads: getAge gives age, and getURL gives URL.
func beanProperty(method *ir.Func) (string, bool) {
	name, ok := strings.CutPrefix(method.Name, "get")
	if !ok {
		name, ok = strings.CutPrefix(method.Name, "is")
	}
	if !ok || name == "" || method.Static || len(method.Params) > 0 {
		return "", false
	}
	if len(name) > 1 && words.Capitalised(name[1:]) {
		return name, true
	}
	return LowerFirst(name), true
}

// encoder says how a Dataset's objects map to columns.
type encoder struct {
	// fields is nil for an encoder of single values, or of what is not known.
	fields *structType
	value  schema.Type
}

func (*encoder) TypeName() string { return "Encoder" }

// Invoke implements eval.Native.
func (e *encoder) Invoke(c *eval.Call) (eval.Value, bool) {
	if e.fields != nil && (c.Name == "schema" || c.Name == "dataType") {
		return e.fields, true
	}
	return e, c.Name == "resolveAndBind"
}

// columns are those of a Dataset of its objects.
func (e *encoder) columns(c *eval.Call) job.Declared {
	switch {
	case e.fields != nil:
		return e.fields.declared()
	case e.value.Known():
		return valuesOf(e.value)
	}
	return job.Declared{Unknown: c.Unknown("its encoder is for a class that is not in the project")}
}

// encoderOf reads the encoder that a call names by an argument or a type argument.
func encoderOf(c *eval.Call, v eval.Value) *encoder {
	switch v := v.(type) {
	case *encoder:
		return v
	case *structType:
		return &encoder{fields: v}
	case *eval.Class:
		return &encoder{fields: classType(c, v, 0)}
	}
	if len(c.Types) == 0 {
		return &encoder{}
	}
	if class, ok := c.M.Resolve(c.Types[0].Name, c.At).(*eval.Class); ok {
		return &encoder{fields: classType(c, class, 0)}
	}
	declared := declaredType(c, c.Types[0], 0)
	if declared.Kind == schema.Struct {
		return &encoder{fields: structFrom(c, declared.Fields, nil, eval.Plain)}
	}
	return &encoder{value: declared}
}

// newEncoder handles the members of Encoders and RowEncoder.
func newEncoder(c *eval.Call) eval.Value {
	if kind, ok := declaredKinds[c.Name[:1]+strings.ToLower(c.Name[1:])]; ok {
		return &encoder{value: schema.Of(kind)}
	}
	if c.Name == "kryo" || c.Name == "javaSerialization" {
		return &encoder{value: schema.Of(schema.Binary)}
	}
	if c.Name == "tuple" && len(c.Args) > 0 {
		parts := make([]schema.Column, len(c.Args))
		for i, arg := range c.Args {
			part := encoderOf(c, arg)
			if parts[i] = (schema.Column{Name: fmt.Sprintf("_%d", i+1), Type: part.value}); part.fields != nil {
				parts[i].Type = part.fields.dataType()
			}
		}
		return &encoder{fields: structFrom(c, parts, nil, eval.Plain)}
	}
	if c.Bare && len(c.Types) == 0 {
		return nil
	}
	return encoderOf(c, c.Arg(0))
}
