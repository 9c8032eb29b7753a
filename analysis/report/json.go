package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode/utf8"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// jsonVersion rises only when a field goes or changes its meaning.
const jsonVersion = 1

type jsonReport struct {
	Version     int            `json:"version"`
	Status      lineage.Status `json:"status"`
	Impact      lineage.Impact `json:"impact,omitempty"`
	Sources     []jsonSource   `json:"sources"`
	Bindings    []jsonBinding  `json:"bindings"`
	Changes     []jsonChange   `json:"changes"`
	Base        string         `json:"base,omitempty"`
	Causes      []jsonCause    `json:"causes,omitempty"`
	Pipelines   []jsonPipeline `json:"pipelines"`
	Edges       []jsonEdge     `json:"edges"`
	Findings    []jsonFinding  `json:"findings"`
	BlindSpots  int            `json:"blindSpots"`
	Assumptions []jsonRemark   `json:"assumptions"`
	Problems    []jsonRemark   `json:"problems"`
	LeftOut     []jsonLeftOut  `json:"leftOut"`
	Notes       []string       `json:"notes"`
	Policy      *jsonPolicy    `json:"policy,omitempty"`
}

type jsonPlace struct {
	File string `json:"file"`
	Cell *int   `json:"cell,omitempty"`
	Line int    `json:"line,omitempty"`
}

type jsonColumn struct {
	Name string `json:"name"`
	Type string `json:"type"`
}

type jsonSource struct {
	ID      string       `json:"id"`
	Format  string       `json:"format"`
	Columns []jsonColumn `json:"columns"`
	Open    bool         `json:"open,omitempty"`
	Origin  string       `json:"origin,omitempty"`
	Writers []string     `json:"writers,omitempty"`
}

type jsonBinding struct {
	Source string `json:"source"`
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type jsonChange struct {
	Source    string            `json:"source"`
	Kind      schema.ChangeKind `json:"kind"`
	Column    string            `json:"column"`
	To        string            `json:"to,omitempty"`
	OldType   string            `json:"oldType,omitempty"`
	NewType   string            `json:"newType,omitempty"`
	Guessed   bool              `json:"guessed,omitempty"`
	Tentative bool              `json:"tentative,omitempty"`
}

type jsonCause struct {
	jsonRemark
	Changes []jsonChange `json:"changes"`
}

type jsonPipeline struct {
	ID   string               `json:"id"`
	Name string               `json:"name"`
	Kind lineage.PipelineKind `json:"kind"`
	jsonPlace
	Status         lineage.Status  `json:"status"`
	Impact         lineage.Impact  `json:"impact,omitempty"`
	Needs          []jsonNeed      `json:"needs"`
	UndecidedNeeds []jsonUndecided `json:"undecidedNeeds"`
	Steps          []jsonStep      `json:"steps"`
}

type jsonNeed struct {
	Source string `json:"source"`
	Column string `json:"column"`
}

type jsonUndecided struct {
	Column  string   `json:"column"`
	Sources []string `json:"sources"`
	Step    string   `json:"step,omitempty"`
}

type jsonLeftOut struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

type jsonStep struct {
	ID       string `json:"id"`
	Kind     string `json:"kind"`
	Stage    bool   `json:"stage"`
	Inferred bool   `json:"inferred,omitempty"`
	Opaque   bool   `json:"opaque,omitempty"`
	jsonPlace
	Inputs  []string       `json:"inputs"`
	Outputs []string       `json:"outputs"`
	Target  string         `json:"target,omitempty"`
	Status  lineage.Status `json:"status"`
}

type jsonEdge struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Columns []string `json:"columns"`
}

type jsonFinding struct {
	Rule      string         `json:"rule"`
	Status    lineage.Status `json:"status"`
	State     lineage.State  `json:"state"`
	Pipelines []string       `json:"pipelines"`
	Step      string         `json:"step,omitempty"`
	Source    string         `json:"source,omitempty"`
	Column    string         `json:"column,omitempty"`
	jsonRemark
	Hint       string `json:"hint,omitempty"`
	Question   string `json:"question,omitempty"`
	Cause      string `json:"cause,omitempty"`
	Raises     string `json:"raises,omitempty"`
	Condition  string `json:"condition,omitempty"`
	Suppressed string `json:"suppressed,omitempty"`
}

type jsonRemark struct {
	jsonPlace
	Col     int    `json:"col,omitempty"`
	Message string `json:"message"`
}

