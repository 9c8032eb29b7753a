import configparser
import importlib
import json
import os.path
import tomllib
from pathlib import Path

import lib.names
from lib import LABEL, names as renamed
from lib.names import *

print(lib.names.FEATURES, renamed.FEATURES, FEATURES, LABEL, MODULE, __name__, importlib.import_module("lib.names").FEATURES)

here = os.path.dirname(os.path.abspath(__file__))
with open(os.path.join(here, "conf", "job.json")) as f:
    print(json.load(f), json.loads('{"a": [1.5, null]}'))
folder = Path(__file__).resolve().parent / "conf"
print(tomllib.loads((folder / "job.toml").read_text()), [line.strip() for line in open(folder / "names.txt")])

settings = configparser.ConfigParser()
settings.read("conf/job.ini")
print(settings["model"]["Label"], settings.get("model", "path"), settings.getint("model", "folds"), settings["model"].get("x", "y"))
print(settings.sections(), "model" in settings, settings.get("model", "x", fallback=1), dict(settings["model"]), settings["model"].getboolean("tune"))

path = Path("data") / "raw" / "a.tar.gz"
print(path, path.name, path.stem, path.suffix, path.parents[1], path.with_suffix(".csv"), path.parent.joinpath("b"))
print(os.path.join("a/", "b", "c"), os.path.join("a", "/b"), os.path.splitext("a/b.c"), os.path.basename("a/b"), os.path.normpath("a/../b"))
