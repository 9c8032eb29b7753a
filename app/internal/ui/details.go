//go:build !nogui

package ui

import (
	"fmt"
	"slices"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/session"
	"faultline/app/internal/theme"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/widgets"
	"faultline/canvas/scene"
)

// inspector gathers the rows that describe the selection.
type inspector struct {
	*Window
	*viewmodel.Digest
	folds *session.Folds
	ref   scene.Ref
	rows  []widgets.Row
}

var kindGlyphs = map[scene.Kind]theme.Glyph{
	scene.Source: theme.Table, scene.Step: theme.Step, scene.Pipeline: theme.Pipeline, scene.Job: theme.File,
	scene.Shared: theme.Pipeline, scene.Run: theme.Step, scene.Folder: theme.Folder,
}

func glyphOf(ref scene.Ref) theme.Glyph {
	return either(ref.Column != "", theme.Column, kindGlyphs[ref.Kind])
}

func detailRows(w *Window, state session.State) []widgets.Row {
	ref := state.Selection.Ref
	thing, ok := state.Digest.Thing(ref)
	if !ok {
		return []widgets.Row{widgets.Static(emptyState(theme.Step, theme.Faint, "Nothing is selected",
			"Click a step to see its parameters and columns, or a column to follow it through the project."))}
	}
	in := &inspector{Window: w, Digest: state.Digest, folds: state.View.Folds, ref: ref}
	in.header(thing)
	switch {
	case ref.Column != "":
		in.column(lineage.Port{Node: ref.ID, Column: ref.Column}, state.Story)
	case ref.Kind == scene.Step:
		in.step(in.Graph.Step(ref.ID))
	case ref.Kind == scene.Source:
		in.dataset(in.Dataset(ref.ID))
	case ref.Kind == scene.Pipeline:
		in.pipeline(in.Graph.Pipeline(ref.ID))
	case ref.Kind == scene.Folder:
		in.rows = append(in.rows, block(widgets.Flow(6, widgets.Chosen.Button(theme.Pipeline, "Draw Its Jobs", func() { w.session.Reveal(ref) }),
			only(ref.ID != ".", widgets.Plain.Button(theme.Block, "Exclude It", func() { w.session.Exclude(ref.ID) })))))
		in.jobs("Jobs", viewmodel.ByJob(nil, in.Folder(ref.ID).Pipelines))
	case ref.Kind == scene.Job:
		in.pipelines("Pipelines", in.Job(ref.ID))
	default:
		in.pipelines("In pipelines", in.Graph.PipelinesOf(ref.ID))
	}
	return in.rows
}

func (in *inspector) header(thing viewmodel.Thing) {
	name := either(in.ref.Column != "", viewmodel.Visible(thing.Name), thing.Name)
	kind := either(in.ref.Column != "", "column", either(in.ref.Kind == scene.Source, "dataset", string(in.ref.Kind)))
	if thing.Within != "" {
		kind += "  ·  " + thing.Within
	}
	ref := in.ref
	in.rows = append(in.rows, gap(8), block(
		widgets.Line(8, widgets.Grow(widgets.Text(name).Sized(theme.Heading).Bold().Wrapped()), only(thing.Status != "", verdictTag(in.Digest, thing.Status))),
		widgets.Line(6, widgets.BigIcon(glyphOf(ref), theme.Muted, 14), widgets.Note(kind).Tail()),
		widgets.Inset(4, 0, 0, 0, widgets.Flow(6,
			only(!thing.At.IsZero(), widgets.Plain.Button(theme.External, "Open in Editor", func() { in.edit(thing.At) })),
			only(len(in.whatIfs(ref)) > 0, in.menuButton(widgets.Plain, theme.Flask, "What if", func() menuItems { return in.items(in.whatIfs(ref)) }))))))
}

// section adds a titled group of rows, unless there are none.
func section[T any](in *inspector, title string, items []T, row func(T) widgets.Row) {
	if len(items) > 0 {
		in.rows = append(in.rows, heading(title))
	}
	for i, item := range items {
		next := row(item)
		next.Key = fmt.Sprint(keyOf(in.ref), title, i)
		in.rows = append(in.rows, next)
	}
}

func (in *inspector) findings(about func(*lineage.Finding) bool) {
	const most = 20
	found := slices.DeleteFunc(in.Findings(), func(f *lineage.Finding) bool { return !f.Open() || !about(f) })
	title := either(len(found) > most, fmt.Sprintf("First %d of %d findings", most, len(found)), "Findings")
	section(in, title, found[:min(len(found), most)], func(f *lineage.Finding) widgets.Row {
		return widgets.Row{Open: func() { in.session.ShowFinding(f) }, Build: func() widgets.Object {
			return widgets.Pad(margin, 5, widgets.TopLine(7, mark(f.Status), widgets.Grow(widgets.Text(in.Short(f.Message)).Wrapped())))
		}}
	})
}

func (in *inspector) pipelines(title string, pipelines []*lineage.Pipeline) {
	section(in, title, pipelines, func(p *lineage.Pipeline) widgets.Row {
		return in.linkRow(pipelineRef(p), func() widgets.Object { return across(mark(p.Status), widgets.Text(p.Name).Ends()) })
	})
}

func (in *inspector) stepRow(step *lineage.Step, aside string) widgets.Row {
	return in.linkRow(scene.Ref{Kind: scene.Step, ID: step.ID}, func() widgets.Object {
		return across(mark(step.Status), widgets.Grow(widgets.Text(step.Kind)), widgets.Note(aside).Tail())
	})
}

