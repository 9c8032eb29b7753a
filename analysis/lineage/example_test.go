package lineage_test

import (
	"fmt"

	"faultline/analysis/lineage"
)

func ExampleLink() {
	age := lineage.Port{Node: "people.csv", Column: "age"}
	filter := &lineage.Step{ID: "filter", Kind: "filter", Reads: []lineage.Read{{Name: "age", From: age, Origins: []lineage.Port{age}}}}
	g := &lineage.Graph{
		Sources:   []*lineage.Source{{ID: "people.csv"}},
		Steps:     []*lineage.Step{filter},
		Pipelines: []*lineage.Pipeline{{ID: "adults", Steps: []*lineage.Step{filter}}},
		Findings:  []lineage.Finding{{Step: "filter", Status: lineage.Broken}},
	}
	lineage.Link(g)
	fmt.Println(g.Pipeline("adults").Status, g.Pipeline("adults").Needs)
	// Output: broken [{people.csv age}]
}
