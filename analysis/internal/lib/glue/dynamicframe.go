package glue

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/sql"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// dynamicFrame is AWS Glue's DynamicFrame. Its records need not share their
// fields, so a field that its methods name and do not find is no error.
type dynamicFrame struct{ d *spark.Dataset }

func (dynamicFrame) TypeName() string { return "DynamicFrame" }

// Invoke implements eval.Native.
func (x dynamicFrame) Invoke(c *eval.Call) (eval.Value, bool) {
	return dynamicMethods.Invoke(x.d.Run, x, c)
}

var dynamicMethods = spark.Methods[dynamicFrame]{}

func init() {
	t := dynamicMethods
	t.On("toDF", func(x dynamicFrame, _ *eval.Call) eval.Value { return x.d })
	t.On("count printSchema getNumPartitions errorsCount stageErrorsCount", spark.FromData)
	t.On("show", func(x dynamicFrame, c *eval.Call) eval.Value { return x.d.Show(c) })
	t.On("repartition coalesce drop_null_fields", spark.Itself)
	t.On("apply_mapping applyMapping", dynamicFrame.applyMapping)
	t.On("select_fields", dynamicFrame.selectFields)
	t.On("drop_fields", dynamicFrame.dropFields)
	t.On("rename_field", dynamicFrame.renameField)
	t.On("resolveChoice", dynamicFrame.resolveChoice)
	t.On("filter", func(x dynamicFrame, c *eval.Call) eval.Value { return x.with(x.d.Run.Begin(c).Escape(x.d.Frame)) })
	t.On("join", func(x dynamicFrame, c *eval.Call) eval.Value {
		return x.join(c, c.Arg(2, "frame2"), c.Arg(0, "paths1"), c.Arg(1, "paths2"))
	})
	t.On("Join", func(x dynamicFrame, c *eval.Call) eval.Value {
		return x.join(c, c.Arg(0, "frame2"), c.Arg(1, "keys1"), c.Arg(2, "keys2"))
	})
}

// transforms name the method that each class of awsglue.transforms calls on its frame.
var transforms = map[string]string{
	"ApplyMapping": "apply_mapping", "SelectFields": "select_fields", "DropFields": "drop_fields", "RenameField": "rename_field",
	"ResolveChoice": "resolveChoice", "Filter": "filter", "Join": "Join", "DropNullFields": "drop_null_fields",
	"Repartition": "repartition", "Coalesce": "coalesce",
}

// glueStatic handles DynamicFrame.fromDF(df, …) and ApplyMapping.apply(frame, …), or returns nil.
func glueStatic(r *spark.Run, c *eval.Call) eval.Value {
	if c.Bare || !strings.HasPrefix(c.Path, "awsglue.") {
		return nil
	}
	class := job.ClassName(c.Path)
	if class == "DynamicFrame" && c.Name == "fromDF" {
		return dynamicFrameOf(r, c, c.Arg(0, "dataframe"))
	}
	if c.Name != "apply" || transforms[class] == "" {
		return nil
	}
	call := *c
	call.Name, call.Args = class, c.Args[min(1, len(c.Args)):]
	v, _ := r.Guarded(&call, func() eval.Value {
		return dynamicMethods[transforms[class]](dynamicFrameOf(r, c, c.Arg(0, "frame", "frame1")), &call)
	})
	return v
}

func dynamicFrameOf(r *spark.Run, c *eval.Call, v eval.Value) dynamicFrame {
	if x, ok := v.(dynamicFrame); ok {
		return x
	}
	return dynamicFrame{r.FrameOf(c, spark.OrNone(v))}
}

func (x dynamicFrame) with(f *frame.Frame) eval.Value { return dynamicFrame{x.d.Run.Wrap(f)} }

// field reads one by its path, or returns nil.
func (x dynamicFrame) field(op *frame.Op, path frame.Name, use lineage.Use) *frame.Attr {
	return op.Lookup(x.d.Frame, path, frame.Lookup{Use: use, Optional: true})
}

// topLevel takes the backticks off paths. nested is set if one leads into a struct.
func topLevel(c *eval.Call, paths ...eval.Value) (names []frame.Name, nested *eval.Unknown) {
	all, nested := spark.NamesOf(c, paths...)
	for _, name := range all {
		switch bare := strings.Trim(name.Text, "`"); {
		case bare != name.Text && !strings.Contains(bare, "`"):
			names = append(names, frame.Name{Text: bare, At: name.At})
		case strings.Contains(bare, "."):
			nested = c.Unknown("the nested field " + name.Text + " is not followed")
		default:
			names = append(names, name)
		}
	}
	return names, nested
}

// made is a frame of just these columns, and of any others if why is set.
func (x dynamicFrame) made(op *frame.Op, columns []frame.Computed, why *eval.Unknown) eval.Value {
	return x.with(spark.Uncertain(op, op.Append(op.Create(nil, false, x.d.Frame), columns...), why))
}

func glueType(v eval.Value) schema.Type {
	if text, ok := eval.KnownString(v); ok {
		if parsed, err := sql.ParseType(text); err == nil {
			return parsed
		}
	}
	return schema.Type{}
}

