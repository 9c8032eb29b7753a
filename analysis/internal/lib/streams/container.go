// Package streams reads the XML containers of Bockermann and Blom's streams
// framework as pipelines. An item's keys play the part of columns. A missing key
// seldom raises an error there, so most findings are silent changes.
package streams

import (
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// Files are the project's files: nothing else is ever read.
type Files struct {
	Paths []string
	Read  func(path string) (string, error)
}

// Container is one XML program, with its includes in place. It never changes.
type Container struct {
	// Problems are the files that it needs, itself among them, and that could not be read.
	Problems []lineage.Problem
	// Texts are those of the files that were read, by their paths.
	Texts map[string]string

	path      string
	root      *element
	variables variables
	// tables are the files of old=new lines that MapKeys names, by their URLs.
	tables map[string]*config.Node
	// data are the project's files that URLs lead to.
	data map[string]string
}

var startsWork = lazy.Pattern(`(?i)<(process|stream|include)\s`)

// Is reports whether a text is a container. Android's manifests and others share
// the names of its root, so it must hold a process, a stream or an include too.
func Is(text string) bool {
	for decoder := newDecoder(text); ; {
		token, err := decoder.RawToken()
		if err != nil {
			return false
		}
		if root, ok := token.(xml.StartElement); ok {
			return slices.Contains([]string{"container", "application", "experiment"}, strings.ToLower(root.Name.Local)) && startsWork().MatchString(text)
		}
	}
}

// maxElements bounds what includes may add up to.
const maxElements = 50_000

type loader struct {
	*Container
	files Files
	// named finds the paths of the files of a name.
	named    func(name string) []string
	elements int
	// own are the variables of <property> elements, which win over those of files.
	own variables
}

// Load reads a container and what it includes.
func Load(path string, files Files) *Container {
	c := &Container{path: path, Texts: map[string]string{}, variables: variables{}, tables: map[string]*config.Node{}, data: map[string]string{}}
	l := &loader{Container: c, files: files, named: config.ByName(files.Paths), own: variables{}}
	root, err := l.parse(path)
	if err != nil {
		c.root = &element{}
		c.Problems = append(c.Problems, lineage.Problem{At: ir.NewSource(path, "").Pos(0, 0).Span(), Message: err.Error()})
		return c
	}
	c.root = root
	l.splice(root, []string{path})
	root.walk(l.findFiles)
	return c
}

func (l *loader) parse(path string) (*element, error) {
	text, err := l.files.Read(path)
	if err != nil {
		return nil, err
	}
	l.Texts[path] = text
	return parseXML(ir.NewSource(path, text))
}

var remote = lazy.Pattern(`^(https?|ftp|hdfs|ssl|tcp|s3a?)://`)

// locate finds the project's file behind a URL.
func (l *loader) locate(url eval.Str, from *element) (string, error) {
	url = l.variables.expand(url)
	if hole := url.Hole(); hole != nil {
		return "", errors.New(hole.Reason)
	}
	if remote().MatchString(url.S) {
		return "", fmt.Errorf("%s is not fetched", url.Symbolic())
	}
	name := strings.TrimPrefix(url.S, "file:")
	if resource, ok := strings.CutPrefix(name, "classpath:"); ok {
		name = "resources/" + strings.TrimLeft(resource, "/")
	}
	if found, ok := config.Locate(l.named, from.at.Src.File, name); ok {
		return found, nil
	}
	return "", fmt.Errorf("%s is not in the project", url.Symbolic())
}

// splice replaces the includes below e. One that can't be followed stays, with the reason as its text.
func (l *loader) splice(e *element, including []string) {
	for _, child := range e.children {
		l.define(child)
	}
	var children []*element
	for _, child := range e.children {
		if l.elements++; !child.is("include") {
			l.splice(child, including)
			children = append(children, child)
		} else if module, err := l.include(child, including); err == nil {
			children = append(children, module.children...)
		} else {
			child.text, children = err.Error(), append(children, child)
			l.Problems = append(l.Problems, lineage.Problem{At: child.at.Span(), Message: "the include is not followed: " + child.text})
		}
	}
	e.children = children
}

func (l *loader) include(e *element, including []string) (*element, error) {
	path, err := l.locate(e.get("url", "file"), e)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(including, path):
		return nil, fmt.Errorf("%s includes itself", path)
	case l.elements > maxElements || len(including) > maxDepth:
		return nil, errors.New("the includes are too many to follow")
	}
	module, err := l.parse(path)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	l.splice(module, append(slices.Clip(including), path))
	return module, nil
}

func (l *loader) define(e *element) {
	switch {
	case e.is("property"):
		l.own[e.get("name").S] = e.get("value")
	case e.is("properties"):
		for _, child := range e.children {
			l.variables[child.tag] = eval.Plain(child.text)
		}
		if url := e.get("url", "file"); url.S != "" {
			table := l.table(url, e)
			for i, key := range table.Keys {
				l.variables[key.Text] = eval.Literal(table.Items[i].Text, table.Items[i].Pos)
			}
		}
	default:
		return
	}
	maps.Copy(l.variables, l.own)
}

// table reads a file of key=value lines. It is Open if that fails.
func (l *loader) table(url eval.Str, e *element) *config.Node {
	var table *config.Node
	path, err := l.locate(url, e)
	if err == nil {
		l.Texts[path], err = l.files.Read(path)
	}
	if err == nil {
		table, err = config.Properties.Parse(path, l.Texts[path])
	}
	if err != nil {
		l.Problems = append(l.Problems, lineage.Problem{At: e.at.Span(), Message: "the properties are not read: " + err.Error()})
		return &config.Node{Open: true}
	}
	return table
}

func (l *loader) findFiles(e *element) {
	if url := e.get("map"); url.S != "" && e.class() == "MapKeys" {
		l.tables[l.variables.expand(url).S] = l.table(url, e)
	}
	if url := l.variables.expand(e.get("url")); e.is("stream") && strings.HasPrefix(url.S, "classpath:") {
		if path, err := l.locate(url, e); err == nil {
			l.data[url.S] = path
		}
	}
}
