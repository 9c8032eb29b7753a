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
	note := func(column, does string, origins []lineage.Port, alters ...lineage.Port) {
		if was, now := before[column], after[column]; was != nil && now != nil && !slices.Equal(was, now) {
			found = append(found, difference{cause: c.causes.behind(origins), alters: alters, Finding: lineage.Finding{
				Rule: rule.ActionChanged, Status: lineage.Changed, Column: column, Hint: "check how the code makes its constants of the frame's columns",
				Message: does + " " + otherConstants(was, now),
			}})
		}
	}
	note("", "picks its rows", nil)
	for i, was := range formerWrites(pair) {
		if write := &pair.now.Writes[i]; was != nil && write.Used && write.Name != "" {
			note(write.Name, fmt.Sprintf("makes %q", write.Name), slices.Concat(write.Origins, was.Origins), lineage.Port{Node: pair.now.ID, Column: write.Name})
		}
	}
	return joinByCause(found, pair.now.Kind+" now ")
}

// changedStoredTexts finds a file into which the program writes something else, after it has looked at a step's columns.
func (c *comparison) changedStoredTexts(pair stepPair) []difference {
	before, after := frame.StoredTextsOf(pair.old.Result), frame.StoredTextsOf(pair.now.Result)
	does, stored := "now writes", firstOwn(after, before)
	if stored == nil {
		does, stored = "no longer writes", firstOwn(before, after)
	}
	if stored == nil || pair.old.Result == nil || pair.now.Result == nil || pair.old.Result.Open() != pair.now.Result.Open() {
		return nil
	}
	return []difference{{cause: c.causes.behind(nil), Finding: lineage.Finding{
		Rule: rule.OutputChanged, Status: lineage.Changed, At: stored.At, Hint: "check what reads that file",
		Message: fmt.Sprintf("with these columns the program %s %.80q", does, stored.Text),
	}}}
}

// firstOwn is the first of some texts that the others lack, or nil.
func firstOwn(texts, others []frame.StoredText) *frame.StoredText {
	for i, stored := range texts {
		if _, shared := slices.BinarySearchFunc(others, stored, frame.StoredText.Compare); !shared {
			return &texts[i]
		}
	}
	return nil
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
