// Package rule holds every kind of finding with its explanation, which the
// window, the reports and the manual all use.
package rule

import (
	"cmp"
	"slices"
)

// Rule explains one kind of finding.
type Rule struct {
	ID string
	// Title says what is wrong in a few words.
	Title string
	// Text says when it happens and what to do about it.
	Text string
}

var all []Rule

// define adds a rule and returns its id.
func define(id, title, text string) string {
	all = append(all, Rule{ID: id, Title: title, Text: text})
	return id
}

// All returns the rules in the order of their ids.
func All() []Rule {
	return slices.SortedFunc(slices.Values(all), func(a, b Rule) int { return cmp.Compare(a.ID, b.ID) })
}
