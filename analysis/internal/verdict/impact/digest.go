package impact

import (
	"cmp"
	"fmt"
	"slices"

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
		retyped, old := retypedInput(pair, write)
		switch columns := slices.Concat(write.Origins, was.Origins); {
		case write.Spells != was.Spells && was.Spells != "":
			d.Message, d.cause = fmt.Sprintf("writes other fields into %q: %s instead of %s", write.Name, write.Spells, was.Spells), c.causes.behind(columns)
		case write.Ordered && c.causes.reordered(was.From, write.From):
			d.Message, d.cause = fmt.Sprintf("makes %q from its columns in another order", write.Name), cmp.Or(c.causes.shifting(columns), c.causes.behind(columns))
		case retyped != nil:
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
func retypedInput(pair stepPair, write *lineage.Write) (*lineage.Read, schema.Type) {
	for i := range pair.now.Reads {
		read := &pair.now.Reads[i]
		spelled := write.Type.Kind == schema.String || write.Ordered && read.Carried
		if !spelled || read.Use != lineage.UseValue || read.AnyType && !read.Carried || !read.Type.Known() || !slices.Contains(write.From, read.From) {
			continue
		}
		at := slices.IndexFunc(pair.old.Reads, func(was lineage.Read) bool { return was.From == read.From && was.Name == read.Name })
		if at >= 0 && pair.old.Reads[at].Type.Known() && !pair.old.Reads[at].Type.Equal(read.Type) {
			return read, pair.old.Reads[at].Type
		}
	}
	return nil, schema.Type{}
}

// reordered reports whether two lists hold the same columns, in another order.
func (c causes) reordered(before, after []lineage.Port) bool {
	return len(before) == len(after) && c.same(before, after) &&
		!slices.EqualFunc(before, after, func(was, is lineage.Port) bool { return c.same([]lineage.Port{was}, []lineage.Port{is}) })
}
