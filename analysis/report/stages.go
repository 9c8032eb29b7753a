package report

import (
	"io"

	"faultline/analysis"
	"faultline/analysis/internal/lib/stagesfile"
)

// Stages writes the ML pipelines as a stages.txt, which Faultline can open in
// place of the project. It fails if there is none.
func Stages(w io.Writer, result *analysis.Result) error {
	return stagesfile.Write(w, result.Graph)
}
