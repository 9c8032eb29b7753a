package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Addition is what the window adds to the file.
type Addition struct {
	// Exclude is the path of a folder or a file in the project, or empty.
	Exclude  string
	Facts    []Fact
	Suppress []Suppression
}

// Add writes an addition into a project's file, and leaves all else in it as it is.
func Add(folder string, addition Addition) error {
	return rewriteFile(folder, func(text string) (string, error) {
		was, err := Parse(text)
		if err != nil {
			return "", err
		}
		if text == "" {
			text = fmt.Sprintf("version = %d\n", version)
		}
		added := addition.to(strings.ReplaceAll(text, "\r\n", "\n"))
		if now, err := Parse(added); err != nil || addition.Exclude != "" && len(now.Exclude) != len(was.Exclude)+1 {
			return "", fmt.Errorf("%s cannot be added to as it is laid out: edit it by hand", Name)
		}
		if strings.Contains(text, "\r\n") {
			added = strings.ReplaceAll(added, "\n", "\r\n")
		}
		return added, nil
	})
}

var (
	excludedList = regexp.MustCompile(`(?m)^\s*exclude\s*=\s*\[`)
	excludedOne  = regexp.MustCompile(`(?m)^(\s*exclude\s*=\s*)("[^"]*"|'[^']*')`)
	globMarks    = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "[{]")
)

// literalGlob matches one path from the project's top.
func literalGlob(path string) string { return "./" + globMarks.Replace(path) }

func (a Addition) to(text string) string {
	if a.Exclude != "" {
		text = excludedOne.ReplaceAllString(text, "$1[$2]")
		if at := excludedList.FindStringIndex(text); at != nil {
			text = text[:at[1]] + quote(literalGlob(a.Exclude)) + ", " + text[at[1]:]
		} else {
			// A key of the top level must come before the first table.
			parts := sections(text)
			line := []string{"exclude = [" + quote(literalGlob(a.Exclude)) + "]"}
			first := 1
			if strings.HasPrefix(strings.TrimSpace(parts[0][0]), "[") {
				first = 0
			}
			text = strings.Join(slices.Concat(slices.Insert(parts, first, line)...), "\n")
		}
	}
	text = strings.TrimRight(text, "\n") + "\n"
	for _, fact := range a.Facts {
		text += fmt.Sprintf("\n[[facts]]\nsource = %s\ncolumn = %s\nhas = %t\n", quote(fact.Source), quote(fact.Column), fact.Has)
	}
	for _, s := range a.Suppress {
		text += "\n[[suppress]]\n"
		for _, setting := range [][2]string{{"rule", s.Rule}, {"file", s.File}, {"source", s.Source}, {"column", s.Column}, {"reason", s.Reason}} {
			if setting[1] != "" {
				text += setting[0] + " = " + quote(setting[1]) + "\n"
			}
		}
	}
	return text
}
