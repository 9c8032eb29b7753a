package java

import (
	"sync"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/jvm"
)

var library = sync.OnceValue(func() eval.Language { return jvm.NewLibrary(jvm.Java) })

// Library gives Java's strings, collections, files and configuration to the evaluator.
func Library() eval.Language { return library() }
