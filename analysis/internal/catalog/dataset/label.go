package dataset

import (
	"path"
	"slices"
	"strings"
)

// Label gives a dataset's name as the code spells it, and what it lies in. A part that only run time knows is "…".
// One with no name of its own goes by the variable that holds it, and lies in that variable's file.
func Label(id string) (name, within string) {
	short := Written(jobPrefix().ReplaceAllString(id, "")).Short()
	if short == "" {
		if within = strings.TrimSuffix(jobPrefix().FindString(id), ":"); within != "" {
			within = "in " + path.Base(within)
		}
		return Variable(id), within
	}
	text := placeholder().ReplaceAllString(jobPrefix().ReplaceAllString(id, ""), "…")
	separator := "."
	if strings.Contains(text, "/") || extension().MatchString(strings.ToLower(text)) {
		separator = "/"
	}
	parts := strings.Split(scheme().ReplaceAllString(text, ""), separator)
	for i, part := range slices.Backward(parts) {
		if strings.Contains(strings.ToLower(part), short) {
			if within = strings.Trim(strings.Join(parts[:i], separator), "/"); strings.Trim(within, "…./") == "" {
				within = ""
			}
			return namingKey().ReplaceAllString(part, ""), within
		}
	}
	return short, ""
}
