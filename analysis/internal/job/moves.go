package job

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
)

// A job often writes under one name, and then gives the result another:
//
//	dbutils.fs.mv(staging, final, recurse=True)
//	spark.sql("ALTER TABLE orders_new RENAME TO orders")

// movers are the functions of dbutils, Hadoop, java.nio, os and shutil that take a path and where it is to go.
var movers = words.Of(`mv cp move copy copy2 copyfile copytree rename replace copyFromLocalFile moveFromLocalFile`)

// noteMove follows such a call, if a job has written the first path.
func (j *Job) noteMove(c *eval.Call) {
	if !movers[c.Name] || len(c.Args) < 2 {
		return
	}
	from, to := c.M.Text(c.Args[0], c.Whole), c.M.Text(c.Args[1], c.Whole)
	if from.S == eval.Hole || strings.ContainsAny(from.S, "./") {
		j.republish(j.Catalog.PathID(from.Spelt(), j.File), j.Catalog.PathID(to.Spelt(), j.File))
	}
}

// republish gives the rows that were last written under one id another.
func (j *Job) republish(from, to string) {
	if writers := j.Exchange.lookup(from); len(writers) > 0 && writers[len(writers)-1].written != nil && from != to {
		j.PublishRows(writers[len(writers)-1].under(to))
	}
}

// under returns the same rows with another id.
func (p *Output) under(id string) *Output {
	twin := *p
	twin.ID, twin.copies = id, slices.Clone(p.copies)
	for i := range twin.copies {
		twin.copies[i].Target = id
	}
	return &twin
}
