package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

const goldJob = `spark.table("raw").select(
    "id",
    "card",
    "kind",
).write.mode("overwrite").saveAsTable("lake.gold")
`

// onBranch enters a project that is committed to main, with some files written since.
func onBranch(t *testing.T, base, edits files) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	enter(t, base)
	for _, args := range []string{"init -qb main", "add -A", "-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm files"} {
		if output, err := exec.Command("git", strings.Fields(args)...).CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, output)
		}
	}
	for name, text := range edits {
		must(t, os.WriteFile(name, []byte(text), 0o644))
	}
}

func droppingCard(t *testing.T) {
	t.Helper()
	onBranch(t, files{
		"jobs/gold.py": goldJob, "jobs/fraud.py": `spark.table("lake.gold").select("card").show()`, "jobs/old.py": `spark.range(1).select("gone").show()`,
	}, files{"jobs/gold.py": strings.Replace(goldJob, "    \"card\",\n", "", 1)})
}

func TestTheGateNamesTheCauseFirst(t *testing.T) {
	droppingCard(t)
	got := faultline("check", "jobs", "--base", "main")
	want := "The branch breaks 1 job and changes 1; 1 is not affected.\n\ngold.py:3 no longer writes card to lake.gold\n\nfraud.py:1:34: broken:"
	if got.status != 1 || !strings.HasPrefix(got.stdout, want) || strings.Contains(got.stdout, `"gone"`) {
		t.Errorf("got %+v", got)
	}
	says(t, faultline("graph", "jobs", "--base", "main", "--affected", "-o", "affected.mmd"), 0)
	if picture := read(t, "affected.mmd"); !strings.Contains(picture, "fraud") || strings.Contains(picture, "gone") {
		t.Errorf("drew\n%s", picture)
	}
}

func TestOneCheckWritesAllReports(t *testing.T) {
	droppingCard(t)
	args := []string{"check", "jobs", "--base", "main"}
	for _, format := range reportFormats {
		args = append(args, "--report", format+"=report."+format)
	}
	says(t, faultline(args...), 1)
	for format, wanted := range map[string][]string{
		"github":   {"::error file=jobs/gold.py,line=3,title=Faultline%3A broken (missing-column)::fraud.py:1: select reads \"card\""},
		"gitlab":   {`"severity": "critical"`, `"path": "jobs/gold.py"`, `"begin": 3`},
		"markdown": {"- gold.py:3 no longer writes card to lake.gold", "```mermaid", `-->|"card"|`, "not counted: 1 error"},
		"json":     {`"base": "main"`, `"message": "no longer writes card to lake.gold"`},
	} {
		for _, text := range wanted {
			if report := read(t, "report."+format); !strings.Contains(report, text) {
				t.Errorf("no %q in\n%s", text, report)
			}
		}
	}
	says(t, faultline("check", "jobs", "--report", "sarif"), 2, "FORMAT=FILE")
}

func TestSARIFStandsOnTheEditedLineOfDDL(t *testing.T) {
	// The hashes are those that the tests of GitHub's upload action expect for the lines of a file.
	const hashed = " a\nb\n  \t\tc\n d"
	onBranch(t, files{"t.sql": "CREATE TABLE t (\n  a INT,\n  b INT,\n  c INT\n);\n", "q.sql": "SELECT b FROM t;", "in.csv": "x\n" + hashed, "r.py": `spark.read.csv("in.csv", header=True).select("x").show()`},
		files{"t.sql": "CREATE TABLE t (\n  a INT,\n  c INT\n);\n", "in.csv": hashed})
	for _, option := range []string{"--base", "--against"} {
		log := faultline("check", ".", option, "main", "--format", "sarif").stdout
		var got []string
		for _, result := range decode[struct {
			Runs []struct {
				Results []struct {
					PartialFingerprints map[string]string
					Locations           []struct {
						PhysicalLocation struct {
							ArtifactLocation struct{ URI string }
							Region           struct{ StartLine int }
						}
					}
				}
			}
		}](t, log).Runs[0].Results {
			got = append(got, fmt.Sprint(result.Locations[0].PhysicalLocation))
			if hash := result.PartialFingerprints["primaryLocationLineHash"]; strings.Contains(got[len(got)-1], "in.csv") && hash != "271789c17abda88f:1" {
				t.Errorf("the line's hash is %s", hash)
			}
		}
		if diff := cmp.Diff([]string{"{{in.csv} {1}}", "{{t.sql} {3}}"}, slices.Sorted(slices.Values(got))); diff != "" {
			t.Errorf("%s:\n%s", option, diff)
		}
		validate(t, "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json", log)
	}
}

func TestAPullRequestsCommentFits(t *testing.T) {
	base := files{"gold.py": goldJob}
	for i := range 300 {
		base[fmt.Sprintf("%s/reader_%d.py", strings.Repeat("long_folder_", 18), i)] = `spark.table("lake.gold").select("card").show()`
	}
	onBranch(t, base, files{"gold.py": strings.Replace(goldJob, "card", "other", 1)})
	if got := faultline("check", ".", "--base", "main", "--format", "markdown"); got.status != 1 || len(got.stdout) > 65536 || strings.Count(got.stdout, "-->") > 20 {
		t.Errorf("ends with %d, and has %d bytes", got.status, len(got.stdout))
	}
}

