package pandas

import (
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// DuckDB and pandasql find a frame by the name of its variable:
//
//	duckdb.sql("SELECT city FROM people")

var (
	queryEngines = words.Of(`duckdb pandasql`)
	queriedName  = lazy.Pattern(`(?i)\b(?:from|join)\s+([a-z_]\w*)`)
)

// addQueriedFrames makes them arguments of such a call, which is not followed, so that they escape into it.
func addQueriedFrames(c *eval.Call, maker string) {
	query, isText := c.Arg(0, "query").(eval.Str)
	if root, _, _ := strings.Cut(maker, "."); !isText || !queryEngines[root] {
		return
	}
	for _, match := range queriedName().FindAllStringSubmatch(query.S, -1) {
		if v := c.M.Resolve(match[1], c.At); v != nil && c.M.First(v).TypeName() == "pandas.DataFrame" {
			c.Args = append(slices.Clip(c.Args), v)
		}
	}
}
