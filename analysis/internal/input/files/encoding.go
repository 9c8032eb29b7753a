package files

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"faultline/analysis/internal/lazy"
)

// Encoding is how a text is stored.
type Encoding struct {
	// Name is the one that Java knows it by.
	Name string
	// Mark is the byte order mark that the text starts with, if any.
	Mark string

	codec encoding.Encoding
}

// UTF8 is the encoding of a text that declares none.
const UTF8 = "UTF-8"

var marked = []Encoding{
	{"UTF-16LE", "\xff\xfe", unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)},
	{"UTF-16BE", "\xfe\xff", unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)},
	{UTF8, "\xef\xbb\xbf", encoding.Nop},
}

// codingLine is how Python names a file's encoding, in one of its first two lines.
var codingLine = lazy.Pattern(`^(?:#.*\n)?#.*?coding[:=][ \t]*([\w.-]+)`)

// Decode returns data as text, in the encoding that its byte order mark or its coding line
// declares. Nothing is guessed: any other bytes are taken for UTF-8, and stay as they are.
func Decode(data []byte) (string, Encoding, error) {
	found := declared(data)
	text, _, err := transform.Bytes(unicode.BOMOverride(found.codec.NewDecoder()), data)
	if err != nil {
		return "", found, fmt.Errorf("is not valid %s: %w", found.Name, err)
	}
	if head := text[:min(len(text), 8192)]; bytes.Count(head, []byte{0})*100 > len(head) {
		return "", found, ErrBinary
	}
	return string(text), found, nil
}

func declared(data []byte) Encoding {
	for _, candidate := range marked {
		if bytes.HasPrefix(data, []byte(candidate.Mark)) {
			return candidate
		}
	}
	if match := codingLine().FindSubmatch(data[:min(len(data), 256)]); match != nil {
		name := string(bytes.Replace(match[1], []byte("latin-"), []byte("latin"), 1))
		if codec, err := htmlindex.Get(name); err == nil && codec != unicode.UTF8 {
			return Encoding{Name: name, codec: codec}
		}
	}
	return Encoding{Name: UTF8, codec: encoding.Nop}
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
