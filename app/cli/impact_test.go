package cli

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// warehouse holds no schema. One job copies a table, and another joins the copy.
func warehouse() files {
	return files{
		"copy.py": prelude + `spark.table("main.raw.orders").write.saveAsTable("main.sales.sales")`,
		"join.py": prelude + `sales = spark.table("main.sales.sales").filter("total > 0")
sales.join(spark.table("crm.customers"), "id").select("country").show()`,
		"staff.py": prelude + `spark.table("hr.staff").select("team").show()`,
	}
}

func says(t *testing.T, got outcome, status int, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if got.status != status || !strings.Contains(got.stdout+got.stderr, text) {
			t.Errorf("want status %d and %q, got %+v", status, text, got)
		}
	}
}

func TestReportsLeadWithTheImpact(t *testing.T) {
	enter(t, warehouse())
	const answer = "Dropping total from main.raw.orders breaks 1 job and changes 1; 1 is not affected."
	for _, format := range []string{"text", "markdown"} {
		got := faultline("check", ".", "--change", "drop orders.total", "--format", format)
		first, _, _ := strings.Cut(got.stdout, "\n")
		if got.status != 1 || !strings.Contains(first, answer) || strings.Contains(got.stdout, "open-source") {
			t.Errorf("%s: %+v", format, got)
		}
	}
	says(t, faultline("check", ".", "--change", "drop total", "--format", "sarif"), 1, `"impact": "breaks"`)
	says(t, faultline("check", ".", "--change", "drop total", "--all"), 1, "open-source")
	says(t, faultline("check", ".", "--change", "add hr.staff.floor int", "--strict"), 0, "affects nothing: 3 jobs checked")
}

func TestAPersonsWords(t *testing.T) {
	enter(t, warehouse())
	says(t, faultline("check", ".", "--change", "drop ordrs.total"), 2, "main.raw.orders")
	says(t, faultline("check", ".", "--change", "drop hr.staff.teem"), 0, "nothing reads", "team")
	says(t, faultline("check", ".", "--change", "drop customers.country"), 1, "breaks 1 job; 2 are not affected")
	must(t, os.WriteFile("staff.csv", []byte("id,name\n"), 0o644))
	says(t, faultline("check", ".", "--schema", "staff.csv"), 1, `"team"`, "hr.staff")
}

func TestAnUndecidedNeedIsNobodysColumn(t *testing.T) {
	enter(t, warehouse())
	report := decode[struct {
		Pipelines []struct {
			Name           string
			Needs          []struct{ Column string }
			UndecidedNeeds []struct {
				Column  string
				Sources []string
			}
		}
	}](t, faultline("check", ".", "--format", "json").stdout)
	for _, p := range report.Pipelines {
		if p.Name == "join" && (strings.Contains(fmt.Sprint(p.Needs), "country") || fmt.Sprint(p.UndecidedNeeds) != "[{country [main.sales.sales crm.customers]}]") {
			t.Errorf("%+v", p)
		}
	}
	const term = "country  of main.sales.sales or crm.customers  join (names it, join.py:5)"
	if got := faultline("needs", ".").stdout; strings.Count(got, term) != 3 {
		t.Errorf("both sides, and the source of the copy, may be needed:\n%s", got)
	}
}

func TestNeedsAndRiskPassBackThroughACopy(t *testing.T) {
	enter(t, warehouse())
	contracts := decode[struct {
		Sources []struct {
			ID      string
			Columns []struct{ Name, Standing string }
		}
	}](t, faultline("needs", ".", "--format", "json").stdout)
	if got := fmt.Sprint(contracts); !strings.Contains(got, "main.raw.orders [{id needed} {total needed}]") {
		t.Errorf("contracts: %s", got)
	}
	risks := decode[struct {
		Columns []struct {
			Source, Column string
			Pipelines      []string
		}
	}](t, faultline("risk", ".", "--format", "json").stdout)
	if got := fmt.Sprint(risks); !strings.Contains(got, "{main.raw.orders total [join.py") {
		t.Errorf("risks: %s", got)
	}
}

func TestFixAndPolicyNeedNoSchema(t *testing.T) {
	enter(t, warehouse())
	says(t, faultline("fix", ".", "--change", "rename team to squad"), 0, `+spark.table("hr.staff").select("squad")`)
	must(t, os.WriteFile("p.plc", []byte("staff: on * then block;\n"), 0o644))
	says(t, faultline("check", ".", "--change", "drop team", "--policy", "p.plc"), 1, "vetoes 1 change")
}

func TestAChangeThatReachesABlindSpotFailsTheStrictGate(t *testing.T) {
	enter(t, files{"people.csv": people, "job.py": prelude + "import acme\n" + load + `acme.enrich(df).select("id").show()`})
	says(t, faultline("check", ".", "--change", "drop age"), 0, "may affect 1 pipeline", "depend on age?")
	says(t, faultline("check", ".", "--change", "drop age", "--strict"), 1, "may affect 1 pipeline")
}

func TestWhatIsLeftOutIsListed(t *testing.T) {
	project := churn()
	project["test_job.py"] = "import pytest\n" + prelude + load + `df.select("nope").show()`
	enter(t, project)
	report := decode[struct {
		LeftOut []struct{ File, Reason string }
	}](t, faultline("check", ".", "--format", "json").stdout)
	if len(report.LeftOut) != 1 || report.LeftOut[0].File != "test_job.py" || !strings.Contains(report.LeftOut[0].Reason, "test") {
		t.Errorf("left out: %+v", report.LeftOut)
	}
}

func TestNoPipelineIsNotOK(t *testing.T) {
	enter(t, files{"job.py": "print(1)\n"})
	says(t, faultline("check", ".", "--format", "json"), 2, `"status": "unknown"`)
}

func TestAColumnCanBeMoved(t *testing.T) {
	enter(t, files{"job.py": prelude + `spark.table("a").union(spark.table("b")).show()`})
	says(t, faultline("check", ".", "--change", "move a.x after y", "--strict"), 1, "union")
}

func TestDebugAndProfile(t *testing.T) {
	enter(t, warehouse())
	for topic, text := range map[string]string{"files": "copy.py", "ir": "saveAsTable", "jobs": "main.sales.sales", "steps": "country"} {
		says(t, faultline("debug", topic, "."), 0, text)
	}
	says(t, faultline("debug", "all", "."), 2, "steps")
	says(t, faultline("check", ".", "--cpuprofile", "cpu.prof"), 0, "3 pipelines")
	if read(t, "cpu.prof") == "" {
		t.Error("the profile is empty")
	}
}
