package fix

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"faultline/analysis/internal/input/files"
)

// File is a file's content before and after a plan.
type File struct {
	files.Edit
	// text is New, decoded.
	text string
}

// Edits are the files' contents before and after.
func Edits(changed []File) (edits []files.Edit) {
	for _, file := range changed {
		edits = append(edits, file.Edit)
	}
	return edits
}

// Diff gives the files' changes as a unified diff.
func Diff(files []File) string {
	var diff strings.Builder
	for _, file := range files {
		name := file.Path
		if strings.Contains(name, " ") {
			name += "\t" // Without it, patch ends the name at the space.
		}
		diff.WriteString(udiff.Unified("a/"+name, "b/"+name, readable(file.Old), readable(file.New)))
	}
	return diff.String()
}

// Preview is Diff for a person: a notebook's edits are shown in the code of its cells, and not in its JSON.
func Preview(files []File) string {
	var diff strings.Builder
	for _, file := range files {
		old := readable(file.Old)
		var before, after []storedCell
		if json.Valid([]byte(old)) && json.Valid([]byte(file.text)) {
			before, after = storedCells(old), storedCells(file.text)
		}
		if len(before) == 0 || len(before) != len(after) {
			diff.WriteString(Diff([]File{file}))
			continue
		}
		for i := range before {
			name := fmt.Sprintf("%s, cell %d", file.Path, i)
			diff.WriteString(udiff.Unified("a/"+name, "b/"+name, before[i].text+"\n", after[i].text+"\n"))
		}
	}
	return diff.String()
}

// readable keeps UTF-8 byte for byte, so that the diff applies, and decodes the rest.
func readable(data []byte) string {
	if text, encoding, err := files.Decode(data); err == nil && encoding.Name != files.UTF8 {
		return text
	}
	return string(data)
}
