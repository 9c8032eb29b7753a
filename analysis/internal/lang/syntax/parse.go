// Package syntax parses source text with tree-sitter into a plain Go tree.
package syntax

// #include <stdlib.h>
// #include "flatten.h"
import "C"

import (
	"errors"
	"math"
	"strings"
	"sync"
	"time"
	"unsafe"

	// These hold the C code that flatten.c calls.
	sitter "github.com/smacker/go-tree-sitter"
	_ "github.com/smacker/go-tree-sitter/java"
	_ "github.com/smacker/go-tree-sitter/python"
	_ "github.com/smacker/go-tree-sitter/scala"

	"faultline/analysis/internal/lang/ir"
)

// A parse that error recovery has made hopeless ends after timeLimit, and timePerByte
// for each byte. Tree-sitter offers no count of its work to bound instead.
const timeLimit, timePerByte = 10 * time.Second, 10 * time.Microsecond

// maxRereading bounds what rereading gives.
const maxRereading = 200_000_000

// ErrLimit says that a text was given up as a whole.
var ErrLimit = errors.New("the file is too large or too tangled to parse")

// Grammar is a language that can be parsed.
type Grammar struct {
	language *C.TSLanguage
	names    func() (kinds, fields []string)
}

// The grammars. Scala's comments and strings are blanked before it is parsed.
var (
	Java   = newGrammar(C.tree_sitter_java())
	Python = newGrammar(C.tree_sitter_python())
	Scala  = newGrammar(C.tree_sitter_scala())
)

func newGrammar(language *C.TSLanguage) *Grammar {
	return &Grammar{language, sync.OnceValues(func() (kinds, fields []string) {
		kinds = make([]string, C.ts_language_symbol_count(language))
		for i := range kinds {
			kinds[i] = C.GoString(C.ts_language_symbol_name(language, C.uint16_t(i)))
		}
		fields = make([]string, C.ts_language_field_count(language)+1)
		for i := 1; i < len(fields); i++ {
			fields[i] = C.GoString(C.ts_language_field_name_for_id(language, C.uint16_t(i)))
		}
		return kinds, fields
	})}
}

// An upgrade that changes TSNode, which flatten.h copies, must not compile. The module's Node is one and a pointer.
var _ = [1]struct{}{}[unsafe.Sizeof(sitter.Node{})-unsafe.Sizeof(C.TSNode{})-unsafe.Sizeof(uintptr(0))]

// cursorSize is that of the copy of TSTreeCursor, which only reflection can compare.
const cursorSize = unsafe.Sizeof(C.TSTreeCursor{})

// Parse parses text. A syntax error is no error here: see Tree.Errors. It may
// be called from several goroutines.
func (g *Grammar) Parse(text string) (*Tree, error) {
	if len(text) > math.MaxInt32 || g == Scala && rereading(text) > maxRereading {
		return nil, ErrLimit
	}
	var count C.uint32_t
	flat := C.flatten(g.language, (*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.uint32_t(len(text)),
		C.uint64_t((timeLimit + time.Duration(len(text))*timePerByte).Microseconds()), ir.MaxDepth, &count)
	if flat == nil {
		return nil, ErrLimit
	}
	defer C.free(unsafe.Pointer(flat))
	return g.build(unsafe.Slice(flat, count)), nil
}

// rereading estimates the bytes that Scala's scanner goes through to find the
// columns of its tokens: it starts again at the start of the line for each.
func rereading(text string) (bytes int64) {
	const short = 1000
	for line := range strings.Lines(text) {
		quoted := false
		for i := 0; i < len(line) && len(line) > short; i++ {
			switch b := line[i]; {
			case b == '\\':
				i++
			case b == '"':
				quoted = !quoted
			case !quoted && (b < '0' || b > '9') && (b|0x20 < 'a' || b|0x20 > 'z'):
				bytes += int64(i)
			}
		}
	}
	return bytes
}

// build makes a tree of its nodes in preorder. All lists of children lie in one block.
func (g *Grammar) build(flat []C.FlatNode) *Tree {
	kinds, fields := g.names()
	tree := newTree(len(flat))
	nodes, links, sizes := tree.nodes, tree.links, make([]struct{ children, tokens int32 }, len(flat))
	for i := range flat[1:] {
		if f := &flat[i+1]; f.named {
			sizes[f.parent].children++
		} else {
			sizes[f.parent].tokens++
		}
	}
	reserve := func(size int32) (list []*Node) {
		list, links = links[:0:size], links[size:]
		return list
	}
	for i := range flat {
		f, node := &flat[i], &nodes[i]
		node.Kind, node.Role = Error, fields[f.field]
		if int(f.symbol) < len(kinds) && !f.cut {
			node.Kind = kinds[f.symbol]
		}
		node.Start, node.End, node.Missing = int(f.start), int(f.end), bool(f.missing)
		// In Scala's grammar it is a hidden token below that is marked.
		node.Missing = node.Missing || f.start == f.end && strings.HasSuffix(node.Kind, "identifier")
		node.Children, node.Tokens = reserve(sizes[i].children), reserve(sizes[i].tokens)
		if i > 0 {
			nodes[f.parent].adopt(node, bool(f.named))
		}
		if node.Kind == Error || node.Missing {
			tree.report(node, bool(f.cut))
			for at := int32(i); at >= 0 && !nodes[at].HasError; at = int32(flat[at].parent) {
				nodes[at].HasError = true
			}
		}
	}
	return tree
}
