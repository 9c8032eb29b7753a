package jvm

import "faultline/analysis/internal/eval"

// identity makes a key of a collection, whatever it holds.
type identity struct{ of eval.Value }

func (identity) TypeName() string { return "" }

// These globals hold what a collection itself has no room for.
const (
	// twins pairs each map with the view that asScala or asJava gives of it.
	twins = "Map.asScala"
	// stacks holds the lists that are a java.util.Stack.
	stacks = "java.util.Stack"
)

func (c call) twin(entries *eval.Map) *eval.Map {
	twin, _ := c.M.Lookup(c.M.Global(twins), identity{entries}).(*eval.Map)
	return twin
}

// view is the receiver as a map of another class. A change to one is a change to the other.
func (c call) view(class string) eval.Value {
	entries := c.entries()
	if entries.Class == class {
		return entries
	}
	if twin := c.twin(entries); twin != nil && twin.Class == class {
		return twin
	}
	twin := c.toMap(c.content())
	twin.Class = class
	c.M.Put(c.M.Global(twins), identity{entries}, twin)
	c.M.Put(c.M.Global(twins), identity{twin}, entries)
	return twin
}

// mirror passes a change on to a map's twin, if it has one.
func (c call) mirror(entries *eval.Map) {
	if twin := c.twin(entries); twin != nil {
		keys, values, rest := c.M.Entries(entries)
		c.M.Spend(len(keys), c.Whole)
		c.M.SetEntries(twin, keys, values, rest)
	}
}

func (c call) javaStack() eval.Value {
	stack := c.M.Seq()
	c.M.Put(c.M.Global(stacks), identity{stack}, null)
	return stack
}

// asStack gives the method of a java.util.Stack that is called, or nil. Its top is
// its end, where that of a Deque or of Scala's Stack is the front.
func (c call) asStack(list *eval.List) func(call) eval.Value {
	if c.Name != "push" && c.Name != "pop" && c.Name != "peek" || c.M.Lookup(c.M.Global(stacks), identity{list}) != null {
		return nil
	}
	switch c.Name {
	case "push":
		return func(c call) eval.Value { c.extend(spread(c.Args)); return c.arg(0) }
	case "pop":
		return c.lib.mutators["removeLast"]
	}
	return c.lib.lists["last"]
}
