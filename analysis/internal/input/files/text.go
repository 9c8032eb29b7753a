package files

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
)

// MaxText is the size of the largest file that is read whole. Notebooks that
// hold their pictures come closest.
const MaxText = 64 << 20

// The reasons for which a file is not read.
var (
	ErrIrregular = errors.New("is a pipe or a device, not a file")
	ErrBinary    = errors.New("is binary, not text")
	ErrTooLarge  = fmt.Errorf("is larger than %d MB", MaxText>>20)
)

// Read returns a file's text as UTF-8, without a byte order mark. Line ends
// are kept. The error does not repeat the file's name.
func (t *Set) Read(path string) (string, error) {
	if text, ok := t.overlay[path]; ok {
		return text, nil
	}
	data, unchanged := t.readAsListed(path)
	if !unchanged {
		var err error
		if data, err = ReadBytes(t.Abs(path)); err != nil {
			return "", err
		}
	}
	text, _, err := DecodeInPlace(data)
	return text, err
}

// readAsListed reads a file in few calls and into no more memory than it takes, if it
// still has the size that was listed.
func (t *Set) readAsListed(path string) (data []byte, unchanged bool) {
	listed, found := t.Find(path)
	if !found || listed.Size > MaxText {
		return nil, false
	}
	file, err := os.OpenFile(t.Abs(path), readOnly, 0)
	if err != nil {
		return nil, false
	}
	defer file.Close()
	data = make([]byte, listed.Size+1)
	size, err := file.ReadAt(data, 0)
	return data[:size], errors.Is(err, io.EOF) && int64(size) == listed.Size
}

// readOnly does not wait for a pipe that has taken the place of a file.
const readOnly = os.O_RDONLY | syscall.O_NONBLOCK

// Head returns the start of a file's text, which is of about so many bytes.
func (t *Set) Head(path string, size int) (string, error) {
	if text, ok := t.overlay[path]; ok {
		return text, nil
	}
	file, _, err := Open(t.Abs(path))
	if err != nil {
		return "", err
	}
	defer file.Close()
	const widestCharacter = 4
	data := make([]byte, widestCharacter*(size+1))
	read, err := file.ReadAt(data, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return "", Cause(err)
	}
	text, _, err := DecodeInPlace(data[:read])
	return text, err
}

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
