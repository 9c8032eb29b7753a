package files

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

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

// blobID is git's name for a content.
func blobID(data []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(append(fmt.Appendf(nil, "blob %d\x00", len(data)), data...)))
}

// At lists the project's files as git holds them at a commit.
func (t *Set) At(ctx context.Context, commit string) (*Set, error) {
	listing, err := git(ctx, t.Root, "ls-tree", "-r", "-l", "-z", commit).Output()
	if err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	held := blobs{now: t, ids: map[string]string{}}
	then := &Set{Root: t.Root, Only: t.Only, store: held}
	for line := range strings.SplitSeq(string(listing), "\x00") {
		about, file, _ := strings.Cut(line, "\t")
		if fields := strings.Fields(about); len(fields) == 4 && strings.HasPrefix(fields[0], "100") && filepath.IsLocal(file) {
			size, _ := strconv.ParseInt(fields[3], 10, 64) // Git gives one for every blob that it holds.
			held.ids[file], then.Files = fields[2], append(then.Files, File{Path: file, Size: size, Revision: revision(fields[2])})
		}
	}
	sortFiles(then.Files)
	return then, nil
}

// blobs is the store of a commit.
type blobs struct {
	now *Set
	ids map[string]string
}

func (b blobs) open(path string) (io.ReadCloser, error) {
	if b.ids[path] == "" {
		return nil, fs.ErrNotExist
	}
	// Most files are as they were, and a process for each would be slow.
	const small = 1 << 20
	if file, listed := b.now.Find(path); listed && file.Size < small {
		if data, err := ReadBytes(b.now.Abs(path)); err == nil && blobID(data) == b.ids[path] {
			return io.NopCloser(bytes.NewReader(data)), nil
		}
	}
	command := git(context.Background(), b.now.Root, "cat-file", "blob", b.ids[path])
	reader, writer := io.Pipe()
	command.Stdout = writer
	go func() { writer.CloseWithError(command.Run()) }() // It ends early if the reader is closed.
	return reader, nil
}
