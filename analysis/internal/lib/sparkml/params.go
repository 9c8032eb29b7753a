package sparkml

import (
	"fmt"
	"hash/fnv"
	"slices"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lib/spark"
)

// param is a Param object: the name of a stage's parameter.
type param struct {
	owner eval.Value
	name  string
}

func (*param) TypeName() string { return "Param" }

// Invoke implements eval.Native.
func (p *param) Invoke(c *eval.Call) (eval.Value, bool) {
	switch c.Name {
	case "name":
		return eval.Plain(p.name), true
	case "w", "->":
		return c.M.Tuple(p, c.Arg(len(c.Args)-1)), len(c.Args) > 0
	case "apply":
		return p, true
	}
	return nil, false
}

func paramName(v eval.Value) string {
	if p, ok := v.(*param); ok {
		return p.name
	}
	name, _ := eval.KnownString(v)
	return name
}

// setting is a value for a parameter, given from outside the stage.
type setting struct {
	param *param
	value eval.Value
}

// grid is a ParamGridBuilder, the grid that it builds, or a ParamMap. It keeps
// the values that bear on columns, with a list of candidates for each parameter.
type grid struct {
	axes [][]setting
}

func (*grid) TypeName() string { return "ParamMap" }

func newParamMap(c *eval.Call) *grid {
	made := &grid{}
	for _, one := range settingsOf(c, c.Args...) {
		made.axes = append(made.axes, []setting{one})
	}
	return made
}

// Invoke implements eval.Native.
func (g *grid) Invoke(c *eval.Call) (eval.Value, bool) {
	p, direct := c.Arg(0, "param").(*param)
	switch {
	case c.Name == "addGrid" && direct:
		candidates, rest := c.M.Iterate(c.Arg(1, "values"), c.Whole)
		if rest != nil {
			candidates = append(candidates, rest)
		}
		var axis []setting
		for _, candidate := range candidates {
			axis = append(axis, setting{p, candidate})
		}
		if owner, ok := p.owner.(*Stage); ok {
			owner.noteSize(c, p.name, eval.Null{}) // The grid overrides it.
		}
		if bearsOnColumns(p) && len(axis) > 0 {
			g.axes = append(g.axes, axis)
		}
	case c.Name == "put" && direct && c.Arg(1) != nil:
		g.axes = append(g.axes, []setting{{p, c.Arg(1)}})
	case c.Name == "put" || c.Name == "baseOn":
		g.axes = append(g.axes, newParamMap(c).axes...)
	case c.Name == "++" || c.Name == "+":
		joined := &grid{}
		for _, v := range c.Values() {
			if other, ok := v.(*grid); ok {
				joined.axes = append(joined.axes, other.axes...)
			}
		}
		return joined, true
	case c.Name != "build" && c.Name != "addGrid":
		return nil, false
	}
	return g, true
}

func bearsOnColumns(p *param) bool { return spark.IsColumnParam(p.name) || structural[p.name] }

// settingsOf reads the settings that bear on columns from maps, pairs and ParamMaps.
func settingsOf(c *eval.Call, values ...eval.Value) []setting {
	var all []setting
	for _, v := range values {
		if g, ok := v.(*grid); ok {
			all = append(all, g.candidates()[0]...)
			continue
		}
		keys, items, _ := spark.EntriesOf(c, v)
		for i, key := range keys {
			if p, ok := key.(*param); ok && bearsOnColumns(p) {
				all = append(all, setting{p, items[i]})
			}
		}
	}
	return all
}

// candidates lists settings that between them try every value of every parameter.
func (g *grid) candidates() [][]setting {
	count := 1
	for _, axis := range g.axes {
		count = max(count, len(axis))
	}
	all := make([][]setting, count)
	for i := range all {
		for _, axis := range g.axes {
			all[i] = append(all[i], axis[min(i, len(axis)-1)])
		}
	}
	return all
}

// configured returns a stage as some settings leave it.
func configured(c *eval.Call, s *Stage, settings []setting) *Stage {
	mine := func(one setting) bool { return one.param.owner == eval.Value(s) }
	if !slices.ContainsFunc(settings, mine) {
		return s
	}
	twin := s.clone(c.M)
	twin.listedAt = s.at
	for _, one := range settings {
		if mine(one) {
			twin.set(c, one.param.name, one.value)
		}
	}
	return twin
}

func shortHash(text string) string {
	hash := fnv.New32a()
	hash.Write([]byte(text))
	return fmt.Sprintf("%08x", hash.Sum32())
}
