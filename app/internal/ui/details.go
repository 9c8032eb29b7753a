//go:build !nogui

package ui

import (
	"fmt"
	"slices"

	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/app/internal/digest"
	"faultline/app/internal/kit"
	"faultline/app/internal/look"
	"faultline/app/internal/session"
	"faultline/canvas/scene"
)

// inspector gathers the rows that describe the selection.
type inspector struct {
	*Window
	*digest.Digest
	folds *session.Folds
	ref   scene.Ref
	rows  []kit.Row
}

var kindGlyphs = map[scene.Kind]look.Glyph{
	scene.Source: look.Table, scene.Step: look.Step, scene.Pipeline: look.Pipeline, scene.Job: look.File,
	scene.Shared: look.Pipeline, scene.Run: look.Step,
}

func glyphOf(ref scene.Ref) look.Glyph {
	return either(ref.Column != "", look.Column, kindGlyphs[ref.Kind])
}

func detailRows(w *Window, state session.State) []kit.Row {
	ref := state.Selection.Ref
	thing, ok := state.Digest.Thing(ref)
	if !ok {
		return []kit.Row{kit.Static(emptyState(look.Step, look.Faint, "Nothing is selected",
			"Click a step to see its parameters and columns, or a column to follow it through the project."))}
	}
	in := &inspector{Window: w, Digest: state.Digest, folds: state.View.Folds, ref: ref}
	in.header(thing)
	switch {
	case ref.Column != "":
		in.column(lineage.Port{Node: ref.ID, Column: ref.Column})
	case ref.Kind == scene.Step:
		in.step(in.Graph.Step(ref.ID))
	case ref.Kind == scene.Source:
		in.source(in.Graph.Source(ref.ID))
	case ref.Kind == scene.Pipeline:
		in.pipeline(in.Graph.Pipeline(ref.ID))
	case ref.Kind == scene.Job:
		in.pipelines("Pipelines", in.Job(ref.ID))
	default:
		in.pipelines("In pipelines", in.Graph.PipelinesOf(ref.ID))
	}
	return in.rows
}

func (in *inspector) header(thing digest.Thing) {
	name := either(in.ref.Column != "", digest.Visible(thing.Name), thing.Name)
	kind := either(in.ref.Column != "", "column", string(in.ref.Kind))
	if thing.Within != "" {
		kind += "  ·  " + thing.Within
	}
	ref := in.ref
	in.rows = append(in.rows, gap(8), block(
		kit.Line(8, kit.Grow(kit.Text(name).Sized(look.Heading).Bold().Wrapped()), only(thing.Status != "", verdictTag(in.Digest, thing.Status))),
		kit.Line(6, kit.BigIcon(glyphOf(ref), look.Muted, 14), kit.Note(kind).Tail()),
		kit.Inset(4, 0, 0, 0, kit.Flow(6,
			only(!thing.At.IsZero(), kit.Plain.Button(look.External, "Open in Editor", func() { in.edit(thing.At) })),
			only(len(in.whatIfs(ref)) > 0, in.menuButton(kit.Plain, look.Flask, "What if", func() menuItems { return in.items(in.whatIfs(ref)) }))))))
}

// section adds a titled group of rows, unless there are none.
func section[T any](in *inspector, title string, items []T, row func(T) kit.Row) {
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
	section(in, title, found[:min(len(found), most)], func(f *lineage.Finding) kit.Row {
		return kit.Row{Open: func() { in.session.ShowFinding(f) }, Build: func() kit.Object {
			return kit.Pad(margin, 5, kit.TopLine(7, mark(f.Status), kit.Grow(kit.Text(in.Short(f.Message)).Wrapped())))
		}}
	})
}

func (in *inspector) pipelines(title string, pipelines []*lineage.Pipeline) {
	section(in, title, pipelines, func(p *lineage.Pipeline) kit.Row {
		return in.linkRow(pipelineRef(p), func() kit.Object { return across(mark(p.Status), kit.Text(p.Name).Ends()) })
	})
}

