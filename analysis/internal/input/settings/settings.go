// Package settings reads and updates a project's faultline.toml.
package settings

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"faultline/analysis/internal/change/whatif"
	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/sql"
	"faultline/analysis/schema"
)

// Name is the file's name, in the project's folder.
const Name = "faultline.toml"

// version is that of the file's format.
const version = 1

// Settings is the content of a faultline.toml.
type Settings struct {
	Version int `toml:"version"`
	// Exclude are globs of the files to leave out, and Environment the one to read the orchestrators' files for.
	Exclude     Value  `toml:"exclude"`
	Environment string `toml:"environment"`
	// Jobs are by their names, or by their files.
	Jobs map[string]Job `toml:"jobs"`
	// Tables give the path that a table lies over.
	Tables map[string]string `toml:"tables"`
	// Values stand in for what only run time knows, such as "args[0]".
	Values map[string]Value `toml:"values"`
	// Outputs list the columns that an opaque step adds, as "name" or "name type".
	Outputs  map[string][]string `toml:"outputs"`
	Suppress []Suppression       `toml:"suppress"`
	Facts    []Fact              `toml:"facts"`
	// Sources are by their ids.
	Sources map[string]Source `toml:"sources"`
}

// Job is what holds for one job alone.
type Job struct {
	Values map[string]Value `toml:"values"`
}

// Value is the text of a string, a number or a boolean, or of each in a list.
type Value []string

// UnmarshalTOML takes a single value or a list of them.
func (v *Value) UnmarshalTOML(value any) error {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	for _, item := range items {
		switch item.(type) {
		case string, int64, float64, bool:
			*v = append(*v, fmt.Sprint(item))
		default:
			return errors.New("a value must be a string, a number, a boolean or a list of those; quote a key that has dots in it")
		}
	}
	return nil
}

// Suppression accepts the findings that match all of its fields that are set.
type Suppression struct {
	Rule   string `toml:"rule"`
	File   string `toml:"file"`
	Column string `toml:"column"`
	Source string `toml:"source"`
	Reason string `toml:"reason"`
}

// Fact says that a source without a schema has a column, or has none of that name.
type Fact struct {
	Source string `toml:"source"`
	Column string `toml:"column"`
	Has    bool   `toml:"has"`
}

// Source is what is remembered of a source.
type Source struct {
	// File is the project's data file that the source stands for.
	File string `toml:"file"`
	// Script is the project's DDL file that defined it.
	Script string `toml:"script"`
	// Columns are the baseline. A source with none is only a binding.
	Columns    []Column `toml:"columns"`
	Partitions []Column `toml:"partitions"`
}

// Column is a column with its type as text, or with none.
type Column struct {
	Name string `toml:"name"`
	Type string `toml:"type"`
}

// Stored turns columns into what the file holds.
func Stored(columns []schema.Column) (stored []Column) {
	for _, column := range columns {
		entry := Column{Name: column.Name}
		// A type that is known only in part, such as array<unknown>, cannot be read back.
		text := whatif.FormatType(column.Type)
		if _, err := sql.ParseType(text); err == nil {
			entry.Type = text
		}
		stored = append(stored, entry)
	}
	return stored
}

// Restored is the reverse of Stored.
func Restored(stored []Column) (columns []schema.Column, err error) {
	types := map[string]schema.Type{"": {}}
	for _, entry := range stored {
		if _, seen := types[entry.Type]; !seen {
			if types[entry.Type], err = sql.ParseType(entry.Type); err != nil {
				return nil, fmt.Errorf("column %q has the type %q, which is not one of Spark's", entry.Name, entry.Type)
			}
		}
		columns = append(columns, schema.Column{Name: entry.Name, Type: types[entry.Type]})
	}
	return columns, nil
}

// Load reads the settings of a project's folder. With no file they are empty.
func Load(folder string) (*Settings, error) {
	text, err := readText(filepath.Join(folder, Name))
	if err != nil {
		return nil, err
	}
	return Parse(text)
}

func readText(name string) (string, error) {
	data, err := files.ReadBytes(name)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	var text string
	if err == nil {
		text, _, err = files.Decode(data)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", Name, err)
	}
	return text, nil
}

// Parse reads the file's text. A key that it does not know is an error, since a
// misspelt one would be without effect.
func Parse(text string) (*Settings, error) {
	var s Settings
	meta, err := toml.Decode(text, &s)
	var syntax toml.ParseError
	switch {
	case s.Version > version:
		return nil, fmt.Errorf("%s is of version %d, and this Faultline reads version %d: upgrade it", Name, s.Version, version)
	case errors.As(err, &syntax):
		return nil, fmt.Errorf("%s:%d: %s", Name, syntax.Position.Line, syntax.Message)
	case err != nil:
		return nil, fmt.Errorf("%s: %s", Name, strings.TrimPrefix(err.Error(), "toml: "))
	case len(meta.Undecoded()) > 0:
		return nil, fmt.Errorf("%s: there is no setting %s", Name, meta.Undecoded()[0])
	}
	if err := s.validate(); err != nil {
		return nil, fmt.Errorf("%s: %w", Name, err)
	}
	return &s, nil
}

func (s *Settings) validate() error {
	for i, entry := range s.Suppress {
		if strings.TrimSpace(entry.Reason) == "" {
			return fmt.Errorf("[[suppress]] number %d gives no reason", i+1)
		}
		if entry == (Suppression{Reason: entry.Reason}) {
			return fmt.Errorf("[[suppress]] number %d names no rule, file, source or column", i+1)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.Sources)) {
		if _, err := Restored(slices.Concat(s.Sources[id].Columns, s.Sources[id].Partitions)); err != nil {
			return fmt.Errorf("source %q: %w", id, err)
		}
	}
	return nil
}
