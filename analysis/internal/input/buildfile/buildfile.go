// Package buildfile finds the version of Spark that a project's build files ask for.
package buildfile

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"faultline/analysis/internal/input/files"
)

// newest is the major version of Spark that is assumed where nothing says otherwise.
const newest = 4

// Versions are the major versions of Spark that build files ask for, by folder.
type Versions struct {
	byFolder map[string]int
	// first is that of the first build file that names one.
	first int
}

func isBuildFile(name string) bool {
	switch name {
	case "pom.xml", "build.gradle", "build.gradle.kts", "gradle.properties", "libs.versions.toml", "Dependencies.scala",
		"pyproject.toml", "setup.py", "setup.cfg", "Pipfile", "environment.yml", "environment.yaml", "conda.yaml":
		return true
	}
	return strings.HasSuffix(name, ".sbt") || strings.HasPrefix(name, "requirements") && strings.HasSuffix(name, ".txt")
}

// versionPatterns each capture a major version.
var versionPatterns = sync.OnceValue(func() []*regexp.Regexp {
	const major = `([1-9])\.[\d*]`
	return []*regexp.Regexp{
		// <artifactId>spark-sql_2.12</artifactId><version>3.5.1, "spark-sql" % "3.5.1", spark-sql_2.12:3.5.1
		regexp.MustCompile(`spark-(?:sql|mllib|core)(?:_[^\s<:"']+)?(?:</artifactId>\s*<version>|"\s*%\s*"|:|['"],\s*version:\s*['"])` + major),
		// <spark.version>3.5.1, val sparkVersion = "3.5.1", spark = "3.5.1"
		regexp.MustCompile(`(?i)\b(?:spark[._-]?(?:core[._-]?)?ver(?:sion)?|version[._]spark|spark)\s*(?:>|(?::\s*String\s*)?:?=)\s*['"]?` + major),
		// pyspark==3.5.1, pyspark = "^3.5". A lower bound alone gets the newest.
		regexp.MustCompile(`(?i)pyspark(?:\[\w+\])?["']?\s*(?:==|~=|=\s*["'][=^~]*|=)\s*` + major),
	}
})

// Read goes through all build files.
func Read(set *files.Set) Versions {
	found := Versions{byFolder: map[string]int{}}
	for _, file := range set.Files {
		if !isBuildFile(path.Base(file.Path)) {
			continue
		}
		text, err := set.Read(file.Path)
		if err != nil || !strings.Contains(strings.ToLower(text), "spark") {
			continue
		}
		for _, pattern := range versionPatterns() {
			if match := pattern.FindStringSubmatch(text); match != nil {
				major := int(match[1][0] - '0')
				found.byFolder[path.Dir(file.Path)] = major
				if found.first == 0 {
					found.first = major
				}
				break
			}
		}
	}
	return found
}

// Major is the version for a file: the one that was asked for, or else that of
// the nearest build file above it, or else of any.
func (v Versions) Major(asked, file string) int {
	if asked != "" && asked[0] >= '1' && asked[0] <= '9' {
		return int(asked[0] - '0')
	}
	for folder := path.Dir(file); ; folder = path.Dir(folder) {
		if major := v.byFolder[folder]; major > 0 {
			return major
		}
		if folder == "." || folder == "/" {
			break
		}
	}
	if v.first > 0 {
		return v.first
	}
	return newest
}
