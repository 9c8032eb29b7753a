//go:build golden

package sql

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

var (
	results = flag.String("results", "", "the folder sql-tests/results of Spark's own tests")
	listed  = flag.Bool("list-wrong", false, "list each statement that Spark runs and we do not call ok")
	raised  = regexp.MustCompile(`^\S+(Exception|Error|Throwable)\S*\n`)
)

// TestGolden runs each file of Spark's own SQL tests in one session. Of the
// statements that Spark runs, 98% must be read and called ok.
func TestGolden(t *testing.T) {
	counts, all := map[lineage.Status]int{}, 0
	err := filepath.WalkDir(*results, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(entry.Name(), ".sql.out") {
			return err
		}
		recorded, err := os.ReadFile(path)
		settings := frame.Defaults(4)
		settings.ANSI = !strings.Contains(path, "nonansi")
		rec := frame.NewRecorder(settings)
		session := NewSession(rec, &definedOnly{})
		for i, block := range strings.Split(string(recorded), "-- !query\n")[1:] {
			text, rest, _ := strings.Cut(block, "\n-- !query schema\n")
			before, status := len(rec.Findings()), lineage.OK
			session.Run(strconv.Itoa(i), FileText(strconv.Itoa(i), text), span.Span{}, func(*frame.Frame) {})
			if _, output, _ := strings.Cut(rest, "\n-- !query output\n"); raised.MatchString(output) {
				continue
			}
			for _, finding := range rec.Findings()[before:] {
				if status = lineage.Worst(status, finding.Status); *listed {
					t.Logf("%s: %s: %s: %.200q", entry.Name(), finding.Status, finding.Message, text)
				}
			}
			counts[status]++
			all++
		}
		return err
	})
	t.Logf("of %d statements that Spark runs: %v", all, counts)
	if err != nil || all == 0 || counts[lineage.OK]*100 < all*98 {
		t.Errorf("too few are ok, or there is an error: %v", err)
	}
}