func TestAGateThatIsCalledWronglyFails(t *testing.T) {
	droppingCard(t)
	says(t, faultline("check", ".", "--base", ""), 2, "--base is empty")
	says(t, faultline("check", ".", "--against", ""), 2, "--against is empty")
	says(t, faultline("check", ".", "--base", "main", "--against", "main"), 2, "not both")
	says(t, faultline("check", ".", "--base", "trunk"), 2, `no revision "trunk"`)
}

func TestBrokenWithNoFailureSaysWhy(t *testing.T) {
	onBranch(t, files{"old.py": `spark.range(1).select("gone").show()`}, nil)
	says(t, faultline("check", ".", "--base", "main", "--strict", "--format", "json"), 0, `"status": "broken"`, "was so before the change")
	says(t, faultline("check", ".", "--base", "main", "--format", "markdown"), 0, "not counted: 1 error")
	says(t, faultline("check", ".", "--base", "main", "--all"), 1, "it was there before the change")
}

func TestANameIsNeverAWorkflowCommand(t *testing.T) {
	enter(t, files{"in.csv": "id,::error::x,a##[error]b\n1,2,3\n", "::set-output.py": `spark.read.csv("in.csv", header=True).select("::error::x").show()`})
	for _, args := range []string{"schema in.csv", "needs .", "risk .", "check . --schema -", "check . --schema - --format markdown", "fix . --schema -"} {
		got := faultline(strings.Fields(args)...)
		for line := range strings.Lines(got.stdout + got.stderr) {
			if strings.HasPrefix(strings.TrimSpace(line), "::") || strings.Contains(line, "##[") {
				t.Errorf("%s prints %q", args, line)
			}
		}
	}
}

// publish writes the needs of a project called billing, and returns the file's name.
func publish(t *testing.T, jobs files) string {
	t.Helper()
	enter(t, files{})
	must(t, os.Mkdir("billing", 0o755))
	for name, text := range jobs {
		must(t, os.WriteFile(filepath.Join("billing", name), []byte(text), 0o644))
	}
	name := filepath.Join(t.TempDir(), "needs.json")
	must(t, os.WriteFile(name, []byte(faultline("needs", "billing", "--format", "json").stdout), 0o644))
	return name
}

func TestAProducerIsHeldToAContract(t *testing.T) {
	needs := publish(t, files{"invoices.py": `spark.table(db + ".gold").select("card").show()`, "counts.py": `spark.table("prod.lake.gold").select("id").show()`})
	other := publish(t, files{"tax.py": `spark.table("other.gold").select("card").show()`})
	mistaken := publish(t, files{"typo.py": `spark.table("lake.gold").select("crad").show()`})
	onBranch(t, files{"gold.py": goldJob}, nil)
	says(t, faultline("check", ".", "--base", "main", "--strict", "--contract", needs), 0, "affects nothing: 3 jobs")
	says(t, faultline("check", ".", "--contract", mistaken), 1, `typo of billing needs "crad", which lake.gold does not have`)
	says(t, faultline("check", ".", "--base", "main", "--contract", mistaken), 0, "1 error")

	must(t, os.WriteFile("gold.py", []byte(strings.Replace(goldJob, `"card",`, "", 1)), 0o644))
	says(t, faultline("check", ".", "--base", "main"), 0)
	says(t, faultline("check", ".", "--base", "main", "--contract", needs), 1,
		`billing:invoices.py:1:1: broken: invoices of billing needs "card", which lake.gold no longer has`, "not affected billing: counts")
	says(t, faultline("check", ".", "--base", "main", "--contract", other), 0, "names no dataset that this project writes")
	says(t, faultline("graph", ".", "--base", "main", "--contract", needs, "-o", "graph.svg"), 0)

	says(t, faultline("check", ".", "--schema", needs), 2, "is a contract", "--contract")
	says(t, faultline("check", ".", "--contract", "gold.py"), 2, "gold.py is no contract")
}

func TestAWhatIfIsHeldToAContract(t *testing.T) {
	needs := publish(t, files{"invoices.py": `spark.table("lake.gold").select("card").show()`})
	enter(t, files{"t.sql": "CREATE TABLE raw (id INT, card STRING)", "gold.py": `spark.table("raw").write.mode("overwrite").saveAsTable("lake.gold")`})
	says(t, faultline("check", ".", "--change", "drop card", "--contract", needs), 1, `invoices of billing needs "card"`)
}

func TestOneSourcesContract(t *testing.T) {
	enter(t, files{"t.sql": "CREATE TABLE shop.orders (id INT, `yes: no` DECIMAL(9,2), unread STRING)", "q.sql": "SELECT id, `yes: no` FROM shop.orders; SELECT name FROM people"})
	if got := faultline("needs", ".", "--source", "orders"); !strings.Contains(got.stdout, "shop.orders") || strings.Contains(got.stdout, "people") {
		t.Errorf("got %+v", got)
	}
	says(t, faultline("needs", ".", "--source", "odrers"), 2, "odrers")
	var document struct {
		APIVersion                string `yaml:"apiVersion"`
		Kind, ID, Version, Status string
		Schema                    []struct {
			Name       string
			Properties []struct {
				Name        string
				LogicalType string `yaml:"logicalType"`
			}
		}
	}
	must(t, yaml.Unmarshal([]byte(faultline("needs", ".", "--source", "orders", "--format", "odcs").stdout), &document))
	if got := fmt.Sprint(document.APIVersion, " ", document.Kind, " ", document.Schema); got != "v3.1.0 DataContract [{shop.orders [{id integer} {yes: no number}]}]" ||
		document.ID == "" || document.Version == "" || document.Status == "" {
		t.Errorf("got %+v", document)
	}
}
