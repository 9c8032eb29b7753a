package session

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis/report"
	"faultline/app/internal/atomicfile"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

// Formats lists the kinds of picture that Export writes.
var Formats = []scene.Format{scene.PNG, scene.SVG, scene.DOT, scene.Mermaid}

// Export writes a picture. The path's extension chooses the format; a path
// without a known one gets that of usual.
func (s *Session) Export(path string, usual scene.Format, options scene.Options, dark bool) {
	format := scene.Format(strings.ToLower(filepath.Ext(path)))
	extended := !slices.Contains(Formats, format)
	if extended {
		format, path = usual, path+string(usual)
	}
	result := s.state.Digest.Result
	if options.Trail != nil {
		result = options.Trail.Result
	}
	s.errand("Exporting", func() (string, error) {
		if _, err := os.Lstat(path); err == nil && extended { // the dialog asked about another name
			return "", fmt.Errorf("%s exists already: to replace it, choose it by its full name", path)
		}
		var picture bytes.Buffer
		note, err := scene.Export(&picture, format, result, options, dark)
		if err != nil {
			return "", err
		}
		return strings.TrimSpace("Exported " + path + ". " + viewmodel.Sentence(note)), atomicfile.Write(path, picture.Bytes())
	})
}

// ExportStages writes the pipelines as a stages.txt.
func (s *Session) ExportStages(path string) {
	result := s.state.Digest.Result
	s.errand("Exporting", func() (string, error) {
		var text bytes.Buffer
		if err := report.Stages(&text, result); err != nil {
			return "", err
		}
		return "Exported " + path + ".", atomicfile.Write(path, text.Bytes())
	})
}

// Snapshot records the schemas as they are now in the project's faultline.toml.
func (s *Session) Snapshot() {
	project, request := s.project, s.history.now().Request
	s.errand("Saving the snapshot", func() (string, error) {
		saved, err := project.Snapshot(context.Background(), request)
		if err != nil {
			return "", err
		}
		message := fmt.Sprintf("Saved the columns of %s in %s.", viewmodel.Count(len(saved.Sources), "source"), saved.Path)
		if len(saved.Skipped) > 0 {
			message += " No schema is known for " + strings.Join(saved.Skipped, ", ") + "."
		}
		return message, nil
	})
}

// CopyFindings hands the findings to the clipboard, as Markdown.
func (s *Session) CopyFindings(clipboard func(string)) {
	result := s.state.Digest.Result
	s.copyMarkdown("the findings", clipboard, func(w io.Writer) error { return report.Markdown(w, result) })
}

// CopyContracts does the same with the contracts, once they have been worked out.
func (s *Session) CopyContracts(clipboard func(string)) {
	if contracts := s.state.Contracts; contracts != nil && contracts.For == s.state.Digest {
		s.copyMarkdown("the contract", clipboard, func(w io.Writer) error { return report.ContractsMarkdown(w, contracts.All) })
	}
}

// CopyStory does the same with the story of the selected column.
func (s *Session) CopyStory(clipboard func(string)) {
	if story := s.state.Story; story != nil {
		s.copyMarkdown("the column's story", clipboard, func(w io.Writer) error { return report.TrailMarkdown(w, story.Trail) })
	}
}

func (s *Session) copyMarkdown(what string, clipboard func(string), write func(io.Writer) error) {
	attempt(s, func() (string, error) {
		var text strings.Builder
		err := write(&text)
		return text.String(), err
	}, func(text string) {
		clipboard(text)
		s.Tell("Copied " + what + " as Markdown.")
	})
}
