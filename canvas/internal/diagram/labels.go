package diagram

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/canvas/internal/typeset"
)

// LabelLine is one line of a link's label.
type LabelLine struct {
	Text, Uses string
	Missing    bool
	// Port is the column that it names, or zero for a count of the others.
	Port lineage.Port
}

// Label names a link's columns in at most so many lines. Missing ones are the last to be left out.
func (l *Link) Label(most int) []LabelLine {
	var lines []LabelLine
	index := map[lineage.Port]int{}
	for _, c := range l.Columns {
		if _, ok := index[c.From]; !ok {
			index[c.From] = len(lines)
			lines = append(lines, LabelLine{Text: typeset.OneLine(c.From.Column), Uses: c.Uses, Port: c.From})
		}
		if c.Missing {
			lines[index[c.From]].Missing = true
		}
	}
	if len(lines) <= most {
		return lines
	}
	missing := slices.DeleteFunc(slices.Clone(lines), func(l LabelLine) bool { return !l.Missing })
	lines = append(missing, slices.DeleteFunc(lines, func(l LabelLine) bool { return l.Missing })...)
	rest := LabelLine{Text: fmt.Sprintf("+%d more", len(lines)-most+1), Missing: lines[most-1].Missing}
	return append(lines[:most-1], rest)
}

var evidentUse = map[lineage.Operation]lineage.Use{lineage.OpJoin: lineage.UseJoin, lineage.OpFilter: lineage.UseFilter}

// rowUses words what a step does with a column beyond taking its value. A step
// that is itself a filter or a join says so already.
func rowUses(step *lineage.Step, uses []lineage.Use) string {
	var words []string
	for _, use := range []lineage.Use{lineage.UseJoin, lineage.UseFilter, lineage.UseGroup} {
		if slices.Contains(uses, use) && evidentUse[step.Op] != use {
			words = append(words, string(use))
		}
	}
	return strings.Join(words, ", ")
}
