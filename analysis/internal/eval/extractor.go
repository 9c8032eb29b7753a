package eval

import "faultline/analysis/internal/lang/ir"

// extract matches a Scala pattern that names a regular expression, or an object
// with an unapply of its own. It gives false if the pattern names anything else.
func (m *Machine) extract(p *ir.Pattern, v Value, s *scope, bindOnly bool) (fit, bool) {
	if !p.Unpack || p.Type.Name == "" || !m.callFrame.file.Hoisted || familyOf[p.Type.Name] != "" {
		return never, false
	}
	m.caller = s
	extractor, method := m.Resolve(p.Type.Name, p.Pos), "unapplySeq"
	if _, text := v.(Str); extractor != nil && extractor.TypeName() == "Regex" {
		if !text && !IsUnknown(v) {
			return never, true
		}
	} else if unapply, ok := m.Member(extractor, "unapply").(*Closure); ok {
		if method = "unapply"; len(unapply.Decl.Params) == 1 && m.suits(v, unapply.Decl.Params[0].Type) < 0 {
			return never, true
		}
	} else {
		return never, false
	}
	if p.Bind != "" {
		m.declare(s, p.Bind, v)
	}
	result := m.Invoke(extractor, &Call{Name: method, Args: []Value{v}, At: p.Pos, Whole: p.Pos})
	if fits, ok := result.(Bool); ok {
		return fitOf(bool(fits), true), true
	}
	held := &ir.Pattern{Pos: p.Pos, Unpack: true, Parts: p.Parts}
	if method == "unapply" && len(p.Parts) == 1 {
		held = p.Parts[0]
	}
	return m.unpack(&ir.Pattern{Pos: p.Pos, Parts: []*ir.Pattern{held}}, result, s, bindOnly), true
}
