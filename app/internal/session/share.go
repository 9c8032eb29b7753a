package session

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis/report"
	"faultline/app/internal/digest"
	"faultline/app/internal/whole"
	"faultline/canvas/scene"
)

// Formats lists the kinds of picture that Export writes.
var Formats = []scene.Format{scene.PNG, scene.SVG, scene.DOT, scene.Mermaid}

// Export writes a picture. The path's extension chooses the format; a path
// without a known one gets that of usual.
func (s *Session) Export(path string, usual scene.Format, options scene.Options, style scene.Style) {
	format := scene.Format(strings.ToLower(filepath.Ext(path)))
	extended := !slices.Contains(Formats, format)
	if extended {
		format, path = usual, path+string(usual)
	}
	result := s.state.Digest.Result
	s.errand("Exporting", func() (string, error) {
		if _, err := os.Lstat(path); err == nil && extended { // the dialog asked about another name
			return "", fmt.Errorf("%s exists already: to replace it, choose it by its full name", path)
		}
		var picture bytes.Buffer
		note, err := scene.Build(result, options).Export(&picture, format, style)
		if err != nil {
			return "", err
		}
		return strings.TrimSpace("Exported " + path + ". " + digest.Sentence(note)), whole.Write(path, picture.Bytes())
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
		message := fmt.Sprintf("Saved the columns of %s in %s.", digest.Count(len(saved.Sources), "source"), saved.Path)
		if len(saved.Skipped) > 0 {
			message += " No schema is known for " + strings.Join(saved.Skipped, ", ") + "."
		}
		return message, nil
	})
}

// Markdown writes the findings for a ticket or a chat, and hands them to copy.
func (s *Session) Markdown(copyText func(string)) {
	result := s.state.Digest.Result
	background(context.Background(), s, func() (string, error) {
		var text strings.Builder
		err := report.Markdown(&text, result)
		return text.String(), err
	}, func(text string, err error) {
		if err != nil {
			s.Fail(err)
			return
		}
		copyText(text)
		s.Tell("Copied the findings as Markdown.")
	})
}
