package sql

import (
	"slices"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
)

// pipedRelation is the result to the left of |>, whose columns keep their qualifiers.
type pipedRelation struct {
	query *query
	// targets take the values, in |> SET.
	targets, values []frame.Expr
}

func (piped *pipedRelation) open(r *run, op *frame.Op) *frame.Frame {
	_, f := piped.query.evaluate(r)
	if f = op.Seal(f); piped.targets != nil {
		f = op.WithColumns(op.Use(f, lineage.UseValue, piped.targets...), piped.values...)
	}
	return f
}

// pipeOperator parses what follows |>, as the SELECT that does the same.
func (p *parser) pipeOperator(input *query) rows {
	piped := &pipedRelation{query: input}
	if p.sees("select") {
		return p.selectBlock(piped)
	}
	star := &frame.Star{}
	b := &selectBlock{part: p.newPart(), from: piped, items: []frame.Expr{star}}
	switch {
	case p.accept("extend"):
		b.items = append(b.items, list(p, p.selectItem)...)
	case p.accept("set"):
		for more := true; more; more = p.accept(",") {
			name := p.name()
			p.expect("=")
			piped.targets, piped.values = append(piped.targets, frame.Exactly(name)), append(piped.values, frame.As(p.value(), name.Text))
		}
	case p.accept("drop"):
		star.Except = list(p, func() *frame.Ref { return frame.Exactly(p.name()) })
	case p.accept("where"):
		b.where = p.expr()
	case p.accept("aggregate"):
		p.pipedAggregate(b)
	case setOperators[p.key()]:
		return p.setOperationsAfter(b, p.queryTerm, "union", "except", "minus", "intersect")
	default:
		b.from = p.joins(p.aliased(piped))
	}
	return b
}

func (p *parser) pipedAggregate(b *selectBlock) {
	defer func(aggregates int) { p.aggregates = aggregates }(p.aggregates)
	var keys, results []frame.Expr
	if !p.sees("group", "by") {
		results = list(p, p.selectItem)
	}
	if p.accept("group", "by") {
		keys = list(p, p.selectItem)
	}
	for i, key := range keys {
		if _, ok := frame.Position(key); ok {
			keys[i] = &frame.Unknown{Reason: "it groups a pipe by position", At: b.at}
		}
		b.keys = append(b.keys, unaliased(keys[i]))
	}
	b.grouped, b.items = true, slices.Concat(keys, results)
}
