// Package argument reads a schema's argument the same way for the commands and the window.
package argument

import (
	"os"
	"strings"
)

// Split parts [SOURCE=]FILE. Either may hold "=", as a partition's folder does,
// so the longest ending that names a file wins.
func Split(text string) (source, path string) {
	for path = text; ; {
		_, rest, more := strings.Cut(path, "=")
		if _, err := os.Stat(path); err == nil || !more {
			return strings.TrimSuffix(strings.TrimSuffix(text, path), "="), path
		}
		path = rest
	}
}
