package python

import (
	"path"
	"slices"
	"strings"
)

// Module is what an import names in the project.
type Module struct {
	// File holds its code. It is empty for a package with no __init__.py.
	File string
	// Folder is set for a package.
	Folder string
}

// Modules finds the modules of a project. It never changes, so it may be shared.
type Modules struct {
	// byPath is keyed by a module's path with no extension, such as src/app/jobs.
	byPath map[string]Module
	// homes lists the folders that hold a module of each name.
	homes map[string][]string
}

// NewModules indexes a project's paths, which are relative and have forward slashes.
func NewModules(paths []string) *Modules {
	m := &Modules{byPath: map[string]Module{}, homes: map[string][]string{}}
	for _, file := range paths {
		name, ok := strings.CutSuffix(file, ".py")
		if !ok {
			continue
		}
		if path.Base(name) == "__init__" {
			m.add(path.Dir(name), Module{File: file, Folder: path.Dir(name)})
		} else {
			m.add(name, Module{File: file})
		}
		for folder := path.Dir(name); folder != "." && folder != "/"; folder = path.Dir(folder) {
			m.add(folder, Module{Folder: folder})
		}
	}
	return m
}

// add keeps Python's order: a package with an __init__.py, a file, a bare folder.
func (m *Modules) add(name string, module Module) {
	old, seen := m.byPath[name]
	if !seen {
		m.homes[path.Base(name)] = append(m.homes[path.Base(name)], path.Dir(name))
	}
	if old.File == "" || module.File != "" && module.Folder != "" {
		m.byPath[name] = module
	}
}

// Find returns the module that the file from imports by a dotted path. As in
// ir.Import, a relative path starts with an empty segment for each dot.
//
// What sys.path holds at run time is not known, so the nearest match wins:
// beside the file, then above it, then anywhere else, as under src.
func (m *Modules) Find(from string, dotted []string) (Module, bool) {
	if len(dotted) == 0 || installed[dotted[0]] {
		return Module{}, false
	}
	here := path.Dir(from)
	if dotted[0] == "" {
		return m.relative(here, dotted)
	}
	var best Module
	bestRank := -1
	for _, home := range m.homes[dotted[0]] {
		module, ok := m.byPath[strings.TrimPrefix(home+"/"+strings.Join(dotted, "/"), "./")]
		if !ok {
			continue
		}
		rank := m.rank(here, home, module)
		if module.File == from {
			rank = 0 // A file seldom imports itself.
		}
		if rank > bestRank || rank == bestRank && module.File < best.File {
			best, bestRank = module, rank
		}
	}
	if bestRank < 0 && m.isPackage(".") && len(dotted) > 1 && len(m.homes[dotted[0]]) == 0 {
		// The project's folder is itself the package, whose name we can't see.
		module, ok := m.byPath[path.Join(dotted[1:]...)]
		return module, ok && module.File != from
	}
	return best, bestRank >= 0
}

func (m *Modules) relative(folder string, dotted []string) (Module, bool) {
	for dotted = dotted[1:]; len(dotted) > 0 && dotted[0] == ""; dotted = dotted[1:] {
		folder = path.Join(folder, "..")
	}
	name := path.Join(folder, path.Join(dotted...))
	module, ok := m.byPath[name]
	if !ok && name == "." {
		return Module{Folder: "."}, true
	}
	return module, ok
}

func (m *Modules) isPackage(folder string) bool {
	module := m.byPath[folder]
	return module.File != "" && module.Folder != ""
}

// rank says how likely it is that home is on the path of a file in here. It is
// negative for the inside of somebody else's package.
func (m *Modules) rank(here, home string, module Module) int {
	ours, theirs := segments(here), segments(home)
	shared := 0
	for shared < min(len(ours), len(theirs)) && ours[shared] == theirs[shared] {
		shared++
	}
	const most = 1 << 10
	rank := shared*most + most - 1 - min(len(theirs)-shared, most-1)
	switch above := shared == len(theirs); {
	case !above && m.isPackage(home) && path.Base(home) != "src":
		return -1
	case above && (home == here || !m.isPackage(home)): // The inside of a package is on no path.
		rank += most * most
	}
	if module.File != "" {
		rank += 2 * most * most
	}
	return rank
}

func segments(folder string) []string {
	return slices.DeleteFunc(strings.Split(folder, "/"), func(s string) bool { return s == "." })
}

// ImportsLibrary reports whether a line takes names from a well-known library, and so from no file of the project.
func ImportsLibrary(line string) bool {
	module, ok := strings.CutPrefix(strings.TrimSpace(line), "from ")
	return ok && installed[module[:max(0, strings.IndexAny(module, ". "))]]
}

// installed are the libraries that a project's file or folder of the same name
// does not stand for. Examples are often kept in a folder called pyspark.
var installed = func() map[string]bool {
	names := map[string]bool{}
	for name := range strings.FieldsSeq(`
		__future__ abc argparse ast asyncio base64 builtins collections concurrent configparser ConfigParser
		contextlib copy csv dataclasses datetime decimal enum fnmatch functools getpass glob gzip hashlib
		importlib inspect io itertools json logging math multiprocessing operator os pathlib pickle pprint random
		re shutil string struct subprocess sys tempfile textwrap threading time tomllib traceback typing unittest
		urllib uuid warnings zipfile
		airflow awsglue boto3 click databricks delta dlt dotenv findspark graphframes h2o hyperopt keras
		lightgbm matplotlib mlflow mmlspark nltk numpy pandas plotly polars py4j pyarrow pydantic pyspark pytest
		requests scipy seaborn sklearn snowflake sparkdl sparknlp sqlalchemy synapse tensorflow toml tomli torch
		typer xgboost yaml`) {
		names[name] = true
	}
	return names
}()
