package jvm

import "faultline/analysis/internal/eval"

// futureStatics run at once what would run later or on another thread. A future
// is then an Option that holds its result.
func futureStatics() table {
	return table{
		"Future Future.successful CompletableFuture.completedFuture": func(c call) eval.Value { return c.some(c.arg(0)) },
		"CompletableFuture.supplyAsync CompletableFuture.runAsync":   func(c call) eval.Value { return c.some(c.run(c.arg(0))) },
		"Await.result": func(c call) eval.Value {
			return c.when(c.arg(0).TypeName() == "Option", shifted("get")(c.on(null, c.arg(0))))
		},
		"Future.sequence": func(c call) eval.Value {
			return c.some(c.Invoke(c.arg(0), "flatten"))
		},
		"Using.resource": func(c call) eval.Value {
			return c.curried(func(next call) eval.Value { return next.run(next.arg(0), c.Args...) })
		},
		"Function.chain": func(c call) eval.Value {
			apply := c.curried(func(step call) eval.Value { return step.run(step.arg(1), step.arg(0)) })
			return c.curried(func(next call) eval.Value { return next.fold(c.contentOf(c.arg(0)), next.arg(0), apply) })
		},
	}
}
