package cli

import (
	"errors"
	"testing"
)

func TestColourNeedsTheConsolesConsent(t *testing.T) {
	mode := uint32(3)
	get := func(into *uint32) error { *into = mode; return nil }
	refuse := func(uint32) error { return errors.ErrUnsupported }
	if enableEscapes(get, refuse) {
		t.Error("an old console is taken to follow escape codes")
	}
	if !enableEscapes(get, func(to uint32) error { mode = to; return nil }) || mode != 7 || !enableEscapes(get, refuse) {
		t.Errorf("the mode is %d, want the old bits and the new", mode)
	}
}
