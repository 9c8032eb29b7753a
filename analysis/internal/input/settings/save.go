package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"faultline/analysis/internal/input/files"
)

// Save records sources in a project's file, removes the obsolete ones, and leaves
// all else in it as it is. The file is replaced whole, or not at all.
func Save(folder string, sources map[string]Source, obsolete []string) error {
	name := filepath.Join(folder, Name)
	if real, err := filepath.EvalSymlinks(name); err == nil {
		name = real
	}
	text, err := readText(name)
	if err != nil {
		return err
	}
	updated, err := update(text, sources, obsolete)
	if err != nil || updated == text {
		return err
	}
	if err := replace(name, updated); err != nil {
		return fmt.Errorf("%s cannot be written: %w", Name, files.Cause(err))
	}
	return nil
}

func replace(name, text string) error {
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(name); err == nil {
		if mode = info.Mode().Perm(); mode&0o200 == 0 {
			return fs.ErrPermission
		}
	}
	draft, err := os.CreateTemp(filepath.Dir(name), ".faultline-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(text)
	if err := errors.Join(err, draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), name)
}
