import functools
from contextlib import contextmanager

def describe(a, b=2, *rest, c, d=4, **more):
    return a, b, list(rest), c, d, more
print(describe(1, c=3), describe(*[1, 5, 6], **{"c": 0, "e": 7}))

count = 0
def bump():
    global count
    count += 1
    def inner():
        nonlocal local
        local += 1
    local = 10
    inner()
    return local
print(bump(), count, [f() for f in [lambda c=c: c for c in "ab"]], 1 < count + 1 <= 2, 0 or "a", 1 and [], not count)

for n in [1, 2, 3]:
    if n == 1:
        continue
    elif n == 2:
        break
else:
    print("never")
while n < 4:
    n += 1
else:
    print(n, [(a, b) for a in range(3) if a for b in range(a)], (k := 5) + k)

def pairs(names):
    for name in names:
        if name == "stop":
            return
        yield name
        yield from [name + "_ix"]
print(list(pairs(["a", "stop", "b"])))

def attempt(d):
    try:
        value = d["k"]
    except ValueError:
        return "wrong handler"
    except KeyError:
        return "absent"
    else:
        return value
    finally:
        print("finally")
print(attempt({}), attempt({"k": 1}))

def logged(fn):
    @functools.wraps(fn)
    def wrapper(*args, **kwargs):
        return ["logged", fn(*args, **kwargs)]
    return wrapper
@logged
@functools.lru_cache(maxsize=None)
def double(n):
    return 2 * n
@contextmanager
def session(name):
    yield name + "!"
with session("a") as a, session("b") as b:
    print(double(n=2), a, b)

def kind(value):
    match value:
        case "a" | "b" as letter:
            return letter
        case -1 | None:
            return "nothing"
        case [head, *tail] if tail:
            return head, tail
        case {"type": "scale", "cols": [only]}:
            return only
        case str(text):
            return text * 2
        case _:
            return "other"
print([kind(v) for v in ["b", -1, [1, 2], [1], {"type": "scale", "cols": ["x"]}, {"type": "x"}, "c"]])
