package impact

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// changedConstants finds the steps to which the program gives other constants, since it makes them of a frame's columns:
//
//	df.withColumn("layout", lit("new" if "tier" in df.columns else "old"))
func (c *comparison) changedConstants(pair stepPair) []difference {
	before, after := frame.ConstantsOf(pair.old.Result), frame.ConstantsOf(pair.now.Result)
	if before == nil || after == nil {
		return nil
	}
	var found []difference
	note := func(key, does string, origins []lineage.Port, alters ...lineage.Port) {
		column := strings.TrimPrefix(key, frame.Setup)
		if was, now := before[key], after[key]; was != nil && now != nil && !slices.Equal(was, now) {
			found = append(found, difference{cause: c.causes.behind(origins), alters: alters, Finding: lineage.Finding{
				Rule: rule.ActionChanged, Status: lineage.Changed, Column: column, Hint: "check how the code makes its constants of the frame's columns",
				Message: does + " " + otherConstants(was, now),
			}})
		}
	}
	note("", "picks its rows", nil)
	note(frame.Setup, "runs", nil)
	for i, was := range formerWrites(pair) {
		if write := &pair.now.Writes[i]; was != nil && write.Used && write.Name != "" {
			note(write.Name, fmt.Sprintf("makes %q", write.Name), slices.Concat(write.Origins, was.Origins), lineage.Port{Node: pair.now.ID, Column: write.Name})
		}
	}
	return joinByCause(found, pair.now.Kind+" now ")
}

// madeOfOtherConstants compares two columns that different steps make, as those in the two branches of a test of the columns.
func (c *comparison) madeOfOtherConstants(was, now lineage.Port) bool {
	before, after := c.before.Step(was.Node), c.after.Step(now.Node)
	return before != nil && after != nil && !slices.Equal(frame.ConstantsOf(before.Result)[was.Column], frame.ConstantsOf(after.Result)[now.Column])
}

// otherConstants words the first few that have come and gone.
func otherConstants(before, after []string) string {
	only := func(these, others []string) string {
		const most = 3
		var texts []string
		for _, text := range these {
			if _, shared := slices.BinarySearch(others, text); !shared && len(texts) < most {
				texts = append(texts, strconv.Quote(text))
			}
		}
		return strings.Join(texts, ", ")
	}
	switch come, gone := only(after, before), only(before, after); {
	case gone == "":
		return "with " + come + " too"
	case come == "":
		return "without " + gone
	default:
		return "with " + come + " instead of " + gone
	}
}
