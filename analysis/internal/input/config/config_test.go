package config

import (
	"fmt"
	"strings"
	"testing"

	"faultline/analysis/internal/eval"
)

func show(n *Node) string {
	var parts []string
	for i, item := range n.Items {
		if n.Kind == Map {
			parts = append(parts, n.Keys[i].Text+":"+show(item))
		} else {
			parts = append(parts, show(item))
		}
	}
	if n.Open {
		parts = append(parts, "…")
	}
	return map[Kind]string{
		Null: "null", String: "'" + n.Text + "'", Number: n.Text, Bool: n.Text, Unknown: "?",
		List: "[" + strings.Join(parts, " ") + "]", Map: "{" + strings.Join(parts, " ") + "}",
	}[n.Kind]
}

// Each example holds the string "age" under the path, at the place.
var examples = []struct{ file, text, want, path, place string }{
	{"a.json", `{"z": [1, 2.5, true, null], "é": {"c": "age"}}`, "{z:[1 2.5 true null] é:{c:'age'}}", "é.c", "1:41"},
	{"a.yml", "base: &b\n  é: 'age'\n  n: 0x10\nm:\n  n: 1.0\n  <<: *b\nl: [yes, 'no', ~, !env X]",
		"{base:{é:'age' n:16} m:{n:1.0 é:'age'} l:[true 'no' null ?]}", "m.é", "2:7"},
	{"a.yaml", "a: &a [*a]\r\nb: age", "{a:[?] b:'age'}", "b", "2:4"},
	{"a.properties", "# c\nage.x = age\nb: ${age.x},\\\n  y", "{age.x:'age' b:'${age.x},y'}", "age.x", "2:9"},
	{"a.ini", "[one]\nc = age\n[two]\nc: age\nl = a,\n  b # c\nq = 'x'", "{DEFAULT:{} one:{c:'age'} two:{c:'age' l:'a,\nb # c' q:''x''}}", "two.c", "4:4"},
	{"a.toml", "z = 1 # c = 'age'\n[t]\nd = ['age']\nc = \"age\"\n[[r]]\nx = 2.0", "{z:1 t:{d:['age'] c:'age'} r:[{x:2.0}]}", "t.c", "4:6"},
	{"a.conf", "// c\na { b = age, n: 1 }\na.l = [x\n \"y\"]\na.l += z\na { p = ${a.b}\"/\"two words # c\n}", "{a:{b:'age' n:1 l:['x' 'y' 'z'] p:'age/two words'}}", "a.b", "2:9"},
	{"a.conf", "{ c = ${d}\nd = age\nd = ${?D}\ne = ${HOME}/x\nf = ${?F}\ng = ${g} }", "{c:'age' d:'age' e:? f:? g:?}", "c", "2:5"},
	{"a.conf", "include \"x\"\nb { x = 1, y = \"\"\"age\"\"\" }\nm = ${b} { x = 2, z = ${m.x} }\nl = [1] [2]\nk = ${m.y}", "{b:{x:1 y:'age'} m:{x:2 y:'age' z:2} l:[1 2] k:'age' …}", "k", "2:19"},
}

func TestParse(t *testing.T) {
	for _, test := range examples {
		root, err := parse(test.file, test.text)
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
			continue
		}
		if got := show(root); got != test.want {
			t.Errorf("%q:\n got %s\nwant %s", test.text, got, test.want)
			continue
		}
		if at := root.At(test.path).Pos; at.Text() != "age" || at.Span().String() != test.file+":"+test.place {
			t.Errorf("%q: found %q at %s", test.text, at.Text(), at.Span())
		}
	}
}

func TestErrorsNameTheFile(t *testing.T) {
	for file, text := range map[string]string{
		"a.json": `{"a": `, "b.json": strings.Repeat("[", 500), "c.json": "{}\n{}", "a.yml": "a: [", "a.toml": "a =",
		"a.ini": "[a", "a.conf": "a {\nb = ]", "b.conf": "a = " + strings.Repeat("[", 500), "a.txt": "",
	} {
		if _, err := parse(file, text); err == nil || !strings.HasPrefix(err.Error(), file+" is not ") {
			t.Errorf("%s: got %v", file, err)
		}
	}
}

func TestSubstitutionsAreBounded(t *testing.T) {
	text := "a0 = x\n"
	for i := range 64 {
		text += fmt.Sprintf("a%d = ${a%d}${a%[2]d}\n", i+1, i)
	}
	root, err := parse("a.conf", text)
	if err != nil || root.Get("a2").Text != "xxxx" || root.Get("a64").Kind != Unknown {
		t.Errorf("got error %v, or a wrong value", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, test := range examples {
		f.Add(test.file, test.text)
	}
	f.Fuzz(func(t *testing.T, file, text string) {
		if root, err := parse(file, text); (root == nil) == (err == nil) {
			t.Errorf("got %v and %v", root, err)
		}
	})
}

func TestLocate(t *testing.T) {
	paths := []string{"a/app.yml", "b/app.yml", "conf/dev/job.yml", "conf/prod/job.yml", "job.yml"}
	for _, test := range []struct{ from, name, want string }{
		{"a/main.py", "app.yml", "a/app.yml"},
		{"b/src/main.py", "/etc/app.yml", "b/app.yml"},
		{"main.py", "app.yml", ""},
		{"a/main.py", "job.yml", "job.yml"},
		{"a/main.py", `C:\work\prod\job.yml`, "conf/prod/job.yml"},
		{"a/main.py", eval.Hole + "/dev/job.yml", "conf/dev/job.yml"},
		{"a/main.py", "conf/" + eval.Hole + "/job.yml", ""},
		{"a/main.py", eval.Hole + ".yml", ""},
	} {
		if got, _ := Locate(ByName(paths), test.from, test.name); got != test.want {
			t.Errorf("%s opens %s: got %q", test.from, test.name, got)
		}
	}
}

// parse reads a file in the format that its name implies.
func parse(file, text string) (*Node, error) {
	format, ok := FormatOf(file)
	if !ok {
		return nil, fmt.Errorf("%s is not a configuration file of a known format", file)
	}
	return format.Parse(file, text)
}
