package fix

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// readers are the steps that read a source.
func (p *planner) readers(source string) []*lineage.Step {
	var steps []*lineage.Step
	for _, step := range p.Before.Steps {
		if slices.Contains(step.Parents, source) {
			steps = append(steps, step)
		}
	}
	return steps
}

// isPandasRead goes by the name of the call, as in read_csv.
func isPandasRead(step *lineage.Step) bool { return strings.HasPrefix(step.Kind, "read_") }

// atEachRead appends a call to each expression that reads a source, in the jobs
// that the change has hurt. A statement that reads it gets a subquery.
func (p *planner) atEachRead(source string, inSpark func(span.Span) string, inPandas string) (Repair, error) {
	return p.editReads(source, inSpark, inPandas, func(step *lineage.Step) ([]edit, error) { return p.subqueryInQuery(step, source) })
}

// editReads adds a call to each read that the change hurts. inPandas is that for a reader of pandas, or empty if there is none.
func (p *planner) editReads(source string, inSpark func(span.Span) string, inPandas string, inQuery func(*lineage.Step) ([]edit, error)) (Repair, error) {
	var repair Repair
	refusal := errNoUse
	for _, step := range p.readers(source) {
		call, isPandas := inSpark, isPandasRead(step)
		if isPandas {
			call = func(span.Span) string { return inPandas }
		}
		switch {
		case !p.hurt(step, source):
		case isQuery(step):
			edits, err := inQuery(step)
			repair.edits, refusal = append(repair.edits, edits...), cmp.Or(err, refusal)
		case isPandas && inPandas == "":
			refusal = fmt.Errorf("%s: pandas has no such type or value", step.At)
		case step.Expr.IsZero():
			refusal = fmt.Errorf("%s: there is no read here to add a call to", step.At)
		default:
			at, err := p.ownRead(step, source)
			text := ""
			if err == nil {
				text, err = p.texts.at(at)
			}
			if err != nil {
				return repair, err
			}
			if rest, _, _ := strings.Cut(text[at.End:], "\n"); strings.Contains(rest, call(at)) {
				continue // An earlier fix has added it.
			}
			repair.edits = append(repair.edits, edit{part: partOf(at), start: at.End, end: at.End, text: call(at), call: true})
		}
	}
	if repair.edits == nil {
		return repair, refusal
	}
	return repair, nil
}

// ownRead finds the expression that gives this source and no other: the read itself, or a call of the helper that holds it.
// Failing that the read will do where the others' columns are known, since the recheck then shows what becomes of them.
func (p *planner) ownRead(reader *lineage.Step, source string) (span.Span, error) {
	if p.served == nil {
		p.served = servedSources(p.Before)
	}
	for _, at := range slices.Concat([]span.Span{reader.Expr}, reader.Callers) {
		if len(p.served[at]) == 1 {
			return at, nil
		}
	}
	for _, other := range p.served[reader.Expr] {
		if other.Open && other.ID != source {
			return span.Span{}, fmt.Errorf("%s: this read also gives %s, whose columns are not known", reader.At, other.ID)
		}
	}
	return reader.Expr, nil
}

// servedSources lists the sources that are read within each expression.
func servedSources(g *lineage.Graph) map[span.Span][]*lineage.Source {
	served := map[span.Span][]*lineage.Source{}
	for _, step := range g.Steps {
		for _, parent := range step.Parents {
			source := g.Source(parent)
			for _, at := range slices.Concat([]span.Span{step.Expr}, step.Callers) {
				if source != nil && !slices.Contains(served[at], source) {
					served[at] = append(served[at], source)
				}
			}
		}
	}
	return served
}

// hurt reports whether a reader feeds a pipeline with a new finding about its source.
func (p *planner) hurt(reader *lineage.Step, source string) bool {
	pipelines := p.After.PipelinesOf(reader.ID)
	return len(pipelines) == 0 || slices.ContainsFunc(p.After.Findings, func(f lineage.Finding) bool {
		return f.State == lineage.New && f.Source == source &&
			slices.ContainsFunc(pipelines, func(pipeline *lineage.Pipeline) bool { return slices.Contains(f.Pipelines, pipeline.ID) })
	})
}

func (p *planner) dropAtRead(change schema.Change) (Repair, error) {
	repair, err := p.atEachRead(change.Source, func(span.Span) string { return ".drop(" + quoted(change.Column) + ")" }, ".drop(columns="+quoted(change.Column)+")")
	repair.Summary = fmt.Sprintf("drop %q at the read", change.Column)
	return repair, err
}

