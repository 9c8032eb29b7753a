// Package viewmodel words and arranges the result of a check for the panels.
package viewmodel

import (
	"fmt"
	"path"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Verdicts lists the statuses, the gravest first.
var Verdicts = []lineage.Status{lineage.Broken, lineage.Changed, lineage.Unknown, lineage.OK}

// Digest is a result with what the panels derive from it. It never changes.
type Digest struct {
	*analysis.Result
	// Graph is the result's as it is shown: after a change, each verdict is that of the impact.
	Graph *lineage.Graph
	// Tally counts the pipelines by verdict.
	Tally    map[lineage.Status]int
	Sections []Section
	Sources  []Difference

	namesakes namesakes
}

// Of digests a result. It takes time in proportion to it, so call it off the UI thread.
func Of(result *analysis.Result) *Digest {
	d := &Digest{Result: result, Graph: result.Graph.ByImpact(), Tally: map[lineage.Status]int{}, namesakes: countNamesakes(result.Graph.Pipelines)}
	for _, pipeline := range d.Graph.Pipelines {
		d.Tally[pipeline.Status]++
	}
	d.Sections = sections(result)
	d.Sources = differences(result)
	return d
}

// Word names a verdict as it is shown.
func (d *Digest) Word(status lineage.Status) string {
	if d.Impact != "" {
		return status.Impact().Phrase()
	}
	return string(status)
}

// Headline states the result in a few words, such as "2 of 5 pipelines broken", or "the change breaks 2 of 5 pipelines".
func (d *Digest) Headline() string {
	all := len(d.Graph.Pipelines)
	if all == 0 {
		return "no pipelines found"
	}
	if d.Impact == lineage.ImpactNone {
		return "the change affects nothing"
	}
	if d.Impact != "" {
		verb := map[lineage.Impact]string{lineage.ImpactBreaks: "breaks", lineage.ImpactChanges: "alters", lineage.ImpactUnknown: "may affect"}[d.Impact]
		return fmt.Sprintf("the change %s %d of %s", verb, d.Tally[d.Impact.Status()], Count(all, "pipeline"))
	}
	for _, status := range Verdicts {
		if n := d.Tally[status]; n > 0 && status != lineage.OK {
			return fmt.Sprintf("%d of %s %s", n, Count(all, "pipeline"), status)
		}
	}
	return Count(all, "pipeline") + " ok"
}

// Short words a message for a narrow pane: a schema file goes by its own name.
func (d *Digest) Short(message string) string {
	for _, binding := range d.Bindings {
		message = strings.ReplaceAll(message, binding.File, Base(binding.File))
	}
	return Sentence(message)
}

// Count gives a number with its noun, such as "1 step" or "3 steps".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Where gives a place briefly: the file's own name and the line.
func Where(at span.Span) string {
	switch name := path.Base(at.File); {
	case at.IsZero():
		return ""
	case at.Line == 0:
		return name
	case at.InCell:
		return fmt.Sprintf("%s, cell %d, line %d", name, at.Cell, at.Line)
	default:
		return fmt.Sprintf("%s:%d", name, at.Line)
	}
}

// Sentence capitalises a message that begins with a plain word. One that begins
// with a name or a path must stay as it is.
func Sentence(message string) string {
	word, _, _ := strings.Cut(message, " ")
	if !openers[word] {
		return message
	}
	return strings.ToUpper(word[:1]) + message[1:]
}

var openers = func() map[string]bool {
	words := map[string]bool{}
	for _, word := range strings.Fields(`a an the this that these it its if no not nothing there only all each
		types give drop restore rename add pass set use take check choose remove make move save cast put run
		what alter retype change reorder keep rewrite write read open reading writing watching starting parsing checking listing export`) {
		words[word] = true
	}
	return words
}()

// Visible spells a column's name so that two names that differ also look
// different: spaces at its ends or in runs, and characters with no ink, show.
func Visible(name string) string {
	if name == "" {
		return "‹empty›"
	}
	runes := []rune(name)
	var text strings.Builder
	for i, r := range runes {
		switch {
		case r == ' ' && (i == 0 || i == len(runes)-1 || runes[i-1] == ' ' || runes[i+1] == ' '):
			text.WriteRune('␣')
		case r == '\t' || r == '\n' || r == '\r':
			text.WriteString("‹" + strings.Trim(strconv.QuoteRune(r), "'") + "›")
		case !unicode.IsPrint(r) || unicode.In(r, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector):
			fmt.Fprintf(&text, "‹%U›", r)
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

// Clipped keeps the end of a name that is too long for a menu.
func Clipped(name string) string {
	const longest = 36
	if runes := []rune(name); len(runes) > longest {
		return "…" + string(runes[len(runes)-longest:])
	}
	return name
}

// Base shortens an absolute path to its last part, and leaves other text alone.
func Base(subject string) string {
	if filepath.IsAbs(subject) {
		return filepath.Base(subject)
	}
	return subject
}
