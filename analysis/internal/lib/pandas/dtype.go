package pandas

import (
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/schema"
)

// Kind is what the values of a column are.
type Kind uint8

// The kinds. The last four are text: Words do not parse as numbers, Numerals do, and Dates parse as dates. Of Text it is not known.
const (
	Any Kind = iota
	Whole
	Fraction
	Flag
	Time
	Duration
	Text
	Words
	Numerals
	Dates
)

// IsText reports whether the values are strings.
func (k Kind) IsText() bool { return k >= Text }

// IsNumber reports whether one can compute with them.
func (k Kind) IsNumber() bool { return k == Whole || k == Fraction || k == Flag }

// NeverParses reports whether they are text that is no number.
func (k Kind) NeverParses() bool { return k == Words || k == Dates }

// String words the kind for a message. Kinds that a computation treats alike have the same words.
func (k Kind) String() string {
	return [...]string{Any: "", Whole: "numbers", Fraction: "numbers", Flag: "booleans", Time: "dates", Duration: "durations", Text: "text"}[min(k, Text)]
}

// Dtype is the tag of a column.
type Dtype struct {
	Kind     Kind
	Category bool
	// Many says that it stands for a column for each value in the data. Their names start as its own does, up to the star.
	Many bool
	// Unsure says that the values decide whether its frame has it.
	Unsure bool
}

// ColumnTag implements frame.Tag.
func (Dtype) ColumnTag() {}

// Alike reports whether no later check could tell two columns apart by these tags.
func (d Dtype) Alike(other frame.Tag) bool {
	that, tagged := other.(Dtype)
	return !tagged && !d.Category && !d.Many && !d.Unsure || d == that
}

// Type is the nearest of Spark's.
func (d Dtype) Type() schema.Type {
	return schema.Of([...]schema.Kind{Whole: schema.Long, Fraction: schema.Double, Flag: schema.Boolean, Time: schema.Timestamp, Text: schema.String}[min(d.Kind, Text)])
}

func kindOf(t schema.Type) Kind {
	switch {
	case spark.IsWhole(t.Kind):
		return Whole
	case spark.IsFloating(t.Kind):
		return Fraction
	case t.Kind == schema.Boolean:
		return Flag
	case t.Kind == schema.String:
		return Text
	case t.Kind == schema.Timestamp || t.Kind == schema.TimestampNTZ:
		return Time
	}
	return Any // Decimals and dates come as objects of Python's.
}

// DtypeOf gives that of any library's column.
func (r *Run) DtypeOf(attr *frame.Attr) Dtype {
	d, tagged := attr.Tag.(Dtype)
	if !tagged {
		if d.Kind = kindOf(attr.Type); d.Kind == Text && r.HoldsWords(attr.From) {
			d.Kind = Words
		}
	}
	if d.Kind == Words && r.sifted[attr.Value] {
		d.Kind = Text
	}
	return d
}

// common is the kind of a column that holds the values of two.
func common(a, b Kind) Kind {
	switch {
	case a == b:
		return a
	case a == Any || b == Any:
		return Any
	case a.NeverParses() || b.NeverParses():
		return Words
	case a.IsText() && b.IsText():
		return Text
	case a != Flag && b != Flag && a.IsNumber() && b.IsNumber():
		return Fraction
	}
	return Any
}

// or is what is known of a column that has either of two dtypes.
func (d Dtype) or(other Dtype) Dtype {
	switch d.Unsure = d.Unsure || other.Unsure; {
	case d.Category != other.Category || d.Many != other.Many:
		return Dtype{Unsure: d.Unsure}
	case d.Kind == other.Kind:
	case d.Kind.IsText() && other.Kind.IsText():
		d.Kind = Text
	default:
		d.Kind = Any
	}
	return d
}

// dtypeName spells np.float64, float or "float64" as a name in lower case, or is empty.
func dtypeName(v eval.Value) string {
	switch v := v.(type) {
	case *eval.Ref:
		return strings.ToLower(v.Name())
	case dtypeValue:
		return v.name()
	}
	name, _ := eval.KnownString(v)
	return strings.ToLower(name)
}

var (
	textNames    = words.Of(`str string unicode u stringdtype`)
	objectNames  = words.Of(`object o object_`)
	numberNames  = words.Of(`number numeric`)
	kindPrefixes = []struct {
		prefix string
		kind   Kind
	}{{"int", Whole}, {"uint", Whole}, {"float", Fraction}, {"double", Fraction}, {"bool", Flag}, {"datetime", Time}, {"<m8", Time}, {"timedelta", Duration}}
)

