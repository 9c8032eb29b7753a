package fix

import (
	"fmt"
	"regexp"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/span"
)

// gap is what may stand between an item and its comma: space, and comments.
const gap = `(?:\s|(?:#|//)[^\n]*\n|/\*[^*]*\*/)*`

var (
	// listOpening ends the text before a list's first item, as against a call's
	// first argument, whose position may carry a meaning.
	listOpening  = lazy.Pattern(`(?:[\[{]|\b(?:Array|List|Seq|Vector|Set|\w*Buffer|asList|of|select|newArrayList)(?:\[(?:String|PipelineStage)\])?\()$`)
	tupleOpening = lazy.Pattern(`(?:[=,(]\s*|\bin\s+)\($`)
	// In these four, the group is the separator.
	commaAfter  = lazy.Pattern(`^` + gap + `(,[ \t]*)`)
	commaBefore = lazy.Pattern(`(,)` + gap + `$`)
	plusAfter   = lazy.Pattern(`^ *(\+ *)`)
	plusBefore  = lazy.Pattern(`( *\+) *$`)
	finalGap    = lazy.Pattern(`(?:\s|\s#[^\n]*\n)*$`)
	restOfLine  = lazy.Pattern(`^[ \t]*\r?\n`)
	lineSoFar   = lazy.Pattern(`\n[ \t]*$`)
)

// nameInList widens a name to its string, and one of the commas around that.
func nameInList(text string, at span.Span) ([]span.Span, error) {
	const otherwise = "this name is not an item of a list, so the call or the stage itself would have to go"
	if wholeString(text, at) == 0 {
		return nil, fmt.Errorf("%s: %s", at, otherwise)
	}
	at.Start, at.End = at.Start-1, at.End+1
	return listItem(text, at, otherwise)
}

// listItem widens an item of a list to one of its commas. otherwise is the error for what is none.
func listItem(text string, at span.Span, otherwise string) ([]span.Span, error) {
	opening := enclosing(text, at.Start)
	if head := text[max(0, opening-40) : opening+1]; !listOpening().MatchString(head) && !tupleOpening().MatchString(head) {
		return nil, fmt.Errorf("%s: %s", at, otherwise)
	}
	return withSeparator(text, at, commaAfter, commaBefore)
}

// withSeparator gives the ranges of an item and of one separator. Comments stay, and a line that would be left empty goes.
func withSeparator(text string, item span.Span, after, before func() *regexp.Regexp) ([]span.Span, error) {
	from := max(0, item.Start-2000)
	following, preceding := after().FindStringSubmatchIndex(text[item.End:]), before().FindStringSubmatchIndex(text[from:item.Start])
	startsLine := lineSoFar().MatchString(text[from:item.Start])
	separator := item
	switch {
	case following != nil && (preceding == nil || startsLine || !restOfLine().MatchString(text[item.End+following[1]:])):
		separator.Start, separator.End = item.End+following[2], item.End+following[3]
		if strings.TrimSpace(text[item.End:separator.Start]) == "" {
			return []span.Span{withEmptyLine(text, span.Span{Start: item.Start, End: separator.End})}, nil
		}
		return []span.Span{withEmptyLine(text, item), separator}, nil
	case preceding == nil:
		return nil, fmt.Errorf("%s: it is the only item of its list", item)
	}
	separator.Start, separator.End = from+preceding[2], from+preceding[3]
	if strings.TrimSpace(text[separator.End:item.Start]) == "" && (!startsLine || !startsComment(text[item.End:])) {
		return []span.Span{{Start: separator.Start, End: item.End}}, nil
	}
	return []span.Span{separator, withEmptyLine(text, item)}, nil
}

func startsComment(text string) bool {
	text = strings.TrimLeft(text, " \t")
	return strings.HasPrefix(text, "#") || strings.HasPrefix(text, "//")
}

// withEmptyLine widens a range to its line, if that holds nothing else.
func withEmptyLine(text string, at span.Span) span.Span {
	if indent, lineEnd := lineSoFar().FindString(text[max(0, at.Start-200):at.Start]), restOfLine().FindString(text[at.End:]); indent != "" && lineEnd != "" {
		at.Start, at.End = at.Start-len(indent)+1, at.End+len(lineEnd)
	}
	return at
}

// loneItemEnd gives the offset at which Python's tuple at an opening bracket needs a comma to be one, or -1.
func loneItemEnd(text string, opening int) int {
	if !tupleOpening().MatchString(text[max(0, opening-40) : opening+1]) {
		return -1
	}
	depth := 0
	for _, match := range punctuation().FindAllStringIndex(text[opening+1:], 1000) {
		switch at := opening + 1 + match[0]; {
		case strings.IndexByte("([{", text[at]) >= 0:
			depth++
		case depth == 0 && text[at] == ',':
			return -1
		case strings.IndexByte(")]}", text[at]) >= 0:
			if depth--; depth < 0 {
				return at - len(finalGap().FindString(text[opening:at]))
			}
		}
	}
	return -1
}

// punctuation matches Python's brackets and commas, and the strings and comments in which they do not count.
var punctuation = lazy.Pattern(`[][(){},]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#[^\n]*`)

// enclosing returns the offset of the bracket that is open at an offset, or -1.
// Brackets in strings and comments can mislead it, and then the recheck refuses.
func enclosing(text string, offset int) int {
	depth := 0
	for i := offset - 1; i >= 0; i-- {
		if strings.IndexByte(")]}", text[i]) >= 0 {
			depth++
		} else if strings.IndexByte("([{", text[i]) >= 0 {
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
