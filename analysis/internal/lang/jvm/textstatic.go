package jvm

import "faultline/analysis/internal/eval"

func textStatics() table {
	joinAll := func(c call, args []eval.Value, separator eval.Value) eval.Value {
		if len(args) == 1 && args[0].TypeName() != "String" {
			return c.join(c.contentOf(args[0]), c.text(separator))
		}
		return c.join(spread(args), c.text(separator))
	}
	missing := func(method string) func(call) eval.Value {
		return func(c call) eval.Value {
			if c.arg(0) == null {
				return eval.Bool(true)
			}
			return c.Invoke(c.arg(0), method)
		}
	}
	return table{
		"String String.valueOf Objects.toString Integer.toString Long.toString Double.toString Character.toString": func(c call) eval.Value {
			return c.when((len(c.Args) == 1 || c.New && len(c.Args) == 2) && c.arg(0).TypeName() != "List", c.text(c.arg(0)))
		},
		"String.format": func(c call) eval.Value {
			if _, locale := c.arg(0).(*eval.Ref); locale {
				return c.format(c.text(c.arg(1)), c.from(2))
			}
			return c.format(c.text(c.arg(0)), c.from(1))
		},
		"MessageFormat.format": messageFormat,
		"String.join":          func(c call) eval.Value { return joinAll(c, c.from(1), c.arg(0)) },
		"StringUtils.join": func(c call) eval.Value {
			return c.when(len(c.Args) == 2, joinAll(c, c.Args[:min(1, len(c.Args))], c.arg(1)))
		},
		"Joiner.on":                  newJoiner,
		"Splitter.on":                newSplitter,
		"StringBuilder StringBuffer": newBuilder,
		"StringJoiner":               newStringJoiner,
		"Pattern.compile Regex":      func(c call) eval.Value { return c.when(len(c.Args) == 1, newRegex(c, c.arg(0))) },
		"Pattern.quote Regex.quote":  func(c call) eval.Value { return eval.Concat(eval.Plain(`\Q`), c.text(c.arg(0)), eval.Plain(`\E`)) },
		"StringUtils.capitalize":     shifted("capitalize"),
		"StringUtils.trim":           shifted("trim"),
		"StringUtils.lowerCase":      shifted("toLowerCase"),
		"StringUtils.upperCase":      shifted("toUpperCase"),
		"StringUtils.removeStart":    shifted("stripPrefix"),
		"StringUtils.removeEnd":      shifted("stripSuffix"),
		"StringUtils.replace":        shifted("replace"),
		"StringUtils.isBlank":        missing("isBlank"),
		"StringUtils.isNotBlank":     negated(missing("isBlank")),
		"StringUtils.isEmpty Strings.isNullOrEmpty CollectionUtils.isEmpty ArrayUtils.isEmpty": missing("isEmpty"),
		"StringUtils.isNotEmpty CollectionUtils.isNotEmpty ArrayUtils.isNotEmpty":              negated(missing("isEmpty")),
		"StringUtils.split": func(c call) eval.Value {
			if _, single := character(c.arg(1)); !single {
				return nil
			}
			return splitter{separator: c.text(c.arg(1)), dense: true}.split(c)
		},
	}
}
