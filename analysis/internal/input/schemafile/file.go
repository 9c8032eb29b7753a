// Package schemafile reads a schema out of a file, a folder or pasted text. It
// knows each form by its content, and never reads more than a bounded sample.
package schemafile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/schema"
)

// The limits.
const (
	// MaxColumns is the most columns that a schema may have.
	MaxColumns = 200_000
	// sampleSize is how much of a text file its types are inferred from.
	sampleSize = 2 << 20
	// maxHead is how much is read where the start alone is that long: a header,
	// a first record, or a description, which is of no use in part.
	maxHead = 32 << 20
	// maxDepth is how deeply types may nest.
	maxDepth = 100
)

// The formats.
const (
	CSV         = "csv"
	JSON        = "json"
	Parquet     = "parquet"
	Avro        = "avro"
	ORC         = "orc"
	XML         = "xml"
	JSONSchema  = "JSON Schema"
	Excel       = "xlsx"
	Delta       = "delta"
	StructJSON  = "StructType"
	PrintSchema = "printSchema"
	DDL         = "ddl"
	NameList    = "list"
	Export      = "catalog"
)

// File is what a file says about columns. It never changes.
type File struct {
	Format string
	// Columns are the columns as they were meant, without Partitions.
	Columns []schema.Column
	// Partitions are the columns that the names of a folder's folders give.
	Partitions []schema.Column
	// Tables are those of a DDL script or of a catalog's export. Columns are then the only table's, unless the file has rows.
	Tables []Table
	// Export says that it is the latter.
	Export bool
	// Created names all tables that the script creates, also those that could not be read.
	Created []string
	// Identities, if any, hold by a column's name one that outlasts a rename.
	Identities map[string]string
	// Illegal are the columns whose types Spark does not read.
	Illegal []Illegal
	// Notes say how the file was read.
	Notes []string
	// Cautions are those of the Notes without which a check could mislead.
	Cautions []string
	// HasRows says that this is data, which a job can get, and no description.
	HasRows bool
	// Folder says that it was read from a folder.
	Folder bool
	// Doubt is set where Columns are no better than a guess. A reader's options
	// may still settle it.
	Doubt error

	sample sample
	layout layout
	// guesses are those behind the types of Columns, for delimited text.
	guesses []guess
	// rows counts those that the guesses have seen.
	rows int
	// others are further part files of the same folder.
	others []*File
	stored *stored
	// readings are by a reader's options, and recoded by its code page.
	readings, recoded sync.Map
}

// Illegal is a column of a Parquet file, and its type in words.
type Illegal struct{ Column, Type string }

// Nanoseconds is the one such type that a setting lets Spark read.
const Nanoseconds = "a timestamp in nanoseconds"

// Table is one table of a DDL script or of an export.
type Table struct {
	Name    string
	Columns []schema.Column
	// Location is the path that it lies over, if that is told.
	Location string
}

// All returns the columns and then the partition columns, as Spark lists them.
func (f *File) All() []schema.Column { return WithPartitions(f.Columns, f.Partitions) }

// WithPartitions appends those partition columns that the data does not have.
func WithPartitions(columns, partitions []schema.Column) []schema.Column {
	all := slices.Clip(columns)
	for _, partition := range partitions {
		if !slices.ContainsFunc(columns, func(c schema.Column) bool { return strings.EqualFold(c.Name, partition.Name) }) {
			all = append(all, partition)
		}
	}
	return all
}

// Unnamed reports whether the columns have no names but their positions.
func (f *File) Unnamed() bool { return f.layout.line > 0 && f.layout.header == headerAbsent }

// Fields are the columns that a program may split the file's lines into, or nil
// if it is not known to have any. A first line that may be prose gives no names.
func (f *File) Fields() []schema.Column {
	switch {
	case len(f.Columns) < 2 || f.Doubt != nil:
		return nil
	case f.layout.header != headerAssumed || !f.HasRows:
		return f.Columns
	}
	fields := slices.Clone(f.Columns)
	for i := range fields {
		fields[i].Name = PositionName(i)
	}
	return fields
}

