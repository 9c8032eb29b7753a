package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
)

// repositoryVariables point git at a repository. A hook has them set for its own, with the top of the work tree as its folder.
var repositoryVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX", "GIT_OBJECT_DIRECTORY"}

// git prepares one of git's plumbing commands, none of which runs a hook or a filter, or looks at the work tree.
func git(ctx context.Context, folder string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, "git", append([]string{"-C", folder}, args...)...)
	command.Env = append(slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	}), "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	return command
}

// ask gives what a command prints. It is empty, with no error, if git finds nothing and says nothing.
func ask(ctx context.Context, folder string, args ...string) (string, error) {
	output, err := git(ctx, folder, args...).Output()
	exit, ended := errors.AsType[*exec.ExitError](err)
	switch {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case err != nil && !ended:
		return "", fmt.Errorf("a comparison with a revision needs git: %w", err)
	case err != nil && len(exit.Stderr) > 0:
		reason, _, _ := strings.Cut(strings.TrimPrefix(string(exit.Stderr), "fatal: "), "\n")
		return "", fmt.Errorf("%s: %s", folder, reason)
	}
	return strings.TrimSpace(string(output)), nil
}

// Commits are those that one revision names in each repository of a project, by its folder.
type Commits map[string]string

// Resolve finds the commits that a revision names now. With mergeBase they are those at which
// HEAD has branched off from it. A project may lie in one repository, or hold several clones.
func (t *Set) Resolve(ctx context.Context, name string, mergeBase bool) (Commits, error) {
	commits := Commits{}
	var failure error
	for _, folder := range append([]string{"."}, t.Clones...) {
		commit, err := resolve(ctx, t.Abs(folder), name, mergeBase)
		switch {
		case err == nil:
			commits[folder] = commit
		case failure == nil || len(commits) == 0 && !isInRepository(ctx, t.Root):
			failure = err
		}
	}
	if len(commits) == 0 || commits["."] == "" && isInRepository(ctx, t.Root) {
		return nil, cmp.Or(ctx.Err(), failure)
	}
	return commits, nil
}

func isInRepository(ctx context.Context, folder string) bool {
	_, err := ask(ctx, folder, "rev-parse", "--git-dir")
	return err == nil
}

func resolve(ctx context.Context, folder, name string, mergeBase bool) (string, error) {
	commit, err := ask(ctx, folder, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	if err != nil {
		return "", err
	}
	if commit == "" {
		return "", fmt.Errorf("git knows no revision %q in %s%s", name, folder, fetchFor(ctx, folder, name, true))
	}
	if !mergeBase {
		return commit, nil
	}
	base, err := ask(ctx, folder, "merge-base", commit, "HEAD")
	if err == nil && base == "" {
		err = fmt.Errorf("git finds no commit that %s and HEAD have in common in %s%s", name, folder, fetchFor(ctx, folder, name, false))
	}
	return base, err
}

// fetchFor ends a message with the command that brings a revision, or the history behind it. It is empty if none would.
func fetchFor(ctx context.Context, folder, name string, isMissing bool) string {
	shallow, _ := ask(ctx, folder, "rev-parse", "--is-shallow-repository")
	remotes, _ := ask(ctx, folder, "remote")
	branch := name[:strings.IndexAny(name+"~", "~^")]
	remote, rest, _ := strings.Cut(branch, "/")
	what := ""
	switch known := strings.Fields(remotes); {
	case slices.Contains(known, remote) && rest != "":
		what = fmt.Sprintf(" %s %s:%s", remote, rest, path.Join("refs/remotes", branch))
	case len(known) > 0 && isMissing && branch != "HEAD" && branch != "":
		what = fmt.Sprintf(" %s %s:%[2]s", known[0], branch)
	}
	switch {
	case shallow == "true":
		return fmt.Sprintf(": the clone is shallow, so run `git fetch --unshallow%s` first", what)
	case isMissing && what != "":
		return fmt.Sprintf(": if it is a branch, run `git fetch%s` first", what)
	}
	return ""
}

// Branches lists the local and remote branches of the repository around a folder, the latest first.
func Branches(ctx context.Context, folder string) ([]string, error) {
	names, err := ask(ctx, folder, "for-each-ref", "--sort=-committerdate", "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)", "refs/heads", "refs/remotes")
	return strings.Fields(names), err
}
