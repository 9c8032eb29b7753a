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

// Replace gives all the files their new content, or none. If its process is killed, the next List takes back what it has written.
func Replace(root string, edits []Edit) error {
	return writer{write: (*os.File).Write, rename: os.Rename}.replace(root, edits)
}

// writer is the two operations that can fail half-way.
type writer struct {
	write  func(*os.File, []byte) (int, error)
	rename func(from, to string) error
}

// replace stages both contents of each file beside it, so that going forward or back takes only renames, and no free space.
func (w writer) replace(root string, edits []Edit) error {
	j, err := lockJournal(root)
	if err != nil {
		return fmt.Errorf("%w; nothing was written", err)
	}
	defer j.close()
	if err = j.settle(w.rename); err == nil {
		err = w.apply(j, edits)
	}
	if kept := j.settle(w.rename); kept != nil {
		return errors.Join(err, kept)
	} else if err != nil {
		return fmt.Errorf("%w; nothing was written", err)
	}
	return nil
}

func (w writer) apply(j *journal, edits []Edit) (err error) {
	if err := j.begin(edits); err != nil {
		return err
	}
	names := make([]string, len(edits))
	for i, edit := range edits {
		if names[i], err = Within(j.root, edit.Path); err != nil {
			return err
		}
		if err := w.stage(edit, names[i], j.staged(names[i], i, newEnding), j.staged(names[i], i, oldEnding)); err != nil {
			return fmt.Errorf("%s: %w", edit.Path, Cause(err))
		}
	}
	for i, edit := range edits {
		if err = edit.verify(names[i]); err == nil {
			err = w.rename(j.staged(names[i], i, newEnding), names[i])
		}
		if err != nil {
			return fmt.Errorf("%s: %w", edit.Path, err)
		}
	}
	j.Done = true
	err = j.save()
	j.Done = err == nil
	return err
}

func (e Edit) verify(name string) error {
	data, err := ReadBytes(name)
	if err == nil && !bytes.Equal(data, e.Old) {
		return ErrChanged
	}
	return err
}

func (w writer) stage(edit Edit, name, next, backup string) error {
	info, err := os.Stat(name)
	if err == nil {
		err = errors.Join(edit.verify(name), writable(name, info))
	}
	if err == nil {
		err = w.create(next, edit.New, info)
	}
	if err == nil {
		err = w.create(backup, edit.Old, info)
	}
	return err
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

// create writes a new file with the owner and the mode of another.
func (w writer) create(name string, data []byte, like os.FileInfo) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = w.write(file, data)
	keepOwner(file, like)
	return errors.Join(err, file.Chmod(like.Mode()), file.Sync(), file.Close())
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