func (f *File) note(format string, args ...any) {
	f.Notes = append(f.Notes, fmt.Sprintf(format, args...))
}

// caution makes the latest note one that a check repeats.
func (f *File) caution() { f.Cautions = append(f.Cautions, f.Notes[len(f.Notes)-1]) }

// AsList reads a single column of text as names, one a line. It is nil for any other file.
func (f *File) AsList() *File {
	if f.Format != CSV || len(f.Columns) != 1 || !f.HasRows || f.sample.partial || f.Folder {
		return nil
	}
	var names []string
	for row := range f.layout.dialect.records(f.sample.text) {
		names = append(names, row.fields[0])
	}
	return nameList(names)
}

// ErrEmpty is the error for a file with nothing in it.
var ErrEmpty = errors.New("is empty")

var (
	errTooWide = fmt.Errorf("has more than %d columns, which is the limit", MaxColumns)
	errTooDeep = fmt.Errorf("nests its types more than %d deep, which is the limit", maxDepth)
)

// Read reads a file or a folder. The error does not repeat its name.
func Read(name string) (*File, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return readFolder(name)
	}
	return readFile(name)
}

func readFile(name string) (*File, error) {
	file, info, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return read(io.NewSectionReader(file, 0, info.Size()))
}

// Parse reads content that is at hand, such as pasted text.
func Parse(data []byte) (*File, error) {
	return read(io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))))
}

// binaryForm is a format that is known by its first bytes.
type binaryForm struct {
	matches func(head string) bool
	read    func(*io.SectionReader) (*File, error)
}

func starts(magic string) func(string) bool {
	return func(head string) bool { return strings.HasPrefix(head, magic) }
}

func refuse(message string) func(*io.SectionReader) (*File, error) {
	return func(*io.SectionReader) (*File, error) { return nil, errors.New(message) }
}

// contain turns a panic into an error, since the libraries for the binary formats
// trust their input more than we can.
func contain(err *error) {
	if failure := recover(); failure != nil {
		*err = fmt.Errorf("is damaged (%v)", failure)
	}
}

func read(content *io.SectionReader) (file *File, err error) {
	defer contain(&err)
	head := make([]byte, 16)
	n, err := content.ReadAt(head, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, files.Cause(err)
	}
	reader := func(content *io.SectionReader) (*File, error) { return readText(content, content.Size()) }
	if i := slices.IndexFunc(binaryForms, func(form binaryForm) bool { return form.matches(string(head[:n])) }); i >= 0 {
		reader = binaryForms[i].read
	}
	if file, err = reader(content); err != nil {
		return nil, err
	}
	switch {
	case len(file.Columns) > MaxColumns:
		return nil, errTooWide
	case len(file.Columns) == 0 && len(file.Tables) == 0:
		return nil, errors.New("has no columns")
	}
	return file, nil
}

// CopyEnough copies as much of a stream as its schema can be read from: the
// start of a text, or all of a format that keeps its schema at the end. It
// returns io.EOF if that was the whole stream.
func CopyEnough(to io.Writer, from io.Reader) error {
	const maxWhole = 1 << 30
	stream := bufio.NewReader(from)
	limit := int64(maxHead + 1)
	if head, _ := stream.Peek(4); string(head) == "PAR1" || isORC(string(head)) || string(head) == "PK\x03\x04" { // A short stream is text.
		limit = maxWhole
	}
	_, err := io.CopyN(to, stream, limit)
	return err
}

// Holds reports whether the sampled text has some characters, or its names do if it has no rows.
func (f *File) Holds(text string) bool {
	inName := func(c schema.Column) bool { return strings.Contains(c.Name, text) }
	return strings.Contains(f.sample.text, text) || !f.HasRows && (f.layout.dialect.sep == text || slices.ContainsFunc(f.Columns, inName))
}
