package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

// standards is made absolute before any test leaves this folder.
var standards, _ = filepath.Abs("../../../shared/standards")

// validate holds a document to one of the published schemas, which may refer to each other.
func validate(t *testing.T, url, document string) {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(standards, "*.json"))
	if len(paths) == 0 {
		t.Skipf("the published schemas are not in %s", standards)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	for _, path := range paths {
		ids := decode[struct {
			Old string `json:"id"`
			New string `json:"$id"`
		}](t, read(t, path))
		schema, err := jsonschema.UnmarshalJSON(strings.NewReader(read(t, path)))
		must(t, err)
		must(t, compiler.AddResource(ids.Old+ids.New, schema))
	}
	schema, err := compiler.Compile(url)
	must(t, err)
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(document))
	must(t, err)
	must(t, schema.Validate(value))
}

func TestSARIF(t *testing.T) {
	enter(t, files{"my jobs/people.csv": people, "my jobs/job.py": churn()["job.py"], "new.csv": "id,plan,churned\n"})
	must(t, os.Mkdir(".git", 0o755))
	type location struct {
		PhysicalLocation struct {
			ArtifactLocation struct{ URI string }
			Region           struct{ StartLine, StartColumn, EndColumn int }
		}
	}
	for option, want := range map[string]string{
		"--change=add features int": "output-exists error [{{{my%20jobs/job.py} {5 69 77}}}] []",
		"--schema=new.csv":          "missing-column error [{{{new.csv} {1 1 1}}}] [{{{my%20jobs/job.py} {5 40 43}}}]",
	} {
		log := faultline("check", "my jobs", "--format", "sarif", option).stdout
		got := decode[struct {
			Runs []struct {
				Results []struct {
					RuleID, Level               string
					Locations, RelatedLocations []location
				}
			}
		}](t, log).Runs[0].Results[0]
		if diff := cmp.Diff(want, fmt.Sprint(got.RuleID+" "+got.Level+" ", got.Locations, got.RelatedLocations)); diff != "" {
			t.Errorf("%s:\n%s", option, diff)
		}
		validate(t, "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", log)
	}
}

func TestOpenLineage(t *testing.T) {
	enter(t, files{"people.csv": people, "job.py": prelude + load +
		`df.filter("churned = 0").groupBy("plan").agg(F.avg("age").alias("mean")).write.parquet("s3a://lake/ages")`})
	if got := faultline("graph", ".", "-o", "events.jsonl"); got.status != 0 {
		t.Fatalf("%+v", got)
	}
	event := read(t, "events.jsonl")
	output := decode[struct {
		Outputs []struct {
			Namespace, Name string
			Facets          map[string]json.RawMessage
		}
	}](t, event).Outputs[0]
	type input struct {
		Name, Field     string
		Transformations []struct{ Type, Subtype string }
	}
	lineage := decode[struct {
		Fields  map[string]struct{ InputFields []input }
		Dataset []input
	}](t, string(output.Facets["columnLineage"]))
	const want = "s3://lake ages {map[mean:{[{people.csv age [{DIRECT AGGREGATION}]}]} plan:{[{people.csv plan [{DIRECT IDENTITY}]}]}] " +
		"[{people.csv plan [{INDIRECT GROUP_BY}]} {people.csv churned [{INDIRECT FILTER}]}]}"
	if diff := cmp.Diff(want, fmt.Sprint(output.Namespace+" "+output.Name+" ", lineage)); diff != "" {
		t.Error(diff)
	}
	validate(t, "https://openlineage.io/spec/2-0-2/OpenLineage.json#/$defs/JobEvent", event)
	for _, facet := range output.Facets {
		validate(t, decode[struct {
			URL string `json:"_schemaURL"`
		}](t, string(facet)).URL, string(facet))
	}
}

func TestOpenLineageNames(t *testing.T) {
	enter(t, files{"job.py": prelude + `
kafka = {"kafka.bootstrap.servers": "k1:9092, k2:9092"}
clicks = spark.readStream.format("kafka").options(**kafka).option("subscribe", "clicks").load()
clicks.select("value").writeStream.format("kafka").option("topic", "copies").start()
for path in ["abfss://raw@lake.dfs.core.windows.net/a/b", "wasb://raw@lake.blob.core.windows.net/c", "gs://bucket/d/e", "/dbfs/mnt/f"]:
    spark.table("t").write.parquet(path)
`})
	faultline("graph", ".", "-o", "events.jsonl")
	type dataset struct{ Namespace, Name string }
	got := decode[struct{ Inputs, Outputs []dataset }](t, read(t, "events.jsonl"))
	const want = "{[{kafka://k1:9092 clicks} {spark_catalog t}] [{kafka copies} {abfss://raw@lake.dfs.core.windows.net a/b} " +
		"{wasbs://raw@lake.blob.core.windows.net c} {gs://bucket d/e} {dbfs /mnt/f}]}"
	if diff := cmp.Diff(want, fmt.Sprint(got)); diff != "" {
		t.Error(diff)
	}
}
