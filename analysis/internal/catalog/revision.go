package catalog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/internal/lang/notebook"
	"faultline/analysis/internal/sql"
)

// Revision is the project as git holds it at one commit.
type Revision struct {
	// Name is the revision as the user wrote it, and Commit what that means.
	Name, Commit string
	// Snapshot holds the schemas that the project had saved by then.
	Snapshot map[string]*Version

	project *files.Set
	blobs   map[string]string
	index   *nameIndex
	tables  func() map[string]*Version
	read    sync.Map
}

// git prepares one of git's plumbing commands, none of which runs a hook or a filter.
func git(ctx context.Context, root string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", root}, args...)...)
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	return command
}

// ResolveCommit returns the commit that a revision names now.
func ResolveCommit(ctx context.Context, root, name string) (string, error) {
	output, err := git(ctx, root, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}").Output()
	var exit *exec.ExitError
	switch {
	case err == nil:
		return strings.TrimSpace(string(output)), nil
	case ctx.Err() != nil:
		return "", ctx.Err()
	case !errors.As(err, &exit):
		return "", fmt.Errorf("a baseline from %s needs git: %w", name, err)
	case len(exit.Stderr) > 0:
		reason, _, _ := strings.Cut(strings.TrimPrefix(string(exit.Stderr), "fatal: "), "\n")
		return "", fmt.Errorf("%s: %s", root, reason)
	}
	return "", fmt.Errorf("git knows no revision %q in %s: in a shallow clone, fetch it first", name, root)
}

// OpenRevision lists the project's files at a commit.
func OpenRevision(ctx context.Context, project *files.Set, name, commit string) (*Revision, error) {
	listing, err := git(ctx, project.Root, "ls-tree", "-r", "-z", commit).Output()
	if err != nil {
		return nil, fmt.Errorf("git cannot list %s: %w", name, cmp.Or(ctx.Err(), err))
	}
	r := &Revision{Name: name, Commit: commit, project: project, blobs: map[string]string{}}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, file, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 3 && strings.HasPrefix(fields[0], "100") && filepath.IsLocal(file) {
			r.blobs[file] = fields[2]
		}
	}
	r.index = indexNames(slices.Collect(maps.Keys(r.blobs)))
	r.tables = sync.OnceValue(r.readTables)
	return r, nil
}

func (r *Revision) names() []string {
	return slices.AppendSeq(slices.Clone(r.index.files), maps.Keys(r.Snapshot))
}

// Bytes returns a file as it was, or nil if it was not there.
func (r *Revision) Bytes(file string) ([]byte, error) {
	if r.blobs[file] == "" {
		return nil, nil
	}
	var data bytes.Buffer
	err := r.copyBlob(&data, file)
	return data.Bytes(), err
}

// copyBlob copies as much of a file as a schema can be read from.
func (r *Revision) copyBlob(to io.Writer, file string) error {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	command := git(ctx, r.project.Root, "cat-file", "blob", r.blobs[file])
	blob, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	if err := schemafile.CopyEnough(to, blob); !errors.Is(err, io.EOF) {
		stop()
		_ = command.Wait() // It was stopped on purpose.
		return err
	}
	return command.Wait()
}

// version is a source as it was, or nil if git does not tell. r may be nil.
func (r *Revision) version(at place) *Version {
	if r == nil {
		return nil
	}
	once, _ := r.read.LoadOrStore(at.id, sync.OnceValue(func() *Version {
		if at.path == "" {
			return cmp.Or(r.tables()[at.id], r.Snapshot[at.id])
		}
		return cmp.Or(r.readPlace(at), r.Snapshot[at.id])
	}))
	return once.(func() *Version)()
}

// readPlace copies the files of a place to a scratch folder, and reads them there.
func (r *Revision) readPlace(at place) *Version {
	files := r.index.under(at.path + "/")
	if at.parts != nil {
		at.parts = slices.DeleteFunc(slices.Clone(at.parts), func(part string) bool { return r.blobs[path.Join(at.path, part)] == "" })
		files = make([]string, len(at.parts))
		for i, part := range at.parts {
			files[i] = path.Join(at.path, part)
		}
	} else if r.blobs[at.path] != "" {
		files = []string{at.path}
	}
	if len(files) == 0 {
		return nil
	}
	scratch, err := os.MkdirTemp("", "faultline-")
	if err == nil {
		defer os.RemoveAll(scratch)
		err = r.export(scratch, files)
	}
	if err != nil {
		return &Version{Name: at.path, Err: fmt.Errorf("cannot be read at %s: %w", r.Name, err)}
	}
	version := readPlace(filepath.Join(scratch, filepath.FromSlash(at.path)), at)
	if version != nil {
		version.Origin = version.Name + " at " + r.Name
	}
	return version
}

// export writes files under a folder. Of many part files only the first are filled, and
// the one that is now the largest, since the rest count by their names alone.
func (r *Revision) export(folder string, files []string) error {
	const filled, named = 16, 2000
	size := func(name string) int64 {
		file, _ := r.project.Find(name)
		return file.Size
	}
	parts, largest := 0, slices.MaxFunc(files, func(a, b string) int { return cmp.Compare(size(a), size(b)) })
	for _, file := range files {
		if !strings.Contains(file, "_delta_log/") {
			parts++
		}
		if parts > named {
			break
		}
		name := filepath.Join(folder, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return err
		}
		out, err := os.Create(name)
		if err != nil {
			return err
		}
		if parts <= filled || file == largest {
			err = r.copyBlob(out, file)
		}
		if err := errors.Join(err, out.Close()); err != nil {
			return err
		}
	}
	return nil
}

// readTables plays the scripts as they were, all together: a migration that has
// been added since alters a table whose own script is as it was.
func (r *Revision) readTables() map[string]*Version {
	var together []sql.Text
	var projects [][]sql.Text
	for _, script := range r.index.files {
		if !IsScript(script) {
			continue
		}
		data, err := files.ReadBytes(r.project.Abs(script))
		changed := err != nil || blobID(data) != r.blobs[script]
		if changed {
			data, _ = r.Bytes(script) // What git cannot give defines nothing.
		}
		switch text, _, _ := files.Decode(data); {
		case !notebook.Is(script, text):
			together = append(together, sql.FileText(script, text))
		case changed:
			projects = append(projects, []sql.Text{sql.FileText(script, text)})
		}
	}
	tables := map[string]*Version{}
	for _, texts := range append(projects, together) {
		for _, table := range sql.Parse(texts).Defined() {
			version := Described(table.Columns, table.DefinedAt.File+" at "+r.Name)
			version.Script = table.DefinedAt.File
			tables[TableID(table.Name)] = version
		}
	}
	return tables
}

// blobID is git's name for a content.
func blobID(data []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...)))
}
