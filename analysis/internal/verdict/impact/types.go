package impact

import (
	"cmp"
	"fmt"
	"slices"

	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// changedMeanings finds the features that turned between numeric and categorical, in
// the stages that accept both without complaint.
func (c *comparison) changedMeanings(pair stepPair) []difference {
	if pair.now.Op != lineage.OpFormula && pair.now.Op != lineage.OpHash {
		return nil
	}
	var found []difference
	meaning := map[bool]string{true: "a number", false: "a category"}
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		if was == nil || !was.Type.Known() || !read.Type.Known() || was.Type.Numeric() == read.Type.Numeric() {
			continue
		}
		found = append(found, difference{
			Finding: lineage.Finding{
				Rule: rule.FeaturesChanged, Status: lineage.Changed, Column: read.Name, At: read.At,
				Message: fmt.Sprintf("%s now takes %q as %s instead of %s, because it went from %s to %s", pair.now.Kind,
					read.Name, meaning[read.Type.Numeric()], meaning[was.Type.Numeric()], was.Type, read.Type),
				Hint: "cast the column, or retrain the model",
			},
			cause:  cmp.Or(c.causes.own(read.Origins, schema.Retype), c.causes.behind(read.Origins)),
			alters: madeFrom(pair.now, read.From),
		})
	}
	return found
}

// consequence is what text does to one use of a column.
type consequence struct {
	status lineage.Status
	text   string
}

var textConsequences = map[lineage.Use]consequence{
	lineage.UseValue:  {lineage.Changed, "its values may now fail to convert, give null, or compare as text"},
	lineage.UseSort:   {lineage.Changed, "it is sorted as text"},
	lineage.UseFilter: {lineage.Unknown, "its values decide whether the condition fails or keeps other rows"},
	lineage.UseJoin:   {lineage.Unknown, "its values decide whether the join fails or matches other rows"},
	lineage.UseWindow: {lineage.Unknown, "a window that is ordered by it is ordered as text"},
}

// textValues finds the columns that became strings and are converted, compared
// or ordered. Spark accepts the plan, and the values decide what happens.
func (c *comparison) textValues(pair stepPair) []difference {
	if pair.now.Stage && pair.now.Op != lineage.OpQuery {
		return nil
	}
	var found []difference
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		effect, matters := textConsequences[read.Use]
		if !matters || read.Type.Kind != schema.String || read.Optional || read.AnyType {
			continue
		}
		earlier := c.typeBeforeText(was, read)
		became := fmt.Sprintf("went from %s to string", earlier)
		if was != nil && !was.Type.Known() && c.isRetyped(was, read) {
			became = "is a string now"
		} else if !earlier.Known() {
			continue
		}
		if read.Use == lineage.UseValue && !converts(pair, read) || read.Use != lineage.UseValue && read.Use != lineage.UseSort && read.Carried {
			continue
		}
		found = append(found, difference{
			Finding: lineage.Finding{
				Rule: rule.TextValues, Status: effect.status, Column: read.Name, At: read.At,
				Message: fmt.Sprintf("%s reads %q, which %s: %s", pair.now.Kind, read.Name, became, effect.text),
				Hint:    "correct the values, or name them in the reader's nullValue option",
			},
			cause:  cmp.Or(c.causes.own(read.Origins, schema.Retype), c.causes.behind(read.Origins)),
			alters: madeFrom(pair.now, read.From),
		})
	}
	return found
}

// isRetyped reports whether a read gets the very column that a change gives another type, under whatever name.
func (c *comparison) isRetyped(was, read *lineage.Read) bool {
	_, column := c.behindRenames(was.From, read.From)
	return c.causes.retyping([]lineage.Port{column}) != nil
}

// numericOrders finds the sort keys that were text and are numbers now: '10' comes before '9', and 10 after 9.
func (c *comparison) numericOrders(pair stepPair) (found []difference) {
	for i, was := range formerReads(pair) {
		read := &pair.now.Reads[i]
		if read.Use != lineage.UseSort || was == nil || was.Type.Kind != schema.String || !read.Type.Numeric() {
			continue
		}
		found = append(found, difference{
			Finding: lineage.Finding{
				Rule: rule.ActionChanged, Status: lineage.Changed, Column: read.Name, At: read.At,
				Message: fmt.Sprintf("%s now sorts %q as a number instead of as text", pair.now.Kind, read.Name),
				Hint:    "cast the column first",
			},
			cause:  cmp.Or(c.causes.own(read.Origins, schema.Retype), c.causes.behind(read.Origins)),
			alters: madeFrom(pair.now, read.From),
		})
	}
	return found
}

// typeBeforeText returns the type that a string column used to have, or the
// unknown type if it was text already. A reader without inferSchema always gives
// strings, so there the file's own type counts.
func (c *comparison) typeBeforeText(was, read *lineage.Read) schema.Type {
	if was == nil {
		return schema.Type{}
	}
	if was.Type.Kind != schema.String {
		return was.Type
	}
	retype := c.causes.own([]lineage.Port{read.From}, schema.Retype)
	if retype != nil && retype.NewType.Kind == schema.String && read.Use == lineage.UseValue {
		return retype.OldType
	}
	return schema.Type{}
}

// converts reports whether a step computes with a column, as against passing it
// on under some name or using it as the text that it now is.
func converts(pair stepPair, read *lineage.Read) bool {
	groups := slices.ContainsFunc(pair.now.Reads, func(r lineage.Read) bool { return r.Use == lineage.UseGroup }) || pair.now.Op == lineage.OpAggregate
	for i, was := range formerWrites(pair) {
		write := &pair.now.Writes[i]
		if !slices.Contains(write.From, read.From) {
			continue
		}
		// max of a string is a string, and is found in the order of text.
		ranksText := groups && was != nil && was.Type.Kind != schema.String
		if write.Type.Kind != schema.String || ranksText {
			return true
		}
	}
	return false
}
