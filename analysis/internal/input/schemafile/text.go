package schemafile

import (
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/zstd"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/internal/lazy"
)

// sample is the start of a text file.
type sample struct {
	text     string
	encoding files.Encoding
	// partial says that the file goes on.
	partial bool
}

// lines is the text without a last line that the sample cuts short.
func (s sample) lines() string {
	if end := strings.LastIndexAny(s.text, "\r\n"); s.partial && end >= 0 {
		return s.text[:end+1]
	}
	return s.text
}

// head is enough of the text to tell its form by, so that no pattern runs over all of a long one.
func (s sample) head() string {
	text := strings.TrimLeft(s.text, " \t\r\n")
	return text[:min(len(text), 1<<14)]
}

// errNeedMore asks for a longer sample.
var errNeedMore = fmt.Errorf("has a header, a first record or a description of more than %d MB, which is the limit", maxHead>>20)

// readText tries a short sample, and a long one only if a form asks for it. So
// neither a huge file nor a compression bomb costs more than maxHead. size is a
// guess at the stream's.
func readText(stream io.Reader, size int64) (*File, error) {
	data := bytes.NewBuffer(make([]byte, 0, min(size, sampleSize)+1+bytes.MinRead))
	for _, limit := range []int{sampleSize, maxHead} {
		if _, err := data.ReadFrom(io.LimitReader(stream, int64(limit+1-data.Len()))); err != nil {
			return nil, damaged(files.Cause(err))
		}
		text, encoding, err := files.Decode(data.Bytes())
		if err != nil {
			return nil, fmt.Errorf("%w, and is not Parquet, Avro, .xlsx or gzip", err)
		}
		s := sample{text, encoding, data.Len() > limit}
		inCodePage := !utf8.ValidString(s.lines())
		if inCodePage {
			s.text = string([]rune(text)) // As Spark does, each byte that is no UTF-8 becomes U+FFFD.
		}
		file, err := readSample(s)
		if err == nil && inCodePage {
			file.stored = &stored{data.Bytes(), s.partial}
			file.doubtGarbledNames()
		}
		if !errors.Is(err, errNeedMore) {
			return file, err
		}
	}
	return nil, errNeedMore
}

func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("is truncated")
	}
	return fmt.Errorf("cannot be read: %w", err)
}

var leadingComments = lazy.Pattern(`^(\s*(//|#).*\n)+`)

// uncommented blanks the comment lines at the start of a text.
func uncommented(text string) string {
	comments := leadingComments().FindString(text[:min(len(text), 1<<14)])
	return strings.Repeat("\n", strings.Count(comments, "\n")) + text[len(comments):]
}

func readSample(s sample) (*File, error) {
	s.text = unwrap(s.text)
	if strings.TrimSpace(s.text) == "" {
		if s.partial {
			return nil, errNeedMore
		}
		return nil, ErrEmpty
	}
	if strings.HasPrefix(s.text, "version https://git-lfs.") {
		return nil, errors.New("is a Git LFS pointer, not the data: run `git lfs pull`")
	}
	for _, form := range textForms {
		file, err := form(s)
		if err != nil {
			return nil, err
		}
		if file == nil {
			continue
		}
		if s.encoding.Name != files.UTF8 {
			file.note("the text is encoded as %s", s.encoding.Name)
		}
		if file.HasRows || file.Doubt != nil {
			file.sample = s
		}
		return file, file.addInformationSchema(s)
	}
	return nil, ErrEmpty
}

func readBzip2(content *io.SectionReader) (*File, error) { return readPacked(bzip2.NewReader(content)) }

func readGzip(content *io.SectionReader) (*File, error) {
	stream, err := gzip.NewReader(content)
	if err != nil {
		return nil, damaged(err)
	}
	return readPacked(stream)
}

func readZstd(content *io.SectionReader) (*File, error) {
	stream, err := zstd.NewReader(content, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(4*maxHead))
	if err != nil {
		return nil, damaged(err)
	}
	defer stream.Close()
	return readPacked(stream)
}

func readPacked(stream io.Reader) (*File, error) {
	file, err := readText(stream, 0)
	if errors.Is(err, files.ErrBinary) {
		return nil, errors.New("is compressed, and what it holds is no text: unpack it")
	}
	return file, err
}
