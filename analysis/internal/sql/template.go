package sql

import (
	"path"
	"strings"

	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/lineage"
)

// dbt's models are Jinja templates. Their tags count as blanks, so the first
// branch of an if is read as if it always stood there. A loop and the other
// branches are holes.

var (
	templateTag = lazy.Pattern(`(?s)\{%[-+]?\s*(\w+)(.*?)%\}`)
	configCall  = lazy.Pattern(`^\{\{-?\s*config\s*\(`)
	// wholeCall passes over strings, since a hook may hold "{{ this }}".
	wholeCall  = lazy.Pattern(`(?s)^\{\{(?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|.)*?\}\}`)
	modelCall  = lazy.Pattern(`\{\{-?\s*(ref|source)\s*\(\s*['"]([^'"]+)['"]\s*(?:,\s*['"]([^'"]+)['"]\s*)?\)\s*-?\}\}`)
	ownTable   = lazy.Pattern(`^\{\{-?\s*this\s*-?\}\}$`)
	macroBlock = lazy.Pattern(`(?s)\{%[-+]?\s*macro\b.*?endmacro`)
	// createdName is the last part of the name in a CREATE TABLE.
	createdName = lazy.Pattern(`(?i)\bcreate\s[\w ]*?\btable\s+(?:if\s+not\s+exists\s+)?(?:(?:\{\{.*?\}\}|\w+)\.)*(\w+)`)
	// silentBlocks put nothing into the statement.
	silentBlocks = words.Of("macro test materialization call docs set")
)

// template measures the tag or the block that begins here, and says whether it
// is a hole. The length is 0 if none does.
func (l *lexer) template() (length int, hole bool) {
	rest := l.text[l.at:]
	if l.peek(0) != '{' {
		return 0, false
	}
	if l.peek(1) == '{' && configCall().MatchString(rest[:min(len(rest), 40)]) {
		return len(wholeCall().FindString(rest)), false
	}
	if l.peek(1) != '%' {
		return 0, false
	}
	tag := templateTag().FindStringSubmatchIndex(rest)
	if tag == nil || tag[0] != 0 {
		return len(rest), true
	}
	switch word := rest[tag[2]:tag[3]]; {
	case word == "else" || word == "elif":
		return blockEnd(rest, tag[1], "if"), true
	case word == "for":
		return blockEnd(rest, tag[1], word), true
	case silentBlocks[word] && (word != "set" || !strings.Contains(rest[tag[4]:tag[5]], "=")):
		return blockEnd(rest, tag[1], word), false
	}
	return tag[1], false
}

// blockEnd finds the end of the tag that closes a block, or of the text.
func blockEnd(text string, at int, word string) int {
	for depth := 1; depth > 0; {
		tag := templateTag().FindStringSubmatchIndex(text[at:])
		if tag == nil {
			return len(text)
		}
		switch text[at+tag[2] : at+tag[3]] {
		case "end" + word:
			depth--
		case word:
			if word != "set" {
				depth++
			}
		}
		at += tag[1]
	}
	return at
}

// modelName gives the table that {{ ref('x') }} or {{ source('db', 'x') }} names, or nil.
func modelName(text string) []string {
	switch call := modelCall().FindStringSubmatch(text); {
	case call == nil || call[0] != text:
		return nil
	case call[3] == "":
		return call[2:3]
	case call[1] == "ref":
		return call[3:] // The first argument is a package.
	default:
		return call[2:]
	}
}

// macroTables are the names of the tables that macros create, in lower case.
func macroTables(files []Text) map[string]bool {
	names := map[string]bool{}
	for _, file := range files {
		if !strings.Contains(file.Value, "{%") {
			continue
		}
		for _, macro := range macroBlock().FindAllString(file.Value, -1) {
			for _, create := range createdName().FindAllStringSubmatch(macro, -1) {
				names[strings.ToLower(create[1])] = true
			}
		}
	}
	return names
}

// defineModels makes a view, named after its file, of each file that is one
// query and that calls ref or source, or that a ref names.
func (p *Project) defineModels(files []Text) {
	models, named, configs := map[string]bool{}, map[string]bool{}, map[string]string{}
	for _, file := range files {
		if !strings.Contains(file.Value, "{{") {
			continue
		}
		configs[file.name()] = incremental().FindString(file.Value)
		for _, call := range modelCall().FindAllStringSubmatch(file.Value, -1) {
			models[file.name()] = true
			named[tableName{parts: modelName(call[0])}.id()] = true
		}
	}
	statements := map[string]int{}
	for _, u := range p.units {
		statements[u.file]++
	}
	for _, u := range p.units {
		name := tableName{parts: []string{strings.TrimSuffix(path.Base(u.file), path.Ext(u.file))}, at: u.at}
		if statements[u.file] > 1 || !models[u.file] && !named[name.id()] {
			continue
		}
		u.model = true
		switch c := u.command.(type) {
		case *selection:
			u.command = configured(&createView{name: name, query: c.query}, configs[u.file])
		case *unreadable:
			c.view = name.id()
		}
	}
}

var (
	incremental = lazy.Pattern(`(?s)\{\{-?\s*config\s*\([^}]*['"]incremental['"].*?\}\}`)
	onChange    = lazy.Pattern(`on_schema_change\s*=\s*['"](\w+)`)
	uniqueKey   = lazy.Pattern(`unique_key\s*=\s*(['"]\w+['"]|\[[^]]*\])`)
)

// configured applies the config of an incremental model: https://docs.getdbt.com/docs/build/incremental-models.
func configured(model *createView, config string) *createView {
	if mode := onChange().FindStringSubmatch(config); mode != nil {
		model.stored = map[string]lineage.Match{"fail": lineage.ByName, "ignore": lineage.ByFormerNames}[mode[1]]
	}
	if keys := uniqueKey().FindStringSubmatch(config); keys != nil {
		for key := range words.In(keys[1]) {
			model.rules = append(model.rules, frame.Exactly(frame.Name{Text: key}))
		}
	}
	return model
}
