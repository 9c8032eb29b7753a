package cli

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// testdata/api.txt lists what has been released: exported names with their types, commands and
// options. A line may never go. -update adds the new ones, and so promises them too.
func TestTheReleasedAPIStays(t *testing.T) {
	const path = "testdata/api.txt"
	now := slices.Concat(exportedAPI(t), commandAPI())
	released := strings.FieldsFunc(read(t, path), func(r rune) bool { return r == '\n' })
	if *update {
		released = slices.Compact(slices.Sorted(slices.Values(slices.Concat(released, now))))
		must(t, os.WriteFile(path, []byte(strings.Join(released, "\n")+"\n"), 0o644))
	}
	for _, line := range released {
		if !slices.Contains(now, line) {
			t.Errorf("gone or changed: %s", line)
		}
	}
	for _, line := range now {
		if !slices.Contains(released, line) {
			t.Errorf("new, and promised from now on if you run with -update: %s", line)
		}
	}
}

func commandAPI() (lines []string) {
	root := rootCommand(Env{})
	for _, cmd := range append(root.Commands(), root) {
		if cmd.Hidden {
			continue
		}
		lines = append(lines, "command "+cmd.CommandPath())
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			for kind := range strings.SplitSeq(flag.Value.Type(), "|") {
				lines = append(lines, strings.TrimSpace(fmt.Sprintf("command %s --%s %s %s", cmd.CommandPath(), flag.Name, kind, flag.Shorthand)))
			}
		})
	}
	return lines
}

func exportedAPI(t *testing.T) (lines []string) {
	out, err := exec.Command("go", "list", "-export", "-deps", "-f", "{{.ImportPath}} {{.Export}}", "faultline/...").Output()
	must(t, err)
	archives := map[string]string{}
	for line := range strings.Lines(string(out)) {
		name, archive, _ := strings.Cut(strings.TrimSpace(line), " ")
		archives[name] = archive
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(name string) (io.ReadCloser, error) { return os.Open(archives[name]) })
	for name := range archives {
		if !strings.HasPrefix(name, "faultline/") || strings.Contains(name, "/internal/") {
			continue
		}
		pkg, err := compiled.Import(name)
		must(t, err)
		for _, declared := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(declared); object.Exported() {
				lines = append(lines, describeObject(name+"."+declared, object)...)
			}
		}
	}
	return lines
}

func describeObject(name string, object types.Object) []string {
	switch object := object.(type) {
	case *types.Const:
		return []string{fmt.Sprintf("%s const %s = %s", name, typeText(object.Type()), object.Val())}
	case *types.TypeName:
		return describeType(name, object.Type())
	}
	return []string{name + " " + typeText(object.Type())}
}

// describeType gives a line for each field and method, so that more may be added. An
// interface is one line, since others implement it.
func describeType(name string, typ types.Type) []string {
	lines := []string{name + " type " + typeText(typ.Underlying())}
	if record, ok := typ.Underlying().(*types.Struct); ok {
		lines[0] = name + " type struct"
		for field := range record.Fields() {
			if field.Exported() {
				lines = append(lines, name+"."+field.Name()+" field "+typeText(field.Type()))
			}
		}
	}
	if types.Comparable(typ) {
		lines = append(lines, name+" is comparable")
	}
	for method := range types.NewMethodSet(types.NewPointer(typ)).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+typeText(method.Type()))
		}
	}
	return lines
}

// typeText leaves out the names of a function's parameters, which no caller depends on.
func typeText(typ types.Type) string {
	if signature, ok := typ.(*types.Signature); ok {
		unnamed := func(list *types.Tuple) *types.Tuple {
			var all []*types.Var
			for v := range list.Variables() {
				all = append(all, types.NewParam(token.NoPos, nil, "", v.Type()))
			}
			return types.NewTuple(all...)
		}
		typ = types.NewSignatureType(nil, nil, nil, unnamed(signature.Params()), unnamed(signature.Results()), signature.Variadic())
	}
	return types.TypeString(typ, (*types.Package).Name)
}
