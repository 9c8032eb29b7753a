package frame

import (
	"fmt"
	"slices"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Store is the rules by which a kind of table takes rows by their columns' names.
type Store struct {
	// Grows says that it adds a column which it lacks, and Pads that it fills one which the rows lack with nulls.
	Grows, Pads bool
	// Takes says how it treats a value of another type: OK, Unknown or Broken.
	Takes func(from, to schema.Type) lineage.Status
	// OnExtra and OnType are what it raises. Remedy is how it is told to grow.
	OnExtra, OnType, Remedy string
}

func okIf(takes bool) lineage.Status {
	if takes {
		return lineage.OK
	}
	return lineage.Broken
}

// Assigns is Spark's own rule for storing a value by name. It parses no string, and a struct must have the target's fields.
func Assigns(from, to schema.Type) lineage.Status {
	switch {
	case from.Kind == to.Kind && from.Elem != nil:
		return lineage.Worst(okIf(storable(keyType(from), keyType(to))), Assigns(from.Element(), to.Element()))
	case from.Kind != schema.Struct || to.Kind != schema.Struct:
		return okIf(storable(from, to))
	}
	return okIf(len(from.Fields) == len(to.Fields) && !slices.ContainsFunc(from.Fields, func(field schema.Column) bool {
		at := indexOf(to.Fields, field.Name)
		return at < 0 || Assigns(field.Type, to.Fields[at].Type) != lineage.OK
	}))
}

// sharedFields leaves the structs of a type only the fields that another's have too.
func sharedFields(t, other schema.Type) schema.Type {
	if t.Kind == schema.Array && other.Kind == schema.Array {
		return schema.ArrayOf(sharedFields(t.Element(), other.Element()))
	}
	if t.Kind != schema.Struct || other.Kind != schema.Struct {
		return t
	}
	var fields []schema.Column
	for _, field := range t.Fields {
		if at := indexOf(other.Fields, field.Name); at >= 0 {
			fields = append(fields, schema.Column{Name: field.Name, Type: sharedFields(field.Type, other.Fields[at].Type)})
		}
	}
	return schema.StructOf(fields)
}

// Casts is the rule of Delta's and Hive's UPDATE and MERGE.
func Casts(from, to schema.Type) lineage.Status {
	if from.Kind == schema.Array && to.Kind == schema.Array {
		return Casts(from.Element(), to.Element())
	}
	return okIf(nested(from) && from.Kind == to.Kind || castable(from, to, true))
}

// Binds is the rule of JDBC, where the database decides what it converts.
func Binds(from, to schema.Type) lineage.Status {
	switch {
	case nested(from) && atomic(to):
		return lineage.Broken
	case Casts(from, to) == lineage.OK:
		return lineage.OK
	}
	return lineage.Unknown
}

// Matches is the rule of Delta's writer, which casts nothing. Whether it takes a narrower number depends on its version.
func Matches(from, to schema.Type) lineage.Status {
	switch {
	case vague(from) || vague(to) || integral(from) && integral(to) && from.Kind != schema.Long && to.Kind != schema.Long:
		return lineage.OK
	case from.Kind == to.Kind && from.Elem != nil:
		return Matches(from.Element(), to.Element())
	case from.Kind == schema.Struct && to.Kind == schema.Struct:
		worst := lineage.OK
		for _, field := range from.Fields {
			at := indexOf(to.Fields, field.Name)
			if at < 0 {
				return lineage.Broken
			}
			worst = lineage.Worst(worst, Matches(field.Type, to.Fields[at].Type))
		}
		return worst
	case from.Kind == to.Kind:
		return lineage.OK
	case from.Numeric() && to.Numeric() && widenNumbers(from, to, Settings{}).Kind == to.Kind:
		return lineage.Unknown
	}
	return lineage.Broken
}

func indexOf(columns []schema.Column, name string) int {
	return slices.IndexFunc(columns, func(c schema.Column) bool { return sameName(c.Name, name, false) })
}

// Table is what rows are stored into.
type Table struct {
	ID      string
	Columns []schema.Column
	// Assumed says that only the rows which it got before the change show its columns. If it pads, it may have more.
	Assumed bool
}

// Store checks rows against a table, and returns them as the table then has them. Of open rows only the known columns are checked.
func (op *Op) Store(rows *Frame, table Table, store Store) *Frame {
	var attrs []*Attr
	for _, column := range table.Columns {
		given := op.findKnown(rows, []Name{{Text: column.Name}}).attr
		if given == nil && !store.Pads {
			given = op.Lookup(rows, Name{Text: column.Name}, Lookup{Use: lineage.UseValue, Plain: true, Raises: store.OnExtra})
		}
		var inputs []*Value
		if given != nil {
			inputs = []*Value{given.Value}
			op.checkType(given.operand(), given.Name, table.ID, column, store)
		}
		if !rows.Open() && !table.Assumed {
			if given != nil {
				op.carry(given, lineage.UseValue)
			}
			attrs = append(attrs, op.compute(column.Name, column.Type, inputs))
		}
	}
	for _, attr := range rows.Attrs() {
		if indexOf(table.Columns, attr.Name) < 0 {
			attrs = append(attrs, attr)
			op.checkExtra(attr, table, store)
		}
	}
	out := op.derive(rows)
	if !rows.Open() && !table.Assumed {
		out.attrs = listOf(attrs)
	}
	return out
}

func (op *Op) checkExtra(attr *Attr, table Table, store Store) {
	if store.Grows || attr.guessedName {
		return
	}
	finding := lineage.Finding{
		Rule: rule.SchemaMismatch, Column: attr.Name, Source: table.ID, Raises: store.OnExtra, Hint: "add the column to the table, or leave it out" + store.Remedy,
		Message: fmt.Sprintf("%s gives %q to %s, which has no such column", op.subject(), attr.Name, table.ID),
	}
	if table.Assumed && store.Pads {
		finding.Status, finding.Question = lineage.Unknown, fmt.Sprintf("does %s have %s?", table.ID, attr.Name)
		finding.Message = fmt.Sprintf("%s now gives %q to %s, which refuses a column that it does not have", op.subject(), attr.Name, table.ID)
	}
	op.Report(finding)
}

func (op *Op) checkType(value operand, name, table string, column schema.Column, store Store) (fits bool) {
	op.pairTypes(value, storedIn(table, column))
	given, wanted := value.typ, column.Type
	if store.Pads {
		wanted = sharedFields(wanted, given)
	}
	if store.Grows {
		given = sharedFields(given, wanted)
	}
	status := store.Takes(given, wanted)
	if store.Pads && len(column.Type.Fields)+len(column.Type.Element().Fields) > 0 && value.culprit != nil && given.Known() {
		op.Does(&Attr{Name: name, Value: value.culprit}, "stores %s of %q", wanted, name)
	}
	if status != lineage.OK && !op.Settings().Foreign {
		finding := lineage.Finding{
			Rule: rule.WrongType, Status: status, Column: name, Source: sourceOf(value.culprit), Raises: store.OnType, Hint: fmt.Sprintf("cast %q first", name),
			Message: fmt.Sprintf("%s puts %q (%s) into %s.%s, which is %s", op.subject(), name, value.typ, table, column.Name, column.Type),
		}
		op.Report(finding)
	}
	return status == lineage.OK
}

// Assign is one assignment of an UPDATE or a MERGE.
func (op *Op) Assign(rows *Frame, value Expr, table string, column schema.Column, takes func(from, to schema.Type) lineage.Status) {
	if op.Settings().Foreign || !column.Type.Known() {
		return
	}
	op.Follow(rows.Step.ID)
	given := op.scope(rows, lineage.UseValue).operand(value)
	if op.checkType(given, AutoName(value), table, column, Store{Takes: takes, OnType: raisesMismatch}) && given.typ.Kind == schema.String && column.Type.Kind != schema.String {
		// The step shows the cast, so that a column which turns into text is a change.
		op.Select(rows, As(&Cast{X: value, To: column.Type}, column.Name))
	}
}

// AssignAll is UPDATE SET * and INSERT *. If the table evolves, the result is the rows as they are stored, and an output; else it is nil.
func (op *Op) AssignAll(rows, target *Frame, table string, takes func(from, to schema.Type) lineage.Status, evolves bool) *Frame {
	op.Follow(target.Step.ID)
	for _, column := range target.Schema() {
		if value := Exactly(Name{Text: column.Name}); !evolves || rows.Has(column.Name, false) {
			op.Assign(op.Use(rows, lineage.UseValue, value), value, table, column, takes)
		}
	}
	if !evolves {
		return nil
	}
	op.Pass(target)
	evolving := op.rec.Begin(op.Step.ID+"/evolution", "schema evolution", lineage.OpOther, op.Step.At)
	anyType := func(_, _ schema.Type) lineage.Status { return lineage.OK }
	return evolving.Output(evolving.Store(rows, Table{table, target.Schema(), target.Open()}, Store{Grows: true, Pads: true, Takes: anyType}), "")
}

// RequirePartitions fails a write whose folders would have to be named after a nested value.
func (op *Op) RequirePartitions(f *Frame, names []Name) {
	for _, name := range names {
		for _, attr := range f.Named(name.Text, false) {
			if nested(attr.Type) {
				op.wrongType(attr.Value, name.At, "AnalysisException INVALID_PARTITION_COLUMN_DATA_TYPE",
					fmt.Sprintf("%s partitions by %q (%s), which cannot name a folder", op.subject(), attr.Name, attr.Type))
			}
		}
	}
}
