import threading
from concurrent.futures import ThreadPoolExecutor, as_completed

for name in ["a", "b"]:
    globals()["list_" + name] = [name]
    exec(f"{name}_twice = list_{name} * 2")
def query(table):
    column = "age"
    return "select {column} from {table}".format(**locals())
print(list_b, a_twice, eval("list_a + ['c']"), globals()["query"]("t"), "name" in globals(), "%(name)s" % globals())

with ThreadPoolExecutor(2) as pool:
    future = pool.submit(query, table="u")
    print(list(pool.map(str.upper, "ab")), [done.result() for done in as_completed([future])])
thread = threading.Thread(target=print, args=("in a thread",))
thread.start()
thread.join()
