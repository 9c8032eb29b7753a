package report

import (
	"cmp"
	"io"
	"slices"
	"strings"
	"time"

	"faultline/analysis"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

const (
	olProducer = "urn:faultline"
	olSpec     = "https://openlineage.io/spec/"
)

type olEvent struct {
	EventTime string      `json:"eventTime"`
	Producer  string      `json:"producer"`
	SchemaURL string      `json:"schemaURL"`
	Job       olName      `json:"job"`
	Inputs    []olDataset `json:"inputs"`
	Outputs   []olDataset `json:"outputs"`
}

type olName struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

type olDataset struct {
	olName
	Facets struct {
		Schema  *olSchema  `json:"schema,omitempty"`
		Lineage *olLineage `json:"columnLineage,omitempty"`
	} `json:"facets"`
}

type olFacet struct {
	Producer  string `json:"_producer"`
	SchemaURL string `json:"_schemaURL"`
}

type olSchema struct {
	olFacet
	Fields []jsonColumn `json:"fields"`
}

type olLineage struct {
	olFacet
	Fields  map[string]olField `json:"fields"`
	Dataset []olInput          `json:"dataset,omitempty"`
}

type olField struct {
	Inputs []olInput `json:"inputFields"`
}

type olInput struct {
	olName
	Field           string             `json:"field"`
	Transformations []olTransformation `json:"transformations"`
}

type olTransformation struct {
	Type    string `json:"type"`
	Subtype string `json:"subtype,omitempty"`
}

// OpenLineage writes one job event a line, for each of the project's jobs, with
// the column lineage of everything that it writes.
func OpenLineage(w io.Writer, result *analysis.Result, when time.Time) error {
	var jobs []string
	steps := map[string][]*lineage.Step{}
	for _, pipeline := range result.Graph.Pipelines {
		job := cmp.Or(pipeline.Job, pipeline.Name)
		if _, seen := steps[job]; !seen {
			jobs = append(jobs, job)
		}
		steps[job] = append(steps[job], pipeline.Steps...)
	}
	at := stores{}
	at.add(result.Graph.Steps)
	for _, job := range jobs {
		at.add(steps[job]) // Two jobs may find one topic at different servers.
		event := olEvent{
			EventTime: when.UTC().Format(time.RFC3339), Producer: olProducer, SchemaURL: olSpec + "2-0-2/OpenLineage.json#/$defs/JobEvent",
			Job: olName{result.Name, job}, Inputs: []olDataset{}, Outputs: []olDataset{},
		}
		event.addDatasets(result.Graph, steps[job], at)
		if err := writeJSON(w, event, ""); err != nil {
			return err
		}
	}
	return nil
}

// stores are the namespaces of the datasets whose ids do not show them.
type stores map[string]string

func (s stores) add(steps []*lineage.Step) {
	for _, step := range steps {
		if step.Store != "" && step.Target != "" {
			s[step.Target] = step.Store
		} else if step.Store != "" && len(step.Parents) > 0 {
			s[step.Parents[0]] = step.Store
		}
	}
}

func (e *olEvent) addDatasets(g *lineage.Graph, steps []*lineage.Step, at stores) {
	read, written := map[string]bool{}, map[string]int{}
	for _, step := range steps {
		for _, parent := range step.Parents {
			if source := g.Source(parent); source != nil && !read[parent] {
				read[parent] = true
				e.Inputs = append(e.Inputs, datasetOf(at.name(parent), source.Columns))
			}
		}
		if step.Target == "" {
			continue
		}
		if _, seen := written[step.Target]; !seen {
			written[step.Target] = len(e.Outputs)
			e.Outputs = append(e.Outputs, datasetOf(at.name(step.Target), each(resultOf(step), func(c lineage.Column) schema.Column {
				return schema.Column{Name: c.Name, Type: c.Type}
			})))
			e.Outputs[len(e.Outputs)-1].Facets.Lineage = &olLineage{olFacet: facetOf("ColumnLineageDatasetFacet"), Fields: map[string]olField{}}
		}
		e.Outputs[written[step.Target]].Facets.Lineage.add(g, step, at)
	}
}

func resultOf(step *lineage.Step) []lineage.Column {
	if step.Result == nil {
		return nil
	}
	return step.Result.Columns()
}

func facetOf(name string) olFacet {
	return olFacet{olProducer, olSpec + "facets/1-2-0/" + name + ".json#/$defs/" + name}
}

func datasetOf(name olName, columns []schema.Column) olDataset {
	dataset := olDataset{olName: name}
	if len(columns) > 0 {
		dataset.Facets.Schema = &olSchema{facetOf("SchemaDatasetFacet"), each(columns, columnJSON)}
	}
	return dataset
}

var (
	addressed = lazy.Pattern(`^([a-z][a-z0-9+]*)://([^/]*)(.*)$`)
	fileLike  = lazy.Pattern(`(?i)[/\[$]|\.(csv|tsv|txt|data|jsonl?|parquet|orc|avro|gz|xlsx)$`)
)

// name follows https://openlineage.io/docs/spec/naming. Code does not tell a table's metastore or the
// workspace of DBFS, so tables go under Spark's own catalog, and DBFS has no host.
func (s stores) name(id string) olName {
	parts := addressed().FindStringSubmatch(id)
	switch {
	case s[id] != "":
		return olName{s[id], strings.TrimPrefix(id, "kafka:")}
	case strings.HasPrefix(id, "dbfs:"):
		return olName{"dbfs", "/" + strings.TrimLeft(strings.TrimPrefix(id, "dbfs:"), "/")}
	case parts == nil && fileLike().MatchString(id):
		return olName{"file", id}
	case parts == nil:
		return olName{"spark_catalog", id}
	case parts[1] == "file":
		return olName{"file", parts[3]}
	case strings.HasPrefix(parts[1], "s3"):
		return olName{"s3://" + parts[2], strings.TrimPrefix(parts[3], "/")}
	case parts[1] == "gs":
		return olName{"gs://" + parts[2], strings.TrimPrefix(parts[3], "/")}
	case strings.HasPrefix(parts[1], "abfs") || strings.HasPrefix(parts[1], "wasb"):
		return olName{parts[1][:len("abfs")] + "s://" + parts[2], strings.TrimPrefix(parts[3], "/")}
	}
	return olName{parts[1] + "://" + parts[2], parts[3]}
}

// indirect are the uses by which a column shapes a dataset without being in it.
var indirect = map[lineage.Use]string{
	lineage.UseFilter: "FILTER", lineage.UseJoin: "JOIN", lineage.UseGroup: "GROUP_BY", lineage.UseSort: "SORT", lineage.UseWindow: "WINDOW",
}

func (l *olLineage) add(g *lineage.Graph, writer *lineage.Step, at stores) {
	for _, column := range resultOf(writer) {
		inputs := append([]olInput{}, l.Fields[column.Name].Inputs...)
		how := olTransformation{"DIRECT", directKind(g, column.From)}
		for _, origin := range column.Origins {
			inputs = withInput(inputs, at.name(origin.Node), origin, how)
		}
		l.Fields[column.Name] = olField{inputs}
	}
	for _, step := range ancestors(g, writer) {
		for _, read := range step.Reads {
			// A saved model has no columns: all that it learnt from shapes it.
			learnt := writer.Result == nil && step.Stage
			if subtype, shapes := indirect[read.Use]; shapes || learnt {
				for _, origin := range read.Origins {
					l.Dataset = withInput(l.Dataset, at.name(origin.Node), origin, olTransformation{"INDIRECT", subtype})
				}
			}
		}
	}
}

func withInput(inputs []olInput, name olName, origin lineage.Port, how olTransformation) []olInput {
	i := slices.IndexFunc(inputs, func(input olInput) bool { return input.olName == name && input.Field == origin.Column })
	if i < 0 {
		return append(inputs, olInput{name, origin.Column, []olTransformation{how}})
	}
	if !slices.Contains(inputs[i].Transformations, how) {
		inputs[i].Transformations = append(inputs[i].Transformations, how)
	}
	return inputs
}

// renaming are the steps that change a column's name and never its values.
var renaming = []lineage.Operation{lineage.OpRename, lineage.OpRelabel, lineage.OpUnion}

// directKind says how a column is made from its origins.
func directKind(g *lineage.Graph, column lineage.Port) string {
	kind := "IDENTITY"
	for _, hop := range g.Upstream(column) {
		step := g.Step(hop.To)
		switch {
		case step.Op == lineage.OpAggregate || slices.ContainsFunc(step.Reads, func(r lineage.Read) bool { return r.Use == lineage.UseGroup && r.From != hop.From }):
			return "AGGREGATION"
		case step.Role != lineage.Input && !slices.Contains(renaming, step.Op):
			kind = "TRANSFORMATION"
		}
	}
	return kind
}

// ancestors lists a step and all whose rows flow into it, nearest first.
func ancestors(g *lineage.Graph, step *lineage.Step) []*lineage.Step {
	steps, seen := []*lineage.Step{step}, map[string]bool{step.ID: true}
	for i := 0; i < len(steps); i++ {
		for _, id := range steps[i].Parents {
			if parent := g.Step(id); parent != nil && !seen[id] {
				seen[id] = true
				steps = append(steps, parent)
			}
		}
	}
	return steps
}
