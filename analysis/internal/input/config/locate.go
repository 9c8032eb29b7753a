package config

import (
	"path"
	"strings"
	"sync"

	"faultline/analysis/internal/eval"
)

// ByName returns the function that Locate finds candidates with. It indexes the
// paths when it is first called.
func ByName(paths []string) func(name string) []string {
	index := sync.OnceValue(func() map[string][]string {
		all := map[string][]string{}
		for _, file := range paths {
			all[path.Base(file)] = append(all[path.Base(file)], file)
		}
		return all
	})
	return func(name string) []string { return index()[name] }
}

// Locate finds the project's file that the code in from opens by name. The name
// may start with an eval.Hole, or in a folder of another machine, so the file
// that shares the longest ending with it wins, and then the one nearest to
// from. If several are as good, none is found.
func Locate(named func(name string) []string, from, name string) (string, bool) {
	name = strings.ReplaceAll(name, `\`, "/")
	known := name
	if hole := strings.LastIndex(name, eval.Hole); hole >= 0 {
		known = name[hole+len(eval.Hole):]
	}
	wanted, beside := strings.Split(path.Clean(known), "/"), path.Join(path.Dir(from), name)
	const most = 1 << 10
	best, bestScore, tied := "", 0, false
	for _, candidate := range named(wanted[len(wanted)-1]) {
		segments := strings.Split(candidate, "/")
		score := most*sharedEnding(segments, wanted) + sharedStart(segments, strings.Split(from, "/"))
		if candidate == beside {
			return candidate, true
		} else if candidate == path.Clean(name) {
			score += most / 2
		}
		if score >= bestScore {
			best, bestScore, tied = candidate, score, score == bestScore
		}
	}
	if tied {
		return "", false
	}
	return best, best != ""
}

func sharedStart(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func sharedEnding(a, b []string) (n int) {
	for n < min(len(a), len(b)) && a[len(a)-1-n] == b[len(b)-1-n] {
		n++
	}
	return n
}
