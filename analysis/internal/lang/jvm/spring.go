package jvm

import (
	"strings"
	"unicode"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lazy"
)

// placeholder is Spring's ${key} or ${key:default}.
var placeholder = lazy.Pattern(`\$\{([^${}:]+)(:([^{}]*))?\}`)

// splitExpression is the usual way to inject a list: #{'${key}'.split(',')}.
var splitExpression = lazy.Pattern(`^#\{'(.*)'\.split\(', ?'\)\}$`)

// springSetting finds a key in Spring's files, as written or with dashes.
func (c call) springSetting(key string) eval.Value {
	files := &settings{layers: c.layers("application.properties", "application.yml", "application.yaml")}
	var dashed strings.Builder
	for _, r := range key {
		if unicode.IsUpper(r) {
			dashed.WriteByte('-')
		}
		dashed.WriteRune(unicode.ToLower(r))
	}
	if found := append(files.find(key), files.find(dashed.String())...); len(found) > 0 && found[0] != nil {
		return found[0].Value(c.M)
	}
	return nil
}

func inject(c call) eval.Value {
	template := c.text(c.arg(0))
	if match := splitExpression().FindStringSubmatchIndex(template.S); match != nil {
		template = template.Groups(match)[1]
	} else if strings.HasPrefix(template.S, "#{") {
		return c.Unknown("it is a Spring expression")
	}
	if match := placeholder().FindStringSubmatch(template.S); match != nil && match[0] == template.S {
		v := c.springSetting(match[1])
		if v == nil && len(c.Args) > 1 {
			return c.arg(1)
		} else if isCollection(v) {
			return v
		}
	}
	const nesting = 4
	return c.expand(template, nesting)
}

// expand fills in placeholders, and those in their values down to a depth.
func (c call) expand(template eval.Str, depth int) eval.Str {
	return template.Substitute(placeholder(), -1, func(parts []eval.Str) eval.Str {
		switch v := c.springSetting(parts[1].S); {
		case v != nil && depth > 0:
			return c.expand(c.text(v), depth-1)
		case parts[2].S != "":
			return c.text(c.M.Default(parts[1].S, parts[3], c.Whole))
		}
		return eval.HoleFor(c.unset(parts[1].S))
	})
}

// springProperty serves an injected org.springframework.core.env.Environment.
func springProperty(c call) eval.Value {
	if SimpleName(c.Recv.TypeName()) != "Environment" {
		return nil
	}
	template := eval.Concat(eval.Plain("${"), c.text(c.arg(0)), eval.Plain("}"))
	if _, text := c.arg(1).(eval.Str); text {
		return inject(c.on(null, template, c.arg(1)))
	}
	return inject(c.on(null, template))
}
