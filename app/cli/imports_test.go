package cli

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// boundaries hold the packages apart. Each says what the packages that match
// may reach, however indirectly: only some of ours, or none of some.
var boundaries = []struct{ packages, only, never string }{
	{packages: `analysis/(span|schema|internal/parallel)`, only: `nothing`},
	{packages: `analysis/lineage`, only: `analysis/(span|schema|internal/parallel)`},
	{packages: `analysis/internal/(ir|eval)`, only: `analysis/(span|internal/ir)`},
	{packages: `analysis/internal/lang/.*`, only: `analysis/(span|internal/(ir|eval|config|lazy|lang/.*))`},
	{packages: `analysis/internal/(evidence|dataset)`, only: `analysis/(span|schema|internal/lazy)`},
	{packages: `analysis/internal/frame`, only: `analysis/(span|schema|lineage|internal/(rule|parallel|evidence))`},
	{packages: `analysis/internal/verdict/impact`, only: `analysis/(span|schema|lineage|internal/(rule|parallel|evidence|frame|dataset|lazy))`},
	{packages: `analysis/internal/(sql|schemafile|stagesfile|fix)`, never: `analysis/internal/(eval|spark|engine|lang/.*)`},
	{packages: `analysis/internal/(spark|streams|bistro)`, never: `analysis/internal/(engine|lang/.*)`},
	{packages: `analysis/internal/.*`, never: `analysis|analysis/report`},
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
	whole := func(pattern string) *regexp.Regexp { return regexp.MustCompile(`^(` + pattern + `)$`) }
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
