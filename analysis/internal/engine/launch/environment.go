package launch

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// productionNames are what teams call production, the plainest first.
var productionNames = []string{"prod", "production", "prd", "live", "main", "master"}

// production picks the name that stands for production, such as prod or eu-prod, or returns "".
func production(names []string) string {
	for _, wanted := range productionNames {
		if at := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }); at >= 0 {
			return names[at]
		}
	}
	for _, name := range names {
		parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("-_. ", r) })
		has := func(wanted ...string) bool {
			return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(wanted, part) })
		}
		if has(productionNames[:3]...) && !has("pre", "non") {
			return name
		}
	}
	return ""
}

// choose picks the user's environment among some names, or else production, or else the fallback,
// which may be empty. A choice that the user has not made is an assumption.
func (s *search) choose(names []string, fallback string, at span.Span) string {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	s.Environments = append(s.Environments, names...)
	if found := slices.IndexFunc(names, func(name string) bool { return words.Same(name, s.Environment) }); found >= 0 {
		return names[found]
	}
	chosen := production(names)
	if chosen == "" {
		chosen = fallback
	}
	if others := slices.DeleteFunc(names, func(name string) bool { return name == chosen }); chosen != "" && len(others) > 0 {
		s.Assumptions = append(s.Assumptions, lineage.Assumption{At: at, Message: fmt.Sprintf(
			"the environment is taken to be %s, and not %s: choose with --environment, or environment in faultline.toml", chosen, strings.Join(others, " or "))})
	}
	return chosen
}
