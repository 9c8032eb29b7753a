package files

import (
	"bytes"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Encoding is how a text is stored.
type Encoding struct {
	// Name is the one that Java knows it by.
	Name string
	// Mark is the byte order mark that the text starts with, if any.
	Mark string

	codec encoding.Encoding
}

// The names of the encodings that are not wide.
const (
	UTF8        = "UTF-8"
	Windows1252 = "windows-1252"
)

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)

	// UTF-32LE comes first, since its mark starts with that of UTF-16LE.
	marked = []Encoding{
		{"UTF-32LE", "\xff\xfe\x00\x00", utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)},
		{"UTF-32BE", "\x00\x00\xfe\xff", utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)},
		{"UTF-16LE", "\xff\xfe", utf16LE},
		{"UTF-16BE", "\xfe\xff", utf16BE},
		{UTF8, "\xef\xbb\xbf", nil},
	}
)

// Decode works out the encoding of data, and returns it as UTF-8.
func Decode(data []byte) (string, Encoding, error) { return DecodeInPlace(bytes.Clone(data)) }

// DecodeInPlace is Decode for data that will never change, whose memory the text may then share.
func DecodeInPlace(data []byte) (string, Encoding, error) {
	found := detect(data)
	data = data[len(found.Mark):]
	if found.codec != nil {
		decoded, err := found.codec.NewDecoder().Bytes(data)
		if err != nil {
			return "", found, fmt.Errorf("is not valid %s: %w", found.Name, err)
		}
		data = decoded
	}
	if isBinary(data) {
		return "", found, ErrBinary
	}
	return unsafe.String(unsafe.SliceData(data), len(data)), found, nil
}

// Encode is the reverse of Decode. It fails if the encoding lacks a character.
func (e Encoding) Encode(text string) ([]byte, error) {
	if e.codec != nil {
		encoded, err := e.codec.NewEncoder().String(text)
		if err != nil {
			return nil, fmt.Errorf("cannot be written as %s: %w", e.Name, err)
		}
		text = encoded
	}
	return []byte(e.Mark + text), nil
}

func detect(data []byte) Encoding {
	for _, candidate := range marked {
		if bytes.HasPrefix(data, []byte(candidate.Mark)) {
			return candidate
		}
	}
	// Without a mark, UTF-16 shows in the zero half of each Latin letter.
	var zeros [2]int
	head := data[:min(len(data), 512)]
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	switch pairs := len(head) / 2; {
	case zeros[1] > pairs/2 && zeros[0] <= pairs/16:
		return Encoding{Name: "UTF-16LE", codec: utf16LE}
	case zeros[0] > pairs/2 && zeros[1] <= pairs/16:
		return Encoding{Name: "UTF-16BE", codec: utf16BE}
	case mostlyUTF8(data):
		return Encoding{Name: UTF8}
	}
	return Encoding{Name: Windows1252, codec: charmap.Windows1252}
}

// mostlyUTF8 forgives a few stray bytes, such as a sample that ends within a
// character: other encodings hardly ever form a valid sequence by chance.
func mostlyUTF8(data []byte) bool {
	if utf8.Valid(data) {
		return true
	}
	good, bad := 0, 0
	for len(data) > 0 {
		_, size := utf8.DecodeRune(data)
		switch {
		case size > 1:
			good++
		case data[0] >= utf8.RuneSelf:
			bad++
		}
		data = data[size:]
	}
	return good >= bad
}

// isOdd is 1 for the control characters that text does not use. Hive separates values with \x01 to \x03.
var isOdd = func() (odd [256]uint8) {
	for b := range byte(' ') {
		if strings.IndexByte("\x01\x02\x03\t\n\v\f\r\x1a\x1b\x1e\x1f", b) < 0 {
			odd[b] = 1
		}
	}
	return odd
}()

func isBinary(data []byte) bool {
	head := data[:min(len(data), 8192)]
	odd := 0
	for _, b := range head {
		odd += int(isOdd[b])
	}
	return odd > 1 && odd*50 > len(head) || odd > 0 && odd == len(head)
}
