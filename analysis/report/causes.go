package report

import (
	"slices"

	"faultline/analysis"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// causeText is a cause as a sentence: "gold.py:151 no longer writes card_entry to gold.payments".
func causeText(cause analysis.Cause) string { return shortPlace(cause.At) + " " + cause.Message }

// statesCause reports whether a finding says no more than one of the causes does.
func (l listing) statesCause(f lineage.Finding) bool {
	return f.Question == "" && slices.ContainsFunc(l.Causes, func(cause analysis.Cause) bool { return cause.At == f.At && cause.Message == f.Message })
}

// causeOf finds the edit behind a new finding: that of its own change, or else of the same change further upstream.
func causeOf(result *analysis.Result, f lineage.Finding) (cause analysis.Cause, found bool) {
	if f.Change == nil || f.State != lineage.New {
		return cause, false
	}
	for _, anywhere := range []bool{false, true} {
		for _, cause := range result.Causes {
			if slices.ContainsFunc(cause.Changes, func(change schema.Change) bool {
				return words.Same(change.Column, f.Change.Column) && (change.Source == f.Change.Source || anywhere && change.Column != "")
			}) {
				return cause, true
			}
		}
	}
	return cause, false
}

// annotation is a finding as a code review shows it.
type annotation struct {
	lineage.Finding
	// elsewhere is the finding's own place, in words, if At has been moved to the edited line. A review shows no other.
	elsewhere string
}

func annotationOf(result *analysis.Result, f lineage.Finding) annotation {
	a := annotation{Finding: f}
	if cause, found := causeOf(result, f); found && cause.At != f.At {
		a.At, a.elsewhere = cause.At, shortPlace(f.At)
	} else if f.At.InCell {
		a.elsewhere = shortPlace(f.At)
	}
	if a.At.InCell {
		a.At.Line = 0 // A cell's lines are not those of the notebook's file.
	}
	return a
}

// detail is the message with its question and its way out.
func (a annotation) detail() string {
	text := a.Message
	if a.Question != "" {
		text += " (" + a.Question + ")"
	}
	if a.Hint != "" {
		text += "; " + a.Hint
	}
	return text
}

func (a annotation) text() string {
	if a.elsewhere == "" {
		return a.detail()
	}
	return a.elsewhere + ": " + a.detail()
}
