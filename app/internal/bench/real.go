//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// sparkRepos are Spark applications and course work in Java, Scala and Python.
var sparkRepos = strings.Fields(`
	PacktPublishing+Machine-Learning-with-Spark-Second-Edition kobelzy+SparkML spark-examples+spark-scala-examples
	tizfa+nlp4sparkml venkatram64+spark-ml Mrityunjay835+spark-ml-pipeline jgperrin+net.jgp.labs.spark
	databricks+delta-live-tables-notebooks spark-examples+pyspark-examples tmatyashovsky+spark-ml-samples
	MrOrange1992+SparkML sryza+aas databricks+LearningSparkV2`)

// otherRepos supply the files with no Spark in them.
var otherRepos = []string{"cbockermann+streams"}

// astGrepRules are one pattern for each language.
const astGrepRules = `{id: java, language: java, rule: {pattern: "$A.fit($B)"}}
---
{id: scala, language: scala, rule: {pattern: "$A.fit($B)"}}
---
{id: python, language: python, rule: {pattern: "$A.fit($B)"}}
`

// file is one of a real repository. Only source code has lines.
type file struct {
	path  string
	lines int
	spark bool
}

func (b *bench) realCode() {
	const whole, sparse = "a cold `check` of real Spark repositories", "the same where nine files in ten have no Spark"
	if !b.hasRepos(whole) {
		return
	}
	files := list(b.repos, sparkRepos)
	b.besideAstGrep(whole, files, 1.5)

	others := slices.DeleteFunc(list(b.repos, otherRepos), func(f file) bool { return f.lines == 0 || f.spark })
	spark := slices.DeleteFunc(files, func(f file) bool { return !f.spark })
	wanted := len(others) / 9
	for i := range wanted {
		others = append(others, spark[i*len(spark)/wanted])
	}
	b.besideAstGrep(sparse, others, 0.4)
}

func (b *bench) hasRepos(work string) bool {
	for _, repo := range slices.Concat(sparkRepos, otherRepos) {
		if _, err := os.Stat(filepath.Join(b.repos, repo)); err != nil {
			b.unmeasured(work, "REPOS lacks "+repo)
			return false
		}
	}
	return true
}

// millionLines checks as many copies of the Spark repositories' source files as it takes.
func (b *bench) millionLines() {
	if !b.hasRepos("a `check` of a million lines") {
		return
	}
	root, lines := must(os.MkdirTemp(b.scratch, "million")), 0
	files := slices.DeleteFunc(list(b.repos, sparkRepos), func(f file) bool { return f.lines == 0 })
	for i := 0; lines < 1_000_000; i++ {
		f := files[i%len(files)]
		write(root, fmt.Sprintf("copy%d/%s", i/len(files), f.path), string(must(os.ReadFile(filepath.Join(b.repos, f.path)))))
		lines += f.lines
	}
	var peak uint64
	took := b.medians(1, func() {
		_, state := b.command(root, b.faultline, "check", ".")
		peak = peakOf(state)
	})[0]
	b.row(fmt.Sprintf("a `check` of %d lines of Spark repositories", lines), fmt.Sprintf("%s at its peak, %s", megabytes(peak), spell(took)),
		"", "", "at most 1 GB", peak <= 1<<30)
}

func list(root string, repos []string) (files []file) {
	for _, repo := range repos {
		check(fs.WalkDir(os.DirFS(root), repo, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() || strings.Contains(path+"/", "/.git/") {
				return err
			}
			found := file{path: path}
			if slices.Contains([]string{".java", ".scala", ".py"}, filepath.Ext(path)) {
				text := must(os.ReadFile(filepath.Join(root, path)))
				found.lines, found.spark = bytes.Count(text, []byte("\n")), bytes.Contains(text, []byte("spark"))
			}
			files = append(files, found)
			return nil
		}))
	}
	return files
}

// besideAstGrep copies files into one folder, and has both tools go through it.
func (b *bench) besideAstGrep(work string, files []file, most float64) {
	root, lines, count := must(os.MkdirTemp(b.scratch, "real")), 0, 0
	for _, f := range files {
		write(root, f.path, string(must(os.ReadFile(filepath.Join(b.repos, f.path)))))
		lines, count = lines+f.lines, count+min(f.lines, 1)
	}
	times := b.medians(21,
		func() { b.command(root, b.faultline, "check", ".") },
		func() { b.command(root, b.peer("ast-grep"), "scan", "--inline-rules", astGrepRules, ".") })
	r := ratio(times[0], times[1])
	b.row(fmt.Sprintf("%s (%d lines in %d files)", work, lines, count), spell(times[0]), "`ast-grep scan`: "+spell(times[1]),
		fmt.Sprintf("%.2f", r), fmt.Sprint("at most ", most), r <= most)
}
