package pylib

import (
	"path"
	"strings"

	"faultline/analysis/internal/eval"
)

// resourceFunctions open the files that lie in one of the project's packages.
var resourceFunctions = func() map[string]function {
	located := func(c *eval.Call) eval.Value { return pathOf(resourceName(c)) }
	opened := func(c *eval.Call) eval.Value { return openFile(c, resourceName(c), nil) }
	read := func(c *eval.Call) eval.Value { return openFile(c, resourceName(c), nil).text }
	all := map[string]function{
		"pkg_resources.resource_filename": func(c *eval.Call) eval.Value { return resourceName(c) },
		"pkg_resources.resource_stream":   opened,
		"pkg_resources.resource_string":   read,
		"pkgutil.get_data":                read,
	}
	for name, do := range map[string]function{
		"files": located, "path": located, "as_file": first, "open_text": opened, "open_binary": opened, "read_text": read, "read_binary": read,
	} {
		all["importlib.resources."+name], all["importlib_resources."+name] = do, do
	}
	return all
}()

// resourceName joins the folder of the package in the first argument with the name in the second, if there is one.
func resourceName(c *eval.Call) eval.Str {
	var folder eval.Str
	switch anchor := c.Arg(0, "package", "anchor").(type) {
	case *eval.Module:
		folder = eval.Plain(path.Dir(anchor.File.Path))
	case *eval.Ref: // A folder with no __init__.py
		folder = eval.Plain(strings.ReplaceAll(anchor.Path, ".", "/"))
	case eval.Str:
		if folder = anchor.Derive(strings.ReplaceAll(anchor.S, ".", "/")); anchor.S == "__main__" {
			folder = eval.Plain(path.Dir(c.M.File().Path))
		}
	default:
		folder = eval.Plain(path.Dir(c.M.File().Path))
	}
	if name := c.Arg(1, "resource", "resource_name"); name != nil {
		return joinPaths(c, []eval.Value{folder, name})
	}
	return folder
}
