package fix

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/span"
)

var (
	// qualifier ends the text before a class's simple name.
	qualifier = lazy.Pattern(`(?:\bnew\s+)?(?:\w+\.)*$`)
	word      = lazy.Pattern(`^\w+`)
	// sameStage starts a call that gives the stage back, or its model.
	sameStage  = lazy.Pattern(`^[\s\\]*\.\s*(?:set\w+|fit)\(`)
	transforms = lazy.Pattern(`^[\s\\]*\.\s*transform\(`)
	// assignment is a line up to its value. The groups are what declares the variable, and its name.
	assignment    = lazy.Pattern(`^[ \t]*((?:[\w.<>]+ +)*)(\w+)(?: *: *[\w.]+)? *= *$`)
	appending     = lazy.Pattern(`^[ \t]*\w+(?:\.(?:append|add)\(| *\+= *\[?)$`)
	midExpression = lazy.Pattern(`(?:[,(\[=\\]|\]\s*\{)\s*$`)
	// statementEnd is what may follow a statement in its line.
	statementEnd = lazy.Pattern(`^[ \t]*;?[ \t]*(?:(?:#|//)[^\n]*)?(?:\r?\n|$)`)
	reassigned   = lazy.Pattern(`^(?: *: *[\w.]+)? *=[^=]`)
	inComment    = lazy.Pattern(`#|//|^\s*/?\*`)
	// stageByNumber is model.stages[2], which is another stage once one before it is gone.
	stageByNumber = lazy.Pattern(`[sS]tages(?:\(\))?[\[(]\s*\d`)
)

// eraseStage deletes the expression that makes a stage, or a variable that holds
// one, from wherever it stands. A variable that it is assigned to goes with it.
func (e *eraser) eraseStage(at span.Span) error {
	var variable, declaration string
	err := e.erase(at, func(text string, at span.Span) ([]span.Span, error) {
		if stageByNumber().MatchString(text) {
			return nil, fmt.Errorf("%s takes a stage by its number, which would change", at.File)
		}
		at = stageAround(text, at)
		if call := transforms().FindString(text[at.End:]); call != "" {
			return unwrapped(text, at, call)
		}
		statement, alone := statementOf(text, at)
		if !alone {
			return listItem(text, at, "this use of the stage cannot be taken out")
		}
		if assigned := assignment().FindStringSubmatch(lineUpTo(text, at.Start)); assigned != nil {
			declaration, variable = assigned[1], assigned[2]
		}
		return unlessWholeBlock(text, statement)
	})
	if err != nil || variable == "" {
		return err
	}
	return e.eraseUses(at, variable, declaration != "")
}

// eraseUses deletes a stage's variable from the code after a place, until it is given another value.
func (e *eraser) eraseUses(after span.Span, variable string, declared bool) error {
	mention := regexp.MustCompile(`(?:^|[^\w."'])(` + variable + `)\b`)
	for _, rest := range e.texts.codeAfter(after) {
		text, _ := e.texts.at(rest) // The file has been read.
		for _, match := range mention.FindAllStringSubmatchIndex(text[rest.Start:], -1) {
			use := rest
			use.Start, use.End = rest.Start+match[2], rest.Start+match[3]
			line := lineUpTo(text, use.Start)
			use.Line, use.Col = strings.Count(text[:use.Start], "\n")+1, len([]rune(line))+1
			switch again := reassigned().MatchString(text[use.End:]); {
			case inComment().MatchString(line):
			case again && declared && strings.TrimSpace(line) == "":
				return fmt.Errorf("%s: the stage's variable is used again, and would lose its declaration", use)
			case again:
				return nil
			default:
				if err := e.eraseStage(use); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// stageAround widens a class's or a variable's name to the expression that sets the stage up and fits it.
func stageAround(text string, at span.Span) span.Span {
	at.End = at.Start + len(word().FindString(text[at.Start:]))
	at.Start -= len(qualifier().FindString(lineUpTo(text, at.Start)))
	call := ""
	if strings.HasPrefix(text[at.End:], "(") {
		call = "("
	}
	for call += sameStage().FindString(text[at.End:]); call != ""; call = sameStage().FindString(text[at.End:]) {
		at.End = min(closing(text, at.End+len(call), ")")+1, len(text))
	}
	return at
}

// statementOf widens a stage to its lines, if they only set it up, assign it or append it to a list.
func statementOf(text string, stage span.Span) (statement span.Span, found bool) {
	switch line := lineUpTo(text, stage.Start); {
	case appending().MatchString(line):
		stage.End = len(text) - len(strings.TrimLeft(text[stage.End:], ")]"))
	case assignment().MatchString(line):
	case strings.TrimSpace(line) != "" || midExpression().MatchString(text[max(0, stage.Start-200):stage.Start]):
		return stage, false
	}
	return wholeLines(text, stage)
}

// unwrapped leaves df of stage.transform(df), and nothing of df = stage.transform(df).
func unwrapped(text string, stage span.Span, call string) ([]span.Span, error) {
	start := stage.End + len(call)
	end := closing(text, start, ")")
	stage.End = min(end+1, len(text))
	assigned := assignment().FindStringSubmatch(lineUpTo(text, stage.Start))
	if statement, alone := wholeLines(text, stage); alone && assigned != nil && assigned[1] == "" && assigned[2] == text[start:end] {
		return unlessWholeBlock(text, statement)
	}
	return []span.Span{{Start: stage.Start, End: start}, {Start: end, End: stage.End}}, nil
}

// unlessWholeBlock refuses a statement that is indented deeper than the code on
// both sides. Without it an if would have no body, or take the next line for one.
func unlessWholeBlock(text string, statement span.Span) ([]span.Span, error) {
	before := slices.Collect(strings.Lines(text[:statement.Start]))
	slices.Reverse(before)
	own := indentOf(strings.Lines(text[statement.Start:]))
	if indentOf(slices.Values(before)) < own && indentOf(strings.Lines(text[statement.End:])) < own {
		return nil, fmt.Errorf("%s: the block that holds this stage would be left empty", statement)
	}
	return []span.Span{statement}, nil
}

// indentOf measures the first of some lines that holds code.
func indentOf(lines iter.Seq[string]) int {
	for line := range lines {
		if code := strings.TrimLeft(line, " \t"); strings.TrimSpace(code) != "" && !strings.HasPrefix(code, "#") && !strings.HasPrefix(code, "//") {
			return len(line) - len(code)
		}
	}
	return 0
}

// wholeLines widens a place to its lines, and reports whether no code follows it there.
func wholeLines(text string, at span.Span) (lines span.Span, alone bool) {
	end := statementEnd().FindStringIndex(text[at.End:])
	if end == nil {
		return at, false
	}
	at.Start, at.End = at.Start-len(lineUpTo(text, at.Start)), at.End+end[1]
	return at, true
}

func lineUpTo(text string, offset int) string {
	return text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
}
