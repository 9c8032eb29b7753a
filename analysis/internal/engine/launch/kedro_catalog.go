package launch

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/span"
)

// kedroCatalog is the configuration of one Kedro project, in one environment.
type kedroCatalog struct{ datasets, parameters, globals *config.Node }

// kedroConf finds the conf folder nearest to a file, with its slash.
func (s *search) kedroConf(file string) string {
	for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
		if slices.ContainsFunc(s.Paths, func(other string) bool { return strings.HasPrefix(other, folder+"/conf/") }) {
			return folder + "/conf/"
		}
	}
	return "conf/"
}

func (s *search) readKedroCatalog(conf string) *kedroCatalog {
	byEnvironment := map[string][]string{}
	var environments []string
	for _, file := range s.ending(".yml", ".yaml") {
		if environment, _, nested := strings.Cut(strings.TrimPrefix(file, conf), "/"); nested && strings.HasPrefix(file, conf) {
			byEnvironment[environment], environments = append(byEnvironment[environment], file), append(environments, environment)
		}
	}
	chosen := s.choose(environments, "base", span.Span{File: strings.TrimSuffix(conf, "/")})
	read := func(kind string) *config.Node {
		all := &config.Node{Kind: config.Map}
		for _, file := range slices.Concat(byEnvironment["base"], byEnvironment[chosen]) {
			if strings.Contains(file[len(conf):], kind) {
				entries(s.tree(file, s.text(file)), func(key string, value *config.Node) {
					if kind == "globals" {
						value = config.Layered([]*config.Node{value, all.Get(key)})
					}
					all.Put(key, value)
				})
			}
		}
		return all
	}
	return &kedroCatalog{read("catalog"), read("parameters"), read("globals")}
}

// node looks up the datasets of a node.
func (k *kedroCatalog) node(made *kedroNode) *Node {
	node := &Node{key: made.key()}
	for _, p := range made.inputs {
		node.inputs = append(node.inputs, k.port(p, "load_args"))
	}
	for _, p := range made.outputs {
		node.outputs = append(node.outputs, k.port(p, "save_args"))
	}
	return node
}

func (k *kedroCatalog) port(p port, arguments string) port {
	if p.name == "parameters" {
		p.value = k.parameters
	} else if name, isParameter := strings.CutPrefix(p.name, "params:"); isParameter {
		p.value, p.foreign = k.parameters.At(name), true
		if p.value != nil && hasInterpolation(p.value, 0) {
			p.value = k.interpolated(p.value, 0)
		}
	}
	entry, fields := k.entry(p.name)
	if entry == nil {
		return p
	}
	in := scope{fill: func(text string) string { return k.interpolate(fields.Replace(text), k.datasets) }}
	switch kind := strings.ToLower(in.text(entry.Get("type"))); {
	case strings.Contains(kind, "memory"):
	case !strings.Contains(kind, "spark") && !strings.Contains(kind, "databricks") || strings.Contains(kind, "deltatable") || in.text(entry.Get("dataframe_type")) == "pandas":
		p.foreign = true
	case entry.Get("table") != nil:
		parts := []string{in.text(entry.Get("catalog")), in.text(field(entry, "database", "dataset")), in.text(entry.Get("table"))}
		p.table = strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
	default:
		p.path, p.format = in.text(field(entry, "filepath", "path")), cmp.Or(in.text(entry.Get("file_format")), "parquet")
		p.options = in.table(nil, entry.Get(arguments))
	}
	return p
}

var factoryField = lazy.Pattern(`\{\w+\}`)

// entry finds a dataset by its name, or else by the most specific factory, such as "{layer}.orders". fields fills in what the factory has matched.
func (k *kedroCatalog) entry(name string) (entry *config.Node, fields *strings.Replacer) {
	entry, fields = k.datasets.Get(name), strings.NewReplacer()
	best := -1
	if entry != nil {
		return entry, fields
	}
	for i, spelt := range k.datasets.Keys {
		key := spelt.Text
		if start, _, isFactory := strings.Cut(key, "{"); !isFactory || !strings.HasPrefix(name, start) {
			continue
		}
		literals := factoryField().Split(key, -1)
		specificity := len(strings.Join(literals, ""))
		if len(literals) == 1 || specificity <= best || slices.ContainsFunc(literals, func(literal string) bool { return !strings.Contains(name, literal) }) {
			continue
		}
		for j, literal := range literals {
			literals[j] = regexp.QuoteMeta(literal)
		}
		if match := regexp.MustCompile("^" + strings.Join(literals, "(.+?)") + "$").FindStringSubmatch(name); match != nil {
			var pairs []string
			for j, placeholder := range factoryField().FindAllString(key, -1) {
				pairs = append(pairs, "$"+placeholder, "$"+placeholder, placeholder, match[j+1])
			}
			entry, fields, best = k.datasets.Items[i], strings.NewReplacer(pairs...), specificity
		}
	}
	return entry, fields
}

// interpolate resolves OmegaConf's ${key}, ${globals:key} and ${oc.env:NAME,default}.
func (k *kedroCatalog) interpolate(text string, own *config.Node) string {
	return eval.Substitute(text, func(reference string) (string, bool) {
		reference, fallback, _ := strings.Cut(reference, ",")
		key := strings.TrimSpace(strings.TrimPrefix(reference, "globals:"))
		value := cmp.Or(scope{}.text(cmp.Or(own.At(key), k.globals.At(key))), strings.Trim(fallback, ` '"`))
		return value, value != ""
	})
}

// maxNesting bounds the parameters that are looked into.
const maxNesting = 6

func hasInterpolation(n *config.Node, depth int) bool {
	return strings.Contains(n.Text, "${") || depth < maxNesting && slices.ContainsFunc(n.Items, func(item *config.Node) bool { return hasInterpolation(item, depth+1) })
}

// interpolated copies a parameter, with its references resolved or symbolic.
func (k *kedroCatalog) interpolated(n *config.Node, depth int) *config.Node {
	out := *n
	if n.Kind == config.String && strings.Contains(n.Text, "${") {
		out.Kind, out.Spelt = config.Unknown, k.interpolate(n.Text, k.parameters)
	}
	out.Items = slices.Clone(n.Items)
	for i := 0; depth < maxNesting && i < len(n.Items); i++ {
		out.Items[i] = k.interpolated(n.Items[i], depth+1)
	}
	return &out
}
