//go:build unix

package main

import (
	_ "embed"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"
)

//go:embed qualify.py
var qualifyScript string

// queries counts whole processes on both sides.
func (b *bench) queries() {
	const work = "resolving the %d TPC-DS queries"
	paths := must(filepath.Glob(filepath.Join(b.tpcds, "queries", "*.sql")))
	if len(paths) == 0 {
		b.unmeasured("resolving the TPC-DS queries", "TPCDS holds no queries")
		return
	}
	root := must(os.MkdirTemp(b.scratch, "tpcds"))
	for _, path := range append(paths, filepath.Join(b.tpcds, "schema.sql")) {
		write(root, filepath.Base(path), string(must(os.ReadFile(path))))
	}
	sound(open(root), len(paths))
	// The two take turns, since a machine's speed drifts.
	var ours, theirs []time.Duration
	for range min(5, b.runs) {
		ours = append(ours, b.medians(21, func() { b.command(root, b.faultline, "check", ".") })[0])
		theirs = append(theirs, b.medians(1, func() { b.command(root, b.peer("python"), "-c", qualifyScript, root) })[0])
	}
	b.faster(fmt.Sprintf(work, len(paths)), median(ours), "sqlglot's parse and qualify", median(theirs), 50)
}

// oneJob counts whole processes on both sides.
func (b *bench) oneJob() {
	root, _ := b.generate(usual)
	job := usual.jobPath(0)
	ours := b.medians(51, func() {
		if output, state := b.command(root, b.faultline, "check", "."); !state.Success() {
			log.Fatalf("bench: the job is not sound:\n%s", output)
		}
	})[0]
	check(os.Setenv("SPARK_LOCAL_IP", "127.0.0.1"))
	check(os.Setenv("PYSPARK_PYTHON", must(filepath.Abs(b.peer("python")))))
	check(os.Setenv("PYSPARK_SUBMIT_ARGS", "--master local[*] --conf spark.ui.enabled=false pyspark-shell"))
	// The JVM outlives Python by a moment, so only wall time takes it in.
	theirs := (&bench{runs: b.runs}).medians(3, func() { b.command(root, b.peer("python"), job) })[0]
	b.faster("one job's verdict", ours, "running it on local Spark", theirs, 1000)
}

func (b *bench) faster(work string, ours time.Duration, peer string, theirs time.Duration, least float64) {
	r := ratio(theirs, ours)
	b.row(work, spell(ours), peer+": "+spell(theirs), fmt.Sprintf("%.0f times as fast", r), fmt.Sprint("at least ", least), r >= least)
}
