package files

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/parallel"
)

// blob is a file of a commit.
type blob struct {
	// repository is the folder in which git finds the id.
	repository, id string
	size           int64
	// unchanged says that the file on disk has this content.
	unchanged bool
}

// commit is the store of the files that git holds.
type commit struct {
	now   *Set
	blobs map[string]blob
	// links are the targets of the symbolic links, as paths of the project.
	links map[string]string
	// repositories are the folders that it tells of.
	repositories []string
}

// At lists the project as it was at some commits. A file that is as it was has today's File, so what was
// parsed of it is shared. What lies outside those repositories, or is ignored, is taken as it is today.
func (t *Set) At(ctx context.Context, commits Commits) (*Set, error) {
	c := &commit{now: t, blobs: map[string]blob{}, links: map[string]string{}}
	for _, folder := range slices.Sorted(maps.Keys(commits)) {
		if slices.Contains(c.repositories, folder) {
			continue // It is a submodule, whose commit the repository around it has given.
		}
		if err := c.add(ctx, folder, commits[folder]); err != nil {
			return nil, err
		}
	}
	c.followLinks()
	c.markUnchanged()
	then := &Set{Root: t.Root, Only: t.Only, Ignored: t.Ignored, Folders: t.Folders, Clones: t.Clones, past: c}
	then.Files = slices.DeleteFunc(slices.Clone(t.Files), func(file File) bool {
		return c.tellsOf(file.Path) && !c.blobs[file.Path].unchanged || t.InArchive(file.Path)
	})
	for name, held := range c.blobs {
		if !held.unchanged && (t.has(name) || t.wouldList(name)) {
			then.Files = append(then.Files, File{Path: name, Size: held.size, Revision: revision(held.id)})
		}
	}
	sortFiles(then.Files)
	then.listArchives()
	return then, ctx.Err()
}

// add takes in one repository's commit, and those of its submodules that are checked out.
func (c *commit) add(ctx context.Context, folder, id string) error {
	repository := c.now.Abs(folder)
	listing, err := git(ctx, repository, "ls-tree", "-r", "-l", "-z", id).Output()
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	c.repositories = append(c.repositories, folder)
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, file, _ := strings.Cut(line, "\t")
		fields, name := strings.Fields(about), path.Join(folder, file)
		switch {
		case len(fields) != 4 || !filepath.IsLocal(file):
		case fields[1] == "commit":
			if slices.Contains(c.now.Clones, name) {
				_ = c.add(ctx, name, fields[2]) // If it lacks that commit, it is one of those that git tells nothing of.
			}
		case fields[0] == "120000":
			target, _ := ask(ctx, repository, "cat-file", "blob", fields[2])
			c.links[name] = path.Join(path.Dir(name), target)
		default:
			size, _ := strconv.ParseInt(fields[3], 10, 64) // Git gives one for every blob that it holds.
			c.blobs[name] = blob{repository: repository, id: fields[2], size: size}
		}
	}
	return nil
}

// followLinks gives each link the file that it led to, or the files of that folder.
func (c *commit) followLinks() {
	const hops = 8
	linked := map[string]blob{}
	for link, target := range c.links {
		for hop := 0; hop < hops && c.links[target] != ""; hop++ {
			target = c.links[target]
		}
		if held, isFile := c.blobs[target]; isFile {
			linked[link] = held
			continue
		}
		for name, held := range c.blobs {
			if rest, inside := strings.CutPrefix(name, target+"/"); inside {
				linked[link+"/"+rest] = held
			}
		}
	}
	maps.Copy(c.blobs, linked)
}

// tellsOf reports whether the commits say if a file was there. They don't in another clone, or behind a link that leads out of them.
func (c *commit) tellsOf(name string) bool {
	if _, held := c.blobs[name]; held {
		return true
	}
	for ; name != "."; name = path.Dir(name) {
		if c.links[name] != "" {
			return false
		}
		if slices.Contains(c.now.Clones, name) {
			break
		}
	}
	return slices.Contains(c.repositories, name)
}

