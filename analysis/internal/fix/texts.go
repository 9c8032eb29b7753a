package fix

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang/syntax"
	"faultline/analysis/span"
)

// part is a text that offsets count in: a file, or one cell of a notebook.
type part struct {
	file   string
	inCell bool
	cell   int
}

func partOf(at span.Span) part { return part{at.File, at.InCell, at.Cell} }

// edit replaces a range of a part's unedited text.
type edit struct {
	part
	start, end int
	text       string
	// call says that the text is a call that was appended, which makes a new step.
	call bool
}

func replace(at span.Span, text string) edit {
	return edit{part: partOf(at), start: at.Start, end: at.End, text: text}
}

// sortedByPart orders edits by place, those at one place as they came, and drops repeats.
func sortedByPart(edits []edit) map[part][]edit {
	byPart, seen := map[part][]edit{}, map[edit]bool{}
	for _, e := range edits {
		if !seen[e] {
			seen[e] = true
			byPart[e.part] = append(byPart[e.part], e)
		}
	}
	for _, list := range byPart {
		slices.SortStableFunc(list, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	}
	return byPart
}

// unedited maps the end of a range in the edited text back, and says whether it
// lies in an appended call.
func unedited(sorted []edit, end int) (offset int, inserted bool) {
	for _, e := range sorted {
		switch {
		case end <= e.start:
			return end, false
		case end <= e.start+len(e.text):
			return e.end, e.call
		}
		end -= len(e.text) - (e.end - e.start)
	}
	return end, false
}

func splice(text string, sorted []edit) (string, error) {
	var out strings.Builder
	done := 0
	for _, e := range sorted {
		if e.start < done {
			return "", errors.New("two edits overlap")
		}
		out.WriteString(text[done:e.start] + e.text)
		done = e.end
	}
	return out.String() + text[done:], nil
}

// original is a file as it was read.
type original struct {
	// name is the real one, whatever links lead to it.
	name string
	data []byte
	// decoded has its line ends as they are, and text as the parsers see them.
	decoded, text string
	encoding      files.Encoding
	cells         []storedCell
}

// texts reads the project's files, each once.
type texts struct {
	root    string
	checked func(path string) error
	read    map[string]*original
	// tree is that of treeText, which was parsed last.
	tree     *syntax.Tree
	treeText string
}

func newTexts(root string, checked func(string) error) *texts {
	return &texts{root: root, checked: checked, read: map[string]*original{}}
}

func (t *texts) original(path string) (*original, error) {
	if file := t.read[path]; file != nil {
		return file, nil
	}
	name, err := files.Within(t.root, path)
	if err != nil {
		return nil, err
	}
	file := &original{name: name}
	if file.data, err = files.ReadBytes(name); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err := t.checked(path); err != nil {
		return nil, err
	}
	if file.decoded, file.encoding, err = files.Decode(file.data); err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	if again, _ := file.encoding.Encode(file.decoded); !bytes.Equal(again, file.data) {
		return nil, fmt.Errorf("%s has bytes that are not %s, which an edit would lose", path, file.encoding.Name)
	}
	file.text, t.read[path] = files.PlainLineEnds(file.decoded), file
	return file, nil
}

// at returns the text that a place's offsets count in.
func (t *texts) at(place span.Span) (string, error) {
	file, err := t.original(place.File)
	if err != nil {
		return "", err
	}
	text := file.text
	if place.InCell {
		if file.cells == nil && json.Valid([]byte(file.text)) {
			file.cells = storedCells(file.text)
		}
		if place.Cell >= len(file.cells) {
			return "", fmt.Errorf("%s has no cell %d", place.File, place.Cell)
		}
		text = file.cells[place.Cell].text
	}
	if place.End > len(text) || place.Start > place.End {
		return "", fmt.Errorf("%s %w", place.File, files.ErrChanged)
	}
	return text, nil
}

// codeAfter gives where the code after a place goes on: at its end, and in a
// notebook at the start of each later cell of its language.
func (t *texts) codeAfter(at span.Span) []span.Span {
	rest := []span.Span{{File: at.File, InCell: at.InCell, Cell: at.Cell, Start: at.End, End: at.End}}
	for cell := at.Cell + 1; at.InCell && cell < len(t.read[at.File].cells); cell++ {
		if start := (span.Span{File: at.File, InCell: true, Cell: cell}); t.languageAt(start) == t.languageAt(at) {
			rest = append(rest, start)
		}
	}
	return rest
}

// files applies edits in memory.
func (t *texts) files(edits []edit) ([]File, error) {
	byFile := map[string][]edit{}
	for where, sorted := range sortedByPart(edits) {
		for _, e := range sorted {
			if where.inCell {
				e = t.read[where.file].cells[where.cell].stored(e)
			}
			byFile[where.file] = append(byFile[where.file], e)
		}
	}
	var changed []File
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		old := t.read[path]
		text, err := splice(old.decoded, sortedByPart(byFile[path])[part{file: path}])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		data, err := old.encoding.Encode(text)
		if err != nil {
			return nil, fmt.Errorf("%s %w", path, err)
		}
		changed = append(changed, File{files.Edit{Path: path, Old: old.data, New: data}, text})
	}
	return changed, nil
}

// withoutLinks keeps one of the paths that lead to the same file: its own, if that is among them.
func (t *texts) withoutLinks(edited []File) (distinct []File, err error) {
	seen := map[string]int{}
	for _, file := range edited {
		name := t.read[file.Path].name
		at, twice := seen[name]
		switch {
		case !twice:
			seen[name], distinct = len(distinct), append(distinct, file)
		case !bytes.Equal(distinct[at].New, file.New):
			return nil, fmt.Errorf("%s and %s are one file, which would need two different edits", distinct[at].Path, file.Path)
		case strings.HasSuffix(filepath.ToSlash(name), "/"+file.Path):
			distinct[at] = file
		}
	}
	return distinct, nil
}
