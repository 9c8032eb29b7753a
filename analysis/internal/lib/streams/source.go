package streams

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// pathOf makes a path of a URL.
func pathOf(url eval.Str) string {
	return strings.TrimPrefix(strings.TrimPrefix(url.Symbolic(), "file:"), "classpath:/")
}

func (s *step) readRequest() catalog.Read {
	url := s.get("url", "file")
	read := catalog.Read{Path: cmp.Or(s.container.data[url.S], pathOf(url)), At: s.At, Job: s.container.path}
	switch s.element.core() {
	case "CsvStream":
		header := s.get("header").S != "false" && s.get("keys").S == ""
		read.Format = "csv"
		read.Options = map[string]string{"header": strconv.FormatBool(header), "inferschema": "true", "comment": "#"}
		if separator := s.name("separator", "[,;]"); separator.Known() {
			read.Options[schemafile.SepPattern] = separator.S
		} else {
			read.Options["sep"] = catalog.Unset
		}
		for _, name := range commaList(s.get("keys")) {
			read.Declared = append(read.Declared, schema.Column{Name: name.S})
		}
	case "JSONStream":
		read.Format = "json"
	}
	if read.Path == "" || read.Format == "" {
		// Any other class names the keys itself, whatever its file looks like.
		read.Path, read.Table = "", strings.TrimSuffix(s.container.path, path.Ext(s.container.path))+"."+s.get("id").Symbolic()
	}
	return read
}

func (s *step) readStream() {
	request := s.readRequest()
	answer := s.schemas.Read(request)
	source := answer.Source.ID
	s.Role, s.Parents, s.Positional, s.item.source = lineage.Input, []string{source}, answer.Positional, source
	prefix := s.get("prefix").S
	if prefix != "" {
		prefix += ":"
	}
	for i, name := range keyNames(request, answer) {
		from := []lineage.Port{{Node: source, Column: name.column}}
		if i < len(request.Declared) {
			s.declare(name.key, from)
		}
		if name.column != "" {
			s.item.keys = append(s.item.keys, key{prefix + name.key, from, from})
		}
	}
	if answer.Open {
		s.item = s.item.opened(opening{node: source, isSource: true}).only(func(name string) bool { return !slices.Contains(answer.Absent, name) })
		s.report(rule.OpenSource, lineage.Unknown, eval.Str{}, "the keys of "+source+" are not known")
	}
	if answer.Gone {
		s.report(rule.MissingColumn, lineage.Broken, eval.Str{}, s.Kind+" reads "+source+", which is gone")
	}
	if answer.Assumption != "" {
		s.out.Assumptions = append(s.out.Assumptions, lineage.Assumption{At: s.At, Message: answer.Assumption})
	}
	if hole := eval.Concat(s.get("keys"), s.get("prefix")).Hole(); hole != nil {
		s.blind(hole.Reason)
	}
	s.write(eval.Plain("@stream"))
	s.write(s.get("sequenceKey"))
}

// declare notes a key that keys="…" fills by position.
func (s *step) declare(name string, from []lineage.Port) {
	if from[0].Column == "" {
		from = nil
	}
	s.Writes = append(s.Writes, lineage.Write{Name: name, From: from, Origins: from})
}

// keyName is a key, and the source's column that fills it.
type keyName struct{ key, column string }

// keyNames names the fields that have no name after their position.
func keyNames(request catalog.Read, answer catalog.Answer) []keyName {
	var names []keyName
	if request.Declared != nil || !answer.Positional {
		for i, column := range answer.Columns {
			names = append(names, keyName{column.Name, answer.From[i]})
		}
	}
	for i := len(names); answer.Positional && i < len(answer.Own); i++ {
		names = append(names, keyName{"column:" + strconv.Itoa(i), answer.Own[i].Name})
	}
	return names
}