// applyMapping takes one mapping or a list. Each is (source, target), (source, target, type), or (source, its type, target, type).
func (x dynamicFrame) applyMapping(c *eval.Call) eval.Value {
	op := x.d.Run.Begin(c)
	mappings, why := c.M.Iterate(spark.OrNone(c.Arg(0, "mappings")), c.Whole)
	if len(mappings) > 0 && mappings[0].TypeName() == "String" {
		mappings = []eval.Value{c.Arg(0, "mappings")}
	}
	var columns []frame.Computed
	for _, mapping := range mappings {
		parts, _ := c.M.Iterate(mapping, c.Whole)
		if len(parts) == 2 {
			parts = []eval.Value{parts[0], parts[1], eval.Null{}}
		}
		if len(parts) < 3 {
			why = c.M.Why(mapping, c.Whole)
			continue
		}
		column := frame.Computed{Type: glueType(parts[len(parts)-1])}
		if source, ok := spark.NameOf(parts[0]); ok {
			column.Inputs = []*frame.Attr{x.field(op, source, lineage.UseValue)}
		} else {
			why = c.M.Why(parts[0], c.Whole)
		}
		if target, nested := topLevel(c, parts[len(parts)-2]); len(target) == 1 {
			column.Name = target[0].Text
			columns = append(columns, column)
		} else if nested != nil {
			why = nested
		}
	}
	return x.made(op, columns, why)
}

func (x dynamicFrame) selectFields(c *eval.Call) eval.Value {
	op := x.d.Run.Begin(c)
	names, why := topLevel(c, c.Arg(0, "paths"))
	var kept []frame.Expr
	for _, name := range names {
		if attr := op.Lookup(x.d.Frame, name, frame.Lookup{Use: lineage.UseValue, Optional: true, Plain: true}); attr != nil {
			kept = append(kept, frame.Exactly(name))
		}
	}
	return x.with(spark.Uncertain(op, op.Select(x.d.Frame, kept...), why))
}

func (x dynamicFrame) dropFields(c *eval.Call) eval.Value {
	op := x.d.Run.Begin(c)
	names, why := topLevel(c, c.Arg(0, "paths"))
	return x.with(spark.Uncertain(op, op.Drop(x.d.Frame, names...), why))
}

func (x dynamicFrame) renameField(c *eval.Call) eval.Value {
	op, f := x.d.Run.Begin(c), x.d.Frame
	names, why := topLevel(c, c.Arg(0, "oldName", "old_name"), c.Arg(1, "newName", "new_name"))
	if len(names) == 2 {
		f = op.Rename(f, names[0], names[1].Text)
	}
	return x.with(spark.Uncertain(op, f, why))
}

// resolveChoice follows the casts. Its other actions touch only a field that has several types.
func (x dynamicFrame) resolveChoice(c *eval.Call) eval.Value {
	if choice, _ := eval.KnownString(c.Arg(1, "choice")); strings.EqualFold(choice, "match_catalog") {
		return dynamicFrame{x.d.Opaque(c, "the catalog's table decides the columns")}
	}
	op := x.d.Run.Begin(c)
	var casts []frame.Computed
	var why *eval.Unknown
	for spec := range slices.Chunk(spark.Flatten(c, c.Arg(0, "specs")), 2) {
		names, nested := topLevel(c, spec[0])
		action, known := eval.KnownString(spec[len(spec)-1])
		if nested != nil || !known {
			why = c.Unknown("a field or an action is nested, or is not known")
		} else if _, kind, typed := strings.Cut(action, ":"); typed && len(names) == 1 {
			if attr := op.Lookup(x.d.Frame, names[0], frame.Lookup{Use: lineage.UseValue, Optional: true, Plain: true}); attr != nil {
				casts = append(casts, frame.Computed{Name: attr.Name, Type: glueType(eval.Plain(kind)), Inputs: []*frame.Attr{attr}})
			}
		}
	}
	return x.with(spark.Uncertain(op, op.Replace(x.d.Frame, casts...), why))
}

// join puts a dot before a name that both sides have.
func (x dynamicFrame) join(c *eval.Call, with, keys, otherKeys eval.Value) eval.Value {
	r := x.d.Run
	other := dynamicFrameOf(r, c, with)
	op := r.Begin(c)
	for i, side := range []dynamicFrame{x, other} {
		names, why := spark.NamesOf(c, []eval.Value{keys, otherKeys}[i])
		spark.Blind(op, why)
		for _, name := range names {
			side.field(op, name, lineage.UseJoin)
		}
	}
	right := other.d.Frame
	for _, name := range right.Names() {
		if x.d.Has(name, false) {
			right = op.Rename(right, frame.Name{Text: name, Carried: true}, "."+name)
		}
	}
	return x.with(op.Join(x.d.Frame, right, frame.Join{}))
}

// HandOver implements job.Framed.
func (x dynamicFrame) HandOver(*eval.Call) *frame.Frame { return x.d.Frame }
