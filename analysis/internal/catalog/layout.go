package catalog

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang"
)

// layout is where paths lead. It outlasts a reload at which no file comes or goes.
type layout struct {
	// serial tells it from all others, for those who must not keep it alive.
	serial uint64
	// absent are the remembered files that the listing lacks.
	absent []string
	names  func() *nameIndex
	// These hold what has been located, whether a name exists, and each folder's bases.
	places, present, bases sync.Map
	// weighed says that what files hold has decided a place.
	weighed atomic.Bool
}

var layouts atomic.Uint64

func (f *Files) index(past []string) {
	programs := 0
	for _, file := range f.tree.Files {
		if lang.IsProgram(file.Path) {
			programs++
		}
	}
	f.severalJobs = programs > 1 && f.tree.Only == ""
	// A remembered file counts though it is gone, so that its source keeps its id.
	absent := slices.DeleteFunc(slices.Concat(past, slices.Collect(maps.Keys(f.Snapshot)), slices.Collect(maps.Keys(f.Pinned))), func(id string) bool {
		_, listed := f.tree.Find(id)
		return listed || !parseAddress(id, "").relative() || unsymbolic(id, "") != id || !strings.ContainsAny(id, "./")
	})
	slices.Sort(absent)
	listing := f.tree
	f.layout = &layout{serial: layouts.Add(1), absent: absent, names: sync.OnceValue(func() *nameIndex {
		all := slices.Clone(absent)
		for _, file := range slices.Concat(listing.Files, listing.Ignored) {
			all = append(all, file.Path)
		}
		return indexNames(all)
	})}
}

// locatesAs reports whether every path would lead where it has led for old.
func (f *Files) locatesAs(old *Files) bool {
	samePath := func(a, b files.File) bool { return a.Path == b.Path }
	same := f.tree.Root == old.tree.Root && f.tree.Only == old.tree.Only && !old.weighed.Load() &&
		slices.EqualFunc(f.tree.Files, old.tree.Files, samePath) && slices.EqualFunc(f.tree.Ignored, old.tree.Ignored, samePath) &&
		slices.Equal(f.absent, old.absent) && maps.Equal(f.Bindings, old.Bindings) &&
		maps.EqualFunc(f.Snapshot, old.Snapshot, func(_, _ *Version) bool { return true })
	for name, present := range old.present.Range {
		if same = same && f.onDisk(name.(string)) == present.(bool); !same {
			break
		}
	}
	return same
}

func (f *Files) onDisk(name string) bool {
	_, err := f.tree.Stat(name)
	return err == nil
}
