package analysis

import (
	"fmt"
	"strings"

	"faultline/analysis/internal/change/whatif"
	"faultline/analysis/schema"
)

// Request says what a check compares. The zero Request checks the project as
// it stands.
type Request struct {
	// Schemas are new schemas. Of two for one source, the later wins.
	Schemas []Input
	// Baselines are the schemas before, where the project does not hold them.
	Baselines []Input
	// Changes are what-if changes, applied in order on top of Schemas:
	// "drop age", "rename age to years", "retype age string", "add city string",
	// "move age after city", "drop table orders", "rename table orders to sales". A column may be
	// written SOURCE:COLUMN or SOURCE.COLUMN, and in backticks. A view stands for a source too,
	// and "alter view NAME" changes its conditions.
	Changes []string
	// Against is a git revision to take the baseline from.
	Against string
	// Base is a git revision. The project is compared, code and all, with what it was
	// at the merge base of that revision and HEAD. It does not go with Against.
	Base string
	// Contracts are what other projects need, as report.ContractsJSON has written it. Their Source is not used.
	Contracts []Input
	// Spark is the version to follow, such as "3.5". If it is empty, the
	// project's build file decides, or else the newest is taken.
	Spark string
	// ColumnsOnly compares the columns as they were meant, even where the
	// reader in the code would misread the file.
	ColumnsOnly bool
	// Renames confirm or reject guessed renames.
	Renames []Rename
	// Policy, unless nil, decides who blocks the changes.
	Policy *Policy
}

// Input is a schema in any form that ReadSchema understands.
type Input struct {
	// Source is the id of the source that it is for, an unambiguous ending
	// of one, or the dataset's name. If it is empty, the source is chosen.
	Source string
	// Path is the file or folder, absolute or relative to the working
	// directory. Beside Data it is only a name to show.
	Path string
	// Data, unless nil, is the content: pasted text or standard input.
	Data []byte
}

// Rename is the user's word on whether a column was renamed.
type Rename struct {
	// Source is the source's whole id.
	Source, From, To string
	// Rejected says that From was dropped, and To is a new column.
	Rejected bool
}

// BindingError says that it is not clear which source a schema or a change is
// for. Name one of the candidates, and check again.
type BindingError struct {
	// Subject is the file's name or the change's text.
	Subject string
	// List and Index say which entry of the Request it is.
	List  RequestList
	Index int
	// Reason says why no source was chosen.
	Reason string
	// Candidates are ranked, the likeliest first.
	Candidates []Candidate
}

// RequestList names one of a Request's lists.
type RequestList string

// The lists whose entries are bound to sources.
const (
	InSchemas   RequestList = "schemas"
	InBaselines RequestList = "baselines"
	InChanges   RequestList = "changes"
)

// Candidate is a source that a schema or a change may be for.
type Candidate struct {
	// Sources holds one id, or the ids of several sources with the same
	// columns, which may well change together.
	Sources []string
	// Reason says what speaks for it, such as "has 7 of its 8 columns".
	Reason string
}

func (e *BindingError) Error() string {
	const shown = 12
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s", e.Subject, e.Reason)
	for _, candidate := range e.Candidates[:min(shown, len(e.Candidates))] {
		fmt.Fprintf(&text, "\n  %s: %s", strings.Join(candidate.Sources, ", "), candidate.Reason)
	}
	if more := len(e.Candidates) - shown; more > 0 {
		fmt.Fprintf(&text, "\n  and %d more", more)
	}
	return text.String()
}

// Choose returns the request with the entry in question bound to the sources.
func (e *BindingError) Choose(request Request, sources ...string) Request {
	bound := func(in Input, source string) Input {
		in.Source = source
		return in
	}
	switch e.List {
	case InSchemas:
		request.Schemas = repeatFor(request.Schemas, e.Index, sources, bound)
	case InBaselines:
		request.Baselines = repeatFor(request.Baselines, e.Index, sources, bound)
	case InChanges:
		request.Changes = repeatFor(request.Changes, e.Index, sources, changeFor)
	}
	return request
}

// repeatFor copies the list, with one entry replaced by one for each source.
func repeatFor[T any](list []T, index int, sources []string, bind func(T, string) T) []T {
	if index >= len(list) {
		return list
	}
	repeated := append([]T(nil), list[:index]...)
	for _, source := range sources {
		repeated = append(repeated, bind(list[index], source))
	}
	return append(repeated, list[index+1:]...)
}

// ChangeText words a change as an entry of Request.Changes. One with no Column
// is a change to the whole source.
func ChangeText(change schema.Change) string { return whatif.Format(change) }

// changeFor binds the text of a change to a source.
func changeFor(text, source string) string {
	change, err := whatif.Parse(text)
	if err != nil {
		return text
	}
	change.Source = source
	return whatif.Format(change)
}
