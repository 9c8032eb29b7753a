package impact

import (
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"fmt"
	"slices"
)

// changedKey finds the rows that are now told apart by other columns:
//
//	SELECT DISTINCT * FROM events -- it gains the time of delivery, and no duplicate goes
func (c *comparison) changedKey(pair stepPair) []difference {
	step := pair.now
	if step.Result == nil || pair.old.Result == nil {
		return nil
	}
	var found []difference
	before, after := unnamedKeys(pair.old), unnamedKeys(step)
	for _, d := range c.differentColumns(before, after, words.Fold, "column") {
		renamed := staysAmong(before, after, d.cause) && !carries(step, lineage.UseJoin) && !carries(pair.old, lineage.UseJoin)
		if c.keepsRows(step, d.cause) {
			continue
		}
		// A key's name matters only to a natural join, and the keys' order only to a sort.
		if d.swept && !renamed || !d.swept && carries(step, lineage.UseSort) {
			d.Rule, d.Status, d.Hint = rule.KeyChanged, lineage.Changed, "name the columns to compare"
			found = append(found, d)
		}
	}
	for _, d := range c.differentContents(nestedOnly(before), nestedOnly(after)) {
		if d.Question == "" && !carries(step, lineage.UseFilter) {
			d.Rule, d.Status, d.Hint = rule.KeyChanged, lineage.Changed, "name the fields to compare"
			found = append(found, d)
		}
	}
	return joinByCause(found, "what "+step.Kind+" judges rows by ")
}

// staysAmong reports whether a change is a rename that takes no column out of a list and brings none in. Code that picks columns by their names may do so.
func staysAmong(before, after []lineage.Column, change *schema.Change) bool {
	holds := func(columns []lineage.Column, name string) bool {
		return slices.ContainsFunc(columns, func(column lineage.Column) bool {
			return slices.ContainsFunc(column.Origins, func(origin lineage.Port) bool { return words.Same(origin.Column, name) })
		})
	}
	return change != nil && change.Kind == schema.Rename && (len(before) == len(after) || holds(before, change.Column) == holds(after, change.To))
}

func nestedOnly(columns []lineage.Column) []lineage.Column {
	return slices.DeleteFunc(slices.Clone(columns), func(c lineage.Column) bool { return len(c.Type.Fields)+len(c.Type.Element().Fields) == 0 })
}

var keyUses = []lineage.Use{lineage.UseGroup, lineage.UseJoin, lineage.UseSort, lineage.UseFilter}

// unnamedKeys are the columns that a step compares rows by, although the code does
// not name them: under except, DISTINCT *, PIVOT and NATURAL JOIN.
func unnamedKeys(step *lineage.Step) (keys []lineage.Column) {
	if step.Op == lineage.OpCompareRows && step.Result != nil && !slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return !r.Carried }) {
		return step.Result.Columns()
	}
	for i := range step.Reads {
		if read := &step.Reads[i]; read.Carried && slices.Contains(keyUses, read.Use) {
			keys = append(keys, lineage.Column{Name: read.Name, Type: read.Type, From: read.From, Origins: origins(read)})
		}
	}
	return slices.CompactFunc(keys, func(a, b lineage.Column) bool { return words.Same(a.Name, b.Name) })
}

func carries(step *lineage.Step, use lineage.Use) bool {
	return slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return r.Carried && r.Use == use })
}

// changedNamedKeys finds the steps for which the code now picks other columns to judge rows by, or to learn:
//
//	df.groupBy([name for name in ["day", "shop"] if name in df.columns])
func (c *comparison) changedNamedKeys(pair stepPair) (found []difference) {
	gone, come := namedKeys(pair.old, pair.now), namedKeys(pair.now, pair.old)
	for _, side := range []struct {
		verb         string
		keys, others []*lineage.Read
	}{{"gains", come, gone}, {"loses", gone, come}} {
		for _, key := range side.keys {
			if slices.ContainsFunc(side.others, func(other *lineage.Read) bool {
				return c.causes.isRenamed(key, other) || c.causes.isRenamed(other, key)
			}) {
				continue // The code knows both names.
			}
			d := difference{cause: c.causes.behind(origins(key)), Finding: lineage.Finding{
				Rule: rule.KeyChanged, Status: lineage.Changed, Column: key.Name, Hint: "check how the code picks these columns",
				Message: fmt.Sprintf("%s the %s column %q", side.verb, key.Use, key.Name),
			}}
			if key.Use == lineage.UseLabel {
				d.Rule, d.alters = rule.FeaturesChanged, writtenBy(pair.now)
			}
			if !c.keepsRows(pair.now, d.cause) {
				found = append(found, d)
			}
		}
	}
	return joinByCause(found, pair.now.Kind+" ")
}

// namedKeys are the columns that a step names as keys or as its label, and another version of it does not use so.
func namedKeys(step, other *lineage.Step) (keys []*lineage.Read) {
	type key struct {
		use  lineage.Use
		name string
	}
	seen := map[key]bool{}
	for i := range other.Reads {
		if read := &other.Reads[i]; isKey(read) {
			seen[key{read.Use, words.Fold(read.Name)}] = true
		}
	}
	for i := range step.Reads {
		if read := &step.Reads[i]; isKey(read) && !read.Carried && !read.Optional && !seen[key{read.Use, words.Fold(read.Name)}] {
			keys, seen[key{read.Use, words.Fold(read.Name)}] = append(keys, read), true
		}
	}
	return keys
}

func isKey(read *lineage.Read) bool {
	return read.Use == lineage.UseLabel || slices.Contains(keyUses, read.Use)
}

// isRenamed reports whether two reads are of one column, before and after it gets a new name.
func (c causes) isRenamed(was, now *lineage.Read) bool {
	return was.Use == now.Use && c.own(origins(was), schema.Rename) != nil && c.same(origins(was), origins(now))
}

// keepsRows reports whether a step is a dropna, and the column that comes or goes has no nulls.
func (c *comparison) keepsRows(step *lineage.Step, cause *schema.Change) bool {
	return step.Op == lineage.OpNulls && cause != nil && c.IsGapless != nil && c.IsGapless(cause) &&
		slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return r.Use == lineage.UseFilter })
}
