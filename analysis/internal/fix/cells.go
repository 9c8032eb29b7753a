package fix

import (
	"encoding/json"
	"strings"

	"faultline/analysis/internal/lazy"
)

// storedCell is a notebook's cell, and where its text lies in the notebook's JSON.
// Edits go into that JSON in place, so that outputs and layout keep their bytes.
type storedCell struct {
	text string
	// starts and ends hold, for each byte of text, the range in the file of the
	// character or escape that gave it.
	starts, ends []int
}

// cellKeys are the paths to a cell and to its code in Jupyter 4, Jupyter 3 and Zeppelin.
var (
	cellKeys = map[string]bool{"/cells/": true, "/worksheets//cells/": true, "/paragraphs/": true}
	codeKeys = map[string]bool{"source": true, "input": true, "text": true}
)

// storedCells finds the cells of a notebook that has already been read as valid JSON.
func storedCells(notebook string) []storedCell {
	w := cellWalk{notebook: notebook, decoder: json.NewDecoder(strings.NewReader(notebook))}
	w.decoder.UseNumber()
	w.value("", false)
	return w.cells
}

type cellWalk struct {
	notebook string
	decoder  *json.Decoder
	cells    []storedCell
}

// value reads one JSON value. code says that its strings are a cell's text.
func (w *cellWalk) value(path string, code bool) {
	start := int(w.decoder.InputOffset())
	token, _ := w.decoder.Token() // The notebook is valid JSON.
	switch token {
	case json.Delim('['):
		for w.decoder.More() {
			w.value(path+"/", code)
		}
		_, _ = w.decoder.Token()
	case json.Delim('{'):
		if cellKeys[path] {
			w.cells = append(w.cells, storedCell{})
		}
		for w.decoder.More() {
			token, _ := w.decoder.Token()
			key, _ := token.(string)
			w.value(path+"/"+key, cellKeys[path] && codeKeys[key])
		}
		_, _ = w.decoder.Token()
	case nil:
	default:
		if _, isText := token.(string); isText && code {
			start += strings.IndexByte(w.notebook[start:], '"') + 1
			w.cells[len(w.cells)-1].add(w.notebook[start:w.decoder.InputOffset()-1], start)
		}
	}
}

// jsonUnit is one character of a JSON string: a surrogate pair, an escape, or itself.
var jsonUnit = lazy.Pattern(`(?s)\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.`)

func (c *storedCell) add(raw string, offset int) {
	var text strings.Builder
	for _, unit := range jsonUnit().FindAllStringIndex(raw, -1) {
		decoded := raw[unit[0]:unit[1]]
		if decoded[0] == '\\' {
			_ = json.Unmarshal([]byte(`"`+decoded+`"`), &decoded) // The decoder has accepted it.
		}
		text.WriteString(decoded)
		for range len(decoded) {
			c.starts, c.ends = append(c.starts, offset+unit[0]), append(c.ends, offset+unit[1])
		}
	}
	c.text += text.String()
}

// stored turns an edit of the cell into one of the file. An edit that spans lines
// joins the strings that held them, which is as valid.
func (c *storedCell) stored(e edit) edit {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e.text) // A string always encodes.
	out := edit{part: part{file: e.file}, text: quoted.String()[1 : quoted.Len()-len("\"\n")]}
	out.end = c.ends[e.end-1]
	if out.start = out.end; e.start < e.end {
		out.start = c.starts[e.start]
	}
	return out
}
