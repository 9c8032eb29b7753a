package session

import (
	"context"

	"faultline/analysis"
	"faultline/app/internal/atomicfile"
)

// PolicyFile is the policy as it was last loaded or saved.
type PolicyFile struct{ Path, Text string }

// PolicyUnsaved reports whether the policy in force differs from its file.
func (s State) PolicyUnsaved() bool {
	return s.Scenario != nil && s.Scenario.Policy != nil && s.Scenario.Policy.Text != s.PolicyFile.Text
}

// UnlessUnsaved does something that would lose unsaved rules only if there are
// none, or once the user has agreed to lose them.
func (s *Session) UnlessUnsaved(act func()) {
	if !s.state.PolicyUnsaved() {
		act()
		return
	}
	s.state.View.Side = Policy
	s.notify(&Notice{Text: "The policy has rules that are not saved.", Action: "Discard Them and Go On", Act: func() {
		s.state.Notice = nil
		act()
	}})
}

// LoadPolicy puts a .plc file in force. Undo brings back the rules that it replaces.
func (s *Session) LoadPolicy(path string) {
	attempt(s, func() (*analysis.Policy, error) { return analysis.ReadPolicy(path) }, func(policy *analysis.Policy) {
		s.state.PolicyFile, s.state.View.Side = PolicyFile{path, policy.Text}, Policy
		s.try(func(sc *Scenario) { sc.Policy = policy })
	})
}

// RemovePolicy checks with no policy.
func (s *Session) RemovePolicy() { s.try(func(sc *Scenario) { sc.Policy = nil }) }

// SetPolicy makes one module or column block or propagate, in memory.
func (s *Session) SetPolicy(setting analysis.PolicySetting) {
	result, before := s.state.Digest.Result, s.asked().now().Policy
	background(context.Background(), s, func() (*analysis.Policy, error) { return result.SetPolicy(before, setting) }, func(policy *analysis.Policy, err error) {
		switch {
		case err != nil:
			s.Fail(err)
		case s.state.Digest == nil || s.state.Digest.Root != result.Root:
		case s.asked().now().Policy != before:
			s.SetPolicy(setting) // another setting got in first
		default:
			s.state.View.Side = Policy
			s.try(func(sc *Scenario) { sc.Policy = policy })
		}
	})
}

// SavePolicy writes the policy in force.
func (s *Session) SavePolicy(path string) {
	policy := s.history.now().Policy
	if policy == nil {
		return
	}
	attempt(s, func() (PolicyFile, error) {
		return PolicyFile{path, policy.Text}, atomicfile.Write(path, []byte(policy.Text))
	}, func(saved PolicyFile) {
		s.state.PolicyFile = saved
		s.Tell("Saved the policy in " + path + ".")
	})
}
