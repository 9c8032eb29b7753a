package stages

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/schema"
)

type measurements struct {
	Stages map[string]struct {
		Params map[string]struct {
			Reflected struct{ Default string }
			Measured  struct {
				Role, Accepts              []string
				Recased, RecasedInPipeline string
				Type, ExistsInPipeline     string
				TypeByInput                map[string]string
			}
		}
	}
}

func measured(t *testing.T, file string) measurements {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	var m measurements
	if err := json.Unmarshal(data, &m); err != nil {
		t.Fatal(err)
	}
	return m
}

var tried = map[string]schema.Type{
	"int": integer, "long": schema.Of(schema.Long), "float": float, "double": double, "decimal": schema.Of(schema.Decimal),
	"string(digits)": text, "boolean": schema.Of(schema.Boolean), "date": schema.Of(schema.Date), "timestamp": schema.Of(schema.Timestamp),
	"vector": vector, "array<string>": tokens, "array<double>": schema.ArrayOf(double),
}

func TestTableAgreesWithMeasurements(t *testing.T) {
	for major, file := range map[int]string{3: "spark-3.5.5.json", 4: "spark-4.1.2.json"} {
		for class, stage := range measured(t, file).Stages {
			spec := Find(class)
			if spec == nil {
				t.Errorf("%s has no row", class)
				continue
			}
			for name, want := range stage.Params {
				if len(want.Measured.Role) == 0 || strings.HasPrefix(name, "formula.") {
					continue
				}
				param, ok := spec.Param(name)
				check := func(what string, agrees bool) {
					if !agrees {
						t.Errorf("Spark %d, %s.%s: the row differs in %s", major, class, name, what)
					}
				}
				role := want.Measured.Role
				check("having it", ok)
				check("the default", param.Default == want.Reflected.Default)
				check("reading at fit", param.Is(AtFit) == slices.Contains(role, "reads-at-fit"))
				check("reading at transform", param.Is(AtTransform) == (slices.Contains(role, "reads-at-transform") || slices.Contains(role, "reads-at-evaluate")))
				if check("writing", param.Is(Writes) == slices.Contains(role, "writes")); param.Is(Writes) {
					check("the type", want.Measured.TypeByInput != nil || param.Type.String() == want.Measured.Type)
					check("overwriting", param.Is(Overwrites) == (want.Measured.ExistsInPipeline == "ok"))
					continue
				}
				check("letter case", param.ExactCase(major, true) == (want.Measured.Recased == "fails" || want.Measured.RecasedInPipeline == "fails"))
				for word, kind := range tried {
					if class == "Interaction" && word == "vector" {
						// It refused the measurement's vector for want of described slots, which an assembler's output has.
						continue
					}
					check("accepting "+word, param.Accepts.Has(kind) == slices.Contains(want.Measured.Accepts, word))
				}
			}
		}
	}
}
