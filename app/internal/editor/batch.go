package editor

import (
	"fmt"
	"path/filepath"
	"strings"
)

// isBatch reports whether Windows runs a program through cmd.exe, as it does VS Code's code.cmd.
func isBatch(program string) bool {
	ending := strings.ToLower(filepath.Ext(program))
	return ending == ".cmd" || ending == ".bat"
}

// throughCmd gives the command line for cmd.exe, and the variables to add to its environment. Each word
// goes in a variable, in quotes: cmd expands it once, so that & and %PATH% in a file's name stay text.
func throughCmd(words []string) (line string, variables []string) {
	references := make([]string, len(words))
	for i, word := range words {
		references[i] = fmt.Sprintf(`"%%FAULTLINE_WORD_%d%%"`, i)
		// No file's name has a quote on Windows.
		variables = append(variables, fmt.Sprintf("FAULTLINE_WORD_%d=%s", i, strings.ReplaceAll(word, `"`, "")))
	}
	return `cmd.exe /d /v:off /s /c "` + strings.Join(references, " ") + `"`, variables
}
