package engine

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/engine/entry"
	"faultline/analysis/internal/job"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/python"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/parallel"
	"faultline/analysis/lineage"
)

// filesToParse lists the files to parse from the start: those that may have frames or
// stages, and those that run or extend them.
func (p *Program) filesToParse(units []*unit) []*unit {
	if only := p.units[p.files.Only]; only != nil {
		return slices.DeleteFunc([]*unit{only}, func(u *unit) bool { return !u.isProgram() })
	}
	tested := p.underTest(units)
	units = p.withoutMereTests(units)
	added := append(slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !u.parsedFromStart() }), tested...)
	if !slices.ContainsFunc(units, func(u *unit) bool { return u.importLines != nil }) {
		return added
	}
	taken, tooFar, all := map[*unit]bool{}, map[*unit]bool{}, byName(units)
	sessions := byName(slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return u.use != job.Mentions }))
	const rounds = 3
	for round := 0; round == 0 || len(added) > 0; round++ {
		for _, u := range added {
			taken[u] = true
		}
		targets := byName(added)
		leading := make([]*unit, len(units))
		parallel.Each(len(units), func(i int) {
			u := units[i]
			if taken[u] {
				return
			}
			// A file that only makes the session leads to frames in those that name no library.
			if u.imports(targets, all) || round == 0 && u.use == job.Unrelated && u.imports(sessions, all) && p.plugins.showColumns(u.text) {
				leading[i] = u
			}
		})
		added = slices.DeleteFunc(leading, func(u *unit) bool {
			if far := u != nil && round >= rounds && u.use != job.Mentions; far && !tooFar[u] {
				tooFar[u] = true
				p.leftOut = append(p.leftOut, lineage.LeftOut{File: u.Path, Reason: "it is more than three imports away from any file that names Spark"})
			}
			return u == nil || tooFar[u]
		})
	}
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool { return !taken[u] })
}

// withoutMereTests leaves out the tests that build no ML pipeline, since no job starts in them.
func (p *Program) withoutMereTests(units []*unit) []*unit {
	buildsPipeline, kept := p.hints(job.BuildsPipeline), slices.Clone(units)
	parallel.Each(len(units), func(i int) {
		if u := units[i]; p.isTest(u) && u.isProgram() && !u.mentions(buildsPipeline) {
			kept[i] = nil
		}
	})
	return slices.DeleteFunc(kept, func(u *unit) bool { return u == nil })
}

// mentions reports whether its text has a word of some kind.
func (u *unit) mentions(wanted func(word string) bool) bool {
	for word := range words.In(u.text) {
		if wanted(word) {
			return true
		}
	}
	return false
}

// underTest lists the Python files that name no library, but work on the frames which a test hands them.
func (p *Program) underTest(units []*unit) []*unit {
	imported := words.Set{}
	for _, u := range units {
		if u.isTest && u.use == job.Uses && !u.isJVM {
			for word := range words.In(strings.Join(linesWith(u.text, "import "), " ")) {
				imported[word] = true
			}
		}
	}
	transforms := p.hints(job.Transforms)
	return slices.DeleteFunc(slices.Clone(units), func(u *unit) bool {
		if u.use == job.Uses || !u.isProgram() || u.isJVM || !imported[entry.Stem(u.Path)] || words.AnyIn(u.text, "pandas", "polars", "sqlalchemy", "numpy") {
			return true
		}
		return !u.mentions(transforms)
	})
}

// parsedFromStart reports whether the file may have columns of its own.
func (u *unit) parsedFromStart() bool { return u.use == job.Uses && u.isProgram() }

// names are those by which other files refer to this one.
func (u *unit) names() []string {
	if u.isJVM {
		return u.declares
	}
	return []string{entry.Stem(u.Path)}
}

// imports reports whether a file may import, run or extend one of some targets, and not just a namesake.
func (u *unit) imports(targets, all map[string][]*unit) bool {
	for _, line := range u.importLines {
		if _, run, found := strings.Cut(line, "%run "); found && targets[stemOfRun(run)] != nil {
			return true
		}
		for word := range words.In(line) {
			if slices.ContainsFunc(targets[word], func(target *unit) bool { return u.mayMean(word, target, all) }) {
				return true
			}
		}
	}
	return false
}

// stemOfRun names the notebook that a %run runs, which may be no single word: ../00-setup $reset=true
func stemOfRun(arguments string) string {
	target, _, _ := strings.Cut(arguments, " $")
	return strings.TrimSuffix(path.Base(strings.Trim(strings.TrimSuffix(strings.TrimSpace(target), `\n",`), `"\ `)), ".ipynb")
}

// mayMean reports whether a name of the target may stand for it in this file.
func (u *unit) mayMean(name string, target *unit, all map[string][]*unit) bool {
	if !u.isNotebook && u.isJVM != target.isJVM {
		return false
	}
	if target.isJVM {
		file := target.file()
		// A script's variables are its own.
		if file.Script && !slices.ContainsFunc(file.Classes, func(class *ir.Class) bool { return class.Name == name }) {
			return false
		}
		return strings.Contains(u.text, file.Package[strings.LastIndexByte(file.Package, '.')+1:])
	}
	// Of two modules the nearer is meant, unless the other's package is named.
	nearness := words.Nearness(u.Path, target.Path)
	return !slices.ContainsFunc(all[name], func(other *unit) bool {
		return other != u && !other.isJVM && words.Nearness(u.Path, other.Path) > nearness
	}) || slices.ContainsFunc(u.importLines, func(line string) bool { return strings.Contains(line, path.Base(path.Dir(target.Path))) })
}

func (u *unit) findImportLines() (lines []string) {
	markers := []string{"import ", "%run "}
	if u.isJVM {
		if u.use == job.Mentions || words.AnyIn(u.text, " main(", " App", "@main") {
			return []string{u.text}
		}
		markers = []string{" extends ", " implements "}
	}
	for _, marker := range markers {
		lines = append(lines, linesWith(u.text, marker)...)
	}
	return slices.DeleteFunc(lines, func(line string) bool { return !u.isJVM && python.ImportsLibrary(line) })
}

// byName finds files by the names under which others refer to them.
func byName(units []*unit) map[string][]*unit {
	named := make(map[string][]*unit, len(units))
	for _, u := range units {
		for _, name := range u.names() {
			if name != "" && u.isProgram() {
				named[name] = append(named[name], u)
			}
		}
	}
	return named
}

func linesWith(text, word string) (lines []string) {
	for at := strings.Index(text, word); at >= 0; at = strings.Index(text, word) {
		start, end := strings.LastIndexByte(text[:at], '\n')+1, len(text)
		if length := strings.IndexByte(text[at:], '\n'); length >= 0 {
			end = at + length
		}
		lines, text = append(lines, text[start:end]), text[end:]
	}
	return lines
}

// packageNames lists the packages that a text's clauses open, without parsing it. In Scala each lies in the one before.
func packageNames(text string) (names []string) {
	outer := ""
	for _, line := range linesWith(text, "package") {
		_, clause, _ := strings.Cut(line, "package")
		fields := strings.FieldsFunc(strings.ReplaceAll(clause, "`", ""), func(r rune) bool { return r < utf8.RuneSelf && r != '.' && !words.IsWordByte(byte(r)) })
		if fields = slices.DeleteFunc(fields, func(field string) bool { return field == "object" }); len(fields) > 0 {
			names = append(names, fields[0], outer+fields[0])
			if strings.HasPrefix(strings.TrimSpace(line), "package") {
				outer += fields[0] + "."
			}
		}
	}
	return slices.Compact(names)
}
