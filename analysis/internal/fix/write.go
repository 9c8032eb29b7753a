package fix

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"faultline/analysis/internal/input/files"
)

// File is a file's content before and after a plan.
type File struct {
	// Path is relative to the project's folder, with forward slashes.
	Path     string
	Old, New []byte
	// text is New, decoded.
	text string
}

// ErrChanged refuses a file that someone else has edited.
var ErrChanged = errors.New("has changed since it was read")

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

// Reversed returns the files that undo these.
func Reversed(files []File) []File {
	reversed := make([]File, len(files))
	for i, file := range files {
		reversed[i] = File{Path: file.Path, Old: file.New, New: file.Old}
	}
	return reversed
}

// Write gives all the files their new content, or none.
func Write(root string, files []File) error {
	return disk{write: (*os.File).Write, rename: os.Rename}.replace(root, files)
}

// disk is the two operations that can fail half-way.
type disk struct {
	write  func(*os.File, []byte) (int, error)
	rename func(from, to string) error
}

// staged is a file with both of its contents ready beside it, so that going
// forward or back takes only a rename, and needs no free space.
type staged struct {
	File
	name, next, backup string
}

func (d disk) replace(root string, files []File) error {
	all := make([]staged, len(files))
	defer func() {
		for _, s := range all {
			// Most were renamed away, or never made.
			_, _ = os.Remove(s.next), os.Remove(s.backup)
		}
	}()
	for i, file := range files {
		all[i].File = file
		if err := d.stage(root, &all[i]); err != nil {
			return fmt.Errorf("%w; nothing was written", err)
		}
	}
	for i := range all {
		err := all[i].verify()
		if err == nil {
			err = d.rename(all[i].next, all[i].name)
		}
		if err != nil {
			return d.rollBack(all[:i], fmt.Errorf("%s: %w", all[i].Path, err))
		}
	}
	return nil
}

func (s *staged) verify() error {
	data, err := files.ReadBytes(s.name)
	if err == nil && !bytes.Equal(data, s.Old) {
		return ErrChanged
	}
	return err
}

func (d disk) stage(root string, s *staged) (err error) {
	if s.name, err = within(root, s.Path); err != nil {
		return err
	}
	info, err := os.Stat(s.name)
	if err == nil {
		err = errors.Join(s.verify(), writable(s.name, info))
	}
	if err == nil {
		s.next, err = d.beside(s.name, s.New, info)
	}
	if err == nil {
		s.backup, err = d.beside(s.name, s.Old, info)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", s.Path, files.Cause(err))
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
func (d disk) beside(name string, data []byte, like os.FileInfo) (string, error) {
	file, err := os.CreateTemp(filepath.Dir(name), ".faultline-*")
	if err != nil {
		return "", err
	}
	_, err = d.write(file, data)
	keepOwner(file, like)
	return file.Name(), errors.Join(err, file.Chmod(like.Mode()), file.Sync(), file.Close())
}

// rollBack restores the files that were already replaced. A backup that cannot
// be put back is kept.
func (d disk) rollBack(done []staged, cause error) error {
	var stuck []error
	for i := range done {
		if err := d.rename(done[i].backup, done[i].name); err != nil {
			stuck = append(stuck, fmt.Errorf("%s has the fix, and its old content is in %s", done[i].Path, done[i].backup))
			done[i].backup = ""
		}
	}
	if stuck == nil {
		return fmt.Errorf("%w; nothing was written", cause)
	}
	return errors.Join(cause, errors.Join(stuck...))
}
