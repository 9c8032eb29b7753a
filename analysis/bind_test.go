package analysis

import (
	"strings"
	"testing"
)

func TestNamesOneALineAreKnownByTheirSource(t *testing.T) {
	project := churn().open(t)
	expectNote(t, expect(t, project, pasted("id\nplan\nspend\nchurned\n"), "broken; drop age; missing-column age"), "one a line")
	if result := checked(t, project, pasted("plan\ngold\nfree\n")); len(result.Graph.Sources[0].Columns) != 1 {
		t.Errorf("a column and its values were taken for names: %s", verdict(result))
	}
}

func TestACheckSaysWhyNamesAreNotAsTheyWereSaved(t *testing.T) {
	project := churn().open(t)
	expectNote(t, checked(t, project, pasted("id,age,age,plan,spend,churned\n")), "repeated names are numbered")
	result := expect(t, project, pasted(strings.Replace(churnCSV, "age", "age\u00a0", 1)), "broken; ; misread")
	if message := result.Graph.Findings[0].Message; !strings.Contains(message, "no-break space") {
		t.Error(message)
	}
}
