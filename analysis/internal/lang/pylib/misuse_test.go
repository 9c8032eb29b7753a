package pylib

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// oddValues are what a wrong program may pass to anything.
var oddValues = []string{
	"None", "-3", "0", "10**15", "''", "'é{}%s'", "u", "xs", "[[1], 'a']", "{'a': 1}", "f'{u}/a'", "len", "Thing", "Thing()", "slice(u, 2, 0)", "pathlib.Path()",
}

func methodCalls[T any](receiver string, table methods[T]) (callees []string) {
	for _, name := range slices.Sorted(maps.Keys(table)) {
		callees = append(callees, receiver+"."+name)
	}
	return callees
}

// A program that Python would reject must not stop the evaluation either.
func TestAnyArgumentsAreSurvived(t *testing.T) {
	callees := slices.Concat(
		slices.DeleteFunc(slices.Sorted(maps.Keys(functions())), func(name string) bool { return strings.HasSuffix(name, "exit") || name == "quit" }),
		methodCalls("'a b,{}'", strMethods), methodCalls("f'{u} a'", strMethods), methodCalls("[1, 'a']", listMethods), methodCalls("{1, *u}", listMethods),
		methodCalls("{'a': 1}", dictMethods), methodCalls("re.compile('(a)?')", patternMethods), methodCalls("pathlib.Path(u)", pathMethods),
		methodCalls("configparser.ConfigParser()", settingsMethods), methodCalls("configparser.ConfigParser()['a']", settingsMethods),
		methodCalls("multiprocessing.Pool()", poolMethods), methodCalls("globals()", dictMethods),
		[]string{"os.environ.get", "os.environ.setdefault", "argparse.ArgumentParser().add_argument", "re.match('a', 'a').group", "collections.namedtuple('A', 'a')"},
	)
	forms := []string{"%[1]s[%[2]s] = 1", "del %[1]s[%[2]s]", "%[1]s[%[2]s]", "x = %[1]s; x += %[2]s", "x = %[1]s; x[:%[2]s] = u"}
	for i, form := range forms {
		forms[i] = strings.ReplaceAll(form, "%[1]s", "(%[1]s)")
	}
	for _, callee := range callees {
		callee = strings.ReplaceAll(callee, "%", "%%")
		forms = append(forms, fmt.Sprintf("%[1]s(); %[1]s(%%[1]s); %[1]s(%%[1]s, %%[2]s); %[1]s(%%[2]s, %%[1]s, %%[1]s); %[1]s(*u)", callee))
	}
	for _, form := range forms {
		var program strings.Builder
		program.WriteString(prelude + "class Thing: pass\n")
		for i, a := range oddValues {
			for _, step := range []int{0, 1, 5, 11} {
				fmt.Fprintf(&program, form+"\n", a, oddValues[(i+step)%len(oddValues)])
			}
		}
		program.WriteString("print('done')")
		if got := run(map[string]string{"main.py": program.String()}, "main.py"); !strings.HasSuffix(got, "done") {
			t.Errorf("%s ends with %q", form, got[max(0, len(got)-80):])
		}
	}
}
