// Package viewmodel words and arranges the result of a check for the panels.
package viewmodel

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
	"faultline/canvas/scene"
)

// Verdicts lists the statuses, the gravest first.
var Verdicts = []lineage.Status{lineage.Broken, lineage.Changed, lineage.Unknown, lineage.NoSchema, lineage.OK}

// Digest is a result with what the panels derive from it. It never changes.
type Digest struct {
	*analysis.Result
	// Graph is the result's as it is shown: after a change, each verdict is that of the impact.
	Graph *lineage.Graph
	// Tally counts by verdict what Noun names: jobs or pipelines. Total is all of them.
	Tally    map[lineage.Status]int
	Noun     string
	Total    int
	Sections []Section
	Sources  []Difference
	Datasets []*Dataset
	// Open are the questions that would settle what is unknown of the impact.
	Open []analysis.Question

	// Folders are where the jobs are. Mapped says that the whole project is drawn as a map of them.
	Folders []analysis.Folder
	Mapped  bool

	datasetsByID map[string]*Dataset
	parts        map[string]string
	namesakes    namesakes
}

// Of digests a result. It takes time in proportion to it, so call it off the UI thread.
func Of(result *analysis.Result) *Digest {
	shown := *result
	shown.Graph = result.Shown()
	d := &Digest{
		Result: result, Graph: shown.Graph, Sections: sections(&shown), Sources: differences(result),
		Folders: shown.Folders(), Mapped: scene.DrawsFolders(result), parts: result.Parts(), Open: result.Questions(), namesakes: countNamesakes(result.Graph.Pipelines),
	}
	d.Noun, d.Tally = shown.Tally()
	for _, n := range d.Tally {
		d.Total += n
	}
	d.Datasets, d.datasetsByID = datasets(&shown)
	for _, dataset := range d.Datasets {
		d.namesakes.datasets[strings.ToLower(dataset.Name)] += min(len(dataset.Readers), 1)
	}
	return d
}

// IsPlatform reports whether the project is one of several jobs, or too large to take in whole.
func (d *Digest) IsPlatform() bool {
	const few = 8
	return d.Noun == "job" || d.Total > few
}

// Understood says how much of a project with no change was followed.
func (d *Digest) Understood() string {
	linking := 0
	for _, dataset := range d.Datasets {
		linking += min(len(dataset.Readers), len(dataset.Writers), 1)
	}
	text := fmt.Sprintf("Found %s and %s.", Count(d.Total, d.Noun), Count(len(d.Datasets), "dataset"))
	if linking > 0 {
		text += fmt.Sprintf(" The project both writes and reads %d of those.", linking)
	}
	if n := d.Tally[lineage.Unknown]; n > 0 {
		text += fmt.Sprintf(" Some code could not be followed in %s.", Count(n, d.Noun))
	}
	return text + " No schema is needed to see what a change does."
}

// Word names a verdict as it is shown.
func (d *Digest) Word(status lineage.Status) string {
	if d.Impact != "" {
		return status.Impact().Phrase()
	}
	if status == lineage.NoSchema {
		return "no fault found"
	}
	return string(status)
}

// Headline states the result in a few words, such as "2 of 5 pipelines broken", or "the change breaks 2 of 5 pipelines".
func (d *Digest) Headline() string {
	all := d.Total
	if all == 0 {
		return "no pipelines found"
	}
	if d.Impact == lineage.ImpactNone {
		return "the change affects nothing"
	}
	if d.Impact != "" {
		if d.Tally[d.Impact.Status()] == 0 {
			return "the change alters what the project writes or runs"
		}
		verb := map[lineage.Impact]string{lineage.ImpactBreaks: "breaks", lineage.ImpactChanges: "alters", lineage.ImpactUnknown: "may affect"}[d.Impact]
		return fmt.Sprintf("the change %s %d of %s", verb, d.Tally[d.Impact.Status()], Count(all, d.Noun))
	}
	for _, status := range Verdicts {
		switch n := d.Tally[status]; {
		case n == 0 || status == lineage.OK:
		case status == lineage.NoSchema || status == lineage.Unknown && d.IsPlatform():
			return Count(all, d.Noun) + ", " + Count(len(d.Datasets), "dataset")
		default:
			return fmt.Sprintf("%d of %s %s", n, Count(all, d.Noun), status)
		}
	}
	return Count(all, d.Noun) + " ok"
}

var runTimePart = regexp.MustCompile(`\$\{[^{}]*\}[./]+(\w)`)

var foldersOfCode = regexp.MustCompile(`(?:[\w.+-]+/)+([\w.+-]+\.(?:py|scala|sc|java|ipynb|sql|json):)`)

// WithoutFolders calls each file of code in a text by its own name.
func WithoutFolders(text string) string { return foldersOfCode.ReplaceAllString(text, "$1") }

// Short words a message for a narrow pane: a schema file goes by its own name, and a dataset without what only run time knows.
func (d *Digest) Short(message string) string {
	message = runTimePart.ReplaceAllString(WithoutFolders(message), "$1")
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
		does is can do what alter retype change reorder keep rewrite write read open reading writing watching starting parsing checking listing export`) {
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
