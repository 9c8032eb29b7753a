package pandas

import (
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/rule"
	"faultline/analysis/lineage"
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

// oldPython finds, in a notebook, a kernel that pandas 2 does not run on.
var oldPython = lazy.Pattern(`"version": "(2|3\.[0-7])\.`)

// Major is the version of pandas that the nearest list of requirements gives, or else a notebook's kernel.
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
	if r.versionKnown = nearest >= 0; !r.versionKnown && strings.HasSuffix(r.File, ".ipynb") {
		if src := c.M.Project.Read(r.File); src != nil && oldPython().MatchString(src.Text[strings.LastIndex(src.Text, `"language_info"`)+1:]) {
			r.major, r.versionKnown = 1, true
		}
	}
	return r.major
}

// mayBeOld reports whether nothing rules out pandas 1.
func (r *Run) mayBeOld(c *eval.Call) bool { return r.Major(c) < 2 || !r.versionKnown }

// numbersIfAsked leaves out what is no number, if the call or the version of pandas says so. Of a group's keys it takes no heed.
func (t *Rows) numbersIfAsked(c *eval.Call, keys ...*frame.Attr) *Rows {
	only, method := c.Arg(-1, "numeric_only"), c.Name
	if strings.HasPrefix(method, "agg") || method == "transform" {
		method = dtypeName(c.Arg(0, "func"))
	}
	mixes := (method == "sum" || method == "min" || method == "max") && keys == nil && alongColumns(c, 0)
	if isOn(only) || only == nil && !t.IsArray && (takeNoText[method] || mixes) && (t.run.Major(c) < 2 || t.showsOldVersion(c, Without(t.Attrs(), keys))) {
		return t.Select(t.begin(c, "numbers"), numbers)
	}
	return t
}

// takeNoText are the methods that passed over text before pandas 2, and fail on it since.
var takeNoText = words.Of(`mean median std var sem skew kurt kurtosis quantile corr cov corrwith prod product`)

// showsOldVersion reports, as a doubt, a call that runs as it stands only before pandas 2, in a project that names no version.
func (t *Rows) showsOldVersion(c *eval.Call, attrs []*frame.Attr) bool {
	r := t.run
	isText := func(attr *frame.Attr) bool { return r.DtypeOf(attr).Kind.NeverParses() && !isUnsure(attr) }
	isNumber := func(attr *frame.Attr) bool { return r.DtypeOf(attr).Kind.IsNumber() }
	if r.versionKnown || !slices.ContainsFunc(attrs, isText) || !slices.ContainsFunc(attrs, isNumber) ||
		r.Before != nil && r.Before.Step(r.ID(c)+"/numbers") == nil {
		return false
	}
	t.begin(c, "numbers").Report(lineage.Finding{
		Rule: rule.WrongType, Status: lineage.Unknown, Message: c.Name + " takes numbers, and its frame holds text",
		Reason: "pandas passed over text before version 2, and the project names none",
		Hint:   "name the version of pandas in requirements.txt, or pass numeric_only=True",
	})
	return true
}
