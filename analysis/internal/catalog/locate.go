package catalog

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

// place is where a path of the code leads.
type place struct {
	id string
	// path is the project's file or folder, and is empty if none was found. It
	// may exist only in the past.
	path string
	// parts are the files within path that a pattern picks.
	parts      []string
	assumption string
}

// nameIndex holds the files that a path may mean, and their folders.
type nameIndex struct {
	files []string
	// isFolder holds every file and folder.
	isFolder map[string]bool
	byName   map[string][]string
}

func indexNames(files []string) *nameIndex {
	slices.Sort(files)
	n := &nameIndex{files: slices.Compact(files), isFolder: map[string]bool{}, byName: map[string][]string{}}
	for _, file := range n.files {
		for name := file; name != "." && name != "/"; name = path.Dir(name) {
			if _, seen := n.isFolder[name]; seen {
				break
			}
			n.isFolder[name] = name != file
			key := strings.ToLower(path.Base(name))
			n.byName[key] = append(n.byName[key], name)
		}
	}
	return n
}

// under returns the files whose paths start with the prefix.
func (n *nameIndex) under(prefix string) []string {
	start, _ := slices.BinarySearch(n.files, prefix)
	end := start
	for end < len(n.files) && strings.HasPrefix(n.files[end], prefix) {
		end++
	}
	return n.files[start:end]
}

// locate finds the file that a path means, where from is the calling file.
func (f *Files) locate(written, from, job string) place {
	// Only its folder matters of the calling file, and the job only for a nameless path.
	id := f.pathID(written, job)
	key := [3]string{written, path.Dir(from), id}
	if cached, ok := f.places.Load(key); ok {
		return cached.(place)
	}
	found := place{id: id}
	if _, bound := f.Bindings[found.id]; !bound {
		found = f.search(found, written, from)
	}
	if file, bound := f.Bindings[found.id]; bound {
		found = place{id: found.id, path: file}
	}
	f.places.Store(key, found)
	return found
}

func (f *Files) search(unfound place, written, from string) place {
	a := parseAddress(written, f.tree.Root)
	symbolic := unsymbolic(a.path, "") != a.path
	if nameless(a.path) {
		return unfound
	}
	if exact := f.exact(a, from); exact != "" && !symbolic {
		return place{id: exact, path: exact}
	}
	if _, remembered := f.Snapshot[unfound.id]; remembered && !isPattern(a.path) {
		return unfound
	}
	if isPattern(a.path) {
		return f.match(unfound, a, from)
	}
	if name := f.byName(a.path, from); name != "" {
		return place{id: name, path: name, assumption: fmt.Sprintf("%s is taken to be %s, which has the same name", a, name)}
	}
	return unfound
}

// bases are the folders that a program may run in, or load resources from: those
// around the calling file, the nearest first.
func bases(from string) []string {
	var folders, resources []string
	for folder := path.Dir(from); ; folder = path.Dir(folder) {
		folders = append(folders, folder)
		prefix := strings.TrimPrefix(strings.TrimSuffix(folder, "/")+"/", "./")
		resources = append(resources, prefix+"src/main/resources", prefix+"src/test/resources")
		if folder == "." || folder == "/" {
			return append(folders, resources...)
		}
	}
}

// exact tries a relative path as it is written. An absolute one is never tried
// outside the project, so that a result does not depend on the machine.
func (f *Files) exact(a address, from string) string {
	first, _, _ := strings.Cut(strings.TrimPrefix(a.path, "/"), "/")
	for _, base := range f.presentBases(from) {
		if !a.relative() && (a.store != "" || !strings.HasSuffix(base, "resources")) {
			continue
		}
		name := path.Join(base, a.path)
		if _, listed := f.names().isFolder[name]; listed {
			return name
		}
		// Most bases lack even the first folder, which one look tells for all paths.
		if f.exists(path.Join(base, first)) && f.exists(name) && name != "." && !strings.HasSuffix(name, "..") {
			return name
		}
	}
	return ""
}

func (f *Files) presentBases(from string) []string {
	known, ok := f.bases.Load(path.Dir(from))
	if !ok {
		known, _ = f.bases.LoadOrStore(path.Dir(from), slices.DeleteFunc(bases(from), func(base string) bool { return !f.exists(base) }))
	}
	return known.([]string)
}

func (f *Files) exists(name string) bool {
	if _, listed := f.names().isFolder[name]; listed {
		return true
	}
	known, ok := f.present.Load(name)
	if !ok {
		known, _ = f.present.LoadOrStore(name, f.onDisk(name))
	}
	return known.(bool)
}

// byName falls back on the last part of a path. Of several files with that name
// it takes the one whose path ends most alike, then the nearest, and else none.
func (f *Files) byName(written, from string) string {
	best, bestScore, tied := "", [2]int{}, false
	for _, name := range f.names().byName[strings.ToLower(path.Base(written))] {
		score := [2]int{sharedEnd(name, written), sharedStart(name, from)}
		if f.names().isFolder[name] && score[0] < 2 && !f.holdsParts(name) {
			continue // Too many folders are called data.
		}
		if isOthersFixture(name, from) {
			continue
		}
		switch order := slices.Compare(score[:], bestScore[:]); {
		case order > 0:
			best, bestScore, tied = name, score, false
		case order == 0:
			tied = tied || !f.twins(best, name)
		}
	}
	if tied {
		return ""
	}
	return best
}

// testFolder matches the part of a path up to a folder of tests.
var testFolder = lazy.Pattern(`(?i)(?:^|/)(?:(?:unit|integration|e2e|acceptance|functional|regression)[_-]?)?(?:tests?|fixtures|test[_-]?(?:data|resources|files))/|(?:^|/)src/it/`)

