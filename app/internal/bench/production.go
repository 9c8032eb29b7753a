//go:build unix

package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/app/internal/gc"
)

// team is a team's repository, with what a check of it takes.
type team struct {
	name, root string
	took       time.Duration
	peak       uint64
}

// production measures the teams' repositories that the labels name, once each.
func (b *bench) production() {
	const work = "a `check` of each of the teams' repositories"
	teams, lacking := b.listTeams()
	if lacking != "" {
		b.unmeasured(work, lacking)
		return
	}
	var ours, theirs time.Duration
	for _, t := range teams {
		times := b.medians(1,
			func() { _, state := b.command(t.root, b.faultline, "check", "."); t.peak = peakOf(state) },
			func() { b.command(t.root, b.peer("ast-grep"), "scan", "--inline-rules", astGrepRules, ".") })
		t.took, ours, theirs = times[0], ours+times[0], theirs+times[1]
	}
	r := ratio(ours, theirs)
	b.row(fmt.Sprintf("%s (%d)", work, len(teams)), spell(ours), "`ast-grep scan`: "+spell(theirs), fmt.Sprintf("%.2f", r), "at most 2", r <= 2)
	largest := slices.MaxFunc(teams, func(x, y *team) int { return cmp.Compare(x.peak, y.peak) })
	b.row("the highest peak among them, in "+largest.name, megabytes(largest.peak), "", "", "at most 700 MB", largest.peak <= 700<<20)
	for _, t := range teams {
		if t.name == "overwatch" || t.name == "openalex-walden" {
			took := b.medians(1, func() { b.command(t.root, b.faultline, "needs", ".") })[0]
			r := ratio(took, t.took)
			b.row("`needs` on "+t.name, spell(took), "`check`: "+spell(t.took), fmt.Sprintf("%.2f", r), "at most 2", r <= 2)
		}
	}
	b.slowest = slices.SortedFunc(slices.Values(teams), func(x, y *team) int { return cmp.Compare(y.took, x.took) })[:min(5, len(teams))]
}

func (b *bench) listTeams() (teams []*team, lacking string) {
	text, err := os.ReadFile(b.labels)
	if err != nil {
		return nil, "LABELS cannot be read"
	}
	var labels []struct{ Repo string }
	check(json.Unmarshal(text, &labels))
	for _, label := range labels {
		root := filepath.Join(b.teams, strings.Replace(label.Repo, "/", "+", 1))
		if _, err := os.Stat(root); err != nil {
			return nil, "TEAMS lacks " + label.Repo
		}
		if !slices.ContainsFunc(teams, func(t *team) bool { return t.root == root }) {
			teams = append(teams, &team{name: filepath.Base(label.Repo), root: root})
		}
	}
	return teams, ""
}

func peakOf(state *os.ProcessState) uint64 {
	peak := uint64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak <<= 10
	}
	return peak
}

// openWindow does to a copy of each of the slowest what a user of the window does: a what-if, and a save in each language.
func (b *bench) openWindow() {
	b.undoRelax()
	defer gc.Relax()
	for _, t := range b.slowest {
		root := must(os.MkdirTemp(b.scratch, "window"))
		for _, f := range list(filepath.Dir(t.root), []string{filepath.Base(t.root)}) {
			write(root, f.path, string(must(os.ReadFile(filepath.Join(filepath.Dir(t.root), f.path)))))
		}
		var project *analysis.Project
		var result *analysis.Result
		recheck := func(request analysis.Request) { result = must(project.Check(context.Background(), request)) }
		opening := b.medians(1, func() { project = open(filepath.Join(root, filepath.Base(t.root))); recheck(analysis.Request{}) })[0]
		var works []func()
		for _, p := range typical(result.Graph) {
			works = append(works, func() {
				write(project.Root(), p.At.File, string(must(os.ReadFile(filepath.Join(project.Root(), p.At.File))))+"\n")
				project = must(project.Reload(context.Background()))
				recheck(analysis.Request{})
			})
		}
		need := typical(result.Graph)[0].Needs[0]
		works = append(works, func() {
			recheck(analysis.Request{Changes: []string{fmt.Sprintf("drop %s:`%s`", need.Node, need.Column)}})
		})
		times := b.medians(1, works...)
		save, whatIf := slices.Max(times[:len(times)-1]), times[len(times)-1]
		b.row("a what-if and a saved file in "+t.name, spell(whatIf)+", "+spell(save), "opening it: "+spell(opening),
			fmt.Sprintf("%.2f, %.2f", ratio(whatIf, opening), ratio(save, opening)), "at most 0.1", ratio(max(whatIf, save), opening) <= 0.1)
	}
}

// typical picks the middle one of the programs' pipelines that need a column of a named source, and that of the SQL files'.
func typical(g *lineage.Graph) (picked []*lineage.Pipeline) {
	for _, inSQL := range []bool{false, true} {
		all := slices.DeleteFunc(slices.Clone(g.Pipelines), func(p *lineage.Pipeline) bool {
			return len(p.Needs) == 0 || strings.ContainsAny(p.Needs[0].Node, "{[ ") || strings.HasSuffix(p.At.File, ".sql") != inSQL
		})
		if len(all) > 0 {
			picked = append(picked, all[len(all)/2])
		}
	}
	return picked
}