func kindNamed(name string) Kind {
	if textNames[name] {
		return Text
	}
	for _, row := range kindPrefixes {
		if strings.HasPrefix(name, row.prefix) && !strings.HasPrefix(name, "interval") {
			return row.kind
		}
	}
	return Any
}

// isOf reports whether select_dtypes takes the column under a name.
func (d Dtype) isOf(name string, major int) bool {
	switch {
	case d.Category || name == "category":
		return d.Category && name == "category"
	case objectNames[name]:
		return d.Kind.IsText()
	case textNames[name]:
		return d.Kind.IsText() && major >= 3
	case numberNames[name]:
		return d.Kind == Whole || d.Kind == Fraction || d.Kind == Duration
	case strings.HasSuffix(name, "8") && kindNamed(name) == Whole, strings.HasSuffix(name, "16"), strings.HasSuffix(name, "32"):
		return false // Readers give 64 bits.
	}
	return kindNamed(name) == d.Kind
}

// dtypeValue is what series.dtype gives.
type dtypeValue struct {
	Dtype
	major int
}

func (dtypeValue) TypeName() string { return "dtype" }

// String implements fmt.Stringer.
func (d dtypeValue) String() string { return d.name() }

func (d dtypeValue) name() string {
	switch {
	case d.Category:
		return "category"
	case d.Kind.IsText() && d.major >= 3:
		return "str"
	}
	return [...]string{Whole: "int64", Fraction: "float64", Flag: "bool", Time: "datetime64[ns]", Duration: "timedelta64[ns]", Text: "object"}[min(d.Kind, Text)]
}

// Equal implements eval.Comparable.
func (d dtypeValue) Equal(other eval.Value) (equal, known bool) {
	name := dtypeName(other)
	if objectNames[name] && d.major >= 3 || numberNames[name] {
		return numberNames[name] && d.Kind == Fraction, true
	}
	return d.isOf(name, d.major), name != ""
}

// Invoke implements eval.Native.
func (d dtypeValue) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "==", "!=", "is", "in":
		return d.compare(c)
	case "name", "__str__":
		return eval.Plain(d.name()), true
	case "type":
		return d, true
	case "kind":
		return eval.Plain([...]string{Whole: "i", Fraction: "f", Flag: "b", Time: "M", Duration: "m", Text: "O"}[min(d.Kind, Text)]), true
	}
	return nil, false
}

// compare holds a dtype against others, which may be classes such as object and np.int64.
func (d dtypeValue) compare(c *eval.Call) (eval.Value, bool) {
	other := c.Args[0]
	if other == eval.Value(d) {
		other = c.Args[1]
	}
	found := false
	for _, item := range spark.Flatten(c, other) {
		if ref, ok := item.(*eval.Ref); ok && strings.Contains(ref.Path, ".") && !strings.HasPrefix(ref.Path, "numpy.") {
			return nil, false
		}
		equal, known := d.Equal(item)
		if !known {
			return nil, false
		}
		found = found || equal
	}
	return eval.Bool(found != (c.Name == "!=")), c.Name != "in" || other.TypeName() != "String"
}

// dtypeOf hands a column's dtype to the program.
func (r *Run) dtypeOf(c *eval.Call, d Dtype) eval.Value {
	if c.M.Observe(); d.Kind == Any && !d.Category {
		return spark.DataValue(c)
	}
	return dtypeValue{d, r.Major(c)}
}

// dtypeTests are the functions of pandas.api.types, with the dtypes for which they hold.
var dtypeTests = map[string][]string{
	"is_numeric_dtype": {"number", "bool"}, "is_integer_dtype": {"int"}, "is_float_dtype": {"float"}, "is_bool_dtype": {"bool"},
	"is_string_dtype": {"object"}, "is_object_dtype": {"object"}, "is_categorical_dtype": {"category"}, "is_datetime64_any_dtype": {"datetime"}, "is_datetime64_dtype": {"datetime"},
}

func (r *Run) testDtype(c *eval.Call) eval.Value {
	v := c.Arg(0)
	if s, ok := v.(*Series); ok {
		v = s.dtypeValue(c)
	}
	d, known := v.(dtypeValue)
	if !known {
		return spark.DataValue(c)
	}
	names := dtypeTests[c.Name]
	if c.Name == "issubdtype" {
		names = []string{strings.TrimSuffix(strings.TrimSuffix(dtypeName(c.Arg(1)), "eger"), "ing")}
	}
	takes, _ := Selector{include: names, major: d.major}.Takes(d.Dtype)
	return eval.Bool(takes && (c.Name != "is_object_dtype" || d.major < 3))
}
