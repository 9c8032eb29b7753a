// Package consumer holds a project to what another one needs of its datasets.
package consumer

import (
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"faultline/analysis/internal/input/files"
)

// Contract is a file that `needs --format json` has written, as far as it matters here.
type Contract struct {
	// Project is the consumer's name, or else the file's.
	Project string
	Version int
	Sources []source
	file    string
}

type source struct {
	ID        string
	Columns   []term
	Undecided []term
	Reserved  []objection
	Additions []objection
}

type term struct {
	Name, Type, Standing string
	Position             int
	Users                []user
}

type user struct {
	Name, File string
	Line       int
}

type objection struct {
	Name, Status, Message, File string
	Line                        int
}

const version = 1

// Read reads a contract from data, or from its file if data is nil.
func Read(name string, data []byte) (c *Contract, err error) {
	if data == nil {
		if data, err = files.ReadBytes(name); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	text, _, err := files.Decode(data)
	if err == nil {
		err = json.Unmarshal([]byte(text), &c)
	}
	switch {
	case err == nil && (c == nil || c.Version == 0 || c.Sources == nil || !strings.Contains(text, `"needed"`) && len(c.Sources) > 0):
		err = errors.New("it lists no needs")
	case err == nil && c.Version > version:
		return nil, fmt.Errorf("%s is of version %d, and this Faultline reads version %d: upgrade it", name, c.Version, version)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is no contract that `faultline needs --format json` has written: %w", name, err)
	}
	if c.file = name; c.Project == "" {
		c.Project = strings.TrimSuffix(filepath.Base(name), filepath.Ext(name))
	}
	return c, nil
}
