// Package sample lists the built-in example projects and puts them on disk,
// where they can be opened, edited and fixed like any other.
package sample

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"faultline/assets"
)

// First is the sample that a newcomer should see first.
const First = "thesis"

// Sample describes one example project.
type Sample struct {
	Name, Title, Summary string
}

// All returns the samples, First and then the others by name.
func All() []Sample {
	var all []Sample
	folders, _ := assets.Samples.ReadDir("samples") // embedded, so it is there
	for _, folder := range folders {
		readme, err := assets.Samples.ReadFile(path.Join("samples", folder.Name(), "README.md"))
		if err != nil {
			continue
		}
		place := len(all)
		if folder.Name() == First {
			place = 0
		}
		all = slices.Insert(all, place, describe(folder.Name(), string(readme)))
	}
	return all
}

func describe(name, readme string) Sample {
	heading, rest, _ := strings.Cut(strings.ReplaceAll(readme, "\r", ""), "\n")
	paragraph, _, _ := strings.Cut(strings.TrimSpace(rest), "\n\n")
	summary := strings.Join(strings.Fields(strings.ReplaceAll(paragraph, "`", "")), " ")
	return Sample{Name: name, Title: strings.TrimLeft(heading, "# "), Summary: summary}
}

// Unpack writes a fresh copy of a sample and returns its folder. Each copy has
// a folder of its own, so edits to an earlier one are never overwritten.
func Unpack(name string) (string, error) {
	var names []string
	for _, sample := range All() {
		names = append(names, sample.Name)
	}
	if !slices.Contains(names, name) {
		return "", fmt.Errorf("there is no sample %q: choose from %s", name, strings.Join(names, ", "))
	}
	files, err := fs.Sub(assets.Samples, path.Join("samples", name))
	if err != nil {
		return "", err
	}
	parent, err := os.MkdirTemp("", parentPrefix)
	if err != nil {
		return "", fmt.Errorf("unpacking the sample: %w", err)
	}
	folder := filepath.Join(parent, name)
	if err := os.CopyFS(folder, files); err != nil {
		return "", errors.Join(fmt.Errorf("unpacking the sample: %w", err), os.RemoveAll(parent))
	}
	return folder, nil
}

const parentPrefix = "faultline-sample-"

// IsCopy reports whether Unpack made this folder.
func IsCopy(folder string) bool {
	return strings.HasPrefix(filepath.Base(filepath.Dir(folder)), parentPrefix)
}

// Incoming returns the changed schema files that come with a copy of a sample,
// and nothing for any other folder.
func Incoming(folder string) []string {
	if !IsCopy(folder) {
		return nil
	}
	entries, _ := os.ReadDir(filepath.Join(folder, "incoming")) // the user may have removed it
	var files []string
	for _, entry := range entries {
		files = append(files, filepath.Join(folder, "incoming", entry.Name()))
	}
	return files
}
