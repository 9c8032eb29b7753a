package typeset

import (
	"image"
	"strings"
	"testing"
)

var font12 = Font{Size: 12}

func TestThePicturesOwnSymbolsNeedNoSystemFont(t *testing.T) {
	for _, r := range "→·…éЖΩ" {
		for _, family := range []*family{regular(), medium()} {
			if face := family.ResolveFace(r); face != family.face && face != family.symbols {
				t.Errorf("the built-in font lacks %c", r)
			}
		}
	}
}

func TestElideKeepsBothEnds(t *testing.T) {
	name := "customer_" + strings.Repeat("lifetime_", 1000) + "value"
	got := font12.Elide(name, 140)
	if !strings.HasPrefix(got, "customer") || !strings.HasSuffix(got, "value") || !strings.Contains(got, "…") {
		t.Errorf("Elide = %q", got)
	}
	if width := font12.Width(got); width > 140 || width < 120 {
		t.Errorf("%q is %v wide, want just under 140", got, width)
	}
	if got := font12.Elide("age", 140); got != "age" {
		t.Errorf("a short name became %q", got)
	}
}

func TestOneLine(t *testing.T) {
	if got, want := OneLine("a\nb\tc\x00d\xffe"), "a b c\uFFFDd\uFFFDe"; got != want {
		t.Errorf("OneLine = %q, want %q", got, want)
	}
}

func TestDrawnTextIsAsWideAsMeasured(t *testing.T) {
	for _, text := range []string{"VectorAssembler", "город_доставки"} {
		var inked image.Rectangle
		font := Font{Size: 40, Bold: true}
		font.Draw(text, 0, 0, func(mask *Mask, origin image.Point) { inked = inked.Union(mask.Rect.Add(origin)) })
		if ratio := float64(inked.Dx()) / font.Width(text); ratio < 0.96 || ratio > 1.02 {
			t.Errorf("%s is drawn %d wide and measured as %v", text, inked.Dx(), font.Width(text))
		}
	}
}

func TestOtherScriptsFallBackOnSystemFonts(t *testing.T) {
	f := regular()
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if _, ok := f.ResolveFace('価').NominalGlyph('価'); !ok {
		t.Skip("this machine has no CJK font")
	}
	glyphs := f.shape("id_価格").glyphs
	if len(glyphs) != 5 || glyphs[0].face != f.face || glyphs[4].face == f.face || glyphs[4].id == 0 {
		t.Errorf("glyphs = %+v", glyphs)
	}
}
