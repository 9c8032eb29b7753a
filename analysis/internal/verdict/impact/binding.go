package impact

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// reboundWrites finds the used columns that a step now fills from others, or
// with nulls:
//
//	spark.read.schema("dive INT, warmth DOUBLE").csv(f) // f gains a second column
func (c *comparison) reboundWrites(pair stepPair) []difference {
	if pair.now.Stage || len(pair.now.Writes) == 0 {
		return nil
	}
	var found []difference
	for i, was := range formerWrites(pair) {
		write := &pair.now.Writes[i]
		if was == nil || !write.Used || write.Asked || was.Asked {
			continue
		}
		if d, differs := c.reboundWrite(pair.now, was, write); differs {
			d.Status, d.Column, d.At = lineage.Changed, write.Name, write.At
			d.alters = []lineage.Port{{Node: pair.now.ID, Column: write.Name}}
			if pair.now.Role == lineage.Input {
				// A declared field goes on under the port of the column that fills it.
				d.alters = append(d.alters, write.From...)
			}
			found = append(found, d)
		}
	}
	return joinByCause(found, pair.now.Kind+" now ")
}

func (c *comparison) reboundWrite(step *lineage.Step, was, write *lineage.Write) (d difference, differs bool) {
	if c.causes.same(was.From, write.From) || c.causes.same(was.Origins, write.Origins) {
		return c.nulledWrite(step, was, write)
	}
	if bindsItsNamesake(write) && !bindsItsNamesake(was) {
		return d, false // The code was written for the new order.
	}
	gone, come := without(was.Origins, write.Origins), without(write.Origins, was.Origins)
	if len(gone) == 0 && len(come) > 0 && !slices.ContainsFunc(come, c.wasKnown) {
		return d, false // A * took the column before, too.
	}
	d.cause = c.causes.behind(slices.Concat(gone, come))
	if step.Positional {
		d.cause = cmp.Or(c.causes.shifting(slices.Concat(gone, come)), d.cause)
		d.Hint = "it binds by position: bring the order in the code in line with the data"
	}
	switch {
	case len(write.From) == 0 && step.Role != lineage.Opaque:
		d.Rule, d.Message = rule.NullValues, fmt.Sprintf("fills %q with nulls", write.Name)
	case len(come) == 0:
		d.Rule, d.Message = rule.Rebound, fmt.Sprintf("makes %q without %s", write.Name, quotePorts(step, gone))
	case len(gone) == 0:
		d.Rule, d.Message = rule.Rebound, fmt.Sprintf("takes %s into %q", quotePorts(step, come), write.Name)
	default:
		d.Rule, d.Message = rule.Rebound, fmt.Sprintf("fills %q from %s instead of %s", write.Name, quotePorts(step, come), quotePorts(step, gone))
	}
	return d, true
}

// wasKnown reports whether the baseline shows if a source had the column.
func (c *comparison) wasKnown(column lineage.Port) bool {
	source := c.before.Source(column.Node)
	return source == nil || !source.Open || c.causes.own([]lineage.Port{column}, schema.Add) != nil
}

func bindsItsNamesake(write *lineage.Write) bool {
	return len(write.From) > 0 && !slices.ContainsFunc(write.From, func(from lineage.Port) bool { return !words.Same(from.Column, write.Name) })
}

// nulledWrite finds a declared field whose column no longer parses as its type.
func (c *comparison) nulledWrite(step *lineage.Step, was, write *lineage.Write) (d difference, differs bool) {
	if step.Role != lineage.Input {
		return d, false
	}
	d.cause = c.causes.own(slices.Concat(was.From, write.From), schema.Retype)
	if d.cause == nil || frame.Parses(d.cause.NewType, write.Type) == frame.Always || frame.Parses(d.cause.OldType, write.Type) != frame.Always {
		return d, false
	}
	d.Rule, d.Hint = rule.NullValues, "update the declared type, or correct the values"
	d.Message = fmt.Sprintf("gets %s values for %q, which is declared %s, and reads them as null", d.cause.NewType, write.Name, write.Type)
	return d, true
}

// shadowedReads finds the names that now resolve to another column:
//
//	df.selectExpr("x + 1 as q", "q * 2 as r") // the file gains q
func (c *comparison) shadowedReads(pair stepPair) []difference {
	if len(pair.now.Reads) == 0 {
		return nil
	}
	var found []difference
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		if was == nil || was.Missing || read.Missing || was.Asked && (read.Asked || was.Undecided != nil) {
			continue
		}
		before, after := c.behindRenames(was.From, read.From)
		if c.sameMaker(before, after) || !c.minds(pair.now, was, read) {
			continue
		}
		found = append(found, difference{
			Finding: lineage.Finding{
				Rule: rule.Rebound, Status: lineage.Changed, Column: read.Name, At: read.At,
				Message: fmt.Sprintf("%s now gets %q from %s instead of %s", pair.now.Kind, read.Name, maker(c.after, after), maker(c.before, before)),
				Hint:    "drop or rename the column that took its place",
			},
			cause:  c.causes.behind(slices.Concat(origins(read), origins(was))),
			alters: madeFrom(pair.now, read.From),
		})
	}
	return found
}