// reorderAtRead selects the columns in their old order, for what binds by position later.
func (p *planner) reorderAtRead(change schema.Change) (Repair, error) {
	before, after := p.Before.Source(change.Source), p.After.Source(change.Source)
	if before == nil || after == nil || len(before.Columns) != len(after.Columns) {
		return Repair{}, errNoUse
	}
	var references, names []string
	for _, column := range before.Columns {
		references, names = append(references, quoted(reference(column.Name))), append(names, quoted(column.Name))
	}
	repair, err := p.atEachRead(change.Source,
		func(span.Span) string { return ".select(" + strings.Join(references, ", ") + ")" }, "[["+strings.Join(names, ", ")+"]]")
	repair.Summary = "select the columns in their old order at the read"
	return repair, err
}

func (p *planner) castAtRead(change schema.Change) (Repair, error) {
	switch {
	case !change.OldType.Known():
		return Repair{}, fmt.Errorf("the type that %q had is not known, so there is none to cast to: give the old schema with --baseline", change.Column)
	case !slices.ContainsFunc(p.readers(change.Source), func(s *lineage.Step) bool { return isQuery(s) || isPandasRead(s) || len(s.Writes) == 0 }):
		return Repair{}, errors.New("the reader declares the column's type, so a cast would come too late: declare the new type and convert the values")
	}
	if movesFields(change.OldType, change.NewType) {
		return Repair{}, fmt.Errorf("fields of %q have moved, and a cast would pair them by position", change.Column)
	}
	if p.mayHaveMoved(change) {
		return Repair{}, errors.New("the file has no header, and several columns changed their type: they may have moved, which a cast would not mend")
	}
	name, column, to := quoted(change.Column), quoted(reference(change.Column)), quoted(change.OldType.String())
	repair, err := p.atEachRead(change.Source, func(at span.Span) string {
		if col := p.colFunction(at); col != "" {
			return fmt.Sprintf(".withColumn(%s, %s(%s).cast(%s))", name, col, column, to)
		}
		return fmt.Sprintf(".transform(lambda df: df.withColumn(%s, df[%s].cast(%s)))", name, column, to)
	}, asType(change))
	repair.Summary = fmt.Sprintf("cast %q back to %s at the read", change.Column, change.OldType)
	repair.Warning = fmt.Sprintf("a value that is no %s will raise an error, or give null where ANSI mode is off", change.OldType)
	if old, _ := renamedField(change); old != "" {
		repair.Warning = ""
	} else if change.NewType.Numeric() {
		repair.Warning = fmt.Sprintf("a cast from %s to %s may cut values short", change.NewType, change.OldType)
	}
	return repair, err
}

// dtypes are pandas' for the types that a column can be cast back to.
var dtypes = map[schema.Kind]string{schema.Int: "int64", schema.Long: "int64", schema.Float: "float64", schema.Double: "float64", schema.String: "str"}

// asType is the cast in pandas, or empty.
func asType(change schema.Change) string {
	if dtype := dtypes[change.OldType.Kind]; dtype != "" {
		return fmt.Sprintf(".astype({%s: %s})", quoted(change.Column), quoted(dtype))
	}
	return ""
}

var positionName = lazy.Pattern(`^_c\d+$`)

func (p *planner) mayHaveMoved(change schema.Change) bool {
	return positionName().MatchString(change.Column) && slices.ContainsFunc(p.Changes, func(other schema.Change) bool {
		return other.Source == change.Source && other.Column != change.Column
	})
}

// colImports find Spark's col among a file's imports. The group is the module's alias.
var colImports = map[language]func() *regexp.Regexp{
	java:   lazy.Pattern(`(?m)^import static org\.apache\.spark\.sql\.functions\.(?:col|\*);()`),
	scala:  lazy.Pattern(`(?m)^import org\.apache\.spark\.sql\.functions\.(?:col\b|_|\*|\{[^}=]*\bcol\b[^}=]*\})()`),
	python: lazy.Pattern(`(?m)^(?:from pyspark\.sql import (?:[\w ]+, *)*functions|import pyspark\.sql\.functions) as (\w+)`),
}

// colFunction spells Spark's col at a place without a new import. It is empty in
// Python without an alias for the module, where a loop often hides the name col.
func (p *planner) colFunction(at span.Span) string {
	text, _ := p.texts.at(at) // The caller has read it.
	spoken := p.texts.languageAt(at)
	if imports := colImports[spoken]; imports != nil {
		if match := imports().FindStringSubmatch(text[:at.Start]); match != nil {
			return strings.TrimPrefix(match[1]+".col", ".")
		}
	}
	if spoken == python {
		return ""
	}
	return "org.apache.spark.sql.functions.col"
}
