package pandas

import (
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// usualMajor is the version that a project is taken to have if it names none.
const usualMajor = 2

// pin finds pandas==2.2, pandas>=3, pandas=1.5, pandas = "^2.1", and the entry of a lock file.
var pin = lazy.Pattern(`(?im)(?:^|["'\s])pandas(?:\[[^\]]*\])?(?:"\s*version)?\s*(==?|~=|>=)\s*["']?[\^~=]*(\d)`)

var requirements = []string{"uv.lock", "poetry.lock", "requirements.txt", "pyproject.toml", "environment.yml", "environment.yaml", "setup.py", "Pipfile"}

// pinIn matches pin only around each mention of pandas, since a lock file is long.
func pinIn(text string) []string {
	const before, after = 1, 80
	for from := 0; ; {
		at := strings.Index(text[from:], "andas")
		if at < 0 {
			return nil
		}
		start := max(0, from+at-len("p")-before)
		if found := pin().FindStringSubmatch(text[start:min(len(text), from+at+after)]); found != nil {
			return found
		}
		from += at + 1
	}
}

// Major is the version of pandas that the nearest list of requirements gives.
func (r *Run) Major(c *eval.Call) int {
	if r.major != 0 {
		return r.major
	}
	r.major = usualMajor
	nearest := -1
	for _, name := range requirements {
		for _, path := range c.M.Project.Named(name) {
			near := words.Nearness(path, r.File)
			if near <= nearest {
				continue
			}
			if src := c.M.Project.Read(path); src != nil {
				if found := pinIn(src.Text); found != nil {
					major, _ := strconv.Atoi(found[2]) // It is a digit.
					if r.major, nearest = max(major, 1), near; found[1] == ">=" {
						r.major = max(major, usualMajor)
					}
				}
			}
		}
	}
	return r.major
}
