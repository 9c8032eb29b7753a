package report

import (
	"bytes"
	"io"
	"slices"

	"faultline/analysis"
)

type jsonHop struct {
	Dataset  string `json:"dataset"`
	Column   string `json:"column"`
	Distance int    `json:"distance"`
	Job      string `json:"job,omitempty"`
	How      string `json:"how,omitempty"`
	Read     bool   `json:"read,omitempty"`
	jsonPlace
}

// TrailJSON writes a column's hops for programs to read.
func TrailJSON(w io.Writer, trail *analysis.Trail) error {
	return writeJSON(w, struct {
		Version int       `json:"version"`
		Hops    []jsonHop `json:"hops"`
	}{jsonVersion, each(trail.Hops, func(h analysis.Hop) jsonHop {
		return jsonHop{h.Dataset, h.Column, h.Distance, h.Job, h.How, h.Read, placeJSON(h.At)}
	})}, "  ")
}

// hopRow gives a hop's column, what happens to it, and where.
func hopRow(h analysis.Hop) []string {
	name, _ := analysis.DatasetName(h.Dataset)
	return []string{name + "." + visible(h.Column), h.What(), shortPlace(h.At)}
}

// hopSections part the hops into those upstream, the column's own and those downstream.
func hopSections(trail *analysis.Trail, section func(title string, rows [][]string)) {
	rows := make([][][]string, 3)
	for _, h := range trail.Hops {
		part := min(max(h.Distance, -1), 1) + 1
		rows[part] = append(rows[part], hopRow(h))
	}
	for i, title := range []string{"Comes from", "The column", "Goes to"} {
		if len(rows[i]) > 0 {
			section(title, slices.CompactFunc(rows[i], slices.Equal))
		}
	}
}

// TrailText writes a column's hops for a person.
func TrailText(w io.Writer, trail *analysis.Trail) error {
	var out bytes.Buffer
	out.WriteString(Printable(trail.Title) + "\n")
	hopSections(trail, func(title string, rows [][]string) {
		out.WriteString("\n" + title + "\n")
		align(&out, "  ", rows)
	})
	_, err := out.WriteTo(w)
	return err
}

// TrailMarkdown writes them for a ticket or a chat.
func TrailMarkdown(w io.Writer, trail *analysis.Trail) error {
	var d document
	d.heading(2, trail.Title)
	hopSections(trail, func(title string, rows [][]string) { d.section(title, []string{"Column", "What", "Place"}, rows) })
	_, err := d.WriteTo(w)
	return err
}
