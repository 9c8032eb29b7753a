package analysis

import (
	"cmp"
	"slices"

	"faultline/analysis/internal/input/settings"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
)

// Question is a fact that would settle some of the unknown findings that a change brings.
type Question struct {
	Text     string
	Findings []lineage.Finding
	// Jobs counts those whose impact it bears on.
	Jobs int
	// Answers are those that faultline.toml can hold. There may be none.
	Answers []Answer
}

// Answer is one that Project.Record can write down.
type Answer struct {
	// Label is a few words, for a button.
	Label string
	entry settings.Addition
}

// Questions lists what would settle the unknown impacts, those that settle most first.
func (r *Result) Questions() []Question {
	var questions []Question
	at, jobs := map[string]int{}, map[[2]string]bool{}
	for _, f := range r.Graph.Findings {
		if !f.Brought() || f.Status != lineage.Unknown || f.Question == "" {
			continue
		}
		if _, asked := at[f.Question]; !asked {
			at[f.Question], questions = len(questions), append(questions, Question{Text: f.Question})
		}
		q := &questions[at[f.Question]]
		if q.Findings = append(q.Findings, f); q.Answers == nil {
			q.Answers = r.answersTo(f)
		}
		for _, id := range f.Pipelines {
			if p := r.Graph.Pipeline(id); p != nil && !jobs[[2]string{f.Question, p.Job}] {
				jobs[[2]string{f.Question, p.Job}] = true
				q.Jobs++
			}
		}
	}
	slices.SortStableFunc(questions, func(a, b Question) int { return cmp.Or(b.Jobs-a.Jobs, len(b.Findings)-len(a.Findings)) })
	return questions
}

func (r *Result) answersTo(f lineage.Finding) []Answer {
	holders, column := r.mayHave(f)
	fact := func(has bool, sources ...string) (entry settings.Addition) {
		for _, source := range sources {
			entry.Facts = append(entry.Facts, settings.Fact{Source: source, Column: column, Has: has})
		}
		return entry
	}
	var answers []Answer
	switch {
	case len(holders) == 1:
		return []Answer{{"Yes", fact(true, holders...)}, {"No", fact(false, holders...)}}
	case len(holders) > 1:
		for _, source := range holders {
			name, _ := DatasetName(source)
			answers = append(answers, Answer{name + " does", fact(true, source)})
		}
		return append(answers, Answer{"None does", fact(false, holders...)})
	case f.Rule == rule.Escaped || f.Rule == rule.SameDataset:
		accepted := settings.Suppression{Rule: f.Rule, File: f.At.File, Source: f.Source, Column: f.Column, Reason: "asked " + f.Question + " No."}
		return []Answer{{"No", settings.Addition{Suppress: []settings.Suppression{accepted}}}}
	}
	return nil
}

// mayHave gives the sources of which a finding asks whether they have a column.
func (r *Result) mayHave(f lineage.Finding) (sources []string, column string) {
	if f.Change != nil && f.Change.Tentative {
		return []string{f.Change.Source}, f.Change.Column
	}
	step := r.Graph.Step(f.Step)
	if step == nil || f.Rule != rule.Undecided && f.Rule != rule.MissingColumn {
		return nil, ""
	}
	for _, read := range step.Reads {
		switch {
		case !read.Asked || !words.Same(read.Name, f.Column):
		case read.Undecided != nil && read.Undecided.Step == "":
			return read.Undecided.Sources, read.Name
		case r.Graph.Source(read.From.Node) != nil:
			return []string{read.From.Node}, read.Name
		}
	}
	return nil, ""
}

// Record adds an answer to the project's faultline.toml, and leaves the rest of it as it is. It counts from the next Reload.
func (p *Project) Record(answer Answer) error { return settings.Add(p.Root(), answer.entry) }

// Exclude adds a folder or a file of the project to what its faultline.toml leaves out. It counts from the next Reload.
func (p *Project) Exclude(path string) error {
	return settings.Add(p.Root(), settings.Addition{Exclude: path})
}
