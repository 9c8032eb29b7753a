package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"

	"faultline/analysis"
	"faultline/analysis/internal/lang/words"
)

type jsonRisk struct {
	Version int              `json:"version"`
	Modules []jsonModuleRisk `json:"modules"`
	Columns []jsonColumnRisk `json:"columns"`
}

type jsonInOut struct {
	In  int `json:"in"`
	Out int `json:"out"`
}

type jsonModuleRisk struct {
	jsonModule
	Degree             jsonInOut `json:"degree"`
	TransitiveDegree   jsonInOut `json:"transitiveDegree"`
	Strength           jsonInOut `json:"strength"`
	TransitiveStrength jsonInOut `json:"transitiveStrength"`
	Entropy            float64   `json:"entropy"`
}

type jsonColumnRisk struct {
	jsonNeed
	Breaks    int      `json:"breaks"`
	Pipelines []string `json:"pipelines"`
	Silent    []string `json:"silent"`
}

// RiskJSON writes the ranked modules and columns for programs to read.
func RiskJSON(w io.Writer, result *analysis.Result) error {
	risk := result.Risk()
	return writeJSON(w, jsonRisk{
		Version: jsonVersion,
		Modules: each(risk.Modules, func(m analysis.ModuleRisk) jsonModuleRisk {
			return jsonModuleRisk{
				jsonModule(m.Module), jsonInOut(m.Degree), jsonInOut(m.TransitiveDegree),
				jsonInOut(m.Strength), jsonInOut(m.TransitiveStrength), rounded(m.Entropy),
			}
		}),
		Columns: each(risk.Columns, func(c analysis.ColumnRisk) jsonColumnRisk {
			return jsonColumnRisk{jsonNeed{c.Source, c.Column}, len(c.Pipelines), append([]string{}, c.Pipelines...), append([]string{}, c.Silent...)}
		}),
	}, "  ")
}

// RiskText writes the ranked columns and modules as two tables.
func RiskText(w io.Writer, result *analysis.Result) error {
	risk := result.Risk()
	var out bytes.Buffer
	out.WriteString("Columns, by the pipelines that their loss would break, or change silently\n")
	rows := [][]string{{"breaks", "silent", "source", "column", "pipelines"}}
	for _, c := range risk.Columns {
		if users := slices.Concat(c.Pipelines, c.Silent); len(users) > 0 {
			rows = append(rows, []string{
				strconv.Itoa(len(c.Pipelines)), strconv.Itoa(len(c.Silent)), c.Source, c.Column, pipelineNames(result.Graph, users),
			})
		}
	}
	align(&out, "  ", rows)
	if rest := len(risk.Columns) + 1 - len(rows); rest > 0 {
		fmt.Fprintf(&out, "  %s would break none that can be followed; `faultline needs` says which are safe to remove\n", words.Count(rest, "column"))
	}
	out.WriteString("\nModules, by exposure (in: what depends on it / out: what it depends on)\n")
	pair := func(p analysis.InOut) string { return fmt.Sprintf("%d / %d", p.In, p.Out) }
	rows = [][]string{{"module", "kind", "degree", "transitive", "strength", "transitive", "entropy"}}
	for _, m := range risk.Modules {
		rows = append(rows, []string{
			m.Name, m.Kind, pair(m.Degree), pair(m.TransitiveDegree), pair(m.Strength), pair(m.TransitiveStrength), fmt.Sprintf("%.4f", m.Entropy),
		})
	}
	align(&out, "  ", rows)
	_, err := out.WriteTo(w)
	return err
}
