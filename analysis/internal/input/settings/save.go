package settings

import (
	"fmt"
	"path/filepath"

	"faultline/analysis/internal/input/files"
)

// Save records sources in a project's file, removes the obsolete ones, and leaves
// all else in it as it is. The file is replaced whole, or not at all.
func Save(folder string, sources map[string]Source, obsolete []string) error {
	return rewriteFile(folder, func(text string) (string, error) { return update(text, sources, obsolete) })
}

func rewriteFile(folder string, edit func(text string) (string, error)) error {
	name := filepath.Join(folder, Name)
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	}
	text, err := readText(name)
	if err != nil {
		return err
	}
	updated, err := edit(text)
	if err != nil || updated == text {
		return err
	}
	if err := files.Save(name, []byte(updated)); err != nil {
		return fmt.Errorf("%s cannot be written: %w", Name, files.Cause(err))
	}
	return nil
}
