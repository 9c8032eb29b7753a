// Package editor opens a file at a line in the user's own editor.
package editor

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Place is a position in a file, whose path is absolute.
type Place struct {
	File         string
	Line, Column int
}

// ErrNone says that no editor is set, and none was found.
var ErrNone = errors.New("no editor was found")

// known lists editors that have a window of their own, with their way of
// taking a position, in the order in which they are looked for.
var known = []struct {
	programs  []string
	arguments string
}{
	{[]string{"code", "codium", "cursor"}, "--goto {file}:{line}:{column}"},
	{[]string{"idea", "pycharm", "charm"}, "--line {line} {file}"},
	{[]string{"zed", "subl"}, "{file}:{line}:{column}"},
	{[]string{"kate"}, "--line {line} --column {column} {file}"},
	{[]string{"gvim", "mvim", "gedit", "emacs"}, "+{line} {file}"},
}

// Open starts the editor and does not wait for it. The command is the user's
// own, if any; else $VISUAL or $EDITOR, if that has a window; else the first
// known editor on the PATH. The system's handler for the file is never used,
// since for a script that may well run it.
func Open(command string, at Place) error {
	words := commandLine(command, at)
	if len(words) == 0 {
		return ErrNone
	}
	process := processFor(words)
	if err := process.Start(); err != nil {
		return fmt.Errorf("starting the editor: %w", err)
	}
	go process.Wait() //nolint:errcheck // only reaps it: how an editor exits is its own affair
	return nil
}

func commandLine(command string, at Place) []string {
	words := split(command)
	if len(words) == 0 {
		words = find()
	}
	if len(words) == 0 {
		return nil
	}
	if !strings.Contains(command, "{file}") {
		arguments, _ := argumentsOf(words[0])
		words = append(words, strings.Fields(arguments)...)
	}
	// Filled in after splitting, and with no shell, so a file's name stays one argument.
	fill := strings.NewReplacer("{file}", at.File,
		"{line}", strconv.Itoa(max(at.Line, 1)), "{column}", strconv.Itoa(max(at.Column, 1)))
	for i, word := range words {
		words[i] = fill.Replace(word)
	}
	return words
}

func find() []string {
	for _, variable := range []string{"VISUAL", "EDITOR"} {
		if words := split(os.Getenv(variable)); len(words) > 0 {
			if _, ok := argumentsOf(words[0]); ok {
				return words[:1]
			}
		}
	}
	for _, family := range known {
		for _, program := range family.programs {
			if _, err := exec.LookPath(program); err == nil {
				return []string{program}
			}
		}
	}
	return nil
}

func argumentsOf(program string) (arguments string, ok bool) {
	name := strings.TrimSuffix(filepath.Base(program), filepath.Ext(program))
	for _, family := range known {
		if slices.Contains(family.programs, name) {
			return family.arguments, true
		}
	}
	return "{file}", false
}

var word = regexp.MustCompile(`"([^"]*)"|'([^']*)'|(\S+)`)

// split cuts a command at spaces, except within quotes.
func split(command string) []string {
	var words []string
	for _, match := range word.FindAllStringSubmatch(command, -1) {
		words = append(words, match[1]+match[2]+match[3])
	}
	return words
}
