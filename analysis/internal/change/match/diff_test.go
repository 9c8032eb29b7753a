package match

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/schema"
)

// columns reads "a b:int c".
func columns(text string) (all []schema.Column) {
	for _, field := range strings.Fields(text) {
		name, kind, _ := strings.Cut(field, ":")
		all = append(all, schema.Column{Name: name, Type: schema.Of(schema.Kind(kind))})
	}
	return all
}

func spell(changes []schema.Change) string {
	var parts []string
	for _, change := range changes {
		text := strings.TrimSpace(fmt.Sprintf("%s %s %s", change.Kind, change.Column, change.To))
		if change.Guessed {
			text += "?"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, ", ")
}

func TestChanges(t *testing.T) {
	for _, test := range []struct {
		before, after, want string
		hints               Hints
	}{
		{"a b c", "a b c", "", Hints{}},
		{"a b c", "x a c", "drop b, add x", Hints{}},
		{"a b c d", "b c d a", "reorder a", Hints{}},
		{"a b c d", "d a b c", "reorder d", Hints{}},
		{"a:int b:int", "a:string b", "retype a", Hints{}},
		{"id age town", "id years town", "rename age years?", Hints{}},
		{"id age town", "new id years town", "rename age years?, add new", Hints{}},
		{"id age:int", "id city:string", "drop age, add city", Hints{}},
		{"id age:int", "id AGE:string", "rename age AGE?, retype age", Hints{}},
		{"customer_id rain x y", "rain_mm x y CustomerID", "rename customer_id CustomerID?, reorder customer_id, rename rain rain_mm?", Hints{}},
		{"feature_1 x", "x feature_5", "drop feature_1, add feature_5", Hints{}},
		{"id age", "id years", "drop age, add years", Hints{Rejected: []Pair{{"age", "years"}}}},
		{"age x id", "x id years", "rename age years, reorder age", Hints{Confirmed: []Pair{{"age", "years"}}}},
		{"age id", "id years", "rename age years?", Hints{Unordered: true}},
		{"b age rain", "x y b rain_mm", "drop age, rename rain rain_mm?", Hints{Partial: true}},
	} {
		got := spell(Match(columns(test.before), columns(test.after), test.hints).Changes("s"))
		if got != test.want {
			t.Errorf("%s to %s: got %q, want %q", test.before, test.after, got, test.want)
		}
	}
}

func TestStackedChangesGiveTheirNetEffect(t *testing.T) {
	before := columns("a b c")
	d := Match(before, before, Hints{})
	d.Apply(schema.Change{Kind: schema.Rename, To: "x"}, 0)
	d.Apply(schema.Change{Kind: schema.Rename, To: "y"}, 0)
	d.Apply(schema.Change{Kind: schema.Rename, To: "z"}, 1)
	d.Apply(schema.Change{Kind: schema.Drop}, 1)
	d.Apply(schema.Change{Kind: schema.Add, Column: "n"}, -1)
	if got := spell(d.Changes("s")); got != "rename a y, drop b, add n" || before[0].Name != "a" {
		t.Errorf("got %q, and the columns before are %v", got, before)
	}
}

func TestMovingSomeColumnsMovesNoMore(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		before := make([]schema.Column, 2+random.IntN(40))
		for i := range before {
			before[i].Name = fmt.Sprint("c", i)
		}
		after, moves := slices.Clone(before), random.IntN(4)
		for range moves {
			from := random.IntN(len(after))
			column := after[from]
			after = slices.Insert(slices.Delete(after, from, from+1), random.IntN(len(before)), column)
		}
		changes := Match(before, after, Hints{}).Changes("s")
		if same := schema.StructOf(before).Equal(schema.StructOf(after)); len(changes) > moves || same != (len(changes) == 0) {
			t.Fatalf("%d moves to %v gave %s", moves, after, spell(changes))
		}
	}
}

func TestFiftyThousandRenames(t *testing.T) {
	before, after := make([]schema.Column, 50_000), make([]schema.Column, 50_000)
	for i := range before {
		before[i].Name, after[i].Name = fmt.Sprint("old", i), fmt.Sprint("new", i)
	}
	if changes := Match(before, after, Hints{}).Changes("s"); len(changes) != len(before) || changes[777].To != "new777" {
		t.Errorf("got %d changes", len(changes))
	}
}
