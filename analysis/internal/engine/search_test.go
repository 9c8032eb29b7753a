package engine

import (
	"strings"
	"testing"
)

func TestIndexAgreesWithTheLibrary(t *testing.T) {
	const text = "k park spar spark @main x extends Frame DataFrame main( main("
	for _, word := range []string{"spark", " extends ", "DataFrame", " main(", "@main", "sqlContext", "k", "k park"} {
		for from := range len(text) + 1 {
			if got, want := index(text[from:], word), strings.Index(text[from:], word); got != want {
				t.Errorf("%q in %q: got %d, want %d", word, text[from:], got, want)
			}
		}
	}
}
