package files

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Edit is a file's content before and after.
type Edit struct {
	// Path is relative to the project's folder, with forward slashes.
	Path     string
	Old, New []byte
}

// ErrChanged refuses a file that someone else has edited.
var ErrChanged = errors.New("has changed since it was read")

// Reversed returns the edits that undo these.
func Reversed(edits []Edit) []Edit {
	reversed := make([]Edit, len(edits))
	for i, file := range edits {
		reversed[i] = Edit{Path: file.Path, Old: file.New, New: file.Old}
	}
	return reversed
}

// Replace gives all the files their new content, or none.
func Replace(root string, edits []Edit) error {
	return writer{write: (*os.File).Write, rename: os.Rename}.replace(root, edits)
}

// writer is the two operations that can fail half-way.
type writer struct {
	write  func(*os.File, []byte) (int, error)
	rename func(from, to string) error
}

// staged is a file with both of its contents ready beside it, so that going
// forward or back takes only a rename, and needs no free space.
type staged struct {
	Edit
	name, next, backup string
}

func (w writer) replace(root string, edits []Edit) error {
	all := make([]staged, len(edits))
	defer func() {
		for _, s := range all {
			// Most were renamed away, or never made.
			_, _ = os.Remove(s.next), os.Remove(s.backup)
		}
	}()
	for i, file := range edits {
		all[i].Edit = file
		if err := w.stage(root, &all[i]); err != nil {
			return fmt.Errorf("%w; nothing was written", err)
		}
	}
	for i := range all {
		err := all[i].verify()
		if err == nil {
			err = w.rename(all[i].next, all[i].name)
		}
		if err != nil {
			return w.rollBack(all[:i], fmt.Errorf("%s: %w", all[i].Path, err))
		}
	}
	return nil
}

func (s *staged) verify() error {
	data, err := ReadBytes(s.name)
	if err == nil && !bytes.Equal(data, s.Old) {
		return ErrChanged
	}
	return err
}

func (w writer) stage(root string, s *staged) (err error) {
	if s.name, err = Within(root, s.Path); err != nil {
		return err
	}
	info, err := os.Stat(s.name)
	if err == nil {
		err = errors.Join(s.verify(), writable(s.name, info))
	}
	if err == nil {
		s.next, err = w.beside(s.name, s.New, info)
	}
	if err == nil {
		s.backup, err = w.beside(s.name, s.Old, info)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, Cause(err))
	}
	return nil
}

// writable respects a file's protection, which a rename would go round.
func writable(name string, info os.FileInfo) error {
	if info.Mode().Perm()&0o222 == 0 {
		return errors.New("is read-only")
	}
	file, err := os.OpenFile(name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return file.Close()
}

// beside writes a temporary file like the named one, and returns its name even if that fails.
func (w writer) beside(name string, data []byte, like os.FileInfo) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(name), ".faultline-*")
	if err != nil {
		return "", err
	}
	_, err = w.write(file, data)
	keepOwner(file, like)
	return file.Name(), errors.Join(err, file.Chmod(like.Mode()), file.Sync(), file.Close())
}

// rollBack restores the files that were already replaced. A backup that cannot
// be put back is kept.
func (w writer) rollBack(done []staged, cause error) error {
	var stuck []error
	for i := range done {
		if err := w.rename(done[i].backup, done[i].name); err != nil {
			stuck = append(stuck, fmt.Errorf("%s has the fix, and its old content is in %s", done[i].Path, done[i].backup))
			done[i].backup = ""
		}
	}
	if stuck == nil {
		return fmt.Errorf("%w; nothing was written", cause)
	}
	return errors.Join(cause, errors.Join(stuck...))
}

// Within returns the real name of a project's file, unless a link leads outside.
func Within(root, path string) (string, error) {
	name, err := filepath.EvalSymlinks(filepath.Join(root, filepath.FromSlash(path)))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, Cause(err))
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return "", err
	}
	if relative, err := filepath.Rel(root, name); err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s lies outside the project's folder", path)
	}
	return name, nil
}

// Save replaces one file, whatever it holds, or makes it.
func Save(name string, data []byte) error {
	old, err := ReadBytes(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = os.WriteFile(name, nil, 0o644) // Should the rest fail, an empty file says no more than none.
	}
	if err != nil {
		return err
	}
	return Replace(filepath.Dir(name), []Edit{{filepath.Base(name), old, data}})
}