// JSON writes everything that a check found, for programs to read.
func JSON(w io.Writer, result *analysis.Result) error {
	g := result.Graph
	return writeJSON(w, jsonReport{
		Version:  jsonVersion,
		Status:   result.Status,
		Impact:   result.Impact,
		LeftOut:  each(result.LeftOut, func(l lineage.LeftOut) jsonLeftOut { return jsonLeftOut{l.File, l.Reason} }),
		Sources:  each(g.Sources, sourceJSON),
		Bindings: each(result.Bindings, func(b analysis.Binding) jsonBinding { return jsonBinding{b.Source, b.File, b.Reason} }),
		Changes:  each(result.Changes, changeJSON),
		Base:     result.Base,
		Causes: each(result.Causes, func(c analysis.Cause) jsonCause {
			return jsonCause{remarkJSON(c.At, c.Message), each(c.Changes, changeJSON)}
		}),
		Pipelines:   each(g.Pipelines, pipelineJSON),
		Edges:       each(g.Edges, edgeJSON),
		Findings:    each(g.Findings, findingJSON),
		BlindSpots:  blindSpots(result),
		Assumptions: each(g.Assumptions, func(a lineage.Assumption) jsonRemark { return problemJSON(lineage.Problem(a)) }),
		Problems:    each(result.Problems, problemJSON),
		Notes:       slices.DeleteFunc(append(slices.Clone(result.Notes), excuse(result)), func(note string) bool { return note == "" }),
		Policy:      policyJSON(result.Policy),
	}, "  ")
}

func placeJSON(at span.Span) jsonPlace {
	place := jsonPlace{File: at.File, Line: at.Line}
	if at.InCell {
		place.Cell = &at.Cell
	}
	return place
}

func remarkJSON(at span.Span, message string) jsonRemark {
	return jsonRemark{placeJSON(at), at.Col, message}
}

func problemJSON(p lineage.Problem) jsonRemark { return remarkJSON(p.At, p.Message) }

func columnJSON(column schema.Column) jsonColumn {
	return jsonColumn{column.Name, column.Type.String()}
}

func sourceJSON(source *lineage.Source) jsonSource {
	return jsonSource{source.ID, source.Format, each(source.Columns, columnJSON), source.Open, source.Origin, source.Writers}
}

func changeJSON(change schema.Change) jsonChange {
	out := jsonChange{Source: change.Source, Kind: change.Kind, Column: change.Column, To: change.To, Guessed: change.Guessed, Tentative: change.Tentative}
	if change.Kind == schema.Retype {
		out.OldType = change.OldType.String()
	}
	if change.Kind == schema.Retype || change.Kind == schema.Add {
		out.NewType = change.NewType.String()
	}
	return out
}

func pipelineJSON(p *lineage.Pipeline) jsonPipeline {
	needs := each(p.Needs, func(need lineage.Port) jsonNeed { return jsonNeed{need.Node, need.Column} })
	undecided := each(p.UndecidedNeeds, func(need lineage.UndecidedNeed) jsonUndecided { return jsonUndecided(need) })
	return jsonPipeline{p.ID, p.Name, p.Kind, placeJSON(p.At), p.Status, p.Impact, needs, undecided, each(p.Steps, stepJSON)}
}

func stepJSON(step *lineage.Step) jsonStep {
	inputs := []string{}
	seen := map[string]bool{}
	for i := range step.Reads {
		if name := step.Reads[i].Name; !seen[name] {
			seen[name] = true
			inputs = append(inputs, name)
		}
	}
	return jsonStep{
		ID: step.ID, Kind: step.Kind, Stage: step.Stage, Inferred: step.Inferred, Opaque: step.Role == lineage.Opaque,
		jsonPlace: placeJSON(step.At), Inputs: inputs, Outputs: each(step.Writes, func(w lineage.Write) string { return w.Name }),
		Target: step.Target, Status: step.Status,
	}
}

func edgeJSON(edge lineage.Edge) jsonEdge {
	return jsonEdge{edge.From, edge.To, each(edge.Columns, func(c lineage.EdgeColumn) string { return c.Name })}
}

func findingJSON(f lineage.Finding) jsonFinding {
	return jsonFinding{
		Rule: f.Rule, Status: f.Status, State: f.State, Pipelines: append([]string{}, f.Pipelines...),
		Step: f.Step, Source: f.Source, Column: f.Column, jsonRemark: remarkJSON(f.At, f.Message),
		Hint: f.Hint, Question: f.Question, Cause: f.Cause, Raises: f.Raises, Condition: f.Condition, Suppressed: f.Suppressed,
	}
}

// isRawControl reports whether a character is one of the controls that encoding/json lets through.
func isRawControl(r rune) bool {
	return 0x7f <= r && r <= 0x9f || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
}

// controlEscaper escapes them in what an encoder writes, which is whole documents.
type controlEscaper struct{ to io.Writer }

func (w controlEscaper) Write(document []byte) (int, error) {
	rest := document
	for at := bytes.IndexFunc(rest, isRawControl); at >= 0; at = bytes.IndexFunc(rest, isRawControl) {
		control, size := utf8.DecodeRune(rest[at:])
		if _, err := fmt.Fprintf(w.to, `%s\u%04x`, rest[:at], control); err != nil {
			return 0, err
		}
		rest = rest[at+size:]
	}
	_, err := w.to.Write(rest)
	return len(document), err
}

// writeJSON writes a document and a line end, on one line if indent is empty.
func writeJSON[T any](w io.Writer, document T, indent string) error {
	encoder := json.NewEncoder(controlEscaper{w})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", indent)
	return encoder.Encode(document)
}
