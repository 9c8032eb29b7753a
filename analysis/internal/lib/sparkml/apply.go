package sparkml

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lib/spark"
	"faultline/analysis/internal/lib/sparkml/stages"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// application is one stage at work on one frame.
type application struct {
	*pass
	stage *Stage
	op    *frame.Op
	f     *frame.Frame
	// model is the one that is being fitted or applied, if the stage has one.
	model   *model
	fitting bool
	// later are the stages that follow it in its pipeline.
	later []eval.Value
	// unknown stands for the names that cannot be read.
	unknown *eval.Unknown
}

// omission is an output that a stage left out because its input is missing.
// That is no error until something reads the output.
type omission struct {
	op    *frame.Op
	f     *frame.Frame
	input frame.Name
	how   frame.Lookup
}

// names reads the columns that a parameter names. An empty name switches it off.
func (a *application) names(param stages.Param) []frame.Name {
	names, unknown := spark.NamesOf(a.c, a.stage.effective(a.c, param))
	a.unknown = cmp.Or(a.unknown, unknown)
	return slices.DeleteFunc(names, func(name frame.Name) bool { return name.Text == "" })
}

// byTable does what the stage's row says.
func (a *application) byTable() *frame.Frame {
	params := a.stage.columnParams(a.c)
	var inputs []*frame.Attr
	// paired are the inputs that each give one output. A skipped one is nil.
	var paired []*frame.Attr
	var skipped []*frame.Name
	for _, param := range params {
		wanted := param.Is(stages.AtTransform|stages.Skipped) && !a.fitting || a.fitting && param.Is(stages.AtFit|stages.AtTransform)
		if !wanted {
			continue
		}
		names := a.names(param)
		inputs, paired, skipped = slices.Grow(inputs, len(names)), slices.Grow(paired, len(names)), slices.Grow(skipped, len(names))
		for i, name := range names {
			attr := a.input(param, name)
			inputs = append(inputs, attr)
			if strings.HasPrefix(param.Name, "inputCol") {
				paired, skipped = append(paired, attr), append(skipped, &names[i])
			}
		}
	}
	inputsKnown := a.unknown == nil
	spark.Blind(a.op, a.unknown)
	a.unknown = nil

	f, outputs := a.f, stages.Outputs(params)
	if a.stage.inferred && len(outputs) == 0 {
		return a.run.Reopen(a.op, f, "the names of its outputs are the library's defaults")
	}
	if inputsKnown {
		a.checkPairs(len(paired))
	}
	for _, param := range outputs {
		names := a.names(param)
		for i, name := range names {
			made := frame.Computed{Name: name.Text, Type: param.Type, Inputs: inputs}
			if len(names) == len(paired) && strings.HasPrefix(param.Name, "outputCol") {
				if made.Inputs = paired[i : i+1]; paired[i] == nil {
					a.run.omitted[strings.ToLower(name.Text)] = omission{a.op, a.f, *skipped[i], a.lookup(params[0])}
					continue
				}
			}
			f = a.output(f, param, name, a.describe(made, inputsKnown))
		}
	}
	return spark.Uncertain(a.op, f, a.unknown)
}

// checkPairs reports a stage that makes one output of each of its inputs, and is
// not given as many outputs, or settings, as it has inputs.
func (a *application) checkPairs(inputs int) {
	s := a.stage
	outputCols, paired := s.spec.Param("outputCols")
	if !paired {
		return
	}
	isSet := func(name string) bool { return s.get(a.c, name) != nil }
	several := isSet("inputCols")
	outputs, unknown := spark.NamesOf(a.c, s.get(a.c, outputCols.Name))
	finding := lineage.Finding{Rule: rule.ColumnCount, Raises: "IllegalArgumentException", Hint: "make all of its lists from one list of columns"}
	switch settings, given := s.size(a.c); {
	case unknown != nil:
		return
	case several && isSet("inputCol"), several && isSet("outputCol"), isSet("inputCol") && isSet("outputCols"):
		finding.Message = a.op.Step.Kind + " is set up both for one column and for several"
		finding.Hint = "set inputCol with outputCol, or inputCols with outputCols"
	case several && len(outputs) != inputs:
		finding.Message = fmt.Sprintf("%s needs one output for each input, and has %d inputCols and %d outputCols", a.op.Step.Kind, inputs, len(outputs))
	case several && inputs == 0 && s.spec.Class == "Imputer":
		finding.Message, finding.Hint = "Imputer has no inputCols", "leave the stage out when its list is empty"
	case several && given && settings != inputs:
		finding.Message = fmt.Sprintf("%s has %d inputCols, and %s for %d", a.op.Step.Kind, inputs, sizing[s.spec.Class].param, settings)
	default:
		return
	}
	a.op.Report(finding)
}

// describe fills in what follows for an output from its inputs.
func (a *application) describe(made frame.Computed, inputsKnown bool) frame.Computed {
	if len(made.Inputs) == 0 || slices.Contains(made.Inputs, nil) {
		return made
	}
	if !made.Type.Known() && !a.stage.inferred {
		made.Type = made.Inputs[0].Type
	}
	made.Tag = a.slotsOf(made, inputsKnown)
	return made
}

func (a *application) lookup(param stages.Param) frame.Lookup {
	how := frame.Lookup{ExactCase: param.ExactCase(a.op.Settings().Major, a.fitting)}
	if !param.Is(stages.AtTransform|stages.Skipped) || param.Name == "labelCol" {
		how.Use = lineage.UseLabel
	}
	if a.stage.spec.Kind == stages.Evaluator && how.Use == "" {
		how.Use = lineage.UseValue
	}
	if a.op.Settings().Major < 4 {
		how.Raises = "IllegalArgumentException"
	}
	if param.Is(stages.Skipped) {
		how.Raises = "SparkException: Input column does not exist"
	}
	return how
}

