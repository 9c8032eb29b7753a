package viewmodel

import (
	"slices"
	"testing"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

func TestVisible(t *testing.T) {
	for name, want := range map[string]string{
		"first name": "first name", " age ": "␣age␣", "a  b": "a␣␣b", "a\tb": `a‹\t›b`, "": "‹empty›",
		"\ufeffid": "‹U+FEFF›id", "a\u00a0b": "a‹U+00A0›b", "\u202eega": "‹U+202E›ega", "\u3164": "‹U+3164›", "年齢": "年齢",
	} {
		if got := Visible(name); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

func TestBrief(t *testing.T) {
	for change, want := range map[string]string{
		"drop data/a.csv:age": "drop age", "rename `my file.csv`:age to years": "rename age to years",
		"drop table orders": "drop table orders", "drop `a:b`": "drop `a:b`", "add city struct<a:int>": "add city struct<a:int>",
	} {
		if got := Brief(change); got != want {
			t.Errorf("%q: got %q, want %q", change, got, want)
		}
	}
}

func columns(names ...string) []schema.Column {
	var all []schema.Column
	for _, name := range names {
		all = append(all, schema.Column{Name: name})
	}
	return all
}

func TestPairsKeepADroppedColumnInItsPlace(t *testing.T) {
	var got []string
	for _, pair := range pairs(columns("id", "age", "fax", "city"), columns("id", "years", "city", "zip"), []schema.Change{
		{Kind: schema.Rename, Column: "age", To: "years", OldIndex: 1},
		{Kind: schema.Retype, Column: "age", OldIndex: 1},
		{Kind: schema.Drop, Column: "fax", OldIndex: 2},
		{Kind: schema.Add, Column: "zip", OldIndex: -1},
	}) {
		text := ""
		if pair.Before != nil {
			text = pair.Before.Name
		}
		if text += ">"; pair.After != nil {
			text += pair.After.Name
		}
		for _, change := range pair.Changes {
			text += " " + string(change.Kind)
		}
		got = append(got, text)
	}
	if want := []string{"id>id", "age>years rename retype", "fax> drop", "city>city", ">zip add"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCausesAreRankedWithinTheirSections(t *testing.T) {
	finding := func(state lineage.State, status lineage.Status, cause string, pipelines ...string) lineage.Finding {
		return lineage.Finding{State: state, Status: status, Cause: cause, Pipelines: pipelines}
	}
	graph := &lineage.Graph{Findings: []lineage.Finding{
		finding(lineage.Existing, lineage.Broken, "old", "a"),
		finding(lineage.New, lineage.Changed, "silent", "a", "b", "c"),
		finding(lineage.New, lineage.Broken, "narrow", "a"),
		finding(lineage.New, lineage.Broken, "wide", "a"),
		finding(lineage.New, lineage.Broken, "wide", "a", "b"),
		finding(lineage.Resolved, lineage.Broken, "gone", "c"),
	}}
	var got []string
	for _, section := range sections(&analysis.Result{Graph: graph}) {
		for _, cause := range section.Causes {
			got = append(got, cause.Title+": "+Count(cause.Pipelines, "pipeline"))
		}
		got = append(got, "|")
	}
	want := []string{"wide: 2 pipelines", "narrow: 1 pipeline", "silent: 3 pipelines", "|", "old: 1 pipeline", "|", "gone: 1 pipeline", "|"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLabelsTellPipelinesApart(t *testing.T) {
	graph := &lineage.Graph{Pipelines: []*lineage.Pipeline{
		{ID: "1", Name: "Q1", Job: "daily/sales.sql"}, {ID: "2", Name: "Q1", Job: "daily/stock.sql"},
		{ID: "3", Name: "Q1", Job: "hourly/stock.sql"}, {ID: "4", Name: "train: Forest", Job: "train"},
	}}
	lineage.Link(graph)
	d := Of(&analysis.Result{Graph: graph, Before: graph})
	var alone, underJob []string
	for _, p := range graph.Pipelines {
		alone, underJob = append(alone, d.Label(p, false)), append(underJob, d.Label(p, true))
	}
	if !slices.Equal(alone, []string{"sales.sql", "daily/stock.sql", "hourly/stock.sql", "train: Forest"}) ||
		!slices.Equal(underJob, []string{"Q1", "Q1", "Q1", "Forest"}) {
		t.Errorf("got %q and %q", alone, underJob)
	}
}

func TestACausesGravestFindingsComeFirst(t *testing.T) {
	findings := []*lineage.Finding{
		{Status: lineage.Changed, Message: "c"}, {Status: lineage.Broken, Message: "a"},
		{Status: lineage.Broken, Message: "b"}, {Status: lineage.Broken, Message: "a"},
	}
	var got string
	gather(findings)
	for _, finding := range findings {
		got += finding.Message
	}
	if got != "aabc" {
		t.Errorf("got %s", got)
	}
}

func TestEditedFindsWholeWords(t *testing.T) {
	lines := []string{"@@\n", "-f(\"age\", 1)\n", "-a b\n", "+f(\"age_years\", 1)\n", "+a c\n", " same\n", "+new line\n"}
	for i, want := range map[int]string{1: `f("[age]", 1)`, 2: "a [b]", 3: `f("[age_years]", 1)`, 4: "a [c]", 6: "new line[]"} {
		if before, edited, after := Edited(lines, i); before+"["+edited+"]"+after != want {
			t.Errorf("line %d is %q, %q, %q", i, before, edited, after)
		}
	}
}

func TestAdviceIsASentenceButKeepsNames(t *testing.T) {
	for hint, want := range map[string]string{
		"retrain it": "Retrain it", "age is gone": "age is gone", "people has no age": "people has no age", "`faultline fix` can": "Fix can",
	} {
		if got := Advice(&lineage.Finding{Hint: hint, Source: "people", Column: "age"}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestWithoutFolders(t *testing.T) {
	const text = "does jobs/daily/Load.scala:32:8 use id of jobs/daily/Load.scala:${rows}, or of data/raw/users.csv?"
	if got, want := WithoutFolders(text), "does Load.scala:32:8 use id of Load.scala:${rows}, or of data/raw/users.csv?"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNamesakesSayWhatTellsThemApart(t *testing.T) {
	all := []*Dataset{
		{ID: "lake/north/2024/daily.csv", Name: "daily.csv"}, {ID: "lake/south/2024/daily.csv", Name: "daily.csv"},
		{ID: "gold.users", Name: "users", Within: "gold"}, {ID: "raw.users", Name: "users", Within: "raw"}, {ID: "raw.orders", Name: "orders", Within: "raw"},
	}
	tellApart(all)
	for i, want := range []string{"north · 1 column", "south · 1 column", "gold · 1 column", "raw · 1 column", "1 column"} {
		if all[i].Columns = columns("id"); all[i].Use() != want {
			t.Errorf("%s: got %q, want %q", all[i].ID, all[i].Use(), want)
		}
	}
}

func TestTheFirstCompletionIsWhatWasMeant(t *testing.T) {
	var d Digest
	for _, name := range []string{"user", "old_user"} {
		d.Datasets = append(d.Datasets, &Dataset{ID: name, Name: name, Columns: columns("id"), Readers: []*lineage.Pipeline{{}}})
	}
	for query, want := range map[string]string{
		"drop id": "drop *:id", "drop user:id": "drop user:id", "drop user.id": "drop user:id", "drop drop user:id": "drop user:id", "drop rename user:id to key": "rename user:id to key",
	} {
		if got := d.Complete(query)[0].Text; got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
}
