package sparkml

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/savedmodel"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Format is the job.Format of a saved model's folder, opened with no code. Its job loads
// the model and applies it to a table called input, so it behaves as it does in any program.
func Format(set *files.Set) ([]*job.Document, error) {
	if set.Only != "" || !savedmodel.Is(set.Root) {
		return nil, nil
	}
	saved, err := savedmodel.Read(set.Root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", set.Root, err)
	}
	version, _, _ := strings.Cut(saved.SparkVersion, ".")
	major, _ := strconv.Atoi(version) // With none, the newest is taken.
	return []*job.Document{{Name: saved.Class, Path: saved.File, Rank: job.Instead, Major: major, Run: folder{saved, set}.run}}, nil
}

type folder struct {
	saved *savedmodel.Stage
	files *files.Set
}

// caller stands for the program that would load the model. Its path only starts the ids of the steps.
var caller = &ir.File{Path: "model.py", Language: "python"}

func (f folder) run(_ *job.Job, m *eval.Machine) {
	r := m.Libraries[slices.IndexFunc(m.Libraries, func(l eval.Library) bool { _, is := l.(*run); return is })].(*run)
	method := "transform"
	if spec := stages.Find(f.saved.Class); spec != nil && spec.Kind == stages.Evaluator {
		method = "evaluate"
	} else if spec != nil && !f.saved.Fitted() && spec.Kind != stages.Transformer {
		method = "fit"
	}
	top := f.source(f.saved.File).Pos(0, 0)
	m.RunIn(caller, func() {
		model := r.revive(m.NewCall("load", top), fromDisk(f.saved, f.saved.Fitted()), true)
		input := r.ReadTable(m.NewCall("table", top), eval.Plain("input"))
		m.Invoke(model, m.NewCall(method, top, input))
	})
	r.AtEnd(func() { f.place(r.Recorder, top.Span()) })
}

func (f folder) source(file string) *ir.Source {
	text, _ := f.files.Read(file) // With no text, a stage stands at the start of its file.
	return ir.NewSource(file, text)
}

// place puts each step at its stage's metadata, and each column at its name among the parameters there.
func (f folder) place(recorder *frame.Recorder, top span.Span) {
	stageAt := map[string]span.Span{}
	columnAt := func(stage span.Span, column string) span.Span {
		src := f.source(stage.File)
		from := max(0, strings.Index(src.Text, `"paramMap"`))
		if at := strings.Index(src.Text[from:], `"`+column+`"`); at >= 0 && column != "" {
			return src.Pos(from+at+1, from+at+1+len(column)).Span()
		}
		return stage
	}
	for _, step := range recorder.Steps() {
		step.At, step.Expr = top, span.Span{}
		if i := slices.IndexFunc(step.Params, func(p lineage.Param) bool { return p.Name == savedmodel.SavedIn }); i >= 0 {
			step.At.File = step.Params[i].Value
		}
		for i := range step.Reads {
			step.Reads[i].At, step.Reads[i].Literal = columnAt(step.At, step.Reads[i].Name), false
		}
		stageAt[step.ID] = step.At
	}
	findings := recorder.Findings()
	for i := range findings {
		findings[i].At = columnAt(cmp.Or(stageAt[findings[i].Step], top), findings[i].Column)
	}
}
