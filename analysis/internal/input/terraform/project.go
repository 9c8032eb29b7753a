// Package terraform works out the attributes of a configuration's resources, as far as its own
// files decide them. What only an apply would tell stays in a string as ${name}.
package terraform

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
	"faultline/analysis/span"
)

// Project is all of a project's modules. It serves one goroutine.
type Project struct {
	// Problems are the files that are no valid HCL.
	Problems []lineage.Problem

	modules map[string]*module
	sources map[string]*ir.Source
	paths   []string
	read    func(path string) string
}

// module is the .tf files of one folder.
type module struct {
	folder string
	// blocks are by their addresses: var.name, output.name, module.name, data.kind.name or kind.name.
	blocks map[string]*hclsyntax.Block
	// order lists the addresses of the resources and the module calls.
	order  []string
	locals map[string]hcl.Expression
	text   string
}

// Parse takes the .tf files by their paths. paths are all of the project's, and read gives the text of one.
func Parse(texts map[string]string, paths []string, read func(path string) string) *Project {
	p := &Project{modules: map[string]*module{}, sources: map[string]*ir.Source{}, paths: paths, read: read}
	for _, file := range slices.Sorted(maps.Keys(texts)) {
		folder := path.Dir(file)
		if p.modules[folder] == nil {
			p.modules[folder] = &module{folder: folder, blocks: map[string]*hclsyntax.Block{}, locals: map[string]hcl.Expression{}}
		}
		p.modules[folder].text += texts[file]
		for _, block := range p.parse(file, texts[file]).Blocks {
			p.modules[folder].add(block)
		}
	}
	return p
}

// maxNesting bounds the brackets that are open at once, which the parser follows by recursion.
const maxNesting = 200

func tooDeep(text string) bool {
	depth := 0
	for _, r := range text {
		if strings.ContainsRune("([{", r) {
			depth++
		} else if strings.ContainsRune(")]}", r) {
			depth--
		}
		if depth > maxNesting {
			return true
		}
	}
	return false
}

func (p *Project) parse(file, text string) *hclsyntax.Body {
	cause := "its brackets are nested too deeply"
	if !tooDeep(text) {
		parsed, problems := hclsyntax.ParseConfig([]byte(text), file, hcl.InitialPos)
		if body, ok := parsed.Body.(*hclsyntax.Body); ok && !problems.HasErrors() {
			p.sources[file] = ir.NewSource(file, text)
			keepSymbols(body, text)
			return body
		}
		cause = strings.TrimPrefix(problems.Errs()[0].Error(), file+":")
	}
	p.Problems = append(p.Problems, lineage.Problem{At: span.Span{File: file}, Message: "is not valid HCL: " + cause})
	return &hclsyntax.Body{}
}

func (m *module) add(block *hclsyntax.Block) {
	address := strings.Join(block.Labels, ".")
	switch block.Type {
	case "locals":
		for name, attribute := range block.Body.Attributes {
			m.locals[name] = attribute.Expr
		}
	case "variable":
		m.blocks["var."+address] = block
	case "output", "data":
		m.blocks[block.Type+"."+address] = block
	case "module", "resource":
		if block.Type == "module" {
			address = "module." + address
		}
		if len(block.Labels) > 0 {
			m.blocks[address], m.order = block, append(m.order, address)
		}
	}
}

// called is the project's module that a block calls, or nil.
func (p *Project) called(from *module, block *hclsyntax.Block) *module {
	attribute := block.Body.Attributes["source"]
	if block.Type != "module" || attribute == nil {
		return nil
	}
	if source, _ := attribute.Expr.Value(nil); source.Type() == cty.String && source.IsKnown() && !source.IsNull() && strings.HasPrefix(source.AsString(), ".") {
		return p.modules[path.Join(from.folder, source.AsString())]
	}
	return nil
}

// reached lists a module and all that it calls.
func (p *Project) reached(from *module) []*module {
	all := []*module{from}
	for i := 0; i < len(all); i++ {
		for _, address := range all[i].order {
			if inner := p.called(all[i], all[i].blocks[address]); inner != nil && !slices.Contains(all, inner) {
				all = append(all, inner)
			}
		}
	}
	return all
}

// has reports whether a module, or one that it calls, has a resource of a wanted kind.
func (p *Project) has(m *module, wanted func(kind string) bool) bool {
	return slices.ContainsFunc(p.reached(m), func(m *module) bool {
		return slices.ContainsFunc(m.order, func(address string) bool { return wanted(m.blocks[address].Labels[0]) })
	})
}

// IsModule reports whether a folder has .tf files.
func (p *Project) IsModule(folder string) bool { return p.modules[folder] != nil }

// Roots lists the folders of the modules that no other calls, and that lead to a resource of a wanted kind.
func (p *Project) Roots(wanted func(kind string) bool) []string {
	called := map[*module]bool{}
	for _, m := range p.modules {
		for _, inner := range p.reached(m)[1:] {
			called[inner] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.modules)), func(folder string) bool {
		return called[p.modules[folder]] || !p.has(p.modules[folder], wanted)
	})
}

var workspaceTest = lazy.Pattern(`workspace\w*\s*[!=]=\s*"([\w-]+)"`)

// Workspaces lists the names that a root module compares its workspace with, and says whether it uses that at all.
func (p *Project) Workspaces(root string) (names []string, used bool) {
	for _, m := range p.reached(p.modules[root]) {
		used = used || strings.Contains(m.text, "terraform.workspace")
		for _, match := range workspaceTest().FindAllStringSubmatch(m.text, -1) {
			names = append(names, match[1])
		}
	}
	return names, used
}
