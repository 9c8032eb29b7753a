package analysis

import "faultline/analysis/internal/rule"

// Rule explains one kind of finding.
type Rule struct {
	// ID is the Rule of its findings.
	ID string
	// Title says what is wrong in a few words.
	Title string
	// Text says when it happens and what to do about it.
	Text string
}

// MisreadRule is the rule of the finding that Request.ColumnsOnly sets aside.
const MisreadRule = "misread"

// Rules returns every rule, in the order of their ids.
func Rules() []Rule {
	var rules []Rule
	for _, r := range rule.All() {
		rules = append(rules, Rule(r))
	}
	return rules
}
