package job

import (
	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Target is what a write goes into.
type Target struct {
	frame.Table
	// Format is empty where nothing states it. Own says that the job itself has made the table.
	Format string
	Own    bool
}

// TargetOf finds the columns that a table or a folder has when the job writes to it. The read says which.
func (j *Job) TargetOf(read catalog.Read) (target Target, known bool) {
	target.ID = j.sourceID(read)
	if at, own := j.Exchange.own[target.ID]; own && j.Exchange.published[at].hasSchema() && !j.Exchange.published[at].Partial {
		made := j.Exchange.published[at]
		target.Columns, target.Format, target.Own = made.written.Columns, made.Format, true
		return target, made.guess == frame.Guess{}
	}
	switch defined := j.Tables.Definition(target.ID); {
	case read.Table != "" && defined != nil:
		read, target.Format = *defined, j.Tables.Format(target.ID)
	case read.Table != "" && j.Catalog.IsStored(target.ID):
	case read.Table != "" || !j.Catalog.HoldsDelta(read):
		return target, false
	}
	answer := j.Catalog.Read(read)
	j.guesses[target.ID] = j.guesses[target.ID].Or(j.guessOf(read, answer, nil))
	if len(j.Exchange.lookup(definitionID(target.ID))) > 1 {
		j.guesses[target.ID] = frame.Wholly("several jobs define " + target.ID)
	}
	target.Columns = answer.Columns
	return target, !answer.Open
}

// Former gives the columns that a step's result had before the change, if that was as open as a frame is now.
// The code runs today, so they are what the step's target takes.
func (j *Job) Former(step *lineage.Step, now *frame.Frame) (columns []schema.Column, known bool) {
	if j.Before == nil {
		return nil, false
	}
	was := j.Before.Step(step.ID)
	if was == nil || was.Result == nil || was.Result.Open() != now.Open() || was.Exposure != nil || frame.IsBlind(was.Result) || now.Blind() || !now.Complete() {
		return nil, false
	}
	for _, column := range was.Result.Columns() {
		columns = append(columns, schema.Column{Name: column.Name, Type: column.Type})
	}
	return columns, true
}

// Keeping returns written rows as a table has them that keeps some columns, with nulls where the rows lack them.
func (p *Output) Keeping(columns []schema.Column) *Output {
	kept, written := *p, *p.written
	written.Columns, written.Absent, kept.names, kept.written = columns[:len(columns):len(columns)], nil, nil, &written
	for _, column := range p.written.Columns {
		if catalog.Index(columns, column.Name) < 0 {
			written.Columns = append(written.Columns, column)
		}
	}
	for _, column := range written.Columns {
		kept.names = append(kept.names, column.Name)
	}
	return &kept
}

// IsDescribed reports whether a column comes from a source whose columns are known from more than code.
func (j *Job) IsDescribed(attr *frame.Attr) bool {
	return len(attr.Origins) > 0 && j.described[attr.Origins[0].Node]
}
