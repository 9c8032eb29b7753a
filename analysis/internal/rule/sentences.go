package rule

import (
	"cmp"
	"fmt"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// The sentences in this file are made from a finding's fields once those are final.
// No code takes a sentence apart again, so a better wording never alters a verdict.

// Word completes the message of a finding that an evaluation has made.
func Word(f lineage.Finding) string {
	switch {
	case f.Message == "" && f.Subject == "":
		return "the code cannot be followed here: " + f.Reason
	case f.Message == "":
		return f.Subject + " cannot be followed: " + f.Reason
	}
	return f.Message + ending(f)
}

func ending(f lineage.Finding) string {
	switch {
	case f.Caught:
		return "; the program catches the error and goes on without the result"
	case f.Status == lineage.Unknown && f.Reason != "" && f.Rule != BlindSpot:
		return "; but " + f.Reason
	case f.Rule == MissingColumn && f.Status == lineage.Unknown:
		return ", depending on the data"
	}
	return ""
}

// WordLoss gives a missing column's message and hint, where a change has taken the column.
func WordLoss(f lineage.Finding, lost *schema.Change) (message, hint string) {
	message = fmt.Sprintf("%s reads %q", f.Subject, f.Column)
	if !strings.EqualFold(f.Column, lost.Column) {
		message += fmt.Sprintf(", made from %q", lost.Column)
	}
	if lost.Tentative {
		message += ", which is gone from whichever source had it"
	} else {
		message += fmt.Sprintf(", which %s no longer has", lost.Source)
	}
	switch {
	case lost.Kind == schema.Drop:
		hint = "restore the column, or take it out of the code"
	case lost.Guessed:
		message += fmt.Sprintf(" (renamed to %q?)", lost.To)
		hint = "if it was renamed, `faultline fix` can update the code"
	default:
		message += fmt.Sprintf(" (renamed to %q)", lost.To)
		hint = "`faultline fix` can update the code"
	}
	return message + ending(f), hint
}

// Cause words a change, which may be nil, for Finding.Cause.
func Cause(change *schema.Change) string {
	switch {
	case change == nil:
		return ""
	case change.Kind == schema.Conditions:
		return "the conditions of " + change.Source + " changed"
	case change.Kind == schema.Add:
		return change.Column + " was added"
	case change.Kind == schema.Drop:
		return cmp.Or(change.Column, change.Source) + " was dropped"
	case change.Kind == schema.Rename:
		return cmp.Or(change.Column, change.Source) + " was renamed to " + change.To
	case change.Kind == schema.Retype && !change.OldType.Known():
		return fmt.Sprintf("%s became %s", change.Column, change.NewType)
	case change.Kind == schema.Retype:
		return fmt.Sprintf("%s went from %s to %s", change.Column, change.OldType, change.NewType)
	}
	return "the columns of " + change.Source + " were reordered"
}

// Question asks for the fact that would settle an unknown finding, where its maker has named none.
func Question(f lineage.Finding) string {
	switch f.Rule {
	case TextValues:
		return "do the values of " + f.Column + " still convert?"
	case OpenSource:
		return "which columns does " + f.Source + " have?"
	case MissingColumn:
		return "does the data lead to the branch that reads " + f.Column + "?"
	case WrongType:
		return "does " + cmp.Or(f.Subject, "the code") + " get " + cmp.Or(f.Column, "its columns") + " in a type that it takes?"
	}
	return "what does " + cmp.Or(f.Subject, "the code") + " do at " + f.At.String() + "?"
}
