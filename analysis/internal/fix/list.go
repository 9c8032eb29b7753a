package fix

import (
	"fmt"
	"regexp"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/span"
)

var (
	// listOpening ends the text before a list's first item, as against a call's
	// first argument, whose position may carry a meaning.
	listOpening = lazy.Pattern(`(?:[\[{]|(?:\b(?:Array|List|Seq|Vector|Set|\w*Buffer|asList|of|select|newArrayList)(?:\[(?:String|PipelineStage)\])?|[=,(]\s*|\bin\s+)\()$`)
	commaAfter  = lazy.Pattern(`^\s*,[ \t]*`)
	commaBefore = lazy.Pattern(`,\s*$`)
	plusAfter   = lazy.Pattern(`^ *\+ *`)
	plusBefore  = lazy.Pattern(` *\+ *$`)
	restOfLine  = lazy.Pattern(`^\r?\n`)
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
	if opening < 0 || !listOpening().MatchString(text[max(0, opening-40):opening+1]) {
		return nil, fmt.Errorf("%s: %s", at, otherwise)
	}
	return withSeparator(text, at, commaAfter, commaBefore)
}

// withSeparator widens an item to one separator, or to its line if it has one to itself.
func withSeparator(text string, at span.Span, after, before func() *regexp.Regexp) ([]span.Span, error) {
	head := text[max(0, at.Start-200):at.Start]
	following, preceding := after().FindString(text[at.End:]), before().FindString(head)
	switch indent, lineEnd := lineSoFar().FindString(head), restOfLine().FindString(text[at.End+len(following):]); {
	case following != "" && indent != "" && lineEnd != "":
		at.Start, at.End = at.Start-len(indent)+1, at.End+len(following)+len(lineEnd)
	case following != "" && (lineEnd == "" || preceding == ""):
		at.End += len(following)
	case preceding != "":
		at.Start -= len(preceding)
	default:
		return nil, fmt.Errorf("%s: it is the only item of its list", at)
	}
	return []span.Span{at}, nil
}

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
