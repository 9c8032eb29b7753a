package notebook

import "faultline/analysis/span"

// LanguageAt names the language of the cell that holds a place in a notebook's
// text: "python", "scala", "sql", or something else.
func LanguageAt(text string, at span.Span) string {
	f, ok := formatOf(at.File, text)
	if !ok {
		return other
	}
	doc, _ := f.read(at.File, text) // A damaged notebook has no cells.
	for _, c := range doc.cells {
		if whole := c.pos(0, len(c.code)).Span(); whole.Cell == at.Cell && whole.Start <= at.Start && at.Start <= whole.End {
			return c.language
		}
	}
	return other
}
