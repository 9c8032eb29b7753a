//go:build !nogui

// Package theme holds the window's colours, sizes and icons.
package theme

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"faultline/analysis/lineage"
)

// Color names a colour by its job. The theme gives it a value.
type Color = fyne.ThemeColorName

// The colours. A tint is the background that goes with the colour before it.
const (
	None       Color = ""
	Paper            = theme.ColorNameBackground
	Panel      Color = "panel"
	Card             = theme.ColorNameOverlayBackground
	Rule             = theme.ColorNameSeparator
	Border           = theme.ColorNameInputBorder
	Hover            = theme.ColorNameHover
	Scrim      Color = "scrim"
	Ink              = theme.ColorNameForeground
	Muted            = theme.ColorNamePlaceHolder
	Faint            = theme.ColorNameDisabled
	Accent           = theme.ColorNamePrimary
	AccentTint       = theme.ColorNameSelection
	OnAccent         = theme.ColorNameForegroundOnPrimary
	Red              = theme.ColorNameError
	RedTint    Color = "redTint"
	Amber            = theme.ColorNameWarning
	AmberTint  Color = "amberTint"
	// Yellow is amber for a shape, which unlike text need not be dark to be seen.
	Yellow    Color = "yellow"
	Green           = theme.ColorNameSuccess
	GreenTint Color = "greenTint"
	GreyTint  Color = "greyTint"
	Keyword   Color = "keyword"
	Literal   Color = "literal"
	Number    Color = "number"
)

// palette gives each colour as 0xRRGGBBAA, in the light and the dark theme.
var palette = map[Color][2]uint32{
	Paper:      {0xffffffff, 0x14161bff},
	Panel:      {0xf7f8faff, 0x1b1e25ff},
	Card:       {0xffffffff, 0x232730ff},
	Rule:       {0xe2e5ebff, 0x2c313bff},
	Border:     {0xd0d5deff, 0x3b414eff},
	Hover:      {0x1c223010, 0xffffff12},
	Scrim:      {0x1c223050, 0x00000090},
	Ink:        {0x1c2230ff, 0xe3e6ecff},
	Muted:      {0x596274ff, 0x9ba3b4ff},
	Faint:      {0x98a0aeff, 0x646c7cff},
	Accent:     {0x2c58dcff, 0x7aa2ffff},
	AccentTint: {0xe4ebfdff, 0x253252ff},
	OnAccent:   {0xffffffff, 0x10131aff},
	Red:        {0xc4262eff, 0xff7b7bff},
	RedTint:    {0xfdebecff, 0x3a2125ff},
	Amber:      {0x945c00ff, 0xeab54fff},
	AmberTint:  {0xfdf2d9ff, 0x372e1aff},
	Yellow:     {0xf2a81dff, 0xeab54fff},
	Green:      {0x17753fff, 0x5acb8aff},
	GreenTint:  {0xe4f5eaff, 0x1a3127ff},
	GreyTint:   {0xeceef2ff, 0x2a2f39ff},
	Keyword:    {0x8239c8ff, 0xc79bf5ff},
	Literal:    {0x0b7161ff, 0x7fd1b9ff},
	Number:     {0xb04c0cff, 0xf0a870ff},

	theme.ColorNameMenuBackground:      {0xffffffff, 0x232730ff},
	theme.ColorNameInputBackground:     {0xffffffff, 0x14161bff},
	theme.ColorNameFocus:               {0xe4ebfdff, 0x253252ff},
	theme.ColorNameShadow:              {0x1c223024, 0x00000060},
	theme.ColorNameScrollBar:           {0x1c223048, 0xffffff40},
	theme.ColorNameScrollBarBackground: {0, 0},
}

// Text sizes. They are whole, since Fyne spaces the letters of any other size wrongly.
const (
	Tiny    = 11
	Small   = 12
	Body    = 13
	Code    = 12
	Large   = 14
	Heading = 16
	Display = 28
)

var sizes = map[fyne.ThemeSizeName]float32{
	theme.SizeNameText:           Body,
	theme.SizeNameInnerPadding:   7,
	theme.SizeNamePadding:        3,
	theme.SizeNameInlineIcon:     16,
	theme.SizeNameInputRadius:    6,
	theme.SizeNameScrollBar:      10,
	theme.SizeNameScrollBarSmall: 4,
}

// Theme is Faultline's theme. With neither field set it follows the system.
type Theme struct{ Light, Dark bool }

// Color implements fyne.Theme.
func (t Theme) Color(name Color, variant fyne.ThemeVariant) color.Color {
	dark := t.Dark || !t.Light && variant == theme.VariantDark
	index, variant := 0, theme.VariantLight
	if dark {
		index, variant = 1, theme.VariantDark
	}
	pair, ok := palette[name]
	if !ok {
		return theme.DefaultTheme().Color(name, variant)
	}
	c := pair[index]
	value := color.NRGBA{R: uint8(c >> 24), G: uint8(c >> 16), B: uint8(c >> 8), A: uint8(c)}
	if name == Ink {
		return legibleInMenus(value)
	}
	return value
}

// legibleInMenus returns a colour that looks the same. Fyne draws a menu's
// shortcuts with the low byte of 95% of the ink's 16-bit alpha, which for 0xffff
// is a faint 0x32, and for this one 0xaa.
func legibleInMenus(ink color.Color) color.Color {
	r, g, b, _ := ink.RGBA()
	return color.RGBA64{R: uint16(r), G: uint16(g), B: uint16(b), A: 0xff70}
}

// Size implements fyne.Theme.
func (Theme) Size(name fyne.ThemeSizeName) float32 {
	if size, ok := sizes[name]; ok {
		return size
	}
	return theme.DefaultTheme().Size(name)
}

// Font implements fyne.Theme. Fyne finds other scripts among the system's fonts.
func (Theme) Font(style fyne.TextStyle) fyne.Resource {
	if style.Monospace {
		return codeFont()
	}
	return theme.DefaultTheme().Font(style)
}

// Icon implements fyne.Theme.
func (Theme) Icon(name fyne.ThemeIconName) fyne.Resource { return theme.DefaultTheme().Icon(name) }

// Value returns a colour's value in the current theme.
func Value(name Color) color.Color {
	if name == None {
		return color.Transparent
	}
	return theme.Color(name)
}

// Verdict is how a status is shown. Each has a mark of its own, so that none
// rests on colour alone.
type Verdict struct {
	Mark        Glyph
	Color, Tint Color
}

var verdicts = map[lineage.Status]Verdict{
	lineage.Broken:   {MarkBroken, Red, RedTint},
	lineage.Changed:  {MarkChanged, Amber, AmberTint},
	lineage.Unknown:  {MarkUnknown, Muted, GreyTint},
	lineage.NoSchema: {MarkPlain, Accent, AccentTint},
	lineage.OK:       {MarkOK, Green, GreenTint},
}

// Of returns the look of a status. No status at all looks unknown.
func Of(status lineage.Status) Verdict {
	if verdict, ok := verdicts[status]; ok {
		return verdict
	}
	return verdicts[lineage.Unknown]
}
