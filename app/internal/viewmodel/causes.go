package viewmodel

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
)

// Section holds the findings that stand alike against the baseline.
type Section struct {
	Title string
	// Settled says that its findings no longer count: resolved or suppressed.
	Settled bool
	// Earlier says that they were there before the change, and so are no part of its impact.
	Earlier bool
	Causes  []*Cause
}

// Cause is one reason, with all the findings that come of it.
type Cause struct {
	// Key names it across rechecks.
	Key, Title string
	Status     lineage.Status
	Pipelines  int
	Findings   []*lineage.Finding
	// Rename is the rename behind it, if it is one.
	Rename *schema.Change
}

// FindingKey names a finding across rechecks, in which its line may move.
type FindingKey struct {
	Rule, Step, Source, Column string
	// File and Col are the parts of its place that an edit above it leaves alone.
	File string
	Col  int
}

// KeyOf returns a finding's key.
func KeyOf(f *lineage.Finding) FindingKey {
	return FindingKey{Rule: f.Rule, Step: f.Step, Source: f.Source, Column: f.Column, File: f.At.File, Col: f.At.Col}
}

// Findings returns all findings in the order in which they are shown.
func (d *Digest) Findings() []*lineage.Finding {
	var all []*lineage.Finding
	for _, section := range d.Sections {
		for _, cause := range section.Causes {
			all = append(all, cause.Findings...)
		}
	}
	return all
}

// Finding returns the finding with this key, or nil.
func (d *Digest) Finding(key FindingKey) *lineage.Finding {
	for i := range d.Graph.Findings {
		if finding := &d.Graph.Findings[i]; KeyOf(finding) == key {
			return finding
		}
	}
	return nil
}

// Rule returns the explanation of a kind of finding.
func Rule(id string) analysis.Rule {
	rules := analysis.Rules()
	if i := slices.IndexFunc(rules, func(rule analysis.Rule) bool { return rule.ID == id }); i >= 0 {
		return rules[i]
	}
	return analysis.Rule{ID: id, Title: id}
}

func sections(result *analysis.Result) []Section {
	existing := "There before the change"
	if result.Impact == "" {
		existing = "In the project as it stands"
	}
	all := []Section{{Title: "New with this change"}, {Title: existing, Earlier: result.Impact != ""},
		{Title: "Resolved by this change", Settled: true}, {Title: "Suppressed", Settled: true}}
	byKey, titles := map[string]*Cause{}, map[string]string{}
	for _, rule := range analysis.Rules() {
		titles[rule.ID] = rule.Title
	}
	for i := range result.Graph.Findings {
		finding := &result.Graph.Findings[i]
		section := &all[sectionOf(finding)]
		title := cmp.Or(finding.Cause, titles[finding.Rule], finding.Rule)
		key := section.Title + "/" + title
		if byKey[key] == nil {
			byKey[key] = &Cause{Key: key, Title: title, Status: lineage.OK, Rename: renameBehind(result, finding)}
			section.Causes = append(section.Causes, byKey[key])
		}
		byKey[key].Findings = append(byKey[key].Findings, finding)
	}
	for _, section := range all {
		rank(section.Causes)
	}
	return slices.DeleteFunc(all, func(s Section) bool { return len(s.Causes) == 0 })
}

func sectionOf(finding *lineage.Finding) int {
	if finding.Suppressed != "" {
		return 3
	}
	return map[lineage.State]int{lineage.New: 0, lineage.Existing: 1, lineage.Resolved: 2}[cmp.Or(finding.State, lineage.Existing)]
}

// rank puts the gravest causes first, and of those the ones that reach furthest.
func rank(causes []*Cause) {
	for _, cause := range causes {
		reached := map[string]bool{}
		for _, finding := range cause.Findings {
			cause.Status = lineage.Worst(cause.Status, finding.Status)
			for _, id := range finding.Pipelines {
				reached[id] = true
			}
		}
		cause.Pipelines = len(reached)
		gather(cause.Findings)
	}
	slices.SortStableFunc(causes, func(a, b *Cause) int {
		return cmp.Or(slices.Index(Verdicts, a.Status)-slices.Index(Verdicts, b.Status), b.Pipelines-a.Pipelines)
	})
}

// gather puts the gravest findings first, and those that say the same together.
func gather(findings []*lineage.Finding) {
	first := map[string]int{}
	for i, finding := range slices.Backward(findings) {
		first[finding.Message] = i
	}
	slices.SortStableFunc(findings, func(a, b *lineage.Finding) int {
		return cmp.Or(slices.Index(Verdicts, a.Status)-slices.Index(Verdicts, b.Status), first[a.Message]-first[b.Message])
	})
}

func renameBehind(result *analysis.Result, finding *lineage.Finding) *schema.Change {
	for i, change := range result.Changes {
		if cause := finding.Change; cause != nil && cause.Kind == schema.Rename && change.Kind == schema.Rename &&
			change.Source == cause.Source && change.Column == cause.Column {
			return &result.Changes[i]
		}
	}
	return nil
}

var plainWord = regexp.MustCompile(`^[a-z]+ `)

// Advice returns a finding's way out, or else what its rule has to say.
func Advice(finding *lineage.Finding) string {
	inWindow := strings.NewReplacer("`faultline fix`", "Fix", "`", "")
	advice := inWindow.Replace(cmp.Or(finding.Hint, Rule(finding.Rule).Text))
	// Advice begins with a verb, unless with the name of what it is about.
	if word := plainWord.FindString(advice); word != "" && !strings.Contains(finding.Source+" ", word) && word != finding.Column+" " {
		return strings.ToUpper(advice[:1]) + advice[1:]
	}
	return Sentence(advice)
}

// Fixable reports whether a fix can be looked for: a change must have caused the finding.
func Fixable(finding lineage.Finding) bool {
	return finding.Open() && finding.State == lineage.New && finding.Cause != "" && finding.Status != lineage.Unknown
}

// Fixable reports whether any finding is.
func (d *Digest) Fixable() bool { return slices.ContainsFunc(d.Graph.Findings, Fixable) }

// GuessesIn words the renames that a fix rests on, and that are only guessed.
func (d *Digest) GuessesIn(plan *analysis.FixPlan) []string {
	var guesses []string
	for _, change := range d.Changes {
		if change.Guessed && slices.ContainsFunc(plan.Fixes, func(fix analysis.Fix) bool {
			return fix.Change.Source == change.Source && fix.Change.Column == change.Column
		}) {
			guesses = append(guesses, Visible(change.Column)+" is now "+Visible(change.To))
		}
	}
	return guesses
}

// LeftUnfixed words what a fix leaves as it is: one line for each reason, with its first few places.
func LeftUnfixed(unfixed []analysis.Unfixed) []string {
	const named = 3
	var reasons []string
	places := map[string][]string{}
	for _, left := range unfixed {
		if places[left.Reason] == nil {
			reasons = append(reasons, left.Reason)
		}
		if place := Where(left.Finding.At); !slices.Contains(places[left.Reason], place) {
			places[left.Reason] = append(places[left.Reason], place)
		}
	}
	for i, reason := range reasons {
		where := strings.Join(places[reason][:min(len(places[reason]), named)], ", ")
		if more := len(places[reason]) - named; more > 0 {
			where += " and " + Count(more, "more place")
		}
		reasons[i] = "Not fixed at " + where + ": " + reason
	}
	return reasons
}
