package scala

import (
	"slices"
	"strings"
)

var (
	keywords = set("abstract case catch class def do else extends final finally for forSome if implicit import lazy match new " +
		"object override package private protected return sealed throw trait try type val var while with yield then")
	reservedOperators = set("= => ⇒ <- ← : <: >: <% # @ ?=> =>> ???")
	// continuations cannot start a statement.
	continuations = set(". else catch finally yield with extends match")
	// openers are the tokens after which the grammar looks for an indented block.
	openers = set("= => ⇒ <- ← : { else try catch finally yield do with extends match return throw if")
	// infixWords are the methods that are commonly left at the end of a line.
	infixWords = set("and or union unionAll unionByName join map flatMap filter filterNot foreach zip orElse getOrElse andThen as")
)

func endsOperand(t *token) bool {
	return t.kind == closing || t.kind == literal || t.kind == word && !keywords[t.text]
}

func startsOperand(t *token) bool {
	return t.kind == opening || t.kind == literal || t.kind == word && (!keywords[t.text] || t.text == "new") ||
		t.text == "!" || t.text == "-" || t.text == "~"
}

func isInfix(t *token) bool { return t.kind == operator && !reservedOperators[t.text] }

// join removes the line ends before a token that goes on with an expression.
// The grammar would silently start a new statement at `"from t"` in
//
//	val query = "select a " +
//	  "from t"
func (r *rewriter) join(i int) {
	operand, last, t := r.token(i-2), &r.tokens[i-1], &r.tokens[i]
	trailing := (isInfix(last) || infixWords[last.text]) && endsOperand(operand) && last.breaks == 0 && startsOperand(t) &&
		(last.text != "!" && last.text != "!!" && last.kind == operator || strings.Count(r.text[last.end:t.start], "\n") == 1)
	leading := isInfix(t) && endsOperand(last) && r.token(i+1).start > t.end && t.text != "!" && t.text != "-"
	body := t.text == "{" && t.breaks == 1 && endsOperand(last) && last.kind != literal
	layout := r.braces && (openers[last.text] || r.headers[i-1] || t.text == "=" || t.text == "=>" || t.text == ":")
	if trailing || leading || body || layout || last.text == "." && t.kind == word {
		copy(r.out[last.end:], strings.Repeat(" ", t.start-last.end))
	} else if continuations[t.text] && t.breaks > 1 {
		// Long lines are slow to parse, so the last line end stays.
		copy(r.out[last.end:], strings.Repeat(" ", strings.LastIndexByte(r.text[last.end:t.start], '\n')))
	}
}

// noteHeader marks the end of the condition after if, while or for. The while
// that ends a do loop has no body after it.
func (r *rewriter) noteHeader(i int) {
	keyword, before, bracket := r.tokens[i], r.token(i-1), r.token(i+1).text
	if keyword.text == "while" && before.text == "}" && keyword.breaks == 0 {
		return
	}
	if end := r.after(i + 1); (bracket == "(" || bracket == "{") && r.token(end).text != "}" && (keyword.text != "if" || !r.generates(end)) {
		r.headers[end-1] = true
	}
}

// generates reports whether the tokens from i on start a generator, so that the
// `if (…)` before them is a guard.
func (r *rewriter) generates(i int) bool {
	arrow := r.token(r.after(i)).text
	return arrow == "<-" || arrow == "←"
}

// usesIndentation looks for syntax that only Scala 3 has. Without any, the text
// is laid out so that the grammar finds no indented blocks in it: it would
// take the second statement under an `if` for a part of it, and fail on a
// member that is indented less than the first.
func (r *rewriter) usesIndentation() bool {
	for i := range r.tokens {
		before, t, next := r.token(i-1), &r.tokens[i], r.token(i+1)
		if before.text == "." {
			continue
		}
		var found bool
		switch t.text {
		case ":":
			found = next.breaks > 0 && (statementStarts[next.text] || next.text == "case")
		case "=":
			found = next.breaks > 0 && statementStarts[next.text]
		case "match", "catch":
			found = next.text == "case"
		case "for", "while":
			found = next.kind == word
		case "then", "given", "enum":
			found = next.kind == word && !definers[before.text]
		case "extension":
			found = t.breaks > 0 && next.text == "("
		case "@":
			found = next.text == "main"
		case "import":
			found = r.importsAll(i)
		}
		if found {
			return true
		}
	}
	return false
}

var statementStarts = set("val var def import class object private override lazy implicit type")

// importsAll reports whether the import at i ends in Scala 3's wildcard.
func (r *rewriter) importsAll(i int) bool {
	for i++; r.token(i+1).text == "."; {
		i += 2
	}
	return r.token(i).text == "*"
}

// untypeParameter drops the type in `=> row: Row =>`, since after an arrow the grammar takes that for an ascription.
func (r *rewriter) untypeParameter(colon int) {
	if r.tokens[colon].text != ":" || r.token(colon-1).kind != word || !isArrow(*r.token(colon - 2)) {
		return
	}
	for i := colon + 1; i < len(r.tokens) && r.tokens[i].breaks == 0 && r.tokens[i].kind != closing; i = r.after(i) {
		if isArrow(r.tokens[i]) {
			r.blank(r.tokens[colon].start, r.tokens[i].start)
			return
		}
	}
}

func isArrow(t token) bool { return t.text == "=>" || t.text == "⇒" }

// padLambda turns `{ a => val b = …` into `{ a =>0; val b = …`, since the grammar
// wants an expression after the arrow. The lowering drops the number.
func (r *rewriter) padLambda(i int) {
	const padded = "=>0;"
	first := i - 2
	for first > max(0, i-40) && r.tokens[first].breaks == 0 && r.tokens[first-1].text != "{" {
		first--
	}
	// The first arrow of a case is its own.
	afterArrow := slices.ContainsFunc(r.tokens[max(first, 0):i-1], isArrow)
	if name := r.token(first).text; name == "self" || name == "this" || name == "case" && r.token(first+1).text != "class" && !afterArrow {
		return
	}
	if start, end := r.token(i-2).end, r.tokens[i].start; end-start >= len(padded) {
		copy(r.out[start:], strings.Repeat(" ", end-start-len(padded))+padded)
	}
}

// joinParameters brings each list of parameters up to the line before it.
func (r *rewriter) joinParameters(i int) {
	for t := r.token(i); t.text == "(" || t.text == "[" || t.text == "private" && t.breaks == 0; t = r.token(i) {
		start := r.tokens[i-1].end
		copy(r.out[start:], strings.Repeat(" ", t.start-start))
		i = r.after(i)
	}
}
