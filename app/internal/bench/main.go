//go:build unix

// Bench measures Faultline beside its peers, and prints the tables of docs/speed.md.
// `make bench` builds what it needs and runs it.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"regexp"
	"runtime"
	"runtime/pprof"

	"faultline/app/internal/gc"
)

// bench is one run of the measurements.
type bench struct {
	// faultline is the nogui binary, and peers the folder that holds python, ast-grep and dot.
	faultline, peers string
	// repos holds the real repositories, and tpcds the schema and the queries.
	repos, tpcds string
	// teams holds the teams' repositories, which the file labels names. slowest are five of them, once they are measured.
	teams, labels string
	slowest       []*team
	scratch       string
	// cpu says to count processor time, which a busy machine disturbs less than wall time.
	cpu bool
	// runs is the most times that any work is repeated.
	runs   int
	missed int
	// undoRelax gives the collector Go's own settings, which the window has.
	undoRelax func()
}

// sections are the measurements, in the order of the page.
var sections = []struct {
	name    string
	measure func(*bench)
}{
	{"real", (*bench).realCode},
	// Linux counts the peak of this process into that of its child, so these three come while it is small.
	{"million", (*bench).millionLines},
	{"teams", (*bench).production},
	{"chains", (*bench).chains},
	{"tpcds", (*bench).queries},
	{"spark", (*bench).oneJob},
	{"recheck", (*bench).recheck},
	{"branch", (*bench).branch},
	{"scale", (*bench).scaling},
	{"flat", (*bench).flatMemory},
	{"teams", (*bench).openWindow},
	{"series", (*bench).series},
}

func main() {
	log.SetFlags(0)
	b := bench{undoRelax: gc.Relax()}
	flag.StringVar(&b.faultline, "faultline", "bin/faultline-nogui", "the binary to measure")
	flag.StringVar(&b.peers, "peers", "", "the folder with python, ast-grep and dot; what it lacks is looked for on PATH")
	flag.StringVar(&b.repos, "repos", "", "the folder with the real repositories, each as OWNER+NAME")
	flag.StringVar(&b.tpcds, "tpcds", "", "the folder with schema.sql and queries/*.sql")
	flag.StringVar(&b.teams, "teams", "", "the folder with the teams' repositories, each as OWNER+NAME")
	flag.StringVar(&b.labels, "labels", "", "the JSON file that lists them")
	flag.BoolVar(&b.cpu, "cpu", false, "count processor time, not wall time")
	flag.IntVar(&b.runs, "runs", 51, "the most times that any work is repeated")
	only := flag.String("only", "", "a pattern for the sections to run: real, million, teams, chains, tpcds, spark, recheck, branch, scale, flat, series")
	profile := flag.String("profile", "", "write a CPU profile to this file")
	flag.Parse()
	wanted := must(regexp.Compile(*only))
	b.scratch = must(os.MkdirTemp("", "faultline-bench"))
	if *profile != "" {
		check(pprof.StartCPUProfile(must(os.Create(*profile))))
	}
	fmt.Printf("%d cores, %s/%s, %s\n\n| work | Faultline | beside | ratio | target | holds |\n|---|---|---|---|---|---|\n",
		runtime.GOMAXPROCS(0), runtime.GOOS, runtime.GOARCH, runtime.Version())
	for _, section := range sections {
		if wanted.MatchString(section.name) {
			section.measure(&b)
		}
	}
	pprof.StopCPUProfile()
	check(os.RemoveAll(b.scratch))
	if b.missed > 0 {
		log.Fatalf("\n%d targets were missed or not measured", b.missed)
	}
}

// row prints one line of the table.
func (b *bench) row(work, ours, beside, ratio, target string, holds bool) {
	verdict := "yes"
	if !holds {
		verdict = "**no**"
		b.missed++
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", work, ours, beside, ratio, target, verdict)
}

func (b *bench) unmeasured(work, lacking string) {
	b.row(work, "not measured: "+lacking, "", "", "", false)
}

func check(err error) {
	if err != nil {
		log.Fatal("bench: ", err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
