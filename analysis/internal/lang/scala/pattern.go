package scala

import (
	"cmp"
	"unicode"
	"unicode/utf8"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lang/jvm"
	"faultline/analysis/internal/lang/syntax"
)

func (l *lowerer) pattern(n *syntax.Node) *ir.Pattern {
	p := &ir.Pattern{Pos: l.at(n)}
	if n == nil {
		return p
	}
	switch n.Kind {
	case "wildcard", "given_pattern":
	case "identifier":
		l.namePattern(p, l.text(n), n)
	case "tuple_pattern":
		if len(n.Children) == 1 {
			return l.pattern(n.Child(0))
		}
		p.Type.Name, p.Unpack, p.Parts = "Tuple", true, l.patterns(n.Children)
	case "alternative_pattern":
		p.AnyOf = l.patterns(n.Children)
	case "typed_pattern":
		p = l.pattern(n.Child(0))
		if name := n.Child(0); name.Is("identifier") {
			p = &ir.Pattern{Pos: p.Pos, Bind: l.word(name)}
		}
		p.Type = l.declaredType(n.Field("type"))
	case "capture_pattern":
		p = l.pattern(n.Field("pattern"))
		p.Bind = l.word(n.Field("name"))
	case "repeat_pattern":
		p = l.pattern(n.Child(0))
		p.Rest = true
	case "case_class_pattern":
		extractor(p, l.dotted(n.Field("type")), l.patterns(n.Fields("pattern")))
	case "infix_pattern":
		l.infixPattern(p, n)
	default:
		p.Equal = l.lower(n)
	}
	return p
}

func (l *lowerer) patterns(nodes []*syntax.Node) []*ir.Pattern {
	patterns := make([]*ir.Pattern, len(nodes))
	for i, n := range nodes {
		patterns[i] = l.pattern(n)
	}
	return patterns
}

// namePattern binds a name in lower case, and compares with any other.
func (l *lowerer) namePattern(p *ir.Pattern, text string, n *syntax.Node) {
	switch first, _ := utf8.DecodeRuneInString(text); {
	case text == "None" || text == "Nil":
		extractor(p, text, nil)
	case unicode.IsUpper(first) || first == '`':
		p.Equal = l.name(n)
	default:
		p.Bind = text
		l.rebinds[text] = false
	}
}

var (
	// holders give the class that an extractor's value has when it is evaluated.
	holders = map[string]string{"Some": "Option", "None": "Option", "Success": "Option", "Right": "Option", "Nil": "List"}
	tags    = map[string]string{"Failure": jvm.TagFailure, "Left": jvm.TagLeft}
)

func extractor(p *ir.Pattern, name string, parts []*ir.Pattern) {
	p.Unpack, p.Parts = true, parts
	if tag, tagged := tags[jvm.SimpleName(name)]; tagged {
		p.Parts = append([]*ir.Pattern{{Pos: p.Pos, Equal: &ir.String{Pos: p.Pos, Value: tag}}}, parts...)
	} else {
		p.Type.Name = cmp.Or(holders[jvm.SimpleName(name)], name)
	}
}

// infixPattern lowers a :: b :: rest and init :+ last, which the grammar nests to the left.
func (l *lowerer) infixPattern(p *ir.Pattern, n *syntax.Node) {
	operator := l.text(n.Field("operator"))
	var parts []*ir.Pattern
	for ; n.Is("infix_pattern") && l.text(n.Field("operator")) == operator; n = n.Field("left") {
		parts = append([]*ir.Pattern{l.pattern(n.Field("right"))}, parts...)
	}
	p.Unpack, p.Parts = true, append([]*ir.Pattern{l.pattern(n)}, parts...)
	switch operator {
	case "::", "+:", "#::":
		p.Type.Name, p.Parts[len(p.Parts)-1].Rest = "List", true
	case ":+":
		p.Parts[0].Rest = true
	case "->":
	default:
		p.Type.Name = operator
	}
}
