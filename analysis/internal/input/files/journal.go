package files

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

// A write first lists its files in a journal at the project's root, and holds a lock while it goes on.
// A journal that nobody holds the lock of is that of a process which was killed.
const journalName, lockName = ".faultline-journal", ".faultline-lock"

type journal struct {
	// ID is part of the names of its staged files.
	ID    string
	Files []journalEntry
	// Done says that every file has its new content, so that only the staged files remain to be removed.
	Done bool

	root string
	lock *flock.Flock
}

type journalEntry struct {
	Path string
	// Digest is that of the new content.
	Digest string
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

var errLocked = errors.New("another process is writing a fix into this folder")

// lockJournal takes a project's lock, and reads the journal that a killed process may have left.
func lockJournal(root string) (*journal, error) {
	j := &journal{root: root, lock: flock.New(filepath.Join(root, lockName))}
	if locked, err := j.lock.TryLock(); err != nil {
		return nil, fmt.Errorf("%s: %w", root, Cause(err))
	} else if !locked {
		return nil, errLocked
	}
	data, err := ReadBytes(filepath.Join(root, journalName))
	if err == nil && (json.Unmarshal(data, j) != nil || strings.ContainsAny(j.ID, `/\`)) {
		j.Files = nil // Nothing is staged before the journal is whole.
	}
	return j, nil
}

// begin starts a new write.
func (j *journal) begin(edits []Edit) error {
	j.ID, j.Files, j.Done = rand.Text()[:8], nil, false
	for _, edit := range edits {
		j.Files = append(j.Files, journalEntry{edit.Path, digest(edit.New)})
	}
	return j.save()
}

// save replaces the journal in one step.
func (j *journal) save() error {
	name := filepath.Join(j.root, journalName)
	_ = os.Remove(name + newEnding) // There is none as a rule.
	file, err := os.OpenFile(name+newEnding, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err == nil {
		err = errors.Join(json.NewEncoder(file).Encode(j), file.Sync(), file.Close())
	}
	if err == nil {
		err = os.Rename(name+newEnding, name)
	}
	return err
}

// The endings of a staged file with the new content, and of one with the old.
const newEnding, oldEnding = ".new", ".old"

// staged names what is kept beside one of the files, by its real name and its position.
func (j *journal) staged(name string, at int, ending string) string {
	return filepath.Join(filepath.Dir(name), fmt.Sprintf(".faultline-%s-%d%s", j.ID, at, ending))
}

// settle takes back a write that is not done, and removes all that was staged. It names the files which
// keep the fix all the same: those that someone has edited since, and those that cannot be replaced.
func (j *journal) settle(rename func(from, to string) error) error {
	var kept []error
	for i, file := range j.Files {
		name, err := Within(j.root, file.Path)
		if err != nil {
			name = filepath.Join(j.root, filepath.FromSlash(file.Path))
		}
		if err != nil && (!errors.Is(err, fs.ErrNotExist) || !filepath.IsLocal(file.Path)) {
			continue
		}
		next, backup := j.staged(name, i, newEnding), j.staged(name, i, oldEnding)
		// The old content is staged last and removed first, so it is there alone only once the file is replaced.
		if !j.Done && exists(backup) && !exists(next) {
			if data, _ := ReadBytes(name); digest(data) != file.Digest {
				kept = append(kept, fmt.Errorf("%s was edited after it got the fix, and keeps both", file.Path))
			} else if rename(backup, name) != nil {
				kept = append(kept, fmt.Errorf("%s has the fix, and its old content is in %s", file.Path, backup))
				continue
			}
		}
		_, _ = os.Remove(backup), os.Remove(next) // Most were renamed away, or never made.
	}
	return errors.Join(kept...)
}

func exists(name string) bool {
	_, err := os.Lstat(name)
	return err == nil
}

// close removes the journal and the lock.
func (j *journal) close() {
	name := filepath.Join(j.root, journalName)
	_, _ = os.Remove(name), os.Remove(name+newEnding)
	// Windows does not remove a file that is open.
	_, _ = j.lock.Unlock(), os.Remove(j.lock.Path())
}

// recoverWrite settles the write of a process that was killed, and says what became of it, or gives "".
func recoverWrite(root string) string {
	if !exists(filepath.Join(root, lockName)) && !exists(filepath.Join(root, journalName)) {
		return ""
	}
	j, err := lockJournal(root)
	if err != nil {
		return "some files may have a fix that others lack: " + err.Error()
	}
	defer j.close()
	switch kept := j.settle(os.Rename); {
	case kept != nil:
		return "a fix that was interrupted has been taken back, but " + strings.ReplaceAll(kept.Error(), "\n", "; ")
	case j.Done || j.Files == nil:
		return ""
	}
	return "a fix that was interrupted has been taken back"
}
