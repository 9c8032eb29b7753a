package analysis

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// frozen holds files as the first release wrote them. They are never to be edited.
const frozen = "testdata/formats/v1"

func TestTheFirstFaultlineTomlStillOpens(t *testing.T) {
	root := t.TempDir()
	must(t, os.CopyFS(root, os.DirFS(frozen)))
	project := openPath(t, root)
	var got []string
	for _, source := range expect(t, project, Request{}, "ok").Graph.Sources {
		for _, column := range source.Columns {
			got = append(got, fmt.Sprintf("%s %q %s", source.ID, column.Name, column.Type))
		}
	}
	want := []string{
		`refunds "amount" double`,
		`s3://lake/orders "total" decimal(10,2)`, `s3://lake/orders "ship to" struct<zip:string,a b:array<map<string,bigint>>>`,
		`s3://lake/orders "features" vector`, `s3://lake/orders "say \"hi\"\u200b" unknown`, `s3://lake/orders "day" date`,
		`sys.argv[1] "id" int`, `sys.argv[1] "age" int`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	folder{"samples/people.csv": "id\n1\n", "schema.sql": "-- no tables\n"}.writeTo(t, root)
	result := checked(t, openPath(t, root), Request{})
	if got := verdict(result); !strings.Contains(got, "drop table refunds") || !strings.Contains(got, "missing-column age") {
		t.Errorf("after the bound file and the script have changed: %s", got)
	}
}

func TestTheFirstStagesTxtStillOpens(t *testing.T) {
	project := openPath(t, filepath.Join(frozen, "stages.txt"))
	expect(t, project, Request{}, "ok")
	var got []string
	for _, pipeline := range checked(t, project, whatIf("drop featurecol2", "drop label")).Graph.Pipelines {
		got = append(got, fmt.Sprint(len(pipeline.Steps), " ", pipeline.Status))
	}
	if diff := cmp.Diff([]string{"2 ok", "4 broken", "2 broken", "3 ok", "3 broken"}, got); diff != "" {
		t.Error(diff)
	}
}
