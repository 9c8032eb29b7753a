//go:build unix

package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

// branch compares a commit with a work tree in which five jobs are edited, one is new, and a source has gained a column.
func (b *bench) branch() {
	s := usual
	s.jobs, s.sources = 1000, 100
	root, lines := b.generate(s)
	for _, args := range []string{"init -q", "add -A", "-c user.name=bench -c user.email=bench@example.org -c commit.gpgsign=false commit -qm jobs"} {
		b.command(root, b.peer("git"), strings.Fields(args)...)
	}
	text := func(name string) string { return string(must(os.ReadFile(filepath.Join(root, name)))) }
	for job := range 5 {
		write(root, s.jobPath(job*199), "\n"+text(s.jobPath(job*199)))
	}
	write(root, s.jobPath(s.jobs), s.job(s.jobs))
	write(root, sourcePath(0), strings.ReplaceAll(text(sourcePath(0)), "\n", ",added\n"))
	times := b.medians(11, func() {
		if report, _ := b.command(root, b.faultline, "check", ".", "--base", "HEAD"); !bytes.Contains(report, []byte("now has added")) {
			log.Fatalf("bench: the branch's change was not found:\n%s", report)
		}
	}, func() { b.command(root, b.faultline, "check", ".") })
	r := ratio(times[0], times[1])
	b.row(fmt.Sprintf("`check --base`, of 1,000 jobs (%d lines) with 7 files edited", lines), spell(times[0]), "`check`: "+spell(times[1]), fmt.Sprintf("%.2f", r), "at most 1.5", r <= 1.5)
}
