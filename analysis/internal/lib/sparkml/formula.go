package sparkml

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// formula is an R formula: `y ~ a + b:c`, or `y ~ . - id`.
type formula struct {
	response       eval.Str
	terms, removed []eval.Str
	dot            bool
}

var formulaToken = lazy.Pattern("`[^`]*`|[\\p{L}\\p{N}_.]+|\\S")

// parseFormula returns false for a text that Spark cannot parse.
func parseFormula(text eval.Str) (formula, bool) {
	var parsed formula
	right, removing, afterName := false, false, false
	for _, at := range formulaToken().FindAllStringIndex(text.S, -1) {
		token := text.Slice(at[0], at[1])
		if len(token.S) == 1 && strings.Contains("~+-:*^()", token.S) {
			right = right || token.S == "~"
			removing = token.S == "-" || removing && token.S != "+"
			afterName = false
			continue
		}
		if afterName {
			return parsed, false
		}
		afterName = true
		if len(token.S) > 1 && token.S[0] == '`' {
			token = token.Slice(1, len(token.S)-1)
		}
		switch {
		case strings.Trim(token.S, "0123456789") == "":
		case !right:
			parsed.response = token
		case token.S == ".":
			parsed.dot = true
		case removing:
			parsed.removed = append(parsed.removed, token)
		default:
			parsed.terms = append(parsed.terms, token)
		}
	}
	return parsed, right
}

// columns lists the columns on the right, with the dot spelt out.
func (p formula) columns(f *frame.Frame) []eval.Str {
	terms := slices.Clone(p.terms)
	if p.dot {
		for _, name := range f.Names() {
			if name != p.response.S {
				terms = append(terms, eval.Carried(name))
			}
		}
	}
	seen := words.Set{}
	for _, removed := range p.removed {
		seen[removed.S] = true
	}
	return slices.DeleteFunc(terms, func(term eval.Str) bool {
		repeated := seen[term.S]
		seen[term.S] = true
		return repeated
	})
}

var (
	formulaTerm     = stages.Param{Flags: stages.AtFit | stages.AtTransform, Accepts: stages.Numbers | stages.Strings | stages.Booleans | stages.Vectors}
	formulaResponse = stages.Param{Flags: stages.AtFit, Accepts: stages.Numbers | stages.Strings | stages.Booleans}
)

// byFormula is RFormula.
func (a *application) byFormula() *frame.Frame {
	features, _ := a.stage.spec.Param("featuresCol")
	label, _ := a.stage.spec.Param("labelCol")
	given := a.stage.get(a.c, "formula")
	text, _ := given.(eval.Str)
	parsed, ok := parseFormula(text)
	if given == nil || !text.Known() || text.S == "" {
		spark.Blind(a.op, a.c.M.Why(given, a.stage.at))
		parsed = formula{}
		a.f = a.op.Assume(a.f, a.computed(label, schema.Double)...)
	} else if !ok {
		a.op.Report(lineage.Finding{Rule: rule.MissingColumn, At: spark.PlaceOf(text, a.stage.at).Span(), Raises: "IllegalArgumentException",
			Message: "RFormula cannot parse its formula: a name with a space in it needs backticks"})
	}
	if a.fitting || a.model.terms == nil {
		a.model.terms = parsed.columns(a.f)
	}
	if spark.Dotted(a.f) {
		a.f = a.op.UseAll(a.f, lineage.UseValue)
	}
	var inputs []*frame.Attr
	for _, term := range a.model.terms {
		if name, ok := spark.NameOf(term); ok {
			inputs = append(inputs, a.term(name))
		}
	}
	f := a.f
	for _, name := range a.names(features) {
		f = a.output(f, features, name, frame.Computed{Name: name.Text, Type: features.Type, Inputs: inputs})
	}
	if response, ok := spark.NameOf(parsed.response); ok && response.Text != "" {
		for _, name := range a.names(label) {
			f = a.response(f, response, name)
		}
	}
	return spark.Uncertain(a.op, f, a.unknown)
}

// term reads a column on the right. Only one that is text at fit gets an indexer.
func (a *application) term(name frame.Name) *frame.Attr {
	param := formulaTerm
	if !a.fitting && a.model.quantities[name.Text] {
		param.Accepts &^= stages.Strings
	}
	attr := a.input(param, name)
	if a.fitting && attr != nil && attr.Type.Numeric() {
		if a.model.quantities == nil {
			a.model.quantities = words.Set{}
		}
		a.model.quantities[name.Text] = true
	}
	return attr
}

func (a *application) computed(param stages.Param, kind schema.Kind) []frame.Computed {
	var columns []frame.Computed
	for _, name := range a.names(param) {
		columns = append(columns, frame.Computed{Name: name.Text, Type: schema.Of(kind)})
	}
	return columns
}

// response copies the left side into the label. If the frame has a label
// already, that one stays; if it lacks the response, the label is left out.
func (a *application) response(f *frame.Frame, response, label frame.Name) *frame.Frame {
	how := a.lookup(formulaResponse)
	if taken := f.Named(label.Text, true); len(taken) > 0 {
		if kind := taken[0].Type; kind.Known() && !kind.Numeric() {
			a.op.Report(lineage.Finding{Rule: rule.OutputExists, Column: label.Text, At: label.At, Source: spark.OnlySource(taken[0]), Raises: "IllegalArgumentException",
				Message: "RFormula writes \"" + label.Text + "\", which the frame has already, and not as a number",
				Hint:    "drop the column before this stage, or set labelCol"})
		}
		return f
	}
	if spark.Lacks(f, response.Text, how.ExactCase) {
		a.run.omitted[strings.ToLower(label.Text)] = omission{a.op, a.f, response, how}
		return f
	}
	source := a.input(formulaResponse, response)
	return a.op.Replace(f, frame.Computed{Name: label.Text, Type: schema.Of(schema.Double), Inputs: []*frame.Attr{source}})
}

// byStatement is SQLTransformer.
func (a *application) byStatement() *frame.Frame {
	statement := a.stage.get(a.c, "statement")
	text, ok := statement.(eval.Str)
	if !ok || text.S == eval.Hole {
		return spark.Uncertain(a.op, a.f, a.c.M.Why(statement, a.stage.at))
	}
	return a.run.Tables.Session.Transform(a.op, spark.SqlText(text, a.stage.at), a.f)
}
