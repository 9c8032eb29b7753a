// Package bind finds the source that a schema or a what-if change is for, and lists their net effect.
package bind

import (
	"errors"
	"fmt"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Baseline is the project before the change.
type Baseline struct {
	Catalog *catalog.Catalog
	Graph   *lineage.Graph
	// Evidence may be nil.
	Evidence *evidence.Evidence
}

// Scenario is what a user asks about, tied to the sources of a baseline.
type Scenario struct {
	Change catalog.Change
	// ViewChanges are the what-if changes to views, which no catalog holds.
	ViewChanges []schema.Change
	Bindings    []Binding
	// Notes say how the schemas were read.
	Notes []string

	base    Baseline
	renames []Rename
	listed  listedChanges
}

// New starts a scenario with no change.
func New(base Baseline, renames []Rename) *Scenario { return &Scenario{base: base, renames: renames} }

// Rebase puts the scenario on another baseline, such as one with the versions that BindBaselines gives.
func (s *Scenario) Rebase(base Baseline) { s.base = base }

// BindBaselines reads the schemas of before the change, and returns them by source. after are the inputs for BindSchemas.
func (s *Scenario) BindBaselines(inputs, after []Input) (map[string]*catalog.Version, error) {
	return s.bindAll(InBaselines, inputs, hasExport(after))
}

// BindSchemas reads the new schemas, and makes them the first part of the change.
func (s *Scenario) BindSchemas(inputs []Input) (err error) {
	s.Change.Schemas, err = s.bindAll(InSchemas, inputs, true)
	return err
}

// GivenFiles are the files of the new schemas.
func (s *Scenario) GivenFiles() (files []*schemafile.File) {
	for _, version := range s.Change.Schemas {
		if version != nil {
			files = append(files, version.File)
		}
	}
	return files
}

// Input is a schema in a file or, unless Data is nil, in memory. Source may be empty.
type Input struct {
	Source, Path string
	Data         []byte
}

// Name is what messages call it.
func (in Input) Name() string {
	if in.Path == "" || in.Path == "-" {
		return "pasted text"
	}
	return in.Path
}

// Read reads it. An error names it.
func (in Input) Read() (file *schemafile.File, err error) {
	if in.Data != nil {
		file, err = schemafile.Parse(in.Data)
	} else {
		file, err = schemafile.Read(in.Path)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", in.Name(), err)
	}
	return file, nil
}

// Rename confirms or rejects a rename that was guessed.
type Rename struct {
	Source, From, To string
	Rejected         bool
}

// Binding says which source a file or the text of a change went to, and why.
type Binding struct {
	Source, File, Reason string
}

// List names a list of inputs.
type List string

// The lists.
const (
	InSchemas   List = "schemas"
	InBaselines List = "baselines"
	InChanges   List = "changes"
)

// Ambiguity is the error for an input that may be for several sources, or fits none.
type Ambiguity struct {
	// Subject is the input's name or text, and List and Index its place.
	Subject string
	List    List
	Index   int
	Reason  string
	// Candidates are ranked, the likeliest first.
	Candidates []Candidate
}

// Candidate is one source, or several with the same columns.
type Candidate struct {
	Sources []string
	Reason  string
}

func (a *Ambiguity) Error() string { return a.Subject + ": " + a.Reason }

// about says which input an error is about.
func about(err error, subject string, list List, index int) error {
	if ambiguity, ok := errors.AsType[*Ambiguity](err); ok {
		ambiguity.Subject, ambiguity.List, ambiguity.Index = subject, list, index
		return ambiguity
	}
	return fmt.Errorf("%s: %w", subject, err)
}