// input reads one column, and checks its type. It returns nil if the stage goes
// on without it.
func (a *application) input(param stages.Param, name frame.Name) *frame.Attr {
	how := a.lookup(param)
	// A stage that indexes the schema takes backticks for part of the name.
	how.Plain = how.ExactCase && strings.Contains(name.Text, "`") || a.op.Settings().Major < 4 && strings.Contains(name.Text, ".") && !a.f.Has(name.Text, false)
	skipped := param.Is(stages.Skipped) && !a.fitting
	if lacking := spark.Lacks(a.f, name.Text, how.ExactCase); lacking && !skipped {
		a.explainLack(name)
	} else if skipped {
		how.Optional = lacking || a.f.Open() && !a.f.Has(name.Text, false) && !a.f.HasPlaceholder(name.Text)
	}
	if a.op.Settings().Major < 4 && len(a.f.Named(name.Text, false)) > 1 {
		// Spark 3 checks the exact name, and then selects it in any case.
		how.ExactCase = false
	}
	attr := a.op.Lookup(a.f, name, how)
	if attr == nil {
		return nil
	}
	if !param.Accepts.Has(attr.Type) {
		a.op.Report(lineage.Finding{
			Rule: rule.WrongType, Column: name.Text, At: name.At, Source: spark.OnlySource(attr), Raises: "IllegalArgumentException",
			Message: fmt.Sprintf("%s needs %q to be %s, but it is %s", a.op.Step.Kind, name.Text, param.Accepts, attr.Type),
			Hint:    typeHint(attr.Type, param.Accepts),
		})
	}
	if a.stage.spec.Class == "FeatureHasher" && attr.Type.Kind == schema.String && attr.Name != name.Text && !attr.Placeholder {
		// It finds the column in any case, and then takes it for a number.
		a.op.Report(lineage.Finding{Rule: rule.MissingColumn, Column: name.Text, At: name.At, Source: spark.OnlySource(attr), Raises: "ClassCastException",
			Message: fmt.Sprintf("FeatureHasher reads %q, but needs the exact spelling of the string column %q", name.Text, attr.Name)})
	}
	a.checkSlots(name, attr)
	a.compareFeatures(param, name, attr)
	a.compareLabels(name, attr)
	return attr
}

func typeHint(have schema.Type, accepts stages.Types) string {
	if have.Kind == schema.String && accepts&stages.Numbers != 0 {
		return "cast it, index it with a StringIndexer, or check the reader's inferSchema and nullValue options"
	}
	return "cast it before this stage"
}

// explainLack reports a missing input where its true cause lies: at a stage that
// omitted it, or in the order of the stages. The input is then assumed.
func (a *application) explainLack(name frame.Name) {
	if left, ok := a.run.omitted[strings.ToLower(name.Text)]; ok && spark.Descends(a.f, left.f) {
		// What the earlier stage could do without has turned out to be needed.
		for i := range left.op.Step.Reads {
			if read := &left.op.Step.Reads[i]; read.Missing && read.Name == left.input.Text {
				read.Optional = false
			}
		}
		cause := left.op.Lookup(left.f, left.input, left.how)
		a.f = left.op.Assume(a.f, frame.Computed{Name: name.Text, Inputs: []*frame.Attr{cause}})
		return
	}
	for _, later := range a.later {
		if writer := a.writerOf(later, name.Text, 0); writer != nil {
			a.op.Report(lineage.Finding{
				Rule: rule.StageOrder, Column: name.Text, At: name.At, Raises: "SparkIllegalArgumentException FIELD_NOT_FOUND",
				Message: fmt.Sprintf("%s reads %q, which %s writes only later in the pipeline", a.op.Step.Kind, name.Text, writer.spec.Class),
				Hint:    fmt.Sprintf("list %s before %s", writer.spec.Class, a.op.Step.Kind),
			})
			a.f = a.op.Assume(a.f, frame.Computed{Name: name.Text})
			return
		}
	}
}

// writerOf finds the stage within v that writes a column.
func (a *application) writerOf(v eval.Value, column string, depth int) *Stage {
	s, ok := v.(*Stage)
	if !ok || depth > MaxNesting {
		return nil
	}
	for _, inner := range spark.Flatten(a.c, s.get(a.c, "stages")) {
		if writer := a.writerOf(inner, column, depth+1); writer != nil {
			return writer
		}
	}
	for _, param := range s.columnParams(a.c) {
		if names, _ := spark.NamesOf(a.c, s.effective(a.c, param)); param.Is(stages.Writes) && slices.Contains(spark.TextsOf(names), column) {
			return s
		}
	}
	return nil
}

// output adds one column to f.
func (a *application) output(f *frame.Frame, param stages.Param, name frame.Name, made frame.Computed) *frame.Frame {
	delete(a.run.omitted, strings.ToLower(name.Text))
	taken := f.Named(name.Text, true)
	if len(taken) > 0 && !param.Is(stages.Overwrites) {
		where := "an earlier step has made"
		if from := taken[0].From.Node; slices.ContainsFunc(taken[0].Origins, func(p lineage.Port) bool { return p.Node == from }) {
			where = from + " has"
		}
		a.op.Report(lineage.Finding{
			Rule: rule.OutputExists, Column: name.Text, At: name.At, Source: spark.OnlySource(taken[0]), Raises: "IllegalArgumentException",
			Message: fmt.Sprintf("%s writes %q, which %s already", a.op.Step.Kind, name.Text, where),
			Hint:    "drop the column before this stage, or give the output another name",
		})
		return a.op.Replace(f, made)
	}
	if param.Is(stages.Appends) {
		return a.op.Append(f, made)
	}
	return a.op.Replace(f, made)
}
