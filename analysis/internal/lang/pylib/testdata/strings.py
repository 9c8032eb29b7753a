import re
import textwrap
from string import Template

name = " Total Day-Calls (é) "
print(name.strip().lower().replace(" ", "_"), name.lstrip(), name.rstrip(" )"), name.title(), "aB".capitalize())
print("a,b,,c".split(","), " a  b ".split(), "a b c".split(None, 1), "a.b.c".rsplit(".", 1), "a b c".rsplit(maxsplit=1), "".split(","))
print("a\nb\n".splitlines(), "k=v=w".partition("="), "k=v=w".rpartition("="), "k".partition("="), "aaa".replace("a", "b", 2))
print("x_ix".endswith(("_ix", "_v")), "x".startswith("y"), "é_a".find("a"), "aXa".count("a"), "12".isdigit(), "A1".isupper())
print("x_ix".removesuffix("_ix"), "p_x".removeprefix("p_"), "7".zfill(3), "a".ljust(3, ".") + "b".rjust(2), "-" * 3, 2 * "ab")

word = "héllo"
print(word[1], word[-1], word[1:3], word[:-2], word[::-1], word[9:], word[::2], len(word), list("ab"), "ll" in word)

print("{} {}".format("a", 1), "{1}{0}{1}".format("a", "b"), "{x}_{d[k]}_{l[0]}".format(x="a", d={"k": 2}, l=[3]), "{{{}}}".format(1))
print("{:02d} {:.2f} {:>4} {:*^5} {!r} {:,} {:.1%} {:{}}|".format(7, 1 / 3, "a", "b", "c", 1234567, 0.256, "d", 3))
print("%s_%d" % ("a", 2), "%(k)s" % {"k": "v"}, "%03d|%-3s|%3s|%.1f|%%|%r" % (5, "a", "b", 2.25, "c"), "%s" % [1], "%d" % 2.7)

n = 3
print(f"f_{n}", f"{n:02}", f"{n + 1!r:>{n}}", f"{{{n}}}", f"{n=}", "a" "b" f"{n}", r"\d", f"{'x'.upper()}", b"a".decode())
print(None, True, 1.0, 1e-7, 1e20, ("a",), (), ["it's", 'a"b', "\n"], {"a": [1]}, set(), str(("a", "b")), repr("a"))

print(re.sub(r"[^\w]+", "_", "Prix (é)"), re.sub(r"([a-z])([A-Z])", r"\1_\2", "dayCalls"), re.sub("a", lambda m: m.group().upper(), "bab"))
print(re.split(r"[,;]\s*", "a, b;c"), re.findall(r"\d+", "a1b22"), re.findall(r"(\w)=(\d)", "a=1 b=2"), re.match("b", "ab"))
found = re.compile(r"(?P<kind>[a-z]+)_(\d)", re.I).search("-Lag_1")
print(found.group("kind"), found[2], found.groups(), bool(re.fullmatch("a|ab", "ab")), re.sub("A", "b", "aa", count=1, flags=re.I))

print(textwrap.dedent("""\
    a
      b""").split("\n"), Template("$a ${b}x $$").substitute({"a": 1}, b=2))
