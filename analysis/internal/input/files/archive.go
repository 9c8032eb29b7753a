package files

import (
	"archive/zip"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// A .dbc archive of Databricks is a zip file of notebooks in JSON. It is listed as a folder
// that holds each of them as Databricks would export its source.

const archiveEnding = ".dbc"

// InArchive reports whether a path is that of a notebook in an archive, which cannot be written.
func (t *Set) InArchive(name string) bool {
	archive, _, inside := strings.Cut(name, archiveEnding+"/")
	return inside && t.has(archive+archiveEnding)
}

// listArchives adds the notebooks of the archives to a set that is being made.
func (t *Set) listArchives() {
	t.overlay = map[string]string{}
	for _, file := range t.Files {
		if path.Ext(file.Path) == archiveEnding {
			if err := t.unpack(file.Path); err != nil {
				t.Problems = append(t.Problems, lineage.Problem{At: span.Span{File: file.Path}, Message: "the archive cannot be read: " + err.Error()})
			}
		}
	}
	for name, text := range t.overlay {
		t.Files = append(t.Files, File{Path: name, Size: int64(len(text)), Revision: revision(text)})
	}
	sortFiles(t.Files)
}

// sourceForms are the endings of the archive's notebooks, each with that of its source and the mark of a comment.
var sourceForms = map[string]struct{ ending, comment string }{".python": {".py", "#"}, ".scala": {".scala", "//"}, ".sql": {".sql", "--"}}

func (t *Set) unpack(name string) error {
	content, err := t.Content(name)
	if err != nil {
		return err
	}
	defer content.Close()
	data, err := io.ReadAll(io.LimitReader(content, MaxText))
	if err != nil || !bytes.HasPrefix(data, []byte("PK")) {
		return err // The databases of CAN buses have the same ending.
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	var unpacked uint64
	for _, member := range archive.File {
		form, isNotebook := sourceForms[path.Ext(member.Name)]
		if !isNotebook || !fs.ValidPath(member.Name) {
			continue
		}
		if unpacked += member.UncompressedSize64; unpacked > 4*MaxText {
			return fmt.Errorf("its notebooks take more than %d MB", 4*MaxText>>20)
		}
		text, err := exported(member, form.comment)
		if err != nil {
			return fmt.Errorf("%s: %w", member.Name, err)
		}
		t.overlay[name+"/"+strings.TrimSuffix(member.Name, path.Ext(member.Name))+form.ending] = text
	}
	return nil
}

type archivedCell struct {
	Command  string
	Position float64
}

func exported(member *zip.File, comment string) (string, error) {
	content, err := member.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	var notebook struct{ Commands []archivedCell }
	if err := json.NewDecoder(content).Decode(&notebook); err != nil {
		return "", err
	}
	slices.SortStableFunc(notebook.Commands, func(a, b archivedCell) int { return cmp.Compare(a.Position, b.Position) })
	var cells []string
	for _, cell := range notebook.Commands {
		if code := strings.TrimSpace(cell.Command); strings.HasPrefix(code, "%") {
			cell.Command = strings.ReplaceAll("\n"+code, "\n", "\n"+comment+" MAGIC ")[1:]
		}
		cells = append(cells, cell.Command)
	}
	return comment + " Databricks notebook source\n" + strings.Join(cells, "\n\n"+comment+" COMMAND ----------\n\n") + "\n", nil
}
