package impact

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// changedDigests finds the used columns that keep their type and their inputs, and
// still get other values, since they spell those inputs out:
//
//	md5(concat_ws("|", *df.columns)) // the file's columns move
//	to_json(struct("*"))             // one is renamed
func (c *comparison) changedDigests(pair stepPair) []difference {
	step := pair.now
	if step.Stage && step.Op != lineage.OpQuery || step.Positional || len(step.Writes) == 0 {
		return nil
	}
	var found []difference
	for i, was := range formerWrites(pair) {
		write := &step.Writes[i]
		if was == nil || !write.Used || !was.Type.Equal(write.Type) {
			continue
		}
		d := difference{Finding: lineage.Finding{
			Rule: rule.Rebound, Status: lineage.Changed, Column: write.Name, Hint: "name its inputs, in a fixed order and type",
		}}
		retyped, old := retypedInput(pair, was, write)
		switch columns := slices.Concat(write.Origins, was.Origins); {
		case write.Spells != was.Spells && was.Spells != "":
			d.Message, d.cause = fmt.Sprintf("writes other fields into %q: %s instead of %s", write.Name, write.Spells, was.Spells), c.causes.behind(columns)
		case write.Ordered && c.causes.reordered(was.From, write.From):
			d.Message, d.cause = fmt.Sprintf("makes %q from its columns in another order", write.Name), cmp.Or(c.causes.shifting(columns), c.causes.behind(columns))
		case retyped != nil && (write.Spells == "" || len(retyped.Type.Fields) == 0):
			d.Message = fmt.Sprintf("makes %q from %q as %s instead of %s", write.Name, retyped.Name, retyped.Type, old)
			d.cause = cmp.Or(c.causes.own(retyped.Origins, schema.Retype), c.causes.behind(retyped.Origins))
		default:
			continue
		}
		d.alters = []lineage.Port{{Node: step.ID, Column: write.Name}}
		found = append(found, d)
	}
	return joinByCause(found, step.Kind+" now ")
}

// retypedInput finds an input with another type that a write prints or hashes,
// and the type that it had.
func retypedInput(pair stepPair, former, write *lineage.Write) (*lineage.Read, schema.Type) {
	for i := range pair.now.Reads {
		read := &pair.now.Reads[i]
		spelled := write.Type.Kind == schema.String || write.Ordered && read.Carried
		if !spelled || read.Use != lineage.UseValue || read.AnyType && !read.Carried || !read.Type.Known() || !slices.Contains(write.From, read.From) {
			continue
		}
		at := slices.IndexFunc(pair.old.Reads, func(was lineage.Read) bool { return was.From == read.From && was.Name == read.Name })
		if at >= 0 && pair.old.Reads[at].Type.Known() && !pair.old.Reads[at].Type.Equal(read.Type) && !takesTheSame(former, write, &pair.old.Reads[at], read) {
			return read, pair.old.Reads[at].Type
		}
	}
	return nil, schema.Type{}
}

// takesTheSame reports whether two writes take fields or elements of a column that are alike. A field may have got a new name.
func takesTheSame(former, write *lineage.Write, was, read *lineage.Read) bool {
	return slices.EqualFunc(taken(former, was), taken(write, read), func(a, b lineage.Column) bool {
		return a.Type.Equal(b.Type) && (words.Same(a.Name, b.Name) || !hasField(was.Type, b.Name))
	})
}

func taken(write *lineage.Write, read *lineage.Read) []lineage.Column {
	if parts := slices.DeleteFunc(slices.Clone(write.Parts), func(part lineage.Column) bool { return part.From != read.From }); len(parts) > 0 {
		return parts
	}
	return []lineage.Column{{Type: read.Type}}
}

func hasField(t schema.Type, name string) bool {
	return t.Elem != nil && hasField(*t.Elem, name) ||
		slices.ContainsFunc(t.Fields, func(field schema.Column) bool { return words.Same(field.Name, name) || hasField(field.Type, name) })
}

// reordered reports whether two lists hold the same columns, in another order.
func (c causes) reordered(before, after []lineage.Port) bool {
	return len(before) == len(after) && c.same(before, after) &&
		!slices.EqualFunc(before, after, func(was, is lineage.Port) bool { return c.same([]lineage.Port{was}, []lineage.Port{is}) })
}
