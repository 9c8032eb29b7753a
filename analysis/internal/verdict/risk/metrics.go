// Package risk measures how exposed each module is to a change of schemas, with
// the graph metrics of Hecataeus, and what the loss of each column would break.
package risk

import (
	"math"
	"slices"

	"faultline/analysis/internal/verdict/deps"
)

// Pair is a metric in both directions: In looks at a module's dependents, and
// Out at its providers.
type Pair struct {
	In, Out int
}

// Metrics are one module's.
type Metrics struct {
	Module *deps.Module
	// Degree counts neighbours, and Strength the columns that pass between them.
	// The transitive forms count once for each path.
	Degree, TransitiveDegree, Strength, TransitiveStrength Pair
	// Entropy, in bits, is high when the paths to its providers spread widely.
	Entropy float64
}

// most is where the transitive metrics stop, since paths multiply. JSON numbers
// are exact up to it.
const most = min(1<<53, math.MaxInt/4)

func plus(a, b int) int { return min(a+b, most) }

// Measure gives the metrics of all modules, in the graph's order.
func Measure(g *deps.Graph) []Metrics {
	all := make([]Metrics, len(g.Modules))
	position := make(map[*deps.Module]int, len(all))
	for i, m := range g.Modules {
		all[i].Module, position[m] = m, i
	}
	providers, paths := make([][]int, len(all)), make([]float64, len(all))
	for i, m := range g.Modules {
		own := &all[i]
		for _, provider := range m.Providers() {
			other, shared := &all[position[provider]], strength(m, provider)
			providers[i] = append(providers[i], position[provider])
			own.Degree.Out++
			own.Strength.Out += shared
			own.TransitiveDegree.Out = plus(own.TransitiveDegree.Out, 1+other.TransitiveDegree.Out)
			own.TransitiveStrength.Out = plus(own.TransitiveStrength.Out, shared+other.TransitiveStrength.Out)
		}
		own.Entropy = entropy(providers, i, paths)
	}
	for i, m := range slices.Backward(g.Modules) {
		own := &all[i]
		for _, consumer := range m.Consumers {
			other, shared := &all[position[consumer]], strength(consumer, m)
			own.Degree.In++
			own.Strength.In += shared
			own.TransitiveDegree.In = plus(own.TransitiveDegree.In, 1+other.TransitiveDegree.In)
			own.TransitiveStrength.In = plus(own.TransitiveStrength.In, shared+other.TransitiveStrength.In)
		}
	}
	return all
}

// strength counts the input attributes that a module maps to a provider. Each
// side of a self-join counts.
func strength(m, provider *deps.Module) (count int) {
	for _, input := range m.Inputs {
		if input.Provider == provider {
			count += len(input.Columns)
		}
	}
	return count
}

// entropy spreads path counts from a module up to all that it depends on.
// Providers have lower positions, so each is complete when its turn comes.
// paths is scratch space that holds zeros.
func entropy(providers [][]int, from int, paths []float64) float64 {
	paths[from] = 1
	first, total := from, 0.0
	for at := from; at >= first; at-- {
		for _, provider := range providers[at] {
			if added := min(paths[at], most); added > 0 {
				paths[provider] += added
				first, total = min(first, provider), total+added
			}
		}
	}
	bits, last, term := 0.0, 0.0, 0.0
	for _, count := range paths[first:from] {
		if count > 0 && count != last { // Along a chain all are equal.
			last, term = count, count/total*math.Log2(count/total)
		}
		if count > 0 {
			bits -= term
		}
	}
	clear(paths[first : from+1])
	return max(bits, 0)
}
