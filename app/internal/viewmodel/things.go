package viewmodel

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
	"faultline/canvas/scene"
)

// RefOf returns the thing in the picture that stands for a step or source, or
// for one of its columns.
func (d *Digest) RefOf(port lineage.Port) scene.Ref {
	switch {
	case d.Graph.Step(port.Node) != nil:
		return scene.Ref{Kind: scene.Step, ID: port.Node, Column: port.Column}
	case d.Dataset(port.Node) != nil:
		return scene.Ref{Kind: scene.Source, ID: port.Node, Column: port.Column}
	case d.Graph.Pipeline(port.Node) != nil:
		return scene.Ref{Kind: scene.Pipeline, ID: port.Node}
	}
	return scene.Ref{}
}

// Thing is what there is to say in one line about a part of the project.
type Thing struct {
	Name string
	// Within names what it belongs to.
	Within string
	At     span.Span
	Status lineage.Status
}

// Thing describes a part of the project, and reports whether it is there.
func (d *Digest) Thing(ref scene.Ref) (Thing, bool) {
	thing, ok := d.node(ref)
	if ok && ref.Column != "" {
		thing.Name, thing.Within, thing.Status = ref.Column, thing.Name, ""
		if reads := d.Readers(lineage.Port{Node: ref.ID, Column: ref.Column}); len(reads) > 0 && ref.Kind == scene.Source {
			thing.At = reads[0].At
		}
	}
	return thing, ok
}

func (d *Digest) node(ref scene.Ref) (Thing, bool) {
	if step := d.Graph.Step(ref.ID); step != nil {
		within := Names(d.Graph.PipelinesOf(step.ID))
		switch ref.Kind {
		case scene.Step:
			return Thing{step.Kind, within, step.At, step.Status}, true
		case scene.Shared:
			return Thing{Name: "Shared steps", Within: within, At: step.At}, true
		case scene.Run:
			return Thing{Name: "Steps that pass columns through", Within: within, At: step.At}, true
		}
	}
	if dataset := d.Dataset(ref.ID); ref.Kind == scene.Source && dataset != nil {
		if source := d.Graph.Source(ref.ID); source != nil {
			return Thing{Name: dataset.Name, Within: cmp.Or(dataset.Within, source.Format), At: source.At}, true
		}
		return Thing{Name: dataset.Name, Within: dataset.Within}, true
	}
	if pipeline := d.Graph.Pipeline(ref.ID); ref.Kind == scene.Pipeline && pipeline != nil {
		return Thing{pipeline.Name, pipeline.Job, pipeline.At, pipeline.Status}, true
	}
	if members := d.Job(ref.ID); ref.Kind == scene.Job && len(members) > 0 {
		return Thing{ref.ID, Count(len(members), "pipeline"), members[0].At, Worst(members)}, true
	}
	if folder := d.Folder(ref.ID); ref.Kind == scene.Folder && folder != nil {
		return Thing{Name: ref.ID, Within: Count(folder.Jobs, "job")}, true
	}
	return Thing{}, false
}

// Folder returns the one with a path, or nil.
func (d *Digest) Folder(path string) *analysis.Folder {
	if i := slices.IndexFunc(d.Folders, func(f analysis.Folder) bool { return f.Path == path }); i >= 0 {
		return &d.Folders[i]
	}
	return nil
}

// Job returns the pipelines of one job.
func (d *Digest) Job(name string) []*lineage.Pipeline {
	return slices.DeleteFunc(slices.Clone(d.Graph.Pipelines), func(p *lineage.Pipeline) bool { return p.Job != name })
}

// Worst returns the gravest of the pipelines' verdicts.
func Worst(pipelines []*lineage.Pipeline) lineage.Status {
	status := lineage.OK
	for _, pipeline := range pipelines {
		status = lineage.Worst(status, pipeline.Status)
	}
	return status
}

// Names names one pipeline, or counts several.
func Names(pipelines []*lineage.Pipeline) string {
	if len(pipelines) == 1 {
		return pipelines[0].Name
	}
	return Count(len(pipelines), "pipeline")
}

// Reader is a step's mention of a column.
type Reader struct {
	Step *lineage.Step
	lineage.Read
}