func (in *inspector) columnRow(port lineage.Port, name string, of schema.Type, tag widgets.Object) widgets.Row {
	return in.linkRow(in.RefOf(port), func() widgets.Object {
		return across(widgets.Grow(widgets.Line(6, columnName(name), tag)), typeName(of))
	})
}

func (in *inspector) portRow(port lineage.Port) widgets.Row {
	return in.linkRow(in.RefOf(port), func() widgets.Object {
		return across(widgets.Grow(columnName(port.Column)), widgets.Note(in.Short(port.Node)).Tail())
	})
}

func (in *inspector) step(step *lineage.Step) {
	in.findings(func(f *lineage.Finding) bool { return f.Step == step.ID })
	if step.Inferred {
		in.rows = append(in.rows, block(note("This stage is not one of Spark's own. Its columns were taken from the names of its setters.")))
	}
	section(in, "Columns in", distinctReads(step.Reads), func(read lineage.Read) widgets.Row {
		tag := quietTag(read.Use != lineage.UseValue && read.Use != lineage.UseFeature && read.Use != "", string(read.Use))
		if read.Missing {
			tag = widgets.Tag("missing", theme.Red, theme.RedTint)
		}
		return in.columnRow(read.From, read.Name, read.Type, tag)
	})
	section(in, "Columns out", step.Writes, func(write lineage.Write) widgets.Row {
		return in.columnRow(lineage.Port{Node: step.ID, Column: write.Name}, write.Name, write.Type, nil)
	})
	section(in, "Parameters", step.Params, func(param lineage.Param) widgets.Row {
		return block(widgets.TopLine(8, widgets.Sized(110, 0, widgets.Text(param.Name).In(theme.Muted)), widgets.Grow(widgets.Mono(param.Value).Wrapped())))
	})
	in.pipelines("In pipelines", in.Graph.PipelinesOf(step.ID))
	if step.Result != nil {
		in.frame(step.Result)
	}
}

func distinctReads(reads []lineage.Read) []lineage.Read {
	seen := map[[2]string]bool{}
	return slices.DeleteFunc(slices.Clone(reads), func(read lineage.Read) bool {
		key := [2]string{read.Name, string(read.Use)}
		again := seen[key]
		seen[key] = true
		return again
	})
}

// frame lists every column that leaves a step, once the user asks for it.
func (in *inspector) frame(shape lineage.Shape) {
	open := in.folds.Open("frame", false)
	in.rows = append(in.rows, gap(10), in.foldRow("frame", open, func() widgets.Object {
		return across(widgets.Grow(caption("The whole frame after this step")), chevron(open))
	}))
	if !open {
		return
	}
	for _, column := range shape.Columns() {
		in.rows = append(in.rows, in.columnRow(column.From, column.Name, column.Type, nil))
	}
	if shape.Open() {
		in.rows = append(in.rows, block(widgets.Note("and others that cannot be read from the source")))
	}
}

func (in *inspector) dataset(dataset *viewmodel.Dataset) {
	switch source := in.Graph.Source(dataset.ID); {
	case source == nil:
	case source.Open:
		in.rows = append(in.rows, block(widgets.Note("These are the columns that the code shows it to have. There may be others.").Wrapped(),
			widgets.Flow(6, widgets.Plain.Button(theme.Drop, "Load Its Schema…", func() { in.loadSchemaFor(source.ID) }))))
	default:
		in.rows = append(in.rows, block(widgets.Note("Columns from: "+in.Short(source.Origin)).Wrapped()))
	}
	in.findings(func(f *lineage.Finding) bool { return f.Source == dataset.ID })
	in.jobs("Written by", dataset.Writers)
	in.jobs("Read by", dataset.Readers)
	section(in, viewmodel.Count(len(dataset.Columns), "column"), dataset.Columns, func(column schema.Column) widgets.Row {
		return in.columnRow(lineage.Port{Node: dataset.ID, Column: column.Name}, column.Name, column.Type, nil)
	})
}

// jobs lists those of some pipelines.
func (in *inspector) jobs(title string, pipelines []*lineage.Pipeline) {
	section(in, title, pipelines, func(p *lineage.Pipeline) widgets.Row {
		return in.linkRow(scene.Ref{Kind: scene.Job, ID: p.Job}, func() widgets.Object {
			return across(mark(viewmodel.Worst(in.Job(p.Job))), widgets.Text(in.JobLabel(p.Job)).Ends())
		})
	})
}

func (in *inspector) pipeline(pipeline *lineage.Pipeline) {
	in.findings(func(f *lineage.Finding) bool { return slices.Contains(f.Pipelines, pipeline.ID) })
	section(in, "Steps", pipeline.Steps, func(step *lineage.Step) widgets.Row { return in.stepRow(step, viewmodel.Where(step.At)) })
	section(in, "Needs", pipeline.Needs, in.portRow)
}

func (in *inspector) column(port lineage.Port, story *session.Story) {
	of, origins := in.Column(port)
	if of.Known() {
		in.rows = append(in.rows, heading("Type"), block(widgets.Mono(of.String()).Wrapped()))
	}
	in.findings(func(f *lineage.Finding) bool { return f.Column == port.Column && f.Source == port.Node })
	if in.IsPlatform() {
		in.rows = append(in.rows, in.storyRows(story)...)
	}
	section(in, "Computed from", origins, in.portRow)
	readers := in.Readers(port)
	section(in, "Read by", readers, func(reader viewmodel.Reader) widgets.Row { return in.stepRow(reader.Step, viewmodel.Where(reader.At)) })
	if len(readers) == 0 {
		in.rows = append(in.rows, gap(8), block(note("No step reads this column by name.")))
	}
	if in.pipelines("Reaches", in.Reached(port)); !in.IsPlatform() {
		in.rows = append(in.rows, in.storyRows(story)...)
	}
}
