import copy
import itertools
import operator
from collections import OrderedDict, defaultdict, namedtuple
from functools import partial, reduce

xs = ["b", "a"]
same = xs
xs += ["c"]
xs.extend(("d",))
xs.insert(-1, "e")
xs.remove("a")
print(same, xs.pop(), xs.pop(0), xs.index("e"), xs.count("c"), xs + ["z"], [0] * 2, xs == ["c", "e"])

ns = list(range(8))
print(ns[2:5], ns[-3:], ns[::3], ns[::-2], ns[5:2], ns[-1], list(range(5, 0, -2)), 3 in ns, 9 not in ns)
ns[1:3] = ["x"]
del ns[-2:], ns[0]
ns[0] = 9
ns.sort(reverse=True)
print(ns, sorted(["bb", "a", "cc"], key=len, reverse=True), sorted([(2, "a"), (1, "b")]), list(reversed(ns)), (1, 2) < (1, 3))

first, *middle, (x, y) = 1, 2, 3, (4, 5)
x, y = y, x
print(first, middle, x, y, [*middle, *"ab"], list(zip("ab", [1, 2, 3])), list(enumerate("ab", 1)), list(zip(*[(1, 2), (3, 4)])))

names = {"a", "b", "c"}
names -= {"c"}
names.add("a")
names.discard("z")
print(sorted(names | {"d"}), sorted(names & {"a"}), sorted(names ^ {"a", "z"}), names.issubset("abc"), names > {"a"}, sorted(names.difference(["b"])))

d = dict([("a", 1)], b=2)
d.update({"c": 3}, e=5)
d.setdefault("f", []).append(6)
del d["a"]
print(d, d.pop("b"), d.pop("z", 0), d.get("z"), list(d), list(d.values()), {**d, "c": 0}, d | {"g": 1}, d == dict(d), d != {})
print({v: k for k, v in {"a": "x"}.items()}, list(dict.fromkeys("aba")), dict(OrderedDict(a=1)), sorted(d.keys() - {"c"}), list(map(d.get, "cz")))

groups = defaultdict(list)
for name, kind in [("a", "int"), ("b", "str"), ("c", "int")]:
    groups[kind].append(name)
print(dict(groups))

Field = namedtuple("Field", "name, kind", defaults=["int"])
field = Field("a")
name, kind = field._replace(kind="str")
print(field.name, field[1], kind, field._fields, field._asdict())

print(sum([[1], [2]], []), sum(n > 1 for n in [1, 2, 3]), min(3, 1), max(["a", "bb"], key=len), any([]), all([1, 0]), next((n for n in [1, 2] if n > 5), None))
print(list(filter(None, ["", "a"])), list(map(lambda a, b: a + b, "ab", "cd")), reduce(operator.add, [1, 2, 3]), partial(max, 5)(1), operator.itemgetter(1, 0)("ab"))
print(list(itertools.chain("a", ["b"])), list(itertools.product("ab", [1])), list(itertools.combinations("abc", 2)), list(itertools.islice("abc", 2)))
print(7 / 2, -7 // 2, -7 % 3, 2**3, 2**-1, 1 << 3, int("4") + float("1.5"), round(2.5), round(1.256, 2), abs(-1), int(2.9), chr(ord("a") + 1), 0x10 + 1_0)

nested = {"a": [1]}
deep, shallow = copy.deepcopy(nested), copy.copy(nested)
nested["a"].append(2)
print(deep, shallow)
