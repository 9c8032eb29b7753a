package paint

import "image/color"

// Ink is a colour by its role, so that one list of shapes serves both themes.
type Ink uint8

// The inks. None draws nothing.
const (
	None       Ink = iota
	Paper          // the background
	Surface        // cards and labels
	Band           // a card's header
	Hairline       // borders that should barely show
	Border         // borders of things with no verdict
	Wire           // edges between steps
	SourceWire     // edges that leave a source
	Strong         // text
	Muted          // less important text
	firstHeat
	firstTone = firstHeat + HeatLevels
	inks      = firstTone + Ink(tones)*shades
)

// HeatLevels is the number of steps in the scale for metrics.
const HeatLevels = 6

// Heat returns the fill for a level of the scale, and an ink that reads well on it.
func Heat(level int) (fill, text Ink) {
	if level >= HeatLevels-2 {
		return firstHeat + Ink(level), Paper
	}
	return firstHeat + Ink(level), Strong
}

// Tone is a hue that has a meaning.
type Tone uint8

// The tones.
const (
	Grey Tone = iota
	Green
	Amber
	Red
	Blue
	tones
)

const shades = 6

// Wash is the tone's faintest shade, for large areas.
func (t Tone) Wash() Ink { return firstTone + Ink(t)*shades }

// Tint is for the inside of a node.
func (t Tone) Tint() Ink { return t.Wash() + 1 }

// Line is for borders.
func (t Tone) Line() Ink { return t.Wash() + 2 }

// Solid is the tone at full strength.
func (t Tone) Solid() Ink { return t.Wash() + 3 }

// Text reads well on Wash and on Tint.
func (t Tone) Text() Ink { return t.Wash() + 4 }

// On reads well on Solid.
func (t Tone) On() Ink { return t.Wash() + 5 }

// Palette gives each ink its colour.
type Palette [inks]color.RGBA

// Theme returns the light or the dark palette. Its green leans to blue and its red
// to orange, which keeps them apart for most colour-blind readers.
func Theme(dark bool) *Palette {
	if dark {
		return darkPalette
	}
	return lightPalette
}

var lightPalette = palette(
	0, 0xffffff, 0xffffff, 0xeef1f6, 0xdfe3ea, 0xaab2c0, 0x7c8698, 0xe0483e, 0x1c2230, 0x606a7c,
	0xf3f2fb, 0xdfdcf5, 0xc4bdec, 0xa396de, 0x7560c4, 0x4c3399,
	0xf8f9fb, 0xe9ecf1, 0x98a1b1, 0x667085, 0x394152, 0xffffff,
	0xf5fbf8, 0xd5f1e2, 0x4cb286, 0x12855a, 0x0c4d35, 0xffffff,
	0xfffbf2, 0xfdecc3, 0xdfa73a, 0xf5ab1f, 0x674000, 0x3d2600,
	0xfff7f6, 0xfddbd7, 0xe8776d, 0xd3281c, 0x8c1a12, 0xffffff,
	0xf4f7ff, 0xdde6fd, 0x8aa5f3, 0x3563e9, 0x1f45b5, 0xffffff,
)

var darkPalette = palette(
	0, 0x14161b, 0x1d2028, 0x292e39, 0x2f3542, 0x596275, 0x7f899c, 0xf0665c, 0xe3e6ec, 0x9aa3b4,
	0x222133, 0x322e52, 0x473f78, 0x5f52a3, 0x9c8be6, 0xcfc3ff,
	0x191c22, 0x2a2f3a, 0x687286, 0x9aa3b4, 0xd0d5df, 0x14161b,
	0x151e1d, 0x173a2e, 0x2f916a, 0x45c793, 0xbdf0d8, 0x14161b,
	0x201d17, 0x43341a, 0xb3842c, 0xf0b445, 0xfbe3b0, 0x14161b,
	0x22181b, 0x4b2223, 0xc5554e, 0xff7468, 0xffd0cb, 0x14161b,
	0x171c29, 0x24335a, 0x5374c4, 0x7aa2ff, 0xc5d6ff, 0x14161b,
)

func palette(colours ...uint32) *Palette {
	var p Palette
	for i, c := range colours {
		p[i] = color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}
	}
	return &p
}

// Faded returns the palette with every colour moved most of the way to the paper's.
func (p *Palette) Faded() *Palette {
	const strength = 92 // of 255
	faded := *p
	for i, c := range p {
		paper := p[Paper]
		faded[i] = color.RGBA{R: mix(paper.R, c.R, strength), G: mix(paper.G, c.G, strength), B: mix(paper.B, c.B, strength), A: 0xff}
	}
	return &faded
}

func mix(under, over, alpha uint8) uint8 {
	return uint8((uint32(under)*uint32(255-alpha) + uint32(over)*uint32(alpha) + 127) / 255)
}
