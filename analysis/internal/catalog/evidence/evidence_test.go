package evidence

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

func oneOf(sources ...string) Need {
	return Need{Column: "total", Sources: sources, Exclusive: true, Required: true}
}

func TestWhatOneJobShowsNarrowsTheOthersInAnyOrder(t *testing.T) {
	needs := []Need{oneOf("orders"), oneOf("orders", "customers"), oneOf("customers", "regions"), oneOf("x", "y")}
	random := rand.New(rand.NewPCG(1, 2))
	for range 20 {
		random.Shuffle(len(needs), func(i, j int) { needs[i], needs[j] = needs[j], needs[i] })
		e := Solve(needs, nil)
		if got := e.Holders("TOTAL"); !slices.Equal(got, []string{"orders", "regions"}) || !e.Lacks("customers", "total") {
			t.Fatalf("holders: %v", got)
		}
		if open := e.Undecided("total"); len(open) != 1 || !slices.Equal(open[0].Choice.Sources, []string{"x", "y"}) {
			t.Fatalf("undecided: %+v", open)
		}
	}
}

func TestOnlyACertainNeedShowsAnything(t *testing.T) {
	for _, need := range []Need{
		{Column: "total", Sources: []string{"orders"}},
		{Column: "total", Sources: []string{"orders"}, Required: true, Elsewhere: true},
	} {
		if Solve([]Need{need}, nil).Has("orders", "total") {
			t.Errorf("%+v is taken as proof", need)
		}
	}
}

func TestAStatedFactDecidesAndLeavesTheEvidenceAsItWas(t *testing.T) {
	need := oneOf("orders", "customers")
	e := Solve([]Need{need}, nil)
	told := e.With([]Fact{{Source: "orders", Column: "total", Has: true}})
	if got := fmt.Sprint(told.Choose(&need), e.Choose(&need)); got != "{[orders] true} {[orders customers] false}" {
		t.Error(got)
	}
}

func TestNeedsPassBackThroughCopies(t *testing.T) {
	copies := []Copy{
		{Target: "gold", From: []Passage{{Source: "silver"}}},
		{Target: "silver", From: []Passage{{Source: "raw"}, {Source: "lookup", Except: []string{"total"}}}},
		{Target: "made", From: []Passage{{Source: "other"}}, Made: []string{"total"}},
	}
	e := Solve([]Need{oneOf("gold"), oneOf("made")}, copies)
	if got := fmt.Sprint(e.Holders("total"), e.Origins("gold", "total"), e.Origins("made", "total")); got != "[gold made raw silver] [raw] [made]" {
		t.Error(got)
	}
}
