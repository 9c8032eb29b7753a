package check

import (
	"context"
	"fmt"
	"strings"

	"faultline/analysis/internal/change/bind"
	"faultline/analysis/internal/change/whatif"
	"faultline/analysis/lineage"
)

// Carrying finds the sources' columns that a person means, and evaluates the project with those known to be there.
// They are then carried through the jobs that never name them.
func (p *Project) Carrying(ctx context.Context, column string) (*lineage.Graph, []lineage.Port, error) {
	text := "drop " + column
	if _, err := whatif.Parse(text); err != nil || strings.ContainsAny(column, " \t") && !strings.Contains(column, "`") {
		text = "drop " + whatif.Quote(column)
	}
	now, err := p.present(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	c := &Check{project: p, scenario: bind.New(now.asBaseline(), nil)}
	if err := c.scenario.BindColumn(text, column); err != nil {
		return nil, nil, err
	}
	var ports []lineage.Port
	for _, edit := range c.scenario.Change.Edits {
		if edit.Tentative && len(now.evidence().Undecided(edit.Column)) == 0 {
			return nil, nil, fmt.Errorf("no job names a column %q%s", column, bind.Suggestion(namesShown(now), edit.Column))
		}
		ports = append(ports, lineage.Port{Node: edit.Source, Column: edit.Column})
	}
	for i, port := range ports {
		if view := bind.ViewNamed(now.graph, port.Node); view != nil {
			ports[i].Node = view.Steps[len(view.Steps)-1].ID
		}
	}
	informed, err := c.informed(ctx, now, c.scenario.Change.Edits, nil)
	if err != nil {
		return nil, nil, err
	}
	return informed.graph, ports, nil
}
