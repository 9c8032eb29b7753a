//go:build !nogui

package theme

import (
	"encoding/binary"
	"slices"
	"sync"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
)

// codeFont is Fyne's fixed-width font with more room below the line. Fyne clips
// text to the room that the font declares, and this one's underscore lies on the
// very edge: at most sizes "feature_1" would be drawn as "feature 1".
var codeFont = sync.OnceValue(func() fyne.Resource {
	const (
		tableCount, tables, record, tableOffset = 4, 12, 16, 8 // in a TrueType file's directory
		descender                               = 6            // in its hhea table
		more                                    = 240          // of 2048 units to the em
	)
	font := slices.Clone(theme.DefaultTextMonospaceFont().Content())
	for i := range int(binary.BigEndian.Uint16(font[tableCount:])) {
		if entry := font[tables+i*record:]; string(entry[:4]) == "hhea" {
			field := font[binary.BigEndian.Uint32(entry[tableOffset:])+descender:]
			binary.BigEndian.PutUint16(field, binary.BigEndian.Uint16(field)-more)
		}
	}
	return fyne.NewStaticResource("code.ttf", font)
})
