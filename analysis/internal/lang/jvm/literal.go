package jvm

import (
	"strconv"
	"strings"
	"unicode/utf16"

	"faultline/analysis/internal/lang/ir"
)

// Unescape decodes the backslash escapes of a Java or Scala string. One that
// is not valid stays as written.
func Unescape(text string) string {
	var out strings.Builder
	for {
		plain, rest, found := strings.Cut(text, `\`)
		if !found && out.Len() == 0 {
			return text
		}
		out.WriteString(plain)
		if !found {
			return out.String()
		}
		var decoded string
		decoded, text = escape(rest)
		out.WriteString(decoded)
	}
}

// escape decodes what follows one backslash.
func escape(text string) (decoded, rest string) {
	if text == "" {
		return `\`, ""
	}
	if i := strings.IndexByte(`ntrbfs"'\`, text[0]); i >= 0 {
		return "\n\t\r\b\f \"'\\"[i : i+1], text[1:]
	}
	if code, rest, ok := codeUnit(text); ok {
		if tail, found := strings.CutPrefix(rest, `\`); found && utf16.IsSurrogate(code) {
			if low, rest, ok := codeUnit(tail); ok {
				return string(utf16.DecodeRune(code, low)), rest
			}
		}
		return string(code), rest
	}
	for size := min(3, len(text)); size > 0; size-- {
		if code, err := strconv.ParseUint(text[:size], 8, 8); err == nil {
			return string(rune(code)), text[size:]
		}
	}
	return `\`, text
}

func codeUnit(text string) (code rune, rest string, ok bool) {
	digits := strings.TrimLeft(text, "u")
	if len(digits) == len(text) || len(digits) < 4 {
		return 0, "", false
	}
	value, err := strconv.ParseUint(digits[:4], 16, 16)
	return rune(value), digits[4:], err == nil
}

// IntLiteral lowers a whole number with any base prefix and suffix.
func IntLiteral(at ir.Pos, text string) ir.Node {
	value, err := strconv.ParseInt(strings.TrimRight(strings.ReplaceAll(text, "_", ""), "lL"), 0, 64)
	if err != nil {
		return &ir.Opaque{Pos: at, Reason: "a number out of range"}
	}
	return &ir.Int{Pos: at, Value: value}
}

// FloatLiteral lowers any other number.
func FloatLiteral(at ir.Pos, text string) ir.Node {
	value, err := strconv.ParseFloat(strings.TrimRight(strings.ReplaceAll(text, "_", ""), "fFdD"), 64)
	if err != nil {
		return &ir.Opaque{Pos: at, Reason: "a number out of range"}
	}
	return &ir.Float{Pos: at, Value: value}
}
