package fix

import (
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

// readable keeps UTF-8 byte for byte, so that the diff applies, and decodes the rest.
func readable(data []byte) string {
	if text, encoding, err := files.Decode(data); err == nil && encoding.Name != files.UTF8 {
		return text
	}
	return string(data)
}
