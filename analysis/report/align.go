package report

import (
	"bytes"
	"strings"

	"github.com/mattn/go-runewidth"
)

// align writes rows of equal length as columns. One very long cell does not
// push the others out.
func align(out *bytes.Buffer, indent string, rows [][]string) {
	const widest = 40
	var measure runewidth.Condition
	widths := map[int]int{}
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], min(widest, measure.StringWidth(Printable(cell))))
		}
	}
	for _, row := range rows {
		line := indent
		for i, cell := range row {
			if widths[i] > 0 {
				line += measure.FillRight(Printable(cell), widths[i]) + "  "
			}
		}
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}