func (in *inspector) stepRow(step *lineage.Step, aside string) kit.Row {
	return in.linkRow(scene.Ref{Kind: scene.Step, ID: step.ID}, func() kit.Object {
		return across(mark(step.Status), kit.Grow(kit.Text(step.Kind)), kit.Note(aside).Tail())
	})
}

func (in *inspector) columnRow(port lineage.Port, name string, of schema.Type, tag kit.Object) kit.Row {
	return in.linkRow(in.RefOf(port), func() kit.Object {
		return across(kit.Grow(kit.Line(6, columnName(name), tag)), typeName(of))
	})
}

func (in *inspector) portRow(port lineage.Port) kit.Row {
	return in.linkRow(in.RefOf(port), func() kit.Object {
		return across(kit.Grow(columnName(port.Column)), kit.Note(port.Node).Tail())
	})
}

func (in *inspector) step(step *lineage.Step) {
	in.findings(func(f *lineage.Finding) bool { return f.Step == step.ID })
	if step.Inferred {
		in.rows = append(in.rows, block(note("This stage is not one of Spark's own. Its columns were taken from the names of its setters.")))
	}
	section(in, "Columns in", distinctReads(step.Reads), func(read lineage.Read) kit.Row {
		tag := quietTag(read.Use != lineage.UseValue && read.Use != lineage.UseFeature && read.Use != "", string(read.Use))
		if read.Missing {
			tag = kit.Tag("missing", look.Red, look.RedTint)
		}
		return in.columnRow(read.From, read.Name, read.Type, tag)
	})
	section(in, "Columns out", step.Writes, func(write lineage.Write) kit.Row {
		return in.columnRow(lineage.Port{Node: step.ID, Column: write.Name}, write.Name, write.Type, nil)
	})
	section(in, "Parameters", step.Params, func(param lineage.Param) kit.Row {
		return block(kit.TopLine(8, kit.Sized(110, 0, kit.Text(param.Name).In(look.Muted)), kit.Grow(kit.Mono(param.Value).Wrapped())))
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
	in.rows = append(in.rows, gap(10), in.foldRow("frame", open, func() kit.Object {
		return across(kit.Grow(caption("The whole frame after this step")), chevron(open))
	}))
	if !open {
		return
	}
	for _, column := range shape.Columns() {
		in.rows = append(in.rows, in.columnRow(column.From, column.Name, column.Type, nil))
	}
	if shape.Open() {
		in.rows = append(in.rows, block(kit.Note("and others that cannot be read from the source")))
	}
}

func (in *inspector) source(source *lineage.Source) {
	in.rows = append(in.rows, block(kit.Note("Columns from: "+in.Short(source.Origin)).Wrapped()))
	in.findings(func(f *lineage.Finding) bool { return f.Source == source.ID })
	section(in, digest.Count(len(source.Columns), "column"), source.Columns, func(column schema.Column) kit.Row {
		return in.columnRow(lineage.Port{Node: source.ID, Column: column.Name}, column.Name, column.Type, nil)
	})
	in.pipelines("Read by", in.Graph.PipelinesOf(source.ID))
}

func (in *inspector) pipeline(pipeline *lineage.Pipeline) {
	in.findings(func(f *lineage.Finding) bool { return slices.Contains(f.Pipelines, pipeline.ID) })
	section(in, "Steps", pipeline.Steps, func(step *lineage.Step) kit.Row { return in.stepRow(step, digest.Where(step.At)) })
	section(in, "Needs", pipeline.Needs, in.portRow)
}

func (in *inspector) column(port lineage.Port) {
	of, origins := in.Column(port)
	if of.Known() {
		in.rows = append(in.rows, heading("Type"), block(kit.Mono(of.String()).Wrapped()))
	}
	in.findings(func(f *lineage.Finding) bool { return f.Column == port.Column && f.Source == port.Node })
	section(in, "Computed from", origins, in.portRow)
	readers := in.Readers(port)
	section(in, "Read by", readers, func(reader digest.Reader) kit.Row { return in.stepRow(reader.Step, digest.Where(reader.At)) })
	if len(readers) == 0 {
		in.rows = append(in.rows, gap(8), block(note("No step reads this column by name.")))
	}
	in.pipelines("Reaches", in.Reached(port))
}
