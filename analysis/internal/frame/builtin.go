package frame

import (
	"strings"

	"faultline/analysis/internal/lang/words"
	"faultline/analysis/schema"
)

// standIn evaluates what a name means where no column has it. That is silent:
// select("user") gives the current user once the column is gone.
func (s *Scope) standIn(ref *Ref) schema.Type {
	if ref.Fallback != nil || strings.EqualFold(ref.Parts[0].Text, "user") {
		s.op.idleRead(s.frame, ref.Parts[0], s.use)
	}
	if ref.Fallback != nil {
		return ref.Fallback.eval(s)
	}
	return s.builtIn(ref.Parts[0].Text).Type
}

// builtIn returns what Spark supplies under a name that no column has.
func (s *Scope) builtIn(name string) *Literal {
	if variables := s.op.rec.Variables; len(variables) > 0 {
		if typ, declared := variables[strings.ToLower(name)]; declared {
			return &Literal{Text: name, Type: typ}
		}
	}
	if s.op.Settings().Foreign && foreignBuiltIns[strings.ToLower(name)] {
		return &Literal{Text: name}
	}
	for _, literal := range builtIns {
		if sameName(literal.Text, name, false) {
			return literal
		}
	}
	return nil
}

// builtInName is the name of the result when a built-in is selected.
func builtInName(name string) string {
	switch lower := strings.ToLower(name); {
	case lower == "user" || lower == "session_user":
		return "current_user()"
	case strings.HasPrefix(lower, "current_"):
		return lower + "()"
	}
	return name
}

var foreignBuiltIns = words.Of("sysdate systimestamp rownum rowid localtime localtimestamp")

var builtIns = []*Literal{
	Lit("current_date", schema.Date), Lit("current_timestamp", schema.Timestamp), Lit("current_time", schema.Unknown),
	Lit("current_user", schema.String), Lit("session_user", schema.String), Lit("user", schema.String),
	Lit("grouping__id", schema.Long), Lit("_metadata", schema.Unknown),
}
