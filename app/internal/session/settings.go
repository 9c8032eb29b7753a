package session

import "faultline/analysis"

// Settle writes the answer to a question into the project's faultline.toml, and rechecks.
func (s *Session) Settle(answer analysis.Answer) {
	project := s.project
	s.edit(func() error { return project.Record(answer) }, func() *Notice { return &Notice{Text: "Saved the answer in faultline.toml."} })
}

// Exclude leaves a folder of the project out, through its faultline.toml.
func (s *Session) Exclude(folder string) {
	project := s.project
	s.edit(func() error { return project.Exclude(folder) }, func() *Notice {
		return &Notice{Text: "Left out " + folder + ". To take it in again, remove it from exclude in faultline.toml."}
	})
}