// InTestFolder reports whether a file lies in a folder of tests or of their data.
func InTestFolder(file string) bool {
	return words.AnyIn(strings.ToLower(file), "test", "fixtures/", "src/it/") && testFolder().MatchString(file)
}

// isOthersFixture reports whether a file is the data of a test, and the code in from is no part of that test.
// data/test/x.csv is not: that is the other half of data/train.
func isOthersFixture(file, from string) bool {
	at := testFolder().FindStringIndex(file)
	if at == nil || strings.HasPrefix(from, file[:at[1]]) {
		return false
	}
	return !strings.HasSuffix(strings.ToLower(file[:at[1]]), "test/") || at[0] == 0 && strings.Count(file, "/") > 1 || strings.HasSuffix(file[:at[0]], "src")
}

// twins reports whether two files look like copies of one.
func (f *Files) twins(a, b string) bool {
	f.weighed.Store(true)
	one, errA := f.tree.Stat(a)
	other, errB := f.tree.Stat(b)
	return errA == nil && errB == nil && !one.IsDir() && one.Size() == other.Size()
}

func (f *Files) holdsParts(folder string) bool {
	return slices.ContainsFunc(f.names().under(folder+"/"), func(file string) bool {
		inner, _, nested := strings.Cut(file[len(folder)+1:], "/")
		return strings.HasPrefix(inner, "part-") || inner == "_SUCCESS" || inner == "_delta_log" ||
			nested && (inner == "metadata" || strings.Contains(inner, "="))
	})
}

func sharedStart(a, b string) int { return shared(strings.Split(a, "/"), strings.Split(b, "/")) }

func sharedEnd(a, b string) int {
	left, right := strings.Split(strings.ToLower(a), "/"), strings.Split(strings.ToLower(b), "/")
	slices.Reverse(left)
	slices.Reverse(right)
	return shared(left, right)
}

func shared(a, b []string) (count int) {
	for count < min(len(a), len(b)) && a[count] == b[count] {
		count++
	}
	return count
}

// isPattern reports whether a path may stand for several files. A symbol in a
// folder's name does not make it one: ${dir}/churn.csv is found by its name.
func isPattern(written string) bool {
	plain := unsymbolic(written, "\x00")
	return strings.ContainsAny(plain, "*?[{") || strings.Contains(path.Base(plain), "\x00")
}

// match finds the files of a pattern: as it is written, and else by ever shorter
// endings of it, as long as they still name something.
func (f *Files) match(found place, a address, from string) place {
	pattern := unsymbolic(a.path, "*")
	symbolic := pattern != a.path
	// data/${name}.csv is one file, and only a sole match tells which.
	single := symbolic && !strings.Contains(a.path, "*") && nameless(path.Base(a.path))
	if single && path.Ext(pattern) == "" {
		return found
	}
	var patterns []string
	if a.relative() {
		for _, base := range bases(from) {
			patterns = append(patterns, path.Join(base, pattern))
		}
	}
	asWritten := len(patterns)
	for rest := strings.TrimLeft(pattern, "/"); strings.Trim(strings.TrimSuffix(rest, path.Ext(rest)), "*?/_-") != ""; {
		patterns = append(patterns, "**/"+rest)
		_, rest, _ = strings.Cut(rest, "/")
	}
	for i, candidate := range patterns {
		matches := slices.DeleteFunc(f.glob(candidate), func(file string) bool { return (i >= asWritten || symbolic) && isOthersFixture(file, from) })
		if len(matches) == 0 || single && len(matches) > 1 {
			continue
		}
		found.path, found.parts = split(candidate, matches)
		if i < asWritten && !symbolic {
			found.id = candidate
		} else {
			found.assumption = fmt.Sprintf("%s is taken to be files such as %s", a, matches[0])
		}
		return found
	}
	return found
}

// glob returns the data files that match, or that lie in a folder that does.
func (f *Files) glob(pattern string) (matches []string) {
	if !doublestar.ValidatePattern(pattern) {
		return nil
	}
	spelled := longestLiteral(pattern)
	for _, file := range f.names().under(pattern[:max(0, strings.IndexAny(pattern, `*?[{`))]) {
		if !strings.Contains(file, spelled) || schemafile.Hidden(path.Base(file)) || lang.IsProgram(file) || strings.Contains(file, "/_delta_log/") || strings.Contains(file, "*") {
			continue
		}
		if doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file) {
			matches = append(matches, file)
		}
	}
	return matches
}

// longestLiteral is a text that every match of a pattern holds.
func longestLiteral(pattern string) (longest string) {
	if at := strings.IndexAny(pattern, `[{\`); at >= 0 {
		pattern = pattern[:at]
	}
	for piece := range strings.FieldsFuncSeq(pattern, func(r rune) bool { return r == '*' || r == '?' || r == '/' }) {
		if len(piece) > len(longest) {
			longest = piece
		}
	}
	return longest
}

// split parts matches into a folder and the files in it. Spark finds partition
// columns only below what a pattern matches, so the folder is the first match.
func split(pattern string, matches []string) (folder string, parts []string) {
	folder = matches[0]
	for folder != "." && !doublestar.MatchUnvalidated(pattern, folder) {
		folder = path.Dir(folder)
	}
	if folder == matches[0] {
		folder = path.Dir(folder)
	}
	for _, match := range matches {
		if part, ok := strings.CutPrefix("./"+match, strings.TrimSuffix("./"+folder, "/.")+"/"); ok {
			parts = append(parts, part)
		}
	}
	return folder, parts
}
