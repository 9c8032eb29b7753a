// Package typeset measures and draws single lines of text. Roboto is built in, so
// that most pictures are the same on every machine; the system's fonts supply the
// scripts that it lacks. Any goroutine may use it.
package typeset

import (
	"bytes"
	"io"
	"log"
	"slices"
	"strings"
	"sync"
	"unicode"

	"eliasnaur.com/font/roboto/robotomedium"
	"eliasnaur.com/font/roboto/robotoregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/math/fixed"
)

// Font is a size, in the caller's units, and a weight.
type Font struct {
	Size float64
	Bold bool
}

// Width is the length of a line of text.
func (f Font) Width(text string) float64 {
	return f.family().measure(text) * f.Size
}

// Elide shortens a text to a width by cutting out its middle, since names that
// are alike tend to differ at one end or the other.
func (f Font) Elide(text string, width float64) string {
	if f.Width(text) <= width {
		return text
	}
	runes := []rune(text)
	cut := func(keep int) string {
		return string(runes[:(keep+1)/2]) + "…" + string(runes[len(runes)-keep/2:])
	}
	low, high := 0, min(len(runes), int(8*width/f.Size)+1)
	for low < high {
		if mid := (low + high + 1) / 2; f.Width(cut(mid)) <= width {
			low = mid
		} else {
			high = mid - 1
		}
	}
	return cut(low)
}

// OneLine makes any name fit to show on one line, in any format: line breaks
// become spaces, and other control characters and invalid bytes become U+FFFD.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsControl(r) || r == 0xFFFE || r == 0xFFFF:
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// family is the built-in face of one weight, with its fallbacks and caches.
type family struct {
	// symbols has the arrows that face lacks.
	face, symbols *font.Face
	// advances are the widths of the ASCII characters, in ems.
	advances [unicode.MaxASCII + 1]float64

	mutex     sync.Mutex
	system    *fontscan.FontMap
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
	lines     map[string]line
	masks     map[maskKey]*Mask
}

var (
	regular = sync.OnceValue(func() *family { return newFamily(robotoregular.TTF) })
	medium  = sync.OnceValue(func() *family { return newFamily(robotomedium.TTF) })
)

func (f Font) family() *family {
	if f.Bold {
		return medium()
	}
	return regular()
}

func parse(ttf []byte) *font.Face {
	face, err := font.ParseTTF(bytes.NewReader(ttf))
	if err != nil {
		panic("typeset: the built-in font is damaged: " + err.Error())
	}
	return face
}

func newFamily(ttf []byte) *family {
	face := parse(ttf)
	f := &family{face: face, symbols: parse(goregular.TTF), lines: map[string]line{}, masks: map[maskKey]*Mask{}}
	for r := range f.advances {
		id, _ := face.NominalGlyph(rune(r))
		f.advances[r] = float64(face.HorizontalAdvance(id)) / float64(face.Upem())
	}
	return f
}

// measure returns a text's width in ems. A layout measures far more text than is
// ever on screen, so ASCII is not shaped: kerning changes a name by a hair.
func (f *family) measure(text string) float64 {
	width := 0.0
	for _, r := range text {
		if r > unicode.MaxASCII {
			f.mutex.Lock()
			defer f.mutex.Unlock()
			return f.shape(text).width
		}
		width += f.advances[r]
	}
	return width
}

// ResolveFace implements shaping.Fontmap. It scans the system's fonts only when
// it first meets a character that needs them.
func (f *family) ResolveFace(r rune) *font.Face {
	if _, ok := f.face.NominalGlyph(r); ok {
		return f.face
	}
	if _, ok := f.symbols.NominalGlyph(r); ok {
		return f.symbols
	}
	if f.system == nil {
		f.system = fontscan.NewFontMap(log.New(io.Discard, "", 0))
		f.system.SetQuery(fontscan.Query{Families: []string{fontscan.SansSerif}})
		// With no system fonts the map stays empty, and the character shows as a box.
		_ = f.system.UseSystemFonts("")
	}
	if face := f.system.ResolveFace(r); face != nil {
		return face
	}
	return f.face
}

// line is shaped text, in ems from the start of its baseline.
type line struct {
	glyphs []glyph
	width  float64
}

type glyph struct {
	face *font.Face
	id   font.GID
	x, y float64
}

// cacheLimit bounds the number of lines, and of masks, that a family keeps.
const cacheLimit = 20_000

func (f *family) shape(text string) line {
	if l, ok := f.lines[text]; ok || text == "" { // the shaper panics on no text
		return l
	}
	const em = 1024 * 64
	runes := []rune(text)
	runs := f.segmenter.Split(shaping.Input{Text: runes, RunEnd: len(runes), Size: fixed.Int26_6(em)}, f)
	var l line
	for _, run := range inVisualOrder(runs) {
		for _, g := range f.shaper.Shape(run).Glyphs {
			l.glyphs = append(l.glyphs, glyph{run.Face, g.GlyphID, l.width + float64(g.XOffset)/em, -float64(g.YOffset) / em})
			l.width += float64(g.XAdvance) / em
		}
	}
	if len(f.lines) >= cacheLimit {
		clear(f.lines)
	}
	f.lines[text] = l
	return l
}

// inVisualOrder reverses each stretch of runs that reads from right to left.
func inVisualOrder(runs []shaping.Input) []shaping.Input {
	for start := 0; start < len(runs); {
		end := start + 1
		for end < len(runs) && runs[end].Direction == runs[start].Direction {
			end++
		}
		if runs[start].Direction.Progression() {
			slices.Reverse(runs[start:end])
		}
		start = end
	}
	return runs
}
