package schemafile

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// Limits on a folder of part files.
const (
	// maxParts is how many files are listed to find the partition columns.
	maxParts = 2000
	// sampledParts is how many of them are read.
	sampledParts = 4
)

func readFolder(folder string) (*File, error) {
	if filepath.Base(folder) == deltaLog {
		return readDelta(folder)
	}
	if info, err := os.Stat(filepath.Join(folder, deltaLog)); err == nil && info.IsDir() {
		return readDelta(filepath.Join(folder, deltaLog))
	}
	parts, err := listParts(folder)
	if err != nil {
		return nil, err
	}
	// Spark goes into no other folders than those of partitions, unless it is told to.
	if direct := slices.DeleteFunc(slices.Clone(parts), isNested); len(direct) > 0 {
		parts = direct
	}
	return ReadParts(folder, parts)
}

func isNested(part string) bool {
	first, _, nested := strings.Cut(part, "/")
	return nested && !strings.Contains(first, "=")
}

// Hidden reports whether Spark passes over a file or folder, such as _SUCCESS.
func Hidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") && !strings.Contains(name, "=")
}

// listParts lists a folder's data files, by their paths within it.
func listParts(folder string) (parts []string, err error) {
	visited := 0
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		visited++
		switch {
		case err != nil:
			return files.Cause(err)
		case len(parts) >= maxParts || visited > 10*maxParts:
			return fs.SkipAll
		case name != "." && Hidden(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case !Hidden(entry.Name()) && !entry.IsDir():
			parts = append(parts, name)
		}
		return nil
	})
	return parts, err
}

// ReadParts reads files of one folder as one source. The first that is not empty names the
// columns, or of texts the largest, as in Spark. A few more add to their types.
func ReadParts(folder string, parts []string) (*File, error) {
	largest, most := 0, int64(0)
	for i, part := range parts {
		if len(parts) == 1 || slices.Contains([]string{".parquet", ".avro", ".orc"}, path.Ext(part)) {
			break
		}
		if info, err := os.Stat(filepath.Join(folder, filepath.FromSlash(part))); err == nil && info.Size() > most {
			largest, most = i, info.Size()
		}
	}
	if largest > 0 {
		parts = slices.Concat(parts[largest:largest+1], parts[:largest], parts[largest+1:])
	}
	var files []*File
	var names []string
	for i, part := range parts {
		if len(files) >= sampledParts-1 && i < len(parts)-1 {
			continue // The last is often the newest, and the first to have other columns.
		}
		file, err := readFile(filepath.Join(folder, filepath.FromSlash(part)))
		if errors.Is(err, ErrEmpty) {
			continue
		}
		if err != nil {
			return nil, fmt.Errorf("holds %s, which %w", part, err)
		}
		// Spark writes a part with only a header for a partition with no rows.
		if len(files) == 1 && !files[0].HasRows {
			files, names = nil, nil
		}
		if len(files) == 0 || file.HasRows {
			files, names = append(files, file), append(names, part)
		}
	}
	if len(files) == 0 && len(parts) > 0 {
		return nil, ErrEmpty
	}
	if len(files) == 0 {
		return nil, errors.New("is a folder with no data files in it")
	}
	first := files[0]
	for i, other := range files[1:] {
		if other.Format != first.Format {
			return nil, fmt.Errorf("holds files of several formats, such as %s and %s: choose one", names[0], names[i+1])
		}
		first.merge(other, names[0], names[i+1])
	}
	if first.Format == JSON && len(files) > 1 {
		first.Columns = first.asJSON(Options{"mode": "dropmalformed", "multiline": strconv.FormatBool(first.asJSON(nil).Misread != nil)}).Columns
	}
	first.Folder, first.Partitions = true, PartitionColumns(parts)
	if len(parts) > 1 {
		first.note("read from %d of %s, starting with %s", len(files), words.Count(len(parts), "file"), names[0])
	}
	return first, nil
}

// merge adds what a further part file says.
func (f *File) merge(other *File, name, otherName string) {
	f.others = append(f.others, other)
	switch {
	case f.Format == JSON: // Its keys are the union of all.
	case !slices.EqualFunc(f.Columns, other.Columns, func(a, b schema.Column) bool { return a.Name == b.Name }):
		f.note("%s has other columns than %s, which decides", otherName, name)
		f.caution()
	case f.Format == CSV:
		for i, column := range other.Columns {
			// A column with no value so far says nothing of its type.
			switch {
			case f.guesses[i].values == 0:
				f.Columns[i].Type, f.guesses[i] = column.Type, other.guesses[i]
			case other.guesses[i].values > 0:
				f.Columns[i].Type = wider(f.Columns[i].Type, column.Type)
			}
		}
	}
}

// wider is the type that holds the values of two inferred types.
func wider(a, b schema.Type) schema.Type {
	if ladder[a.Kind] > ladder[b.Kind] {
		a, b = b, a
	}
	both := guess{kind: a.Kind, digits: a.Precision}
	both.widen(b.Kind, b.Precision)
	return both.result()
}

// Parts are the columns of each file of a folder of Parquet or ORC that was read.
func (f *File) Parts() (parts [][]schema.Column) {
	if f.Folder && (f.Format == Parquet || f.Format == ORC) {
		for _, part := range append([]*File{f}, f.others...) {
			parts = append(parts, part.Columns)
		}
	}
	return parts
}

// mergedColumns are those of all the parts that were read, as mergeSchema gives them.
func (f *File) mergedColumns() []schema.Column {
	columns := f.Columns
	for _, other := range f.others {
		columns = WithPartitions(columns, other.Columns)
	}
	return columns
}

// PartitionColumns reads columns out of paths such as year=2024/city=Oslo/part-0.
func PartitionColumns(parts []string) []schema.Column {
	var names []string
	var guesses []guess
	values := spelling{null: "__HIVE_DEFAULT_PARTITION__"}
	for _, part := range parts {
		for segment := range strings.SplitSeq(path.Dir(part), "/") {
			name, value, ok := strings.Cut(segment, "=")
			if !ok || name == "" {
				continue
			}
			name, value = unescape(name), unescape(value)
			at := slices.Index(names, name)
			if at < 0 {
				at, names, guesses = len(names), append(names, name), append(guesses, guess{})
			}
			guesses[at].add(value, 0, &values)
			if guesses[at].kind == schema.Boolean || guesses[at].kind == schema.Timestamp && len(value) < len("2020-01-01 00:00:00") {
				guesses[at].kind = schema.String // Spark is stricter here than in a CSV file.
			}
		}
	}
	return columnsOf(names, guesses, true)
}

func unescape(segment string) string {
	if plain, err := url.PathUnescape(segment); err == nil {
		return plain
	}
	return segment
}
