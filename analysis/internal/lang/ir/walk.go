package ir

// Walk calls visit on node and, where visit returns true, on its children, in
// the order of evaluation.
func Walk(node Node, visit func(Node) bool) {
	if node == nil || !visit(node) {
		return
	}
	w := walker(visit)
	switch n := node.(type) {
	case *Template:
		w.nodes(n.Parts...)
	case *List:
		w.nodes(n.Items...)
	case *Map:
		w.nodes(n.Keys...)
		w.nodes(n.Values...)
	case *Get:
		w.nodes(n.Of)
	case *Call:
		w.nodes(n.Fn)
		w.args(n.Args)
	case *MethodRef:
		w.nodes(n.Of)
	case *Spread:
		w.nodes(n.Of)
	case *Op:
		w.nodes(n.Args...)
	case *Logic:
		w.nodes(n.Left, n.Right)
	case *Cast:
		w.nodes(n.Of)
	case *Opaque:
		w.nodes(n.Parts...)
	case *Block:
		w.nodes(n.Body...)
	case *Foreign:
		w.nodes(n.Body...)
	case *Assign:
		w.nodes(n.Value, n.Target)
	case *If:
		w.nodes(n.Cond, n.Then, n.Else)
	case *For:
		w.nodes(n.In, n.Body)
	case *Collect:
		w.nodes(n.Body)
	case *Yield:
		w.nodes(n.Value)
	case *While:
		w.nodes(n.Cond, n.Body, n.Next)
	case *Match:
		w.nodes(n.Subject)
		for _, arm := range n.Cases {
			w.nodes(arm.Guard, arm.Body)
		}
	case *Try:
		w.nodes(n.Body)
		for _, catch := range n.Catches {
			w.nodes(catch.Body)
		}
		w.nodes(n.Finally)
	case *Jump:
		w.nodes(n.Value)
	case *Func:
		w.nodes(n.Decorators...)
		w.params(n.Params)
		w.nodes(n.Body)
	case *Class:
		w.class(n)
	}
}

type walker func(Node) bool

func (w walker) nodes(nodes ...Node) {
	for _, node := range nodes {
		Walk(node, w)
	}
}

func (w walker) args(args []Arg) {
	for _, arg := range args {
		Walk(arg.Value, w)
	}
}

func (w walker) params(params []Param) {
	for _, param := range params {
		Walk(param.Default, w)
	}
}

func (w walker) class(class *Class) {
	for _, parent := range class.Parents {
		w.args(parent.Args)
	}
	w.params(class.Params)
	for _, constant := range class.Constants {
		w.args(constant.Args)
		if constant.Body != nil {
			Walk(constant.Body, w)
		}
	}
	w.nodes(class.Statics...)
	w.nodes(class.Init...)
	for _, method := range class.Methods {
		Walk(method, w)
	}
	for _, nested := range class.Nested {
		Walk(nested, w)
	}
}
