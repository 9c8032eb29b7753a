package schemafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"

	"faultline/analysis/internal/input/files"
	"faultline/analysis/schema"
)

// codePage finds an encoding by a name that Java knows, or returns nil.
func codePage(name string) encoding.Encoding {
	name = strings.ToLower(name)
	if codec, err := ianaindex.IANA.Encoding(name); err == nil && codec != nil {
		return codec
	}
	codec, _ := htmlindex.Get(cmp.Or(javaNames[name], strings.ReplaceAll(name, "_", "-"))) // An unknown name gives nil.
	return codec
}

var javaNames = map[string]string{
	"cp932": "shift_jis", "cp936": "gbk", "ms936": "gbk", "cp949": "euc-kr", "ms949": "euc-kr", "cp950": "big5", "ms950": "big5", "ms874": "windows-874",
}

func (o Options) encoding() string { return cmp.Or(o["encoding"], o["charset"], files.UTF8) }

// Under returns the file in the code page that a reader names. Which one a text that is not
// Unicode has cannot be told from its bytes, so the reader is believed.
func (f *File) Under(options Options) *File {
	name := options.encoding()
	if f.stored == nil || strings.HasPrefix(strings.ToLower(name), "utf") {
		return f
	}
	if cached, ok := f.recoded.Load(name); ok {
		return cached.(*File)
	}
	recoded := f.recode(name)
	for _, part := range f.others {
		if other := part.recode(name); recoded != f && other.Format == recoded.Format {
			recoded.merge(other, "the first part", "another")
		}
	}
	cached, _ := f.recoded.LoadOrStore(name, recoded)
	return cached.(*File)
}

// recode returns f itself if it cannot be read in that code page.
func (f *File) recode(name string) *File {
	codec := codePage(name)
	if codec == nil || f.stored == nil {
		return f
	}
	text, err := codec.NewDecoder().Bytes(f.stored.bytes)
	if err != nil {
		return f
	}
	recoded, err := readSample(sample{string(text), files.Encoding{Name: name}, f.stored.partial})
	if err != nil {
		return f
	}
	recoded.Folder, recoded.Partitions = f.Folder, f.Partitions
	return recoded
}

// garbledName is the first of some names that has a byte which is no UTF-8, or empty.
func garbledName(columns []schema.Column) string {
	if at := slices.IndexFunc(columns, func(c schema.Column) bool { return strings.ContainsRune(c.Name, utf8.RuneError) }); at >= 0 {
		return columns[at].Name
	}
	return ""
}

// doubtGarbledNames is for a text in some code page. Its values do not matter, but its names do.
func (f *File) doubtGarbledNames() {
	if name := garbledName(f.Columns); name != "" && f.Doubt == nil {
		f.Doubt = fmt.Errorf("is not UTF-8, so the name %q cannot be read: save it as UTF-8", name)
	}
}

// stored is the sample of a text that is not UTF-8.
type stored struct {
	bytes   []byte
	partial bool
}
