//go:build !nogui

package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"faultline/analysis/lineage"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
)

// pipelineList is the left pane: the verdict, and the jobs and datasets, with a filter over them.
type pipelineList struct {
	*listPage
	root, summary *fyne.Container
	filter        *widgets.Field
	filterBar     widgets.Object
	summed        memo[*viewmodel.Digest]
}

func newPipelineList(w *Window) *pipelineList {
	p := &pipelineList{listPage: newListPage(w, pipelineRows), summary: widgets.Stack()}
	p.filter = widgets.NewField("Filter by name or column")
	p.filter.Steers = p.list
	p.filter.OnChanged = func(text string) { w.session.Look(func(v *session.View) { v.Filter = text }) }
	p.filterBar = widgets.Inset(8, 10, 2, 10, p.filter)
	p.root = widgets.Column(0, p.summary, widgets.Rule(), p.filterBar, widgets.Grow(p.list))
	return p
}

func (p *pipelineList) draw(state session.State) {
	if p.summed.changed(state.Digest) {
		widgets.Fill(p.summary, summary(state.Digest))
		widgets.SetShown(p.filterBar, len(state.Digest.Graph.Pipelines) > 0)
		widgets.Arrange(p.root)
	}
	if p.filter.Text != state.View.Filter { // Another project has been opened.
		p.filter.Text = state.View.Filter
		p.filter.Refresh()
	}
	p.listPage.draw(state)
}

// barColors are lighter than those of the same verdicts' text.
var barColors = map[lineage.Status]theme.Color{lineage.Unknown: theme.Faint, lineage.Changed: theme.Yellow}

func summary(d *viewmodel.Digest) widgets.Object {
	counts := widgets.Flow(8)
	for _, status := range viewmodel.Verdicts {
		if n := d.Tally[status]; n > 0 {
			counts.Add(widgets.Line(4, widgets.BigIcon(theme.Of(status).Mark, theme.Of(status).Color, 13), widgets.Note(fmt.Sprintf("%d %s", n, agreeing(d.Word(status), n))).Rigid()))
		}
	}
	bar := widgets.Draw(fyne.NewSize(24, 5), func(size fyne.Size) []widgets.Object {
		var pieces []widgets.Object
		var x float32
		for _, status := range viewmodel.Verdicts {
			if n := d.Tally[status]; n > 0 {
				width := (size.Width + 2) * float32(n) / float32(d.Total)
				fill := cmp.Or(barColors[status], theme.Of(status).Color)
				piece := widgets.Surface{Fill: fill, Radius: 2}.Rectangle(fyne.NewSize(max(width-2, 2), size.Height))
				piece.Move(fyne.NewPos(x, 0))
				pieces, x = append(pieces, piece), x+width
			}
		}
		return pieces
	})
	veto := only(d.Vetoed(), widgets.Line(4, widgets.BigIcon(theme.Block, theme.Red, 13), widgets.Note("vetoed by the policy").In(theme.Red)))
	return widgets.Pad(margin, 12, widgets.Column(8, widgets.Text(viewmodel.Sentence(d.Headline())).Sized(theme.Large).Bold().Wrapped(), bar, counts, veto))
}

// agreeing makes "2 break" of "breaks".
func agreeing(word string, n int) string {
	if n == 1 {
		return word
	}
	return strings.TrimSuffix(word, "s")
}

func pipelineRows(w *Window, state session.State) []widgets.Row {
	const screenful = 16
	var rows []widgets.Row
	jobs := byJob(state)
	for _, job := range jobs {
		rows = append(rows, w.jobRows(state, job, len(jobs))...)
	}
	// Many jobs would push the datasets out of sight.
	jobsOpen := len(jobs) <= screenful || state.View.AffectedOnly
	datasets, found := w.datasetRows(state)
	return append(w.group(state, either(state.Digest.Noun == "job", "Jobs", "Pipelines"), either(state.Digest.Noun == "job", len(jobs), len(slices.Concat(jobs...))), jobsOpen, rows),
		w.group(state, "Datasets", found, true, datasets)...)
}

// group puts rows under a title that folds them away.
func (w *Window) group(state session.State, title string, count int, atFirst bool, rows []widgets.Row) []widgets.Row {
	if count == 0 {
		return nil
	}
	key := fmt.Sprint("list/", title, atFirst)
	open := state.View.Folds.Open(key, atFirst)
	head := w.foldRow(key, open, func() widgets.Object {
		return across(caption(title), widgets.Grow(widgets.Note(strconv.Itoa(count)).Sized(theme.Tiny)), chevron(open))
	})
	return append([]widgets.Row{gap(6), head}, either(open, rows, nil)...)
}

// byJob groups the pipelines on show, with the gravest jobs first.
func byJob(state session.State) [][]*lineage.Pipeline {
	var jobs [][]*lineage.Pipeline
	index := map[string]int{}
	for _, pipeline := range state.Digest.Graph.Pipelines {
		spared := pipeline.Status == lineage.OK || pipeline.Status == lineage.NoSchema
		if state.View.AffectedOnly && spared || !viewmodel.Holds(pipeline.Job+" "+pipeline.Name, state.View.Filter) {
			continue
		}
		if _, ok := index[pipeline.Job]; !ok {
			index[pipeline.Job], jobs = len(jobs), append(jobs, nil)
		}
		jobs[index[pipeline.Job]] = append(jobs[index[pipeline.Job]], pipeline)
	}
	slices.SortStableFunc(jobs, func(a, b []*lineage.Pipeline) int {
		return slices.Index(viewmodel.Verdicts, viewmodel.Worst(a)) - slices.Index(viewmodel.Verdicts, viewmodel.Worst(b))
	})
	return jobs
}

func (w *Window) jobRows(state session.State, job []*lineage.Pipeline, jobs int) []widgets.Row {
	const few = 40 // pipelines that can be taken in at a glance
	var rows []widgets.Row
	name, grouped := job[0].Job, jobs > 1 && len(job) > 1
	if grouped {
		key, status := "job/"+name, viewmodel.Worst(job)
		holdsSelection := slices.ContainsFunc(job, func(p *lineage.Pipeline) bool { return pipelineRef(p) == state.Selection.Ref })
		open := state.View.Folds.Open(key, len(state.Digest.Graph.Pipelines) <= few || holdsSelection)
		rows = append(rows, w.foldRow(key, open, func() widgets.Object {
			return across(chevron(open), widgets.Grow(widgets.Text(state.Digest.JobLabel(name)).Ends()), widgets.Note(share(job, status)).Rigid(), only(!open, mark(status)))
		}))
		if !open {
			return rows
		}
	}
	for _, pipeline := range job {
		label := state.Digest.Label(pipeline, grouped || jobs == 1)
		if !grouped && jobs > 1 && pipeline.Kind == lineage.DataFrame {
			label = state.Digest.JobLabel(name)
		}
		rows = append(rows, w.inspecting(state, pipelineRef(pipeline), func() widgets.Object {
			return across(only(grouped, widgets.Sized(8, 0)), mark(pipeline.Status), widgets.Grow(widgets.Text(label).Ends()))
		}))
	}
	return rows
}

// share counts a job's pipelines, and those among them with its gravest verdict.
func share(job []*lineage.Pipeline, worst lineage.Status) string {
	others := slices.DeleteFunc(slices.Clone(job), func(p *lineage.Pipeline) bool { return p.Status == worst })
	if len(others) == 0 {
		return strconv.Itoa(len(job))
	}
	return fmt.Sprintf("%d of %d", len(job)-len(others), len(job))
}
