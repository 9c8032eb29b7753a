package settings

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/BurntSushi/toml"
)

// update edits the text itself, since encoding it anew would lose its comments.
func update(text string, sources map[string]Source, obsolete []string) (string, error) {
	plain := strings.ReplaceAll(text, "\r\n", "\n")
	want, err := Parse(plain)
	if err != nil {
		return "", err
	}
	if want.Sources == nil {
		want.Sources = map[string]Source{}
	}
	var out strings.Builder
	if want.Version == 0 {
		want.Version = version
		fmt.Fprintf(&out, "version = %d\n", version)
	}
	pending := maps.Clone(sources)
	for _, section := range sections(plain) {
		id := sourceOf(section[0])
		source, renewed := pending[id]
		delete(pending, id)
		switch {
		case renewed && !reflect.DeepEqual(source, want.Sources[id]):
			section = rewrite(section, source)
		case slices.Contains(obsolete, id):
			delete(want.Sources, id)
			section = slices.DeleteFunc(section, func(line string) bool { return !isComment(line) })
		}
		writeLines(&out, section)
	}
	for _, id := range slices.Sorted(maps.Keys(pending)) {
		writeLines(&out, append([]string{"", "[sources." + quote(id) + "]"}, lines(pending[id])...))
	}
	maps.Copy(want.Sources, sources)
	got, err := Parse(out.String())
	if err != nil || fmt.Sprint(*got) != fmt.Sprint(*want) {
		return "", fmt.Errorf(`%s cannot be updated as it is laid out: give each source a table of its own, [sources."ID"]`, Name)
	}
	if plain != text {
		return strings.ReplaceAll(out.String(), "\n", "\r\n"), nil
	}
	return out.String(), nil
}

func writeLines(out *strings.Builder, lines []string) {
	for _, line := range lines {
		out.WriteString(line + "\n")
	}
}

// sections splits a text at the headers of its tables. A bracket at the start of
// a line is a header only if what precedes it is complete.
func sections(text string) (all [][]string) {
	var current []string
	for line := range strings.Lines(text) {
		if strings.HasPrefix(strings.TrimSpace(line), "[") && len(current) > 0 {
			if _, err := toml.Decode(strings.Join(current, "\n"), &struct{}{}); err == nil {
				all, current = append(all, current), nil
			}
		}
		current = append(current, strings.TrimSuffix(line, "\n"))
	}
	if len(current) > 0 {
		all = append(all, current)
	}
	return all
}

// sourceOf returns the id in a header such as [sources."a.csv"], or nothing.
func sourceOf(header string) string {
	meta, err := toml.Decode(header, &struct{}{})
	if keys := meta.Keys(); err == nil && strings.HasPrefix(strings.TrimSpace(header), "[") && len(keys) > 0 {
		if key := keys[len(keys)-1]; len(key) == 2 && strings.EqualFold(key[0], "sources") {
			return key[1]
		}
	}
	return ""
}

func isComment(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "#") }

// rewrite gives a source's table new content. A comment beside a line that stays
// is kept there, and any other comes to stand below the header.
func rewrite(section []string, source Source) []string {
	end := len(section)
	for end > 1 && (isComment(section[end-1]) || strings.TrimSpace(section[end-1]) == "") {
		end--
	}
	body := lines(source)
	rewritten := []string{section[0]}
	for _, line := range section[1:end] {
		code, comment := cutComment(line)
		if comment == "" {
			continue
		}
		if i := slices.Index(body, code); i >= 0 {
			body[i] = line
		} else {
			rewritten = append(rewritten, comment)
		}
	}
	return slices.Concat(rewritten, body, section[end:])
}

func cutComment(line string) (code, comment string) {
	var quote byte
	for i := 0; i < len(line); i++ {
		switch c := line[i]; {
		case c == '\\' && quote == '"':
			i++
		case c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote == 0 && c == '#':
			return strings.TrimRight(line[:i], " \t"), line[i:]
		}
	}
	return line, ""
}

// lines writes a column a line, so that a change shows as one line of a diff.
func lines(source Source) (body []string) {
	for _, setting := range [][2]string{{"file", source.File}, {"script", source.Script}} {
		if setting[1] != "" {
			body = append(body, setting[0]+" = "+quote(setting[1]))
		}
	}
	list := func(key string, columns []Column) {
		if len(columns) == 0 {
			return
		}
		body = append(body, key+" = [")
		for _, column := range columns {
			line := "  { name = " + quote(column.Name)
			if column.Type != "" {
				line += ", type = " + quote(column.Type)
			}
			body = append(body, line+" },")
		}
		body = append(body, "]")
	}
	list("columns", source.Columns)
	list("partitions", source.Partitions)
	return body
}

// quote writes a TOML string, with what would be invisible escaped.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r):
			out.WriteRune(r)
		case r > 0xffff:
			fmt.Fprintf(&out, `\U%08X`, r)
		default:
			fmt.Fprintf(&out, `\u%04X`, r)
		}
	}
	return `"` + out.String() + `"`
}
