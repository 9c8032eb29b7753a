package streams_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis"
	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/lib/streams"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

const weather = `<container><property name="t" value="celsius"/><stream id="in" class="stream.io.CsvStream" url="file:w.csv"/>
  <process input="in" output="q">
    <Skip condition="%{data.hum} &gt; 100"/><RenameKey from="temp" to="${t}"/>
    <If condition="%{data.site} == 'roof'"><SetValue key="outdoor" value="%{data.celsius}"/></If>
    <RemoveKeys keys="id,s*"/></process>
  <process input="q">
    <stream.learner.AddPrediction learner-ref="nb"/><stream.learner.NaiveBayes id="nb" label="play"/>
    <stream.learner.evaluation.PredictionError label="play"/>
    <stream.io.CsvWriter url="file:out.csv" keys="@*,!@stream"/></process></container>`

func open(t *testing.T, files map[string]string) *analysis.Project {
	t.Helper()
	folder := t.TempDir()
	files["w.csv"] = "id,temp,hum,site,play\n1,20.5,80,roof,yes\n"
	for name, text := range files {
		name = filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	project, err := analysis.Open(t.Context(), folder, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func check(t *testing.T, files map[string]string, changes ...string) *analysis.Result {
	t.Helper()
	result, err := open(t, files).Check(t.Context(), analysis.Request{Changes: changes})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func findings(result *analysis.Result) (messages []string) {
	for _, finding := range result.Graph.Findings {
		messages = append(messages, fmt.Sprintf("%s: %s", finding.Status, finding.Message))
	}
	return messages
}

func keysOf(step *lineage.Step) string {
	var names []string
	for _, column := range step.Result.Columns() {
		names = append(names, column.Name)
	}
	if step.Result.Open() {
		names = append(names, "…")
	}
	return strings.Join(names, " ")
}

func TestWorkedExampleEdges(t *testing.T) {
	result := check(t, map[string]string{"w.xml": weather})
	var got []string
	for _, step := range result.Graph.Steps {
		for _, write := range step.Writes {
			var from []string
			for _, port := range write.From {
				from = append(from, port.Column)
			}
			got = append(got, strings.Join(from, " ")+" -> "+write.Name)
		}
		for _, read := range step.Reads {
			if read.Use == lineage.UseFilter || read.Use == lineage.UseFeature && !step.Stage {
				got = append(got, read.Name+" -> "+step.Kind)
			}
		}
		if step.Kind == "RemoveKeys" || step.Kind == "CsvWriter" {
			got = append(got, step.Kind+": "+keysOf(step))
		}
	}
	want := []string{
		" -> @stream", "hum -> Skip", "temp -> celsius", "site -> If", "celsius site -> outdoor", "RemoveKeys: hum play @stream celsius outdoor",
		"nb -> @prediction", "hum -> AddPrediction", "celsius -> AddPrediction", "outdoor -> AddPrediction",
		"hum celsius outdoor play -> nb", "@prediction play -> @error", "CsvWriter: @prediction @error",
	}
	if diff := cmp.Diff(want, got); diff != "" || result.Status != lineage.OK {
		t.Error(diff, findings(result))
	}
}

func TestWorkedExampleImpacts(t *testing.T) {
	for change, want := range map[string][]string{
		"drop id":       nil,
		"add speed int": nil,
		"add wind int":  {`NaiveBayes gains the feature "wind"`},
		"drop hum":      {`Skip reads "hum", which its items do not have, so that test drops no item`, `NaiveBayes loses the feature "hum"`},
		"drop play":     {"NaiveBayes reads \"play\", which its items do not have, so it learns nothing", "no error is measured", `out.csv loses the column "@error"`},
		"drop temp":     {`so "celsius" is not made`, `so "outdoor" holds the text %{data.celsius}`, `NaiveBayes loses the feature "celsius"`},
	} {
		result := check(t, map[string]string{"w.xml": weather}, change)
		got := findings(result)
		if (result.Status == lineage.Changed) != (want != nil) || len(got) != len(want) {
			t.Errorf("%s: %s with %q", change, result.Status, got)
		}
		for _, part := range want {
			if !slices.ContainsFunc(got, func(message string) bool { return strings.Contains(message, part) }) {
				t.Errorf("%s: %q is not among %q", change, part, got)
			}
		}
	}
}

func container(processors string) string {
	return `<application><Stream id="in" class="stream.io.CsvStream" url="w.csv"/><Process source="in">` + processors + `<PrintData/></Process></application>`
}

func TestProcessors(t *testing.T) {
	for _, test := range []struct{ xml, keys, finding string }{
		{container(`<SelectKeys keys="TEMP,/^h/,?d,!id"/>`), "temp hum", ""},
		{container(`<WithKeys keys="hum,temp"><RemoveKeys keys="temp"/><Sum keys="hum" prefix="sum:"/></WithKeys>`), "id hum site play @stream sum:hum", ""},
		{container(`<WithKeys keys="hum" merge="false"><ParseDouble keys="temp"/></WithKeys>`), "hum", `changed: ParseDouble reads "temp"`},
		{container(`<SelectKeys keys="id"/><CreateID/><ParseTimestamp from="id"/><AsJSON/><SetValue key="x" scope="process"/>`), "id @id @timestamp @json", ""},
		{container(`<SelectKeys keys="id"/><Skip condition="%{data.z} == null"/><If condition="id @lt 2 and temp = 1"/>`), "id", `changed: If reads "temp"`},
		{container(`<SelectKeys keys="id"/><my.Clean dataKey="id" outputKey="a"/><MapValues key="b"/>`), "id a b …", `unknown: MapValues reads "b", which only a processor`},
		{container(`<SelectKeys keys="id"/><ParseJSON key="id"/><RemoveKeys keys="z*"/><MapValues key="zed"/>`), "id …", `changed: MapValues reads "zed"`},
		{container(`<SelectKeys keys="id"/><com.acme.RemoveKeys keys="id"/>`), "id …", ""},
		{container(`<SelectKeys keys="id"/><include url="${part}"/>`), "id …", "nothing sets ${part}"},
		{container(`<SelectKeys keys="id"/><JavaScript/>`), "id …", "unknown: JavaScript cannot be followed"},
		{container(`<SelectKeys keys="id"/><CreateID key="${unset}"/>`), "id …", "nothing sets ${unset}"},
		{container(`<properties url="classpath:/a.properties"/><property name="n" value="1"/><include url="classpath:/part.xml"/>`), "hum", ""},
		{container(`<SelectKeys keys="id"/><MapKeys map="a.properties"/>`), "key", ""},
		{container(`<SelectKeys keys="id"/><include url="http://example.org/part.xml"/>`), "id …", "is not fetched"},
		{container(`<SelectKeys keys="id"/><include file="loop.xml"/>`), "id …", "includes itself"},
		{`<container><stream id="s" class="CsvStream" url="w.csv" keys="a,b,c,d" prefix="p"/><process input="s"><PrintData/></process></container>`, "p:a p:b p:c p:d p:column:4 @stream", ""},
		{`<container><stream id="s" class="my.Lines" url="w.csv"/><process input="s"><MapValues key="a"/><PrintData/></process></container>`, "@stream a …", "unknown: the keys of a.s are not known"},
		{`<container><process input="q"><PrintData/></process><stream id="s" class="CsvStream" url="w.csv"/>
		  <process input="s" copies="hum,id"><Enqueue queues="q" keys="${copy.id}"/></process></container>`, "hum id", ""},
		{`<container><process input="q" output="q"><PrintData/></process></container>`, "…", "come round again"},
	} {
		result := check(t, map[string]string{
			"a.xml": test.xml, "loop.xml": `<module><include file="loop.xml"/></module>`,
			"src/main/resources/part.xml": `<module><SelectKeys keys="${key${n}}"/></module>`, "src/main/resources/a.properties": "n=2\nkey1=hum\nid=key",
		})
		steps := result.Graph.Steps
		keys, got := keysOf(steps[len(steps)-1]), strings.Join(findings(result), "\n")
		if keys != test.keys || !strings.Contains(got, test.finding) || (got == "") != (test.finding == "") {
			t.Errorf("%s:\nkeys %q, findings %q", test.xml, keys, got)
		}
	}
}

func TestAChangeThatReachesAnUnknownProcessorIsUnknown(t *testing.T) {
	if result := check(t, map[string]string{"a.xml": container(`<my.Clean/>`)}, "drop hum"); result.Status != lineage.Unknown {
		t.Errorf("got %s with %q", result.Status, findings(result))
	}
}

func TestWhatReachesASinkIsAnOutput(t *testing.T) {
	for class, want := range map[string]lineage.Status{"stream.io.CsvWriter": lineage.Changed, "com.acme.Kafka": lineage.Unknown} {
		xml := `<container><stream id="s" class="CsvStream" url="w.csv"/><sink id="out" class="` + class + `" url="o.csv"/><process input="s" output="out"/></container>`
		if result := check(t, map[string]string{"a.xml": xml}, "drop hum"); result.Status != want {
			t.Errorf("%s: got %s with %q", class, result.Status, findings(result))
		}
	}
}

func TestAStreamSplitsAtItsOwnSeparator(t *testing.T) {
	for _, test := range []struct{ attribute, sep, finding string }{
		{"", ";", ""}, {"", "\t", "is separated by tabs"}, {`separator="\t"`, "\t", ""}, {`separator="\|"`, "|", ""}, {`separator=";"`, ",", "is separated by commas"},
	} {
		xml := `<container><stream id="s" class="CsvStream" url="x.csv" ` + test.attribute + `/><process input="s"><MapValues key="b"/></process></container>`
		result := check(t, map[string]string{"a.xml": xml, "x.csv": strings.ReplaceAll("a,b\n1,2\n", ",", test.sep)})
		if got := strings.Join(findings(result), "\n"); !strings.Contains(got, test.finding) || (got == "") != (test.finding == "") {
			t.Errorf("%s on %q: got %q", test.attribute, test.sep, got)
		}
	}
}

func TestARenameIsFixed(t *testing.T) {
	project := open(t, map[string]string{"w.xml": weather})
	for key, want := range map[string]string{"temp": `from="new"`, "hum": "%{data.new} &gt;", "play": `label="new"`, "id": `keys="new,s*"`} {
		plan, err := project.PlanFixes(t.Context(), analysis.Request{Changes: []string{"rename " + key + " to new"}}, analysis.FixOptions{})
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(plan.Diff(), want) || len(plan.Unfixed) > 0 {
			t.Errorf("%s: %v is left by\n%s", key, plan.Unfixed, plan.Diff())
		}
	}
}

func TestNamesKnowTheirPlace(t *testing.T) {
	read := check(t, map[string]string{"w.xml": weather}).Graph.Steps[1].Reads[0]
	if !read.Literal || weather[read.At.Start:read.At.End] != "hum" {
		t.Errorf("got %+v", read)
	}
}

func TestBadXMLIsAProblem(t *testing.T) {
	for text, want := range map[string]string{
		"<container>\n<process input='a'></container>":                                           "line 2",
		`<!DOCTYPE c [<!ENTITY x SYSTEM "w.csv">]><container><process input="&x;"/></container>`: "invalid character entity &x;",
	} {
		problems := check(t, map[string]string{"a.xml": text}).Problems
		if len(problems) != 1 || problems[0].At.File != "a.xml" || !strings.Contains(problems[0].Message, want) {
			t.Errorf("%s: got %v", text, problems)
		}
	}
}

func TestOtherXMLIsLeftAlone(t *testing.T) {
	for _, text := range []string{`<project><process id="a"/></project>`, `<application><module/></application>`, "<container", ""} {
		if streams.Is(text) {
			t.Errorf("%q is taken for a container", text)
		}
	}
}

func FuzzContainer(f *testing.F) {
	f.Add(weather)
	f.Add(container(`<WithKeys keys="/^h/,!x" merge="false"><Enqueue queues="q" keys="${a${b}}"/></WithKeys><include url="a.xml"/><my.P inKey="a" outKey="b"/>`))
	f.Fuzz(func(t *testing.T, text string) {
		files := streams.Files{Paths: []string{"a.xml"}, Read: func(string) (string, error) { return text, nil }}
		g := &lineage.Graph{}
		streams.Load("a.xml", files).AddTo(g, catalog.Of(map[string][]schema.Column{"w.csv": {{Name: "hum"}, {Name: "temp"}}}), nil)
		for _, step := range g.Steps {
			for _, read := range step.Reads {
				if read.Literal && !strings.EqualFold(text[read.At.Start:read.At.End], read.Name) {
					t.Errorf("%q is not at %+v", read.Name, read.At)
				}
			}
		}
	})
}
