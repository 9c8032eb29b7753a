package schemafile

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"

	"faultline/analysis/internal/input/files"
)

// deltaLog is the folder that makes a folder a Delta table.
const deltaLog = "_delta_log"

// readDelta takes the schema from the newest commit or checkpoint that has one.
// The data files will not do: they may be older, or use other names.
func readDelta(log string) (*File, error) {
	entries, err := os.ReadDir(log)
	if err != nil {
		return nil, fmt.Errorf("has a %s that cannot be listed: %w", deltaLog, files.Cause(err))
	}
	for _, entry := range slices.Backward(entries) {
		name := entry.Name()
		version, kind, _ := strings.Cut(name, ".")
		find := commitSchema
		switch {
		case !allDigits(version):
			continue
		case strings.HasPrefix(kind, "checkpoint") && strings.HasSuffix(kind, ".parquet"):
			find = checkpointSchema
		case kind != "json" && (!strings.HasPrefix(kind, "checkpoint") || !strings.HasSuffix(kind, ".json")):
			continue
		}
		file, err := readLogFile(filepath.Join(log, name), find)
		if err != nil {
			return nil, fmt.Errorf("holds %s/%s, which %w", deltaLog, name, err)
		}
		if file != nil {
			file.Format, file.HasRows, file.Folder = Delta, true, true
			file.note("the schema is the one in %s/%s", deltaLog, name)
			return file, nil
		}
	}
	return nil, errors.New("is a Delta table whose log holds no schema")
}

func readLogFile(name string, find func(*io.SectionReader) (string, error)) (file *File, err error) {
	defer contain(&err)
	content, info, err := files.Open(name)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	text, err := find(io.NewSectionReader(content, 0, info.Size()))
	if err != nil || text == "" {
		return nil, err
	}
	return parseStructJSON(text)
}

func commitSchema(content *io.SectionReader) (string, error) {
	lines := bufio.NewScanner(content)
	lines.Buffer(nil, maxHead)
	for lines.Scan() {
		if !bytes.Contains(lines.Bytes(), []byte(`"metaData"`)) {
			continue
		}
		var action struct{ MetaData struct{ SchemaString string } }
		if err := json.Unmarshal(lines.Bytes(), &action); err != nil {
			return "", damaged(err)
		}
		if action.MetaData.SchemaString != "" {
			return action.MetaData.SchemaString, nil
		}
	}
	if err := lines.Err(); err != nil {
		return "", damaged(err)
	}
	return "", nil
}

// checkpointSchema reads one column of a checkpoint, in which one row has a value.
func checkpointSchema(content *io.SectionReader) (string, error) {
	checkpoint, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return "", damaged(err)
	}
	leaf, ok := checkpoint.Schema().Lookup("metaData", "schemaString")
	if !ok {
		return "", nil
	}
	for _, group := range checkpoint.RowGroups() {
		if text, err := firstValue(group.ColumnChunks()[leaf.ColumnIndex]); text != "" || err != nil {
			return text, err
		}
	}
	return "", nil
}

func firstValue(chunk parquet.ColumnChunk) (string, error) {
	values := parquet.NewColumnChunkValueReader(chunk)
	defer values.Close()
	batch := make([]parquet.Value, 1024)
	for {
		n, err := values.ReadValues(batch)
		if i := slices.IndexFunc(batch[:n], func(v parquet.Value) bool { return !v.IsNull() }); i >= 0 {
			return string(batch[i].ByteArray()), nil
		}
		if errors.Is(err, io.EOF) {
			return "", nil
		}
		if err != nil {
			return "", damaged(err)
		}
	}
}
