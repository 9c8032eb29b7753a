package files

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// toolFolders never hold the user's own code, wherever they stand.
var toolFolders = map[string]bool{
	".git": true, ".hg": true, ".svn": true, ".idea": true, ".vscode": true, ".gradle": true, ".m2": true,
	".ivy2": true, ".bloop": true, ".bsp": true, ".metals": true, ".scala-build": true, ".tox": true, ".nox": true,
	".venv": true, ".eggs": true, ".mypy_cache": true, ".pytest_cache": true, ".ruff_cache": true,
	".ipynb_checkpoints": true, ".virtual_documents": true, ".databricks": true, ".terraform": true,
	"__pycache__": true, "__MACOSX": true, "node_modules": true, "site-packages": true, "dist-packages": true,
	"metastore_db": true,
}

// isGenerated reports whether a folder is build output or a virtual environment.
// The name alone does not tell: com/acme/build is a package, and sql/target may
// hold the tables that a warehouse loads.
func isGenerated(at folder, entries []fs.DirEntry) bool {
	name := path.Base(at.path)
	switch {
	case holds(entries, "pyvenv.cfg", "conda-meta"), strings.HasSuffix(name, ".egg-info"):
		return true
	case at.inSource, holds(entries, "__init__.py"):
		return false
	case name == "venv":
		return true
	case name == "env":
		return holds(entries, "bin", "lib", "Lib", "Scripts")
	case name == "target", name == "build":
		return at.besideBuild || !strings.Contains(at.path, "/") || slices.ContainsFunc(entries, isBuildProduct)
	case name == "out", name == "dist":
		return slices.ContainsFunc(entries, isBuildProduct)
	}
	return false
}

var (
	buildFiles = []string{
		"pom.xml", "build.sbt", "build.gradle", "build.gradle.kts", "build.xml", "build.properties",
		"setup.py", "pyproject.toml", "dbt_project.yml",
	}
	buildProducts = []string{
		"classes", "test-classes", "generated", "generated-sources", "maven-status", "streams", "scala-2.*", "scala-3*",
		"production", "artifacts", "lib", "libs", "bdist.*", "*.jar", "*.whl", "*.class",
	}
)

func isBuildProduct(entry fs.DirEntry) bool {
	return slices.ContainsFunc(buildProducts, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, entry.Name())
	})
}

// ignoreRules are the lines of one .gitignore, and through outer those above it.
type ignoreRules struct {
	outer    *ignoreRules
	prefix   string
	patterns []ignorePattern
}

type ignorePattern struct {
	glob                           string
	negated, anchored, foldersOnly bool
	// start and end are what the glob spells out at either end. They spare most names the match.
	start, end string
}

func (p *ignorePattern) matches(subject string) bool {
	return strings.HasPrefix(subject, p.start) && strings.HasSuffix(subject, p.end) && doublestar.MatchUnvalidated(p.glob, subject)
}

// with adds the .gitignore of a folder. One that cannot be read ignores nothing.
func (r *ignoreRules) with(tree *Set, folder string) *ignoreRules {
	text, err := tree.Read(path.Join(folder, ".gitignore"))
	if err != nil {
		return r
	}
	rules := &ignoreRules{outer: r, prefix: strings.TrimPrefix(folder+"/", "./")}
	braces := strings.NewReplacer("{", `\{`, "}", `\}`)
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, " \r\n")
		if line == "" || line[0] == '#' {
			continue
		}
		var p ignorePattern
		line, p.negated = strings.CutPrefix(line, "!")
		line, p.foldersOnly = strings.CutSuffix(line, "/")
		p.anchored = strings.Contains(line, "/")
		if strings.HasSuffix(line, "/**") {
			line += "/*" // For git, this is what a folder holds and not the folder.
		}
		if p.glob = braces.Replace(strings.TrimPrefix(line, "/")); doublestar.ValidatePattern(p.glob) {
			const special = `*?[]\/`
			p.start, p.end = p.glob, p.glob[strings.LastIndexAny(p.glob, special)+1:]
			if at := strings.IndexAny(p.glob, special); at >= 0 {
				p.start = p.glob[:at]
			}
			rules.patterns = append(rules.patterns, p)
		}
	}
	return rules
}

// match applies git's order: the nearest file decides, and in it the last line.
func (r *ignoreRules) match(name string, isFolder bool) bool {
	base := path.Base(name)
	for ; r != nil; r = r.outer {
		for i := len(r.patterns) - 1; i >= 0; i-- {
			p, subject := &r.patterns[i], base
			if p.anchored {
				subject = strings.TrimPrefix(name, r.prefix)
			}
			if (isFolder || !p.foldersOnly) && p.matches(subject) {
				return !p.negated
			}
		}
	}
	return false
}
