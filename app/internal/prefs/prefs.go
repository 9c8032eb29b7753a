// Package prefs keeps the user's habits between runs, in one versioned file.
package prefs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"faultline/app/internal/atomicfile"
)

const (
	version    = 1
	mostRecent = 8
)

// Theme is a choice of colours.
type Theme string

// The themes.
const (
	System Theme = "system"
	Light  Theme = "light"
	Dark   Theme = "dark"
)

// Pane is a part of the window that can be resized and put away.
type Pane struct {
	Extent float32 `json:"extent"`
	Hidden bool    `json:"hidden"`
}

// Shown returns the room that the pane takes.
func (p Pane) Shown() float32 {
	if p.Hidden {
		return 0
	}
	return p.Extent
}

// Prefs is what the window remembers.
type Prefs struct {
	Version   int     `json:"version"`
	Theme     Theme   `json:"theme"`
	Width     float32 `json:"width"`
	Height    float32 `json:"height"`
	Pipelines Pane    `json:"pipelines"`
	Side      Pane    `json:"side"`
	Code      Pane    `json:"code"`
	Minimap   bool    `json:"minimap"`
	Legend    bool    `json:"legend"`
	// Editor is a command in which {file}, {line} and {column} are replaced.
	Editor string `json:"editor"`
	// Recent lists projects, the latest first.
	Recent []string `json:"recent"`
}

// Default returns the preferences of a first run.
func Default() Prefs {
	return Prefs{
		Version: version, Theme: System, Width: 1280, Height: 720, Minimap: true, Legend: true,
		Pipelines: Pane{Extent: 250}, Side: Pane{Extent: 340}, Code: Pane{Extent: 190},
	}
}

// Path returns where the preferences live, or "" for a user with no home.
func Path() string {
	folder, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(folder, "faultline", "window.json")
}

// Load reads the preferences. Beside an error it returns the defaults, and the
// file should then not be saved over: it is the user's, or a newer version's.
func Load(path string) (Prefs, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return Default(), err
	}
	p := Default()
	if err := json.Unmarshal(data, &p); err != nil {
		return Default(), fmt.Errorf("%s: %w", path, err)
	}
	if p.Version > version {
		return Default(), fmt.Errorf("%s was written by a newer Faultline", path)
	}
	return p.usable(), nil
}

// usable replaces sizes that would leave the window or a pane out of reach.
func (p Prefs) usable() Prefs {
	usual := Default()
	if p.Width < 400 || p.Height < 300 || p.Width > 16000 || p.Height > 16000 {
		p.Width, p.Height = usual.Width, usual.Height
	}
	for pane, extent := range map[*Pane]float32{
		&p.Pipelines: usual.Pipelines.Extent, &p.Side: usual.Side.Extent, &p.Code: usual.Code.Extent,
	} {
		if pane.Extent <= 0 {
			pane.Extent = extent
		}
	}
	return p
}

// Save writes the preferences in one step, so that a crash cannot tear them.
func (p Prefs) Save(path string) error {
	data, err := json.MarshalIndent(p, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return atomicfile.Write(path, append(data, '\n'))
}

// Opened returns the preferences with a project at the head of the recent ones.
func (p Prefs) Opened(folder string) Prefs {
	recent := append([]string{folder}, p.Forget(folder).Recent...)
	p.Recent = recent[:min(len(recent), mostRecent)]
	return p
}

// Forget returns the preferences without a recent project.
func (p Prefs) Forget(folder string) Prefs {
	p.Recent = slices.DeleteFunc(slices.Clone(p.Recent), func(other string) bool { return other == folder })
	return p
}
