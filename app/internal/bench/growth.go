//go:build unix

package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"runtime"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/canvas/scene"
)

func open(root string) *analysis.Project {
	return must(analysis.Open(context.Background(), root, analysis.Options{}))
}

// sound checks a project, and makes sure that all of it was followed: giving up is fast too.
func sound(project *analysis.Project, pipelines int) *analysis.Result {
	result := must(project.Check(context.Background(), analysis.Request{}))
	if result.Status != lineage.OK || len(result.Graph.Pipelines) < pipelines {
		log.Fatalf("bench: %d of %d pipelines were found, and they are %s: %.600s",
			len(result.Graph.Pipelines), pipelines, result.Status, fmt.Sprint(result.Graph.Findings, result.Problems))
	}
	return result
}

// workbench is an open project, to which a user makes one change after another.
type workbench struct {
	shape
	project *analysis.Project
	changes int
}

func (b *bench) workbench(jobs, sources int) (w *workbench, lines int) {
	w = &workbench{shape: usual}
	w.jobs, w.sources = jobs, sources
	root, lines := b.generate(w.shape)
	w.project = open(root)
	return w, lines
}

// changeSchema gives some source a file in which a needed column has another name.
func (w *workbench) changeSchema() {
	w.changes++
	input := analysis.Input{Source: sourcePath(w.changes % w.sources), Data: []byte(strings.Replace(w.source(), ",c1,", ",first,", 1))}
	if result := must(w.project.Check(context.Background(), analysis.Request{Schemas: []analysis.Input{input}})); result.Status != lineage.Broken {
		log.Fatalf("bench: a lost column leaves the project %s", result.Status)
	}
}

// changeFile saves some job with another step, which no earlier version had.
func (w *workbench) changeFile() {
	w.changes++
	number := w.changes * 7 % w.jobs
	column := "ratio" + strings.Repeat("x", 1+w.changes/w.jobs) + fmt.Sprint(w.changes)
	write(w.project.Root(), w.jobPath(number), strings.Replace(w.job(number), "ratio", column, 1))
	w.project = must(w.project.Reload(context.Background()))
	sound(w.project, w.jobs)
}

func (b *bench) recheck() {
	w, lines := b.workbench(1000, 100)
	times := b.medians(31, func() { sound(open(w.project.Root()), w.jobs) }, w.changeSchema, w.changeFile)
	opening := times[0]
	for i, took := range times[1:] {
		r := ratio(took, opening)
		b.row(fmt.Sprintf("a recheck after %s changes, of 1,000 jobs (%d lines) on 100 sources", []string{"one source's schema", "one file"}[i], lines),
			spell(took), "opening it: "+spell(opening), fmt.Sprintf("%.3f", r), "at most 0.05", r <= 0.05)
	}
}

func memory() (stats runtime.MemStats) {
	runtime.GC() // Pools are emptied in two turns.
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return stats
}

// scaling takes all the bytes that are allocated for the memory, since the peak
// depends on when the collector runs. For the same reason the usual size runs ten
// times in a row: once, it would be over before the first collection.
func (b *bench) scaling() {
	for _, series := range []struct {
		name string
		size int
		set  func(s *shape, size int)
	}{
		{"lines in a file", 1000, func(s *shape, size int) { s.lines = size }},
		{"files", 200, func(s *shape, size int) { s.jobs = size }},
		{"pipelines in a file", 30, func(s *shape, size int) { s.pipelines = size }},
		{"stages in a pipeline", 100, func(s *shape, size int) { s.stages = size }},
		{"columns", 1000, func(s *shape, size int) { s.columns = size }},
	} {
		var works []func()
		var allocated [2]uint64
		for i, size := range []int{series.size, 10 * series.size} {
			s := usual
			s.jobs = 6
			series.set(&s, size)
			root, _ := b.generate(s)
			works = append(works, func() {
				for range 10 * series.size / size {
					sound(open(root), s.jobs*s.pipelines)
				}
			})
			before := memory().TotalAlloc
			sound(open(root), s.jobs*s.pipelines)
			allocated[i] = memory().TotalAlloc - before
		}
		times := b.medians(21, works...)
		times[0] /= 10
		slower, larger := ratio(times[1], times[0]), float64(allocated[1])/float64(allocated[0])
		b.row(fmt.Sprintf("ten times the %s (%d)", series.name, 10*series.size), spell(times[1])+", "+megabytes(allocated[1]),
			fmt.Sprintf("%d: %s, %s", series.size, spell(times[0]), megabytes(allocated[0])),
			fmt.Sprintf("%.1f, %.1f", slower, larger), "at most 12", slower <= 12 && larger <= 12)
	}
}

func (b *bench) flatMemory() {
	w, _ := b.workbench(200, 20)
	var live []uint64
	for _, rechecks := range []int{100, 1000} {
		for w.changes < rechecks {
			w.changeSchema()
			w.changeFile()
		}
		live = append(live, memory().HeapAlloc)
	}
	runtime.KeepAlive(w)
	r := float64(live[1]) / float64(live[0])
	b.row("the live heap after 1,000 rechecks of 200 jobs", fmt.Sprintf("%.1f MB", float64(live[1])/(1<<20)),
		fmt.Sprintf("after 100: %.1f MB", float64(live[0])/(1<<20)), fmt.Sprintf("%.2f", r), "at most 1.1", r <= 1.1)
}

// series measures the sizes that the tool which Faultline replaces published figures for.
func (b *bench) series() {
	fmt.Print("\n| lines | files | pipelines | stages in each | extract | draw a PNG | `dot -Tpng` of the same graph |\n|---|---|---|---|---|---|---|\n")
	for _, size := range [][4]int{{125, 1, 1, 10}, {510, 1, 1, 10}, {1020, 1, 1, 10}, {125, 3, 1, 10}, {125, 5, 1, 10}, {125, 1, 3, 10}, {125, 1, 5, 10}, {125, 1, 1, 30}, {125, 1, 1, 50}} {
		s := usual
		s.lines, s.jobs, s.pipelines, s.stages, s.languages = size[0], size[1], size[2], size[3], []language{java}
		root, lines := b.generate(s)
		result := sound(open(root), s.jobs*s.pipelines)
		var dot bytes.Buffer
		must(scene.Export(&dot, scene.DOT, result, scene.Options{}, false))
		write(b.scratch, "graph.dot", dot.String())
		times := b.medians(3,
			func() { sound(open(root), s.jobs*s.pipelines) },
			func() { must(scene.Export(io.Discard, scene.PNG, result, scene.Options{}, false)) },
			func() { b.command(b.scratch, b.peer("dot"), "-Tpng", "graph.dot") })
		fmt.Printf("| %d | %d | %d | %d | %s | %s | %s |\n", lines, s.jobs, s.jobs*s.pipelines, s.stages, spell(times[0]), spell(times[1]), spell(times[2]))
	}
}
