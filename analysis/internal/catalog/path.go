package catalog

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
)

var (
	// symbol is a part of a path that only run time knows.
	symbol = lazy.Pattern(`\$\{(?:[^{}]|\{[^{}]*\})*\}|[\w.]*\b(?:args|argv)[\[(][^\])]*[\])]`)
	scheme = lazy.Pattern(`^([a-zA-Z][a-zA-Z0-9+.-]+):(//[^/]*)?(/|$)`)
)

// sameStores are the schemes that name one store in several ways.
var sameStores = map[string]string{"s3a": "s3", "s3n": "s3", "abfss": "abfs", "wasbs": "wasb"}

// address is a path, taken apart.
type address struct {
	// store is "s3://bucket", "dbfs:" or the like, and empty for a local path.
	store string
	// path is clean, with forward slashes.
	path string
}

func (a address) String() string { return a.store + a.path }

func (a address) relative() bool {
	return a.store == "" && !strings.HasPrefix(a.path, "/") && !strings.HasPrefix(a.path, "~") &&
		(len(a.path) < 2 || a.path[1] != ':')
}

// parseAddress gives one spelling to each of the ways of writing a path. One
// that lies in the project becomes relative to it.
func parseAddress(written, root string) address {
	text := strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")
	text = strings.TrimPrefix(text, "classpath:")
	var a address
	if match := schemeOf(text); match != nil {
		name := words.Fold(match[1])
		a.store, text = cmp.Or(sameStores[name], name)+":"+match[2], "/"+text[len(match[0]):]
		if name == "file" {
			a.store, text = "", localPath(match[2], text)
		}
	} else if rest, ok := strings.CutPrefix(text, "/dbfs/"); ok {
		a.store, text = "dbfs:", "/"+rest
	}
	a.store = strings.TrimSuffix(a.store, "//")
	a.path = path.Clean(strings.TrimPrefix(text, "file:"))
	if inside, ok := strings.CutPrefix(a.path, filepath.ToSlash(root)+"/"); ok && a.store == "" && root != "" {
		a.path = inside
	}
	return a
}

func schemeOf(text string) []string {
	if !strings.Contains(text, ":") {
		return nil
	}
	return scheme().FindStringSubmatch(text)
}

// localPath reads file:///C:/x, and file://${dir}/x with its start in the host's place.
func localPath(host, rest string) string {
	if plain, err := url.PathUnescape(rest); err == nil {
		rest = plain
	}
	if host = strings.TrimPrefix(host, "//"); host != "" && host != "localhost" {
		return host + rest
	}
	if len(rest) > 2 && rest[2] == ':' {
		return rest[1:]
	}
	return rest
}

// unsymbolic puts a filler in the place of each symbol.
func unsymbolic(text, filler string) string {
	if !strings.ContainsAny(text, "$[(") {
		return text
	}
	return symbol().ReplaceAllString(text, filler)
}

// nameless reports whether nothing is known of a path but its ending.
func nameless(text string) bool {
	rest := unsymbolic(text, "")
	return text == "." || rest != text && strings.Trim(strings.TrimSuffix(rest, path.Ext(rest)), "/*_-") == ""
}

// TableID is the id of a table: its name as Spark's catalog keeps it.
func TableID(name string) string {
	id := words.Fold(strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(name), "`", ""), `"`, ""))
	for _, prefix := range []string{"spark_catalog.", "hive_metastore.", "default."} {
		id = strings.TrimPrefix(id, prefix)
	}
	return id
}

// FolderID is the id of a folder in a store, such as a table's location.
func FolderID(location string) string { return parseAddress(location, "").String() }

// pathID spells a path as an id, without a look at any file: what a job writes
// has the same id whether or not an earlier run has left it behind.
func (f *Files) pathID(written, job string) string {
	if inner := strings.TrimSuffix(strings.TrimPrefix(written, "${"), "}"); inner != written && unsymbolic(inner, "") == "" {
		written = inner // ${args[0]} is plain enough without its braces.
	}
	a := parseAddress(written, f.tree.Root)
	switch {
	case nameless(a.String()):
		name := a.String()
		if name == "." {
			name = "${path}"
		}
		if f.severalJobs && job != "" {
			return job + ":" + name
		}
		return name
	case a.relative() && strings.HasPrefix(a.path, "../"):
		return path.Join(path.Dir(job), a.path)
	}
	return a.String()
}

// linkID is the id under which a writer and its readers meet. They may differ in
// how they spell the default file system, and a reader may ask for out/*.csv.
func (f *Files) linkID(written, job string) string {
	id := f.pathID(written, job)
	for _, store := range []string{"dbfs:/", "hdfs:/"} {
		if rest, ok := strings.CutPrefix(id, store); ok && !strings.HasPrefix(rest, "/") {
			id = "/" + rest
		}
	}
	for {
		slash := strings.LastIndex(id, "/")
		if name := id[slash+1:]; slash <= 0 || !strings.HasPrefix(name, "*") && !strings.HasPrefix(name, "part-") && !strings.HasPrefix(name, "part*") {
			return id
		}
		id = id[:slash]
	}
}