// minds reports whether it matters to a step that a column has another maker. It does if the code names the column.
func (c *comparison) minds(step *lineage.Step, was, read *lineage.Read) bool {
	if !read.Optional && (!read.Carried || read.Use == lineage.UseFeature) {
		return true
	}
	// Code that goes by types sends a retyped column another way, and a rename may hide another maker. Both matter to what is computed from it.
	rerouted := was.From == read.From || !read.Optional && c.causes.retyping(read.Origins) != nil
	return rerouted && slices.ContainsFunc(step.Writes, func(write lineage.Write) bool { return write.Used && slices.Contains(write.From, read.From) })
}

// sameMaker reports whether a column comes from the same source or the same
// place in the code. Two turns of one loop count as one place, and a rename that
// makes up for the source's own makes no difference.
func (c *comparison) sameMaker(before, after lineage.Port) bool {
	if before.Node == after.Node || c.causes.same([]lineage.Port{Unrenamed(c.before, before)}, []lineage.Port{Unrenamed(c.after, after)}) {
		return true
	}
	old, now := c.before.Step(before.Node), c.after.Step(after.Node)
	return old != nil && now != nil && old.At == now.At
}

// behindRenames passes over the steps that only name a column, before a change and after it:
//
//	df.fillna({"age": 0}).rename(columns=str.lower) # the file now has AGE, which is not filled
func (c *comparison) behindRenames(before, after lineage.Port) (lineage.Port, lineage.Port) {
	for before.Node == after.Node {
		was, now := c.behindRename(c.before, before), c.behindRename(c.after, after)
		if was.Node == before.Node || now.Node == after.Node {
			break
		}
		before, after = was, now
	}
	return before, after
}

// behindRename is Unrenamed for toDF too, which writes every column of a frame that may be wide.
func (c *comparison) behindRename(g *lineage.Graph, column lineage.Port) lineage.Port {
	step := g.Step(column.Node)
	if step == nil || step.Op != lineage.OpRename && step.Op != lineage.OpRelabel {
		return column
	}
	if c.renamed[step] == nil {
		c.renamed[step] = map[string]lineage.Port{}
		for _, write := range slices.Backward(step.Writes) { // The first of a name counts.
			if len(write.From) == 1 {
				c.renamed[step][write.Name] = write.From[0]
			}
		}
	}
	return cmp.Or(c.renamed[step][column.Column], column)
}

// Unrenamed gives the column behind one that withColumnRenamed made.
func Unrenamed(g *lineage.Graph, column lineage.Port) lineage.Port {
	if step := g.Step(column.Node); step != nil && step.Op == lineage.OpRename {
		for _, write := range step.Writes {
			if write.Name == column.Column && len(write.From) == 1 {
				return write.From[0]
			}
		}
	}
	return column
}

// maker words where a column comes from.
func maker(g *lineage.Graph, column lineage.Port) string {
	if step := g.Step(column.Node); step != nil {
		return fmt.Sprintf("%s on line %d", step.Kind, step.At.Line)
	}
	return cmp.Or(column.Node, "a built-in function")
}

// madeFrom lists the step's columns that are computed from another.
func madeFrom(step *lineage.Step, column lineage.Port) []lineage.Port {
	var made []lineage.Port
	for _, write := range step.Writes {
		if slices.Contains(write.From, column) {
			made = append(made, lineage.Port{Node: step.ID, Column: write.Name})
		}
	}
	return made
}

// joinByCause makes one difference of those that share a cause. Their messages
// are predicates, which follow subject.
func joinByCause(found []difference, subject string) []difference {
	var joined []difference
	var parts [][]string
	slot := map[Cause]int{}
	for _, d := range found {
		i, seen := slot[CauseOf(d.cause)]
		if seen {
			joined[i].alters = append(joined[i].alters, d.alters...)
			if !slices.Contains(parts[i], d.Message) {
				parts[i] = append(parts[i], d.Message)
			}
			continue
		}
		slot[CauseOf(d.cause)] = len(joined)
		joined, parts = append(joined, d), append(parts, []string{d.Message})
	}
	for i := range joined {
		joined[i].Message = subject + list(parts[i])
	}
	return joined
}

func without(ports, others []lineage.Port) []lineage.Port {
	return slices.DeleteFunc(slices.Clone(ports), func(port lineage.Port) bool { return slices.Contains(others, port) })
}

// quotePorts names columns, with their sources where a step has several.
func quotePorts(step *lineage.Step, ports []lineage.Port) string {
	names := make([]string, len(ports))
	for i, port := range ports {
		names[i] = strconv.Quote(port.Column)
		if len(step.Parents) > 1 {
			names[i] += " of " + port.Node
		}
	}
	return list(names)
}

// list joins phrases as a sentence does, and cuts a long list short.
func list(phrases []string) string {
	const most = 4
	if len(phrases) > most {
		phrases = append(slices.Clone(phrases[:most-1]), fmt.Sprintf("%d more", len(phrases)-most+1))
	}
	if last := len(phrases) - 1; last > 0 {
		return strings.Join(phrases[:last], ", ") + " and " + phrases[last]
	}
	return strings.Join(phrases, "")
}
