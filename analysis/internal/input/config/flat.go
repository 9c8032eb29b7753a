package config

import (
	"regexp"
	"strings"

	"github.com/magiconair/properties"
	"gopkg.in/ini.v1"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// entry is where a key and its value start.
type entry struct{ key, value int }

var (
	propertyLine = lazy.Pattern(`^\s*([^\s=:#!]+)[ \t]*[=:]?`)
	iniLine      = lazy.Pattern(`^\s*([^=:#;\s][^=:]*?)\s*[=:]`)
	iniSection   = lazy.Pattern(`^\s*\[([^\]]+)\]`)
)

// entries finds the places that the libraries don't report, by section and key.
func entries(text string, keyLine *regexp.Regexp) map[[2]string]entry {
	found := map[[2]string]entry{}
	section, at := ini.DefaultSection, 0
	for line := range strings.Lines(text) {
		if m := iniSection().FindStringSubmatch(line); m != nil && keyLine == iniLine() {
			section = m[1]
			found[[2]string{section}] = entry{key: at}
		} else if m := keyLine.FindStringSubmatch(line); m != nil {
			found[[2]string{section, m[1]}] = entry{at, at + len(m[0])}
		}
		at += len(line)
	}
	return found
}

// readProperties leaves ${x} as it is, as java.util.Properties does.
func readProperties(src *ir.Source) (*Node, error) {
	loader := properties.Loader{Encoding: properties.UTF8, DisableExpansion: true}
	loaded, err := loader.LoadBytes([]byte(src.Text))
	if err != nil {
		return nil, err
	}
	loaded.DisableExpansion = true
	root, places := &Node{Pos: src.Pos(0, 0), Kind: Map}, entries(src.Text, propertyLine())
	for _, key := range loaded.Keys() {
		at := places[[2]string{ini.DefaultSection, key}]
		root.set(textAt(src, at.key, key), textAt(src, at.value, loaded.GetString(key, "")))
	}
	return root, nil
}

// readINI reads as Python's configparser does, but leaves DEFAULT and %(x)s to the caller.
func readINI(src *ir.Source) (*Node, error) {
	file, err := ini.LoadSources(ini.LoadOptions{
		AllowPythonMultilineValues: true, AllowBooleanKeys: true,
		IgnoreInlineComment: true, IgnoreContinuation: true, PreserveSurroundedQuote: true,
	}, []byte(src.Text))
	if err != nil {
		return nil, err
	}
	root, places := &Node{Pos: src.Pos(0, 0), Kind: Map}, entries(src.Text, iniLine())
	for _, section := range file.Sections() {
		name := textAt(src, places[[2]string{section.Name()}].key, section.Name())
		values := &Node{Pos: name.Pos, Kind: Map}
		for _, key := range section.Keys() {
			at := places[[2]string{section.Name(), key.Name()}]
			lines := strings.Split(key.Value(), "\n")
			for i, line := range lines {
				lines[i] = strings.TrimSpace(line)
			}
			values.set(textAt(src, at.key, key.Name()), textAt(src, at.value, strings.TrimRight(strings.Join(lines, "\n"), "\n")))
		}
		root.set(name, values)
	}
	return root, nil
}
