package eval

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lazy"
)

// Provenance is what the way in which an unknown value was got tells of the dataset behind it.
// Whatever is derived from the value has the same.
type Provenance struct {
	// Dataset is the name that a framework or a library knows it by, and Key the one that a dict of the program has it under.
	Dataset, Key string
	// Folder is the path or the pattern of which it is a listed file.
	Folder string
}

// sharedWith is the provenance of a value that may be either of two.
func (p Provenance) sharedWith(other Provenance) Provenance {
	if p == other {
		return p
	}
	return Provenance{}
}

var (
	datasetGetter = lazy.Pattern(`(?i)^(?:get|read|load|fetch|extract)_?(?:from_?)?(?:data_?set|table|data_?frame)$|^(?:(?:cassandra|hbase|hive|bigquery)_?)?table$`)
	datasetName   = lazy.Pattern(`^[A-Za-z][\w.-]{2,}$`)

	fullPath    = lazy.Pattern(`^(?:\w+:/)?(?:/[^/\s]+){2,}/?$`)
	listCommand = lazy.Pattern(`\b(?:d?fs -|gsutil |s3 )ls +(?:-\w+ +)*((?:\$\{[^}]*\}|[^\s|;])+)`)
)

// provenanceOf is that of the result of a call which is not followed.
func (m *Machine) provenanceOf(c *Call) Provenance {
	var own Provenance
	if recv, ok := c.Recv.(*Unknown); ok {
		own = recv.Provenance
	}
	if table, named := KnownString(c.Arg(1)); named && len(c.Args) == 2 && datasetGetter().MatchString(c.Name) && datasetName().MatchString(table) {
		return Provenance{Dataset: m.Text(c.Args[0], c.At).Spelt() + "." + table} // The first is its database.
	}
	if folder := m.listedFolder(c); folder != "" {
		return Provenance{Folder: folder}
	}
	switch arg := m.Decide(c.Arg(0)).(type) {
	case *Unknown:
		if arg.Dataset != "" || arg.Folder != "" && own == (Provenance{}) {
			return arg.Provenance
		}
	case Str:
		switch isName := func() bool { return arg.Known() && datasetName().MatchString(arg.S) }; {
		case len(c.Args) == 1 && datasetGetter().MatchString(c.Name) && isName():
			return Provenance{Dataset: arg.S}
		case c.Recv != nil && own.Dataset == "" && (c.Name == "apply" || c.Name == "get") && isName():
			return Provenance{Key: arg.S}
		case strings.HasSuffix(c.Path, "fs.ls") || strings.HasPrefix(c.Path, "glob."):
			return Provenance{Folder: arg.Spelt()}
		case strings.Contains(arg.S, "ls "):
			if match := listCommand().FindStringSubmatch(arg.Spelt()); match != nil {
				return Provenance{Folder: match[1]}
			}
		}
	}
	return own
}

// listedFolder is the one path among the arguments of a call such as daily_files(start, end, base="/lake/jobs").
func (m *Machine) listedFolder(c *Call) string {
	if !slices.ContainsFunc([]string{"files", "paths", "partition", "partitions", "folders", "dirs"}, func(ending string) bool {
		return strings.EqualFold(c.Name[max(0, len(c.Name)-len(ending)):], ending)
	}) {
		return ""
	}
	args := slices.Clone(c.Args)
	for _, named := range c.Named {
		args = append(args, named.Value)
	}
	var paths []string
	for _, arg := range args {
		if text, known := KnownString(m.Decide(arg)); known && fullPath().MatchString(text) {
			paths = append(paths, text)
		}
	}
	if len(paths) != 1 {
		return ""
	}
	return paths[0]
}

// provenanceUnder is that of what an unknown collection holds under a key.
func provenanceUnder(key Value) Provenance {
	switch key := key.(type) {
	case *Unknown:
		return Provenance{Dataset: key.Dataset}
	case Str:
		if hole := key.Hole(); hole != nil {
			return Provenance{Dataset: hole.Dataset}
		} else if datasetName().MatchString(key.S) {
			return Provenance{Key: key.S}
		}
	}
	return Provenance{}
}
