package jvm

import (
	"path"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/input/config"
	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/words"
)

// A file, a path, a URL and an open stream are all just their path, as a string.

// openSource is a scala.io.Source, whose mkString is the file's text and not its name.
type openSource struct {
	lib  *library
	path eval.Str
}

func (openSource) TypeName() string { return "Source" }

func (s openSource) Invoke(raw *eval.Call) (eval.Value, bool) {
	c := call{raw, s.lib}
	switch c.Name {
	case "mkString":
		return c.fileText(s.path), true
	case "getLines":
		return c.seq(lines(c.fileText(s.path))), true
	case "bufferedReader", "reader":
		return s.path, true
	case "apply": // the codec
		return s, true
	}
	return nil, false
}

func fileStatics() table {
	fileLines := func(c call) eval.Value { return c.seq(lines(c.fileText(c.text(c.arg(0))))) }
	return table{
		"File Path Paths.get Path.of": func(c call) eval.Value { return c.when(len(c.Args) > 0, c.joinPath(c.Args...)) },
		"URI URL URI.create FileInputStream FileReader InputStreamReader BufferedInputStream Files.newInputStream": func(c call) eval.Value {
			return c.when(len(c.Args) > 0 && c.arg(0).TypeName() == "String", c.arg(0))
		},
		"ClassLoader.getSystemResource ClassLoader.getSystemResourceAsStream Resources.getResource ClassPathResource ResourceUtils.getFile": resource,
		members("Source", "fromFile fromInputStream fromURL fromURI"):                                                                       func(c call) eval.Value { return openSource{c.lib, c.text(c.arg(0))} },
		"Source.fromResource": func(c call) eval.Value { return openSource{c.lib, c.text(resource(c))} },
		"Files.readAllLines Files.lines FileUtils.readLines IOUtils.readLines Resources.readLines": fileLines,
		"Files.readString Files.readAllBytes FileUtils.readFileToString IOUtils.toString Resources.toString": func(c call) eval.Value {
			return c.fileText(c.text(c.arg(0)))
		},
	}
}

func pathMethods() table {
	return table{
		"getPath getAbsolutePath getCanonicalPath getAbsoluteFile getCanonicalFile toAbsolutePath normalize " +
			"toURI toUri toURL toFile toPath getFile toExternalForm openStream getInputStream getURL": receiver,
		"resolve": func(c call) eval.Value { return c.joinPath(c.Recv, c.arg(0)) },
		"close":   nothing,
		"getName getFileName": func(c call) eval.Value {
			s := c.self()
			return s.Slice(strings.LastIndexByte(s.S, '/')+1, len(s.S))
		},
		"getParent getParentFile": func(c call) eval.Value {
			slash := strings.LastIndexByte(c.self().S, '/')
			return c.when(slash > 0, c.self().Slice(0, max(slash, 0)))
		},
	}
}

func (c call) joinPath(segments ...eval.Value) eval.Str {
	var joined eval.Str
	for _, segment := range segments {
		if joined.S != "" && !strings.HasSuffix(joined.S, "/") {
			joined = eval.Concat(joined, eval.Plain("/"))
		}
		joined = eval.Concat(joined, c.text(segment))
	}
	if joined.S == "" {
		return eval.Plain(".")
	}
	return joined
}

// resource gives the path of a file on the class path, or its name if the project has none.
func resource(c call) eval.Value {
	if len(c.Args) != 1 {
		return nil
	}
	name := c.text(c.arg(0))
	name = name.Slice(len(name.S)-len(strings.TrimLeft(strings.TrimPrefix(name.S, "classpath:"), "/")), len(name.S))
	if found := c.findFile(name.S); found != "" && strings.HasSuffix(found, name.S) {
		return eval.Concat(eval.Plain(strings.TrimSuffix(found, name.S)), name)
	}
	return name
}

// findFile finds the project's file that the running code means by a name, or gives "".
func (c call) findFile(name string) string {
	found, _ := config.Locate(c.M.Project.Named, c.M.File().Path, name)
	return found
}

// source reads the project's file at a path that the program gives, or gives nil.
func (c call) source(name eval.Value) *ir.Source {
	if found := c.findFile(c.text(name).S); found != "" {
		return c.M.Project.Read(found)
	}
	return nil
}

// textFiles may hold queries and lists of names. Data must not be read this
// way: its header may be about to change.
var textFiles = words.Of(".sql .hql .ddl .json .txt .list .lst .cols")

// longestText bounds a text file. A longer one is data.
const longestText = 64 << 10

func (c call) fileText(name eval.Str) eval.Str {
	if textFiles[strings.ToLower(path.Ext(name.S))] {
		if source := c.source(name); source != nil && len(source.Text) <= longestText {
			return eval.Literal(source.Text, source.Pos(0, len(source.Text)))
		}
	}
	return eval.HoleFor(c.Unknown("it is read from " + name.Symbolic()))
}
