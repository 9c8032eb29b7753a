package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// model is what any package may build on.
const model = `analysis/(span|schema|lineage)|~(rule|parallel|lazy|lang/words)`

// boundaries hold the packages apart. Each says what the packages that match
// may reach, however indirectly: only some of ours, or none of some. ~ is analysis/internal/.
var boundaries = []struct{ packages, only, never string }{
	{packages: `analysis/(span|schema)|~(parallel|lazy|lang/words)`, only: `nothing`},
	{packages: `analysis/lineage`, only: `analysis/(span|schema)|~parallel`},
	{packages: `~(lang/ir|eval)`, only: `analysis/span|~(lazy|lang/(ir|words))`},
	{packages: `~lang.*`, only: `analysis/span|~(eval|input/config|lazy|lang/.*)`},
	{packages: `~input/(files|buildfile|savedmodel)`, only: model + `|~input/files`},
	{packages: `~catalog/(evidence|dataset)`, only: model},
	{packages: `~frame`, only: model + `|~catalog/evidence`},
	{packages: `~sql`, only: model + `|~(catalog/evidence|frame|lang/ir)`},
	{packages: `~verdict/impact`, only: model + `|~(catalog/(evidence|dataset)|frame)`},
	{packages: `~(input|catalog).*`, never: `~(job|lib|engine|change/bind|verdict|fix|check).*`},
	{packages: `~job`, never: `~(lib|engine|change|verdict|fix|check).*`},
	{packages: `~lib.*`, never: `~(engine|change|verdict|fix|check).*`},
	{packages: `~lib/spark`, never: `~lib.*`},
	{packages: `~engine.*`, never: `~(lib|change|verdict|fix|check).*`},
	{packages: `~(change|verdict|fix).*`, never: `~(job|lib|engine|check).*`},
	{packages: `~.*`, never: `analysis|analysis/report`},
	{packages: `app/internal/(session|viewmodel)`, never: `fyne\.io/.*`},
	{packages: `analysis.*`, never: `(canvas|app).*|fyne\.io/.*|github\.com/sqweek/.*`},
	{packages: `canvas/internal/layout`, only: `canvas/internal/geom`},
	{packages: `canvas/(scene|internal/.*)`, never: `canvas|fyne\.io/.*`},
	{packages: `canvas.*`, never: `app.*`},
}

// reach lists, for each of the module's packages, all that it imports in the end.
func reach(t *testing.T, tags string) map[string][]string {
	t.Helper()
	out, err := exec.Command("go", "list", "-e", "-tags", tags, "-f", `{{.ImportPath}} {{join .Deps " "}}`, "faultline/...").Output()
	if err != nil {
		t.Fatalf("go list: %v", err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		packages[strings.TrimPrefix(names[0], "faultline/")] = names[1:]
	}
	return packages
}

func TestPackagesKeepToTheirBoundaries(t *testing.T) {
	packages := reach(t, "")
	whole := func(pattern string) *regexp.Regexp {
		return regexp.MustCompile(`^(` + strings.ReplaceAll(pattern, "~", "analysis/internal/") + `)$`)
	}
	for _, boundary := range boundaries {
		subject, only, never, found := whole(boundary.packages), whole(boundary.only), whole(boundary.never), false
		for name, reached := range packages {
			if !subject.MatchString(name) {
				continue
			}
			found = true
			for _, other := range reached {
				other, ours := strings.CutPrefix(other, "faultline/")
				if never.MatchString(other) || ours && boundary.only != "" && !only.MatchString(other) {
					t.Errorf("%s must not build on %s", name, other)
				}
			}
		}
		if !found {
			t.Errorf("no package matches %s", boundary.packages)
		}
	}
}

func TestTheCommandsBuildWithoutGraphics(t *testing.T) {
	reached := reach(t, "nogui")["faultline"]
	if len(reached) == 0 {
		t.Fatal("the program was not listed")
	}
	for _, name := range reached {
		if strings.HasPrefix(name, "fyne.io/") || strings.Contains(name, "sqweek") || strings.Contains(name, "go-gl") {
			t.Errorf("the nogui build imports %s", name)
		}
	}
}
