package viewmodel

import (
	"regexp"
	"strings"

	"faultline/analysis"
	"faultline/analysis/schema"
)

// Choices follows each group of like sources with its members, one by one.
func Choices(candidates []analysis.Candidate) []analysis.Candidate {
	var choices []analysis.Candidate
	for _, candidate := range candidates {
		choices = append(choices, candidate)
		if len(candidate.Sources) > 1 {
			for _, source := range candidate.Sources {
				choices = append(choices, analysis.Candidate{Sources: []string{source}, Reason: candidate.Reason})
			}
		}
	}
	return choices
}

// Typed words an added or retyped column whose type is as the user wrote it, so
// that the check is what reads the type, and reports one that is wrong.
func Typed(change schema.Change, typeName string) string {
	change.NewType = schema.Of(schema.String)
	return strings.TrimSuffix(analysis.ChangeText(change), change.NewType.String()) + typeName
}

var changeSource = regexp.MustCompile("^(\\w+) (?:`[^`]*`|[^\\s`])+:")

// Brief leaves the source out of a what-if change, where room is short.
func Brief(change string) string { return changeSource.ReplaceAllString(change, "$1 ") }
