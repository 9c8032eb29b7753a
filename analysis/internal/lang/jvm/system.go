package jvm

import (
	"cmp"

	"faultline/analysis/internal/eval"
)

// The classes of the maps that the program is started with, and the starts of
// their values' labels.
const (
	environment      = "env"
	systemProperties = "props"
)

func variables(class string) func(call) eval.Value {
	return func(c call) eval.Value {
		reason := map[string]string{environment: "it comes from the environment", systemProperties: "it is a system property"}[class]
		all := c.M.NewMap(&eval.Unknown{Reason: reason, At: c.Whole, Label: class, Input: true})
		all.Class = class
		return all
	}
}

// variable reads an environment variable or a system property. Paths are
// relative to the project's folder, so that is the working directory.
func (c call) variable(all *eval.Map) eval.Value {
	name, _ := eval.KnownString(c.arg(0))
	if fixed, ok := map[string]string{"user.dir": ".", "file.separator": "/", "line.separator": "\n"}[name]; ok && all.Class == systemProperties {
		return eval.Plain(fixed)
	}
	if given := c.M.Given(eval.Environment, name, environment+"["+name+"]", c.Whole); given != nil && all.Class == environment {
		return given
	}
	return c.M.Lookup(all, c.arg(0))
}

// reads makes a function that reads a variable: by its name, or with a default.
func reads(class, method string) func(call) eval.Value {
	return func(c call) eval.Value {
		all := variables(class)(c)
		if len(c.Args) == 0 {
			return all
		}
		return c.Invoke(all, method, c.Args...)
	}
}

func systemStatics() table {
	return table{
		"System.getenv": reads(environment, "getProperty"),
		"System.getProperty System.getProperties": reads(systemProperties, "getProperty"),
		"sys.env":               reads(environment, "apply"),
		"sys.props":             reads(systemProperties, "apply"),
		"Properties.envOrElse":  reads(environment, "getOrElse"),
		"Properties.envOrNone":  reads(environment, "get"),
		"Properties.propOrElse": reads(systemProperties, "getOrElse"),
		"System.lineSeparator":  func(call) eval.Value { return eval.Plain("\n") },
		"System.exit sys.exit":  func(c call) eval.Value { return c.M.Exit(c.Whole, c.arg(0)) },
		"sys.error":             func(c call) eval.Value { return c.M.Throw(c.Whole, c.Whole.Brief()) },
		"println print printf " + members("out err Console", "println print printf"):          nothing,
		"identity locally Objects.requireNonNull Preconditions.checkNotNull Validate.notNull": argument,
		"Objects.equals Objects.equal Arrays.equals StringUtils.equals":                       func(c call) eval.Value { return c.operate("==", c.arg(0), c.arg(1)) },
		"Objects.isNull":  func(c call) eval.Value { return c.operate("==", c.arg(0), null) },
		"Objects.nonNull": func(c call) eval.Value { return c.operate("!=", c.arg(0), null) },
		"Objects.requireNonNullElse MoreObjects.firstNonNull": func(c call) eval.Value {
			return c.Invoke(c.perhaps(c.arg(0)), "getOrElse", c.arg(1))
		},
		"require assert assume Preconditions.checkArgument Preconditions.checkState Validate.isTrue": func(c call) eval.Value {
			c.branch(c.arg(0), func() eval.Value { return null }, func() eval.Value { return c.M.Throw(c.Whole, c.Whole.Brief()) })
			return null
		},
		"OParser.parse": parseOptions,
		"opt":           declareOption,
		"widgets.get": func(c call) eval.Value {
			name := c.text(c.arg(0)).Symbolic()
			return cmp.Or[eval.Value](c.M.Given(eval.Parameters, name, name, c.Whole),
				&eval.Unknown{Reason: "it comes from the widget " + name, At: c.Whole, Label: name, Input: true})
		},
	}
}
