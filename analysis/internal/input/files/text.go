package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
)

// MaxText is the size of the largest file that is read whole. Notebooks that
// hold their pictures come closest.
const MaxText = 64 << 20

// The reasons for which a file is not read.
var (
	ErrIrregular = errors.New("is a pipe or a device, not a file")
	ErrBinary    = errors.New("is binary, or UTF-16 with no byte order mark")
	ErrTooLarge  = fmt.Errorf("is larger than %d MB", MaxText>>20)
)

// Read returns a file's text, without a byte order mark, and as
// PlainLineEnds gives it. The error does not repeat the file's name.
func (t *Set) Read(path string) (string, error) {
	if file, _ := t.Find(path); file.Size > MaxText {
		return "", ErrTooLarge
	}
	text, err := t.Head(path, MaxText)
	if len(text) > MaxText {
		return "", ErrTooLarge
	}
	return text, err
}

// Head returns the start of a file's text: more than so many bytes, unless that is all.
func (t *Set) Head(path string, size int) (string, error) {
	if text, ok := t.overlay[path]; ok {
		return PlainLineEnds(text), nil
	}
	content, err := t.Content(path)
	if err != nil {
		return "", err
	}
	defer content.Close()
	listed, _ := t.Find(path)
	limit := 2 * (int64(size) + 2) // UTF-16 may take two bytes for one.
	data := bytes.NewBuffer(make([]byte, 0, min(listed.Size, limit)+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(content, limit)); err != nil {
		return "", Cause(err)
	}
	text, _, err := Decode(data.Bytes())
	return PlainLineEnds(text), err
}

// PlainLineEnds makes a line feed of each carriage return that ends a line alone. Every byte keeps its offset.
func PlainLineEnds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

// Export copies files into a scratch folder, for a reader that needs them on disk, and calls use
// with it. fill decides how much of each is copied.
func (t *Set) Export(paths []string, fill func(path string, to io.Writer) error, use func(folder string)) error {
	folder, err := os.MkdirTemp("", "faultline-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	for _, path := range paths {
		name := filepath.Join(folder, filepath.FromSlash(path))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		out, err := os.Create(name)
		if err != nil {
			return err
		}
		if err := errors.Join(fill(path, out), out.Close()); err != nil {
			return err
		}
	}
	use(folder)
	return nil
}

// Content opens a file's bytes as they are stored.
func (t *Set) Content(path string) (io.ReadCloser, error) {
	if t.past != nil {
		return t.past.open(path)
	}
	file, _, err := Open(t.Abs(path))
	return file, err
}

// readOnly does not wait for a pipe that has taken the place of a file.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

// Open opens a regular file. It refuses a pipe, which would block for ever.
func Open(name string) (*os.File, os.FileInfo, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, nil, Cause(err)
	}
	if info.IsDir() {
		return nil, nil, errors.New("is a folder, not a file")
	}
	if !info.Mode().IsRegular() {
		return nil, nil, ErrIrregular
	}
	file, err := os.OpenFile(name, readOnly, 0)
	return file, info, Cause(err)
}

// ReadBytes reads a regular file of at most MaxText bytes.
func ReadBytes(name string) ([]byte, error) {
	file, info, err := Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info.Size() > MaxText {
		return nil, ErrTooLarge
	}
	data := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := data.ReadFrom(io.LimitReader(file, MaxText+1)); err != nil {
		return nil, Cause(err)
	}
	if data.Len() > MaxText {
		return nil, ErrTooLarge
	}
	return data.Bytes(), nil
}