// markUnchanged hashes today's files as git does. A large one that is no notebook is left to be read from git, if ever.
func (c *commit) markUnchanged() {
	const large = 1 << 20
	listed := slices.Concat(c.now.Files, c.now.Ignored)
	same := make([]bool, len(listed))
	parallel.Each(len(listed), func(i int) {
		file := listed[i]
		if held, found := c.blobs[file.Path]; found && file.Size >= held.size && file.Revision == 0 && (file.Size < large || path.Ext(file.Path) == ".ipynb") {
			data, err := ReadBytes(c.now.Abs(file.Path))
			// On Windows, git checks text out with CRLF.
			same[i] = err == nil && (held.holds(data) || held.holds(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))))
		}
	})
	for i, file := range listed {
		if held := c.blobs[file.Path]; same[i] {
			held.unchanged = true
			c.blobs[file.Path] = held
		}
	}
}

func (b blob) holds(data []byte) bool {
	if int64(len(data)) != b.size {
		return false
	}
	hash := sha1.New()
	if len(b.id) == 2*sha256.Size {
		hash = sha256.New()
	}
	hash.Write(fmt.Appendf(nil, "blob %d\x00", len(data)))
	hash.Write(data)
	return fmt.Sprintf("%x", hash.Sum(nil)) == b.id
}

// wouldList reports whether a file that is not listed would be, if it were on disk.
func (t *Set) wouldList(name string) bool {
	if _, ignored := slices.BinarySearchFunc(t.Ignored, name, comparePath); ignored {
		return false
	}
	for folder := path.Dir(name); !toolFolders[path.Base(folder)]; folder = path.Dir(folder) {
		if _, listed := slices.BinarySearch(t.Folders, folder); listed || folder == "." {
			return true
		}
		// A folder that is on disk and not listed is build output, unless only its letter case has changed.
		if _, err := t.Stat(folder); err == nil {
			return slices.ContainsFunc(t.Folders, func(listed string) bool { return strings.EqualFold(listed, folder) })
		}
	}
	return false
}

func (c *commit) open(name string) (io.ReadCloser, error) {
	held, found := c.blobs[name]
	switch {
	case !found && c.tellsOf(name):
		return nil, fs.ErrNotExist
	case !found:
		return c.now.Content(name)
	case held.unchanged:
		// A process for each file would be slow. The file may have been saved since it was hashed.
		if data, err := ReadBytes(c.now.Abs(name)); err == nil && held.holds(data) {
			return io.NopCloser(bytes.NewReader(data)), nil
		}
	}
	command := git(context.Background(), held.repository, "cat-file", "blob", held.id)
	reader, writer := io.Pipe()
	command.Stdout = writer
	go func() { writer.CloseWithError(command.Run()) }() // It ends early if the reader is closed.
	return reader, nil
}

// Held lists all files that git holds, of a Set that At has made.
func (t *Set) Held() []string { return slices.Sorted(maps.Keys(t.past.blobs)) }

// Holds reports whether git holds a file, of a Set that At has made, and whether the file is still the same.
func (t *Set) Holds(name string) (held, unchanged bool) {
	found, held := t.past.blobs[name]
	return held, found.unchanged
}

// Untold lists the clones that a Set which At has made takes as they are today, since they lack the revision.
func (t *Set) Untold() []string {
	return slices.DeleteFunc(slices.Clone(t.Clones), func(clone string) bool { return slices.Contains(t.past.repositories, clone) })
}

// Edited lists the files that are in only one of two sets, or differ.
func Edited(then, now *Set) (names []string) {
	for _, file := range then.Files {
		if other, _ := now.Find(file.Path); !file.Same(other) {
			names = append(names, file.Path)
		}
	}
	for _, file := range now.Files {
		if !then.has(file.Path) {
			names = append(names, file.Path)
		}
	}
	slices.Sort(names)
	return names
}
