package analysis

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/lineage"
)

// edgeJob gives a value of one type to a reader or a table that wants another.
func edgeJob(edge, given, wanted, name string) string {
	rows := fmt.Sprintf(`spark.sql("SELECT 1 AS id, CAST(NULL AS %s) AS v").write`, given)
	if edge == "append" {
		return job(fmt.Sprintf(`spark.sql("CREATE TABLE %s (id int, v %s) USING parquet")`, name, wanted), fmt.Sprintf(`%s.mode("append").saveAsTable(%q)`, rows, name))
	}
	return job(fmt.Sprintf(`%s.%s("s3://lake/%s")`, rows, edge, name),
		fmt.Sprintf(`spark.read.schema("id int, v %s").option("mode", "FAILFAST").%s("s3://lake/%s").select("v").show()`, wanted, edge, name))
}

func TestReadsAndAppendsAgreeWithSpark(t *testing.T) {
	recording, err := os.ReadFile("testdata/record/edges.txt")
	must(t, err)
	takers, types := map[[2]string][]string{}, []string(nil)
	for line := range strings.Lines(string(recording)) {
		// Whether JSON's text is a date depends on its values.
		if fields := strings.Fields(line); slices.Contains([]string{"parquet", "orc", "json", "append"}, fields[0]) && !strings.HasPrefix(line, "json string") {
			if takers[[2]string(fields)] = fields[2:]; fields[0] == "append" {
				types = append(types, fields[1])
			}
		}
	}
	files, works, labels := folder{}, map[string]bool{}, map[string]string{}
	for edge, taken := range takers {
		for _, wanted := range types {
			name := fmt.Sprint("t", len(files))
			files[name+".py"], works[name+".py"], labels[name+".py"] = edgeJob(edge[0], edge[1], wanted, name), slices.Contains(taken, wanted), fmt.Sprint(edge, " as ", wanted)
		}
	}
	got := map[string]lineage.Status{}
	for _, pipeline := range checked(t, files.open(t), Request{}).Graph.Pipelines {
		got[pipeline.At.File] = lineage.Worst(got[pipeline.At.File], pipeline.Status)
	}
	undecided := 0
	for name, status := range got {
		if status == lineage.Unknown {
			undecided++
		} else if works[name] != (status == lineage.OK) {
			t.Errorf("%s is %s", labels[name], status)
		}
	}
	if len(got) != len(files) || undecided > len(files)/20 {
		t.Errorf("of %d jobs %d are found, and %d of them are unknown", len(files), len(got), undecided)
	}
}

// Each recording is one batch of testdata/generate/generate.py.
func TestGeneratedJobsAgreeWithSpark(t *testing.T) {
	right := map[string][]lineage.Impact{
		"fails": {lineage.ImpactBreaks}, "stops": {lineage.ImpactBreaks, lineage.ImpactChanges},
		"differs": {lineage.ImpactChanges}, "same": {lineage.ImpactNone, lineage.ImpactChanges},
	}
	text, err := os.ReadFile("testdata/generate/sample.json")
	must(t, err)
	var sample struct {
		Files   folder
		Changes map[string]map[string]string
	}
	must(t, json.Unmarshal(text, &sample))
	root := t.TempDir()
	must(t, os.CopyFS(root, os.DirFS("testdata/generate/project")))
	project := openPath(t, sample.Files.writeTo(t, root))
	for _, change := range slices.Sorted(maps.Keys(sample.Changes)) {
		worst, mayGoStale := map[string]lineage.Status{}, map[string]bool{}
		g := checked(t, project, whatIf(change)).Graph
		for _, pipeline := range g.Pipelines {
			worst[pipeline.At.File] = lineage.Worst(worst[pipeline.At.File], pipeline.Impact.Status())
		}
		for _, finding := range g.Findings {
			if finding.Rule == "stale-input" && strings.HasSuffix(finding.Question, "parse?") {
				mayGoStale[finding.At.File] = true
			}
		}
		for outcome, names := range sample.Changes[change] {
			for name := range strings.FieldsSeq(names) {
				got := worst[name].Impact()
				if got == lineage.ImpactUnknown && strings.HasPrefix(change, "retype") && strings.HasSuffix(change, " string") {
					continue // What text does as a number depends on its values.
				}
				if got == lineage.ImpactUnknown && mayGoStale[name] {
					continue // So does whether the job that feeds it stops.
				}
				if !slices.Contains(right[outcome], got) {
					t.Errorf("%s: on Spark %s %s, and its impact is %s\n%s", change, name, outcome, got, sample.Files[name])
				}
			}
		}
	}
}

func TestWhatSparkMayLeaveUnreadIsNotBroken(t *testing.T) {
	visits, err := os.ReadFile("testdata/generate/project/data/visits.parquet")
	must(t, err)
	const read = "df = spark.read.schema('channel string, device struct<make:string,width:bigint>').parquet('visits.parquet')\n"
	for _, test := range []struct {
		code string
		want lineage.Impact
	}{
		{"df.select('device.make')", lineage.ImpactChanges},
		{"df.select('device.width')", lineage.ImpactBreaks},
		{"df.filter('device.make IS NOT NULL')", lineage.ImpactBreaks},
		{"df.unionByName(spark.range(3), True).select('id')", lineage.ImpactUnknown},
	} {
		project := folder{"visits.parquet": string(visits), "job.py": read + test.code + ".write.parquet('out')\n"}.open(t)
		if got := checked(t, project, whatIf("retype visits.parquet:device.width boolean")).Impact; got != test.want {
			t.Errorf("%s: got %s, want %s", test.code, got, test.want)
		}
	}
}

func TestNotebooksInAnArchive(t *testing.T) {
	root := folder{"cars.dbc": "VERSION \"\"\n", "cut.dbc": "PK\x03\x04"}.writeTo(t, t.TempDir())
	file, err := os.Create(filepath.Join(root, "work.dbc"))
	must(t, err)
	archive := zip.NewWriter(file)
	notebook, err := archive.Create("etl/daily.python")
	must(t, err)
	_, err = notebook.Write([]byte(`{"commands": [
		{"position": 2, "command": "%sql\nSELECT total FROM recent"},
		{"position": 1, "command": "spark.table('orders').createTempView('recent')"}]}`))
	must(t, err)
	must(t, archive.Close())
	must(t, file.Close())
	result := expect(t, openPath(t, root), whatIf("drop orders:total"), "broken; drop total; missing-column total")
	if at := result.Graph.Pipelines[0].At.File; at != "work.dbc/etl/daily.py" {
		t.Errorf("the job is in %s", at)
	}
	if len(result.Problems) != 1 || result.Problems[0].At.File != "cut.dbc" {
		t.Errorf("the problems are %v, want the truncated archive", result.Problems)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	files := folder{
		"tables.sql": "CREATE TABLE t (id INT, age\u00a0INT)", "report.sql": "-- report\rSELECT age FROM t;\r",
		"export.py": "# Databricks notebook source\rspark.table('t').select('age').show()\r",
	}
	project := files.open(t)
	if result := expect(t, project, whatIf("drop t.age"), "broken; drop age; missing-column age"); len(result.Graph.Pipelines) != 2 {
		t.Errorf("%d pipelines are found", len(result.Graph.Pipelines))
	}
	expect(t, project, pasted("CREATE TABLE t (\n\x1b[32mid INT\x1b[0m, age\u00a0INT);"), "ok")
}
