package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// tomlToken matches a comment, a key with its sign, or a string.
var tomlToken = lazy.Pattern(`#.*|["']?([\w-]+)["']?[ \t]*=|"""(?s:(.*?))"""|'''(?s:(.*?))'''|"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'`)

type tomlReader struct {
	src   *ir.Source
	order map[string]int
	// places are where each string is written under each key, in order. The library reports none.
	places map[[2]string][]int
}

func readTOML(src *ir.Source) (*Node, error) {
	var root map[string]any
	meta, err := toml.Decode(src.Text, &root)
	if err != nil {
		return nil, err
	}
	r := tomlReader{src: src, order: map[string]int{}, places: map[[2]string][]int{}}
	for i, key := range slices.Backward(meta.Keys()) {
		for length := range len(key) {
			r.order[strings.Join(key[:length+1], "\x00")+"\x00"] = i
		}
	}
	key := ""
	for _, m := range tomlToken().FindAllStringSubmatchIndex(src.Text, -1) {
		for group := 1; 2*group < len(m); group++ {
			if start, end := m[2*group], m[2*group+1]; start >= 0 && group == 1 {
				key = src.Text[start:end]
			} else if start >= 0 {
				under := [2]string{key, src.Text[start:end]}
				r.places[under] = append(r.places[under], start)
			}
		}
	}
	return r.node(root, "", ""), nil
}

func (r tomlReader) node(value any, path, key string) *Node {
	out := &Node{Pos: r.src.Pos(0, 0), Kind: String}
	switch v := value.(type) {
	case map[string]any:
		out.Kind = Map
		for _, name := range slices.SortedFunc(maps.Keys(v), func(a, b string) int {
			return cmp.Or(r.order[path+a+"\x00"]-r.order[path+b+"\x00"], strings.Compare(a, b))
		}) {
			out.set(&Node{Pos: out.Pos, Kind: String, Text: name}, r.node(v[name], path+name+"\x00", name))
		}
	case []map[string]any:
		out.Kind, out.Items = List, tomlItems(r, v, path, key)
	case []any:
		out.Kind, out.Items = List, tomlItems(r, v, path, key)
	case string:
		out.Text = v
		if under := [2]string{key, v}; len(r.places[under]) > 0 {
			out, r.places[under] = textAt(r.src, r.places[under][0], v), r.places[under][1:]
		}
	case bool:
		out.Kind, out.Text = Bool, strconv.FormatBool(v)
	case int64:
		out.Kind, out.Text = Number, strconv.FormatInt(v, 10)
	case float64:
		out.Kind, out.Text = Number, decimal(v)
	default:
		out.Kind, out.Text = Unknown, fmt.Sprintf("%s is a date or a time", key)
	}
	return out
}

func tomlItems[T any](r tomlReader, values []T, path, key string) []*Node {
	items := make([]*Node, len(values))
	for i, value := range values {
		items[i] = r.node(value, path, key)
	}
	return items
}