// Readers returns the steps that name a column, in the order in which they run.
func (d *Digest) Readers(column lineage.Port) []Reader {
	var readers []Reader
	for _, step := range d.Graph.Steps {
		if i := slices.IndexFunc(step.Reads, func(read lineage.Read) bool { return read.From == column }); i >= 0 {
			readers = append(readers, Reader{step, step.Reads[i]})
		}
	}
	return readers
}

// Stop is one station on a column's way from its source.
type Stop struct {
	Name string
	Ref  scene.Ref
}

// Path returns the way from a finding's source, through the columns and steps
// between, to the step that it is about.
func (d *Digest) Path(finding *lineage.Finding) []Stop {
	step := d.Graph.Step(finding.Step)
	if step == nil {
		return nil
	}
	from := lineage.Port{Node: finding.Source, Column: finding.Column}
	for _, read := range step.Reads {
		if strings.EqualFold(read.Name, finding.Column) && read.From.Node != "" {
			from = read.From
		}
	}
	stops := []Stop{{step.Kind, d.RefOf(lineage.Port{Node: step.ID})}}
	for seen := map[lineage.Port]bool{}; !seen[from] && !d.RefOf(from).IsZero(); from = d.madeFrom(from, finding.Source) {
		seen[from] = true
		if from.Column != "" {
			stops = append(stops, Stop{from.Column, d.RefOf(from)})
		}
		node := d.RefOf(lineage.Port{Node: from.Node})
		thing, _ := d.node(node)
		stops = append(stops, Stop{path.Base(thing.Name), node})
	}
	slices.Reverse(stops)
	return stops
}

// madeFrom returns one input of a column, the one from this source if it can.
func (d *Digest) madeFrom(column lineage.Port, source string) lineage.Port {
	var inputs []lineage.Port
	if step := d.Graph.Step(column.Node); step != nil {
		for _, write := range step.Writes {
			if write.Name == column.Column {
				inputs = write.From
			}
		}
	}
	if len(inputs) == 0 {
		return lineage.Port{}
	}
	return inputs[max(slices.IndexFunc(inputs, func(p lineage.Port) bool { return p.Node == source }), 0)]
}

// RefOfFinding returns the step that a finding is about, or else its source or first pipeline.
func (d *Digest) RefOfFinding(finding *lineage.Finding) scene.Ref {
	ports := []lineage.Port{{Node: finding.Step}, {Node: finding.Source, Column: finding.Column}}
	for _, id := range finding.Pipelines {
		ports = append(ports, lineage.Port{Node: id})
	}
	for _, port := range ports {
		if ref := d.RefOf(port); !ref.IsZero() {
			return ref
		}
	}
	return scene.Ref{}
}

// Column returns a column's type and, if a step makes it, the sources' columns behind it.
func (d *Digest) Column(port lineage.Port) (schema.Type, []lineage.Port) {
	if step := d.Graph.Step(port.Node); step != nil {
		if i := slices.IndexFunc(step.Writes, func(w lineage.Write) bool { return w.Name == port.Column }); i >= 0 {
			return step.Writes[i].Type, step.Writes[i].Origins
		}
	}
	if source := d.Graph.Source(port.Node); source != nil {
		if i := slices.IndexFunc(source.Columns, func(c schema.Column) bool { return c.Name == port.Column }); i >= 0 {
			return source.Columns[i].Type, nil
		}
	}
	return schema.Type{}, nil
}

// Reached returns the pipelines that read a column, or anything computed from it.
func (d *Digest) Reached(port lineage.Port) []*lineage.Pipeline {
	reached := map[*lineage.Pipeline]bool{}
	for _, hop := range d.Graph.Downstream(port) {
		for _, pipeline := range d.Graph.PipelinesOf(hop.To) {
			reached[pipeline] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(d.Graph.Pipelines), func(p *lineage.Pipeline) bool { return !reached[p] })
}

// Pipelines returns the pipelines with these ids.
func (d *Digest) Pipelines(ids []string) []*lineage.Pipeline {
	var pipelines []*lineage.Pipeline
	for _, id := range ids {
		if pipeline := d.Graph.Pipeline(id); pipeline != nil {
			pipelines = append(pipelines, pipeline)
		}
	}
	return pipelines
}
