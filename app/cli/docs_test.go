package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis"
)

var update = flag.Bool("update", false, "rewrite docs/rules.md from the table of rules, and add to testdata/api.txt")

const rulesIntroduction = `# Rules

Every finding names its rule, and has one of three verdicts. ` + "`broken`" + `: the job would raise an error. ` + "`changed`" + `: it runs, and silently does something else. ` + "`unknown`" + `: the answer cannot be read from the source.

A finding that you accept can be [suppressed](ci.md#suppressing-a-finding) by its rule's name.

<!-- Written from analysis/internal/rule by: make docs -->
`

func TestRulesPageMatchesTheRules(t *testing.T) {
	const path = "../../docs/rules.md"
	page := rulesIntroduction
	for _, rule := range analysis.Rules() {
		page += fmt.Sprintf("\n## %s\n\n**%s.** %s\n", rule.ID, rule.Title, rule.Text)
	}
	if *update {
		must(t, os.WriteFile(path, []byte(page), 0o644))
	}
	if diff := cmp.Diff(page, read(t, path)); diff != "" {
		t.Errorf("run `make docs`:\n%s", diff)
	}
}

func TestEveryCommandAndOptionIsDocumented(t *testing.T) {
	page := read(t, "../../docs/commands.md")
	for _, cmd := range rootCommand(Env{}).Commands() {
		if !strings.Contains(page, "faultline "+cmd.Name()) || cmd.Example == "" {
			t.Errorf("%s lacks its line in docs/commands.md, or an example", cmd.Name())
		}
		for word := range strings.FieldsSeq(cmd.Flags().FlagUsages()) {
			if strings.HasPrefix(word, "--") && !strings.Contains(page, word) {
				t.Errorf("docs/commands.md does not mention %s of %s", word, cmd.Name())
			}
		}
	}
}
