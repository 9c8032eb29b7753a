package pylib

import (
	"strings"
	"testing"
)

// In these programs u is not known, and xs holds "a" and "b" somewhere among other items.
const prelude = "import os, sys, re, random, argparse, functools, json; u = fetch(); xs = u + ['a', 'b']\n"

// doubts are programs that CPython can't judge. Printed lines are joined with semicolons.
var doubts = []struct{ name, program, want string }{
	{"members are known", "print(xs, 'a' in xs, 'z' in xs, bool(xs), xs[:], xs[::-1])", "['a', 'b', ?] True ? True ['a', 'b', ?] ['b', 'a', ?]"},
	{"positions are not", "print(xs[0], xs[-1], xs[1:], xs[:1], len(xs), xs.index('a'), xs.count('a'), max(xs))", "? ? [?] [?] ? ? ? ?"},
	{"unpacking", "first, *others = xs; print(first, others)", "? [?]"},
	{"enumerate and zip", "print(list(enumerate(xs)), list(zip('xy', xs)), list(zip(xs, u)))", "[(?, 'a'), (?, 'b'), ?] [('x', ?), ('y', ?)] [?]"},
	{"mapping keeps the rest", "print([x + '_' for x in xs], list(map(str.upper, xs)), sorted(xs), ','.join(xs))", "['a_', 'b_', ?] ['A', 'B', ?] ['a', 'b', ?] a,b,?"},
	{"filter", "print(list(filter(lambda x: x != 'a', xs)), list(filter(u.test, ['a'])))", "['b', ?] [?]"},
	{"sets", "print(set(xs) - {'a'}, {'a', 'z'} - set(xs), {'a', 'z'} & set(xs), {'a'} <= set(xs), {'z'} <= set(xs))", "{'b', ?} {?} {'a', ?} True ?"},
	{"quantifiers", "print(any(x == 'a' for x in xs), all(x for x in xs), sum(1 for x in xs))", "True ? ?"},
	{"pop", "print(xs.pop(), xs)", "? [?]"},
	{"remove", "xs.remove('a'); xs.remove('z'); print(xs); ys = ['a']; ys.remove(u); print(ys)", "['b', ?];[?]"},
	{"unknown changes", "a, b, c, d = [1], [1], [1], {1: 2}\na.rotate(); random.shuffle(b); c[u] = 2; d.popitem(); print(a, b, c, d)", "[?] [?] [?] {?}"},
	{"code that does not parse", "ys = ['a']\nys.append(<FILL IN>)\nz = 1\nz = <FILL IN>\nprint(ys, z)", "[?] ?"},
	{"dicts", "d = {'a': 1}; d.update(u); print(d.get('z', 0), 'z' in d); d = {'a': 1}; del d[u]; print(d)", "? ?;{?}"},
	{"a field whose name is not known", "class C:\n  kept = 'k'\n  def __init__(self): self.own = ['a']\na, b, c = C(), C(), C()\n" +
		"setattr(a, u, 1); b.__dict__.update(u); print(a.own, a.kept, b.own, c.own, c.kept)", "? ? ? ['a'] k"},
	{"all fields at once", "class C: pass\na = C(); a.__dict__ = {'label': 'y'}; print(a.label)", "y"},
	{"holes", "s = f'in_{u}_ix'; print(s.upper(), s.startswith('in'), s.endswith('y'), s.startswith('in_a'), len(s), s.split('_'), s[0])", "IN_?_IX True False ? ? ['in', 'ix', ?] ?"},
	{"formats", "print('%s-%s' % u, '{}-{}'.format(*xs), '{a}'.format(**u), re.sub('(?=a)', '', 'a'))", "?-? ?-? ? ?"},
	{"both branches", "ys = ['a']\nif u: ys += ['b']\nprint(ys)", "['a', 'b'];['a']"},
	{"a list that holds itself", "ys = []; ys.append(ys); print(ys == ys, len(str(ys)))", "True ?"},

	{"a table that is picked from", "print({'a': 1, 'b': 'x'}[sys.argv[1]], {'a': 1}[u])", "1 ?;x ?"},
	{"callbacks", "ys = []\ndef each(x): ys.append(x); print('runs', x)\nschedule(each); print(ys)\n@route('/')\ndef later(): print('never')", "runs ?;[?]"},
	{"functions of the rest", "f = lambda *x: print('runs')\nmap(f, u); filter(f, u); sorted(u, key=f); max(u, key=f); map(lambda a, b: print(a, b), u, u)", "runs;runs;runs;runs;? ?"},
	{"exec", "exec(u)\nexec('exec(')", "gave up: the code that exec runs is not known;gave up: the code that exec runs does not parse"},

	{"environment", "print(os.getenv('A', 'x'), os.environ['B'], os.environ.get('C') or 'y'); os.environ['D'] = 'z'; print(os.getenv('D'))", "assumes env[A]=x;assumes env[C]=y;x ? y;z"},
	{"argv", "print(sys.argv[1] if len(sys.argv) > 1 else 'x', sys.argv[2])", "assumes sys.argv[1]=x;x ?"},
	{"argparse", "p = argparse.ArgumentParser(); p.add_argument('-i', '--in-path', default='x'); p.add_argument('--unused', default='y')\n" +
		"p.add_argument('--fast', action='store_true'); p.add_argument('--cols', nargs='+', default=['a']); a = p.parse_args(); print(a.in_path, a.fast, a.cols, a.other)",
		"assumes args.in_path=x;x ? ['a'] ?"},
	{"click", "import click\n@click.command()\n@click.option('--in-path', default='x')\n@click.argument('out')\ndef main(in_path, out): print(in_path, out)\nmain()", "assumes args.in_path=x;x ?"},
	{"widgets", "dbutils.widgets.text('a', 'x'); dbutils.widgets.text('b', ''); print(dbutils.widgets.get('a'), dbutils.widgets.get('b'))", "assumes a=x;x ?"},
	{"exit", "if u:\n  y = 1\n  sys.exit(1)\nelse: y = 2\nprint(y)", "2"},
	{"files", "print(json.load(open('absent.json')), open('data.csv').read(), open('conf.json', 'w').read())", "? ? ?"},
	{"yaml", "import yaml\nprint(yaml.safe_load(open(u + '/conf.yml'))['cols'])", "['age']"},

	{"a schema's list raises", "columns().remove('z')\ndict.fromkeys(columns())['z']\n['a'].remove('z')", "raises ValueError: 'z' is not in columns();raises KeyError: 'z'"},
	{"so does removing what it lacks", "d = dict.fromkeys(columns())\nd.pop('x', 0); d.pop('y')\ndel d['z']\ndel columns()[2]\n{'a': 1}.pop('z')",
		"raises KeyError: 'y';raises KeyError: 'z';raises IndexError: list index out of range"},
	{"Python 2", "print 'a', 10L <> 1, (lambda (k, v): v)((1, 2)), reduce(lambda a, b: a + b, xrange(3)), {1: 2}.iteritems()", "a True 2 3 [(1, 2)]"},

	{"places in code", "print(where('{}_{}'.format('x', 'age')), where('%s, age' % 1), where(' x,age '.strip().split(',')[1]), where('AGE'.lower()))",
		"main.py:2:34 true main.py:2:53 true main.py:2:74 true main.py:2:111 false"},
	{"places in files", "print(where(json.load(open('conf.json'))['c']), where(json.loads('[\"age\"]')[0]))", "conf.json:1:8 true main.py:2:69 true"},
}

func TestDoubtIsKept(t *testing.T) {
	for _, test := range doubts {
		project := map[string]string{"main.py": prelude + test.program, "conf.json": `{"c": "age"}`, "etc/conf.yml": "cols: [age]", "data.csv": "a,b"}
		if got := strings.ReplaceAll(run(project, "main.py"), "\n", ";"); got != test.want {
			t.Errorf("%s:\n got %s\nwant %s", test.name, got, test.want)
		}
	}
}
