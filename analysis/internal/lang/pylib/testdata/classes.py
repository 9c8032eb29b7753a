import copy
from abc import ABC, abstractmethod
from dataclasses import asdict, dataclass, field, fields, replace
from enum import Enum, auto
from typing import NamedTuple

class Base(ABC):
    prefix = "f_"
    label = prefix + "y"
    def __init__(self, names):
        super().__init__()
        self.names = names
    @abstractmethod
    def suffix(self): ...
    @property
    def columns(self):
        return [self.prefix + n + self.suffix() for n in self.names]
    @classmethod
    def of(cls, *names):
        return cls(list(names))
    @staticmethod
    def twice(n):
        return 2 * n
class Indexed(Base):
    prefix = "i_"
    def __init__(self, names):
        super(Indexed, self).__init__(names + ["z"])
    def suffix(self):
        return "_ix"
    def __len__(self):
        return len(self.names)
    def __getitem__(self, i):
        return self.names[i]
    def __call__(self, n):
        return self.twice(n)
    def __str__(self):
        return type(self).__name__
class Old(Indexed):
    def __init__(self):
        Indexed.__init__(self, ["o"])
one = Indexed.of("a")
print(one.columns, Old().columns, Base.label, len(one), one[0], one(2), f"{one}", one.__class__.__name__, vars(one))
print(isinstance(one, Base), isinstance("a", (list, str)), isinstance([], dict), type(1) == int, type("a") in (list, tuple), callable(one))
two = copy.deepcopy(one)
setattr(two, "extra", 1)
two.names.append("q")
print(getattr(two, "extra"), getattr(one, "extra", None), hasattr(one, "names"), one.names, getattr(one, "suffix")())

@dataclass(frozen=False)
class Config:
    label: str
    features: list[str] = field(default_factory=lambda: ["a"])
    folds: int = 3
    def __post_init__(self):
        self.features = self.features + [self.label]
@dataclass
class Tuned(Config):
    folds: int = 5
    seed: int = 1
config = Config("y")
print(asdict(config), Config.folds, replace(config, folds=4).folds, [f.name for f in fields(Tuned)], config == Config("y"), asdict(Tuned("t", ["b"], seed=2)))

class Pair(NamedTuple):
    name: str
    kind: str = "int"
name, kind = Pair("a")
print(name, kind, Pair("b", "str")[1])

class Column(str, Enum):
    AGE = "age"
    PLAN = "plan"
class Level(Enum):
    LOW = auto()
    HIGH = auto()
    def describe(self):
        return self.name.lower()
print([c.value for c in Column], Column.AGE == "age", Column.AGE + "_ix", Column["PLAN"].name, Column.AGE.upper(), Level.HIGH.value, Level.LOW.describe(), Level.LOW)
print(Level(2) is Level.HIGH, Column("age").name, Level.LOW == Level.HIGH, "age" in [Column.AGE])

class Settings:
    label = "y"
    def __init__(self, **given):
        self.weight = "w"
        self.__dict__.update(given)
settings = Settings(label="churned")
vars(settings)["weight"] = "age"
settings.__dict__.setdefault("key", "id")
dict(vars(settings))["key"] = "other"
print(settings.label, settings.weight, settings.key, Settings().label)

import ast, dataclasses, operator, typing
class Span(typing.NamedTuple):
    start: int
    end: int
@dataclasses.dataclass
class Visit:
    day: str
print(Span._fields, list(Visit.__dataclass_fields__), ast.literal_eval("['a', 1]"), operator.methodcaller("split", ",")("a,b"))
