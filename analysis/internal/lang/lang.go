// Package lang is the table of languages. Its folders turn each into the IR, and give it its standard library.
package lang

import (
	"path"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/java"
	"faultline/analysis/internal/lang/pylib"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lang/scala"
)

// Language is one that pipelines are written in.
type Language struct {
	Name string
	// Endings are those of its files, in lower case.
	Endings []string
	// Parse is nil for SQL, which is no program.
	Parse func(path, text string) *ir.File
	// Declares lists a file's top-level names without parsing it. It is nil where imports name files.
	Declares func(text string) []string
	Library  func() eval.Language
}

// SQL is the name of that language.
const SQL = "sql"

// All are the languages.
var All = []Language{
	{java.Name, []string{".java"}, java.Parse, java.Declares, java.Library},
	{scala.Name, []string{".scala", ".sc"}, scala.Parse, scala.Declares, scala.Library},
	{python.Name, []string{".py"}, python.Parse, nil, pylib.Library},
	{Name: SQL, Endings: []string{".sql", ".ddl", ".hql"}},
}

// Of gives a file's language by its name, or the zero Language.
func Of(file string) Language {
	ending := strings.ToLower(path.Ext(file))
	for _, language := range All {
		if slices.Contains(language.Endings, ending) {
			return language
		}
	}
	return Language{}
}

// IsSQL reports whether a file's name is that of a SQL script.
func IsSQL(file string) bool { return Of(file).Name == SQL }

// IsProgram reports whether a file's name is that of source code or of a notebook.
func IsProgram(file string) bool {
	return Of(file).Parse != nil || slices.Contains([]string{".ipynb", ".zpln"}, strings.ToLower(path.Ext(file)))
}

// Libraries are the languages' own, by name.
func Libraries() map[string]eval.Language {
	libraries := map[string]eval.Language{}
	for _, language := range All {
		if language.Library != nil {
			libraries[language.Name] = language.Library()
		}
	}
	return libraries
}
