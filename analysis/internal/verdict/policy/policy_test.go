package policy

import (
	"strings"
	"testing"

	"faultline/analysis/internal/verdict/deps"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// oneQuery is SELECT a FROM t x WHERE b > 0.
func oneQuery() *deps.Graph {
	a, b := lineage.Port{Node: "t", Column: "a"}, lineage.Port{Node: "t", Column: "b"}
	step := &lineage.Step{ID: "q.1", Parents: []string{"t"}, Reads: []lineage.Read{
		{From: a, Use: lineage.UseValue, Via: "x"}, {From: b, Use: lineage.UseFilter, Via: "x"},
	}}
	g := &lineage.Graph{
		Sources:   []*lineage.Source{{ID: "t", Columns: []schema.Column{{Name: "a"}, {Name: "b"}}}, {ID: "node"}},
		Steps:     []*lineage.Step{step},
		Pipelines: []*lineage.Pipeline{{ID: "q", Name: "Q1", Kind: lineage.Query, Steps: []*lineage.Step{step}}},
	}
	lineage.Link(g)
	return deps.Of(g)
}

func bind(t *testing.T, text string) *Bound {
	t.Helper()
	p, err := Parse("p.plc", text)
	if err != nil {
		t.Fatal(err)
	}
	return p.Bind(oneQuery())
}

func TestTheStrongerRuleWinsInEitherOrder(t *testing.T) {
	// Each of these covers the loss of Q1's input t.a; the weakest is first.
	ranked := []string{
		"NODE: ON *", "DATABASE: ON DELETE_PROVIDER", "QUERY: ON *", "DATABASE: ON DELETE_ATTRIBUTE TO QUERY",
		"QUERY.IN.ATTRIBUTES: ON *", "Q1: ON *", "Q1_IN_T: ON *", "q1_in_x.a: on *", "Q1: ON DELETE_ATTRIBUTE",
		"Q1_IN_T.ATTRIBUTES: ON DELETE_PROVIDER", "Q1: ON DELETE_ATTRIBUTE TO T.A",
	}
	for i, weak := range ranked {
		for _, strong := range ranked[i+1:] {
			loses, wins := weak+" THEN PROPAGATE;", strong+" THEN BLOCK;"
			for _, text := range []string{loses + wins, wins + loses} {
				b := bind(t, text)
				q := b.Graph.Find("q")
				if rule := b.answer(node{q, inSide, q.Inputs[0], "a"}, deleteProvider); rule == nil || rule.Action != Block {
					t.Errorf("%s: the answer is %+v, warnings %v", text, rule, b.Warnings)
				}
			}
		}
	}
}

func TestEachEventAsksItsOwnSlots(t *testing.T) {
	for _, test := range []struct {
		rule, column string
		kind         schema.ChangeKind
		vetoed       bool
	}{
		{"Q1_SMTX: ON ALTER_SEMANTICS THEN BLOCK", "b", schema.Drop, true},
		{"Q1_SMTX: ON ALTER_SEMANTICS THEN BLOCK", "a", schema.Drop, false},
		{"Q1_SMTX: ON ALTER_SEMANTICS THEN BLOCK", "b", schema.Rename, false},
		{"Q1: ON MODIFY_CONDITION THEN PROMPT", "b", schema.Retype, true},
		{"Q1_IN_T: ON DELETE_PROVIDER THEN BLOCK", "a", schema.Drop, false},
		{"Q1_IN_T: ON DELETE_PROVIDER THEN BLOCK", "", schema.Drop, true},
		{"T.A: ON MODIFYDOMAIN_ATTRIBUTE THEN BLOCK", "a", schema.Retype, true},
		{"T.A: ON MODIFYDOMAIN_ATTRIBUTE THEN BLOCK", "a", schema.Drop, false},
		{"T_SCHEMA.A: ON DELETE_SELF THEN BLOCK", "", schema.Drop, true},
		{"DATABASE: ON RENAME_RELATION TO QUERY THEN BLOCK", "", schema.Rename, true},
		{"Q1: ON * THEN BLOCK", "new", schema.Add, false},
		{"T: ON ADD_ATTRIBUTE THEN BLOCK", "new", schema.Add, true},
		{"T: ON * THEN BLOCK; T: ON * THEN PROPAGATE", "a", schema.Drop, false},
	} {
		b := bind(t, test.rule)
		if d := b.Decide(schema.Change{Source: "t", Kind: test.kind, Column: test.column}, nil); d.Vetoed != test.vetoed || len(b.Warnings) > 0 {
			t.Errorf("%s, on %s %s: vetoed = %t, warnings %v", test.rule, test.kind, test.column, d.Vetoed, b.Warnings)
		}
	}
}

func TestBadRulesNameTheirLine(t *testing.T) {
	for _, rule := range []string{"NOPE: ON *", "T.NOPE: ON *", "T_SCHEMA.OUT.SELF: ON *", "RELATION.IN.SELF: ON *", "T: ON ALTER_SEMANTICS", "Q1_IN_U: ON *"} {
		if warnings := bind(t, "/* a\n*/ -- b\n"+rule+" THEN BLOCK").Warnings; len(warnings) != 1 || warnings[0].At.Line != 3 {
			t.Errorf("%s: warnings %v", rule, warnings)
		}
	}
	for _, text := range []string{"T ON * THEN BLOCK;", "T: ON DELETE THEN BLOCK;", "T: ON * THEN STOP;", "T: ON * THEN BLOCK T", "T.:"} {
		if _, err := Parse("p.plc", "\n"+text); err == nil || !strings.HasPrefix(err.Error(), "p.plc:2:") {
			t.Errorf("%s: error %v", text, err)
		}
	}
}

func TestSetReplacesANodesRulesAndKeepsTheRest(t *testing.T) {
	text := "-- ours\r\nQ1_SMTX: on ALTER_SEMANTICS then PROPAGATE;\r\nT.B: ON * THEN PROMPT -- last"
	for _, step := range []struct {
		id, column string
		action     Action
	}{{"q", "", Block}, {"t", "a", Block}, {"t", "A", ""}, {"node", "", Block}} {
		b := bind(t, text)
		text = b.Set(text, Setting{b.Graph.Find(step.id), step.column, step.action})
	}
	want := "-- ours\r\nT.B: ON * THEN PROMPT; -- last\r\nQ1: ON * THEN BLOCK;\r\nnode_SCHEMA: ON * THEN BLOCK;\r\n"
	if settings := bind(t, text).Settings(); text != want || len(settings) != 3 {
		t.Errorf("text = %q, settings %v", text, settings)
	}
}

func FuzzPolicy(f *testing.F) {
	f.Add("NODE: ON * THEN PROPAGATE; -- all\nQ1_IN_T.SELF: on RENAME_PROVIDER then BLOCK;")
	f.Add("DATABASE: ON DELETE_ATTRIBUTE TO VIEW THEN PROMPT; /* old */ \"t\".`a`: ON * TO RELATION THEN BLOCK")
	g := oneQuery()
	f.Fuzz(func(t *testing.T, text string) {
		p, err := Parse("p.plc", text)
		if err != nil {
			return
		}
		set := p.Bind(g).Set(text, Setting{g.Find("q"), "", Block})
		if p, err = Parse("p.plc", set); err != nil {
			t.Fatalf("%q is no longer read: %v", set, err)
		}
		if d := p.Bind(g).Decide(schema.Change{Source: "t", Kind: schema.Rename}, nil); !d.Vetoed {
			t.Errorf("%q does not block", set)
		}
	})
}
