"""The datasets that generated jobs read, and the changes to them."""
import random
from collections.abc import Iterator
from dataclasses import dataclass

from pyspark.sql import Column, DataFrame, functions as F, types as T

RIDERS = "rider_id bigint, city string, rating double, member boolean, joined date, home struct<street:string,floor:int>"
VISITS = "channel string, clicks bigint, device struct<make:string,width:bigint>, paid boolean, rider_id bigint, spend double"
COLUMNS = {
    "trips": "trip_id bigint, rider_id bigint, stops int, fare decimal(8,2), status string, note string, shared boolean, started timestamp, "
             "tags array<string>, car struct<make:string,model:string,seats:int>, legs array<struct<km:double,road:string>>, extras map<string,int>",
    "riders": RIDERS, "old_riders": RIDERS, "data/visits.parquet": VISITS, "data/visits.json": VISITS,
}
FILES = [name for name in COLUMNS if "/" in name]
JSON_TYPES = ["bigint", "double", "string", "boolean"]
TYPES = [*JSON_TYPES, "int", "date", "timestamp", "array<string>"]


def values(of: T.DataType, draw: random.Random) -> Column:
    """A column over the rows of spark.range. Numbers are whole, so that they outlast a retype; some rows have a null, and the last two are the same."""
    if isinstance(of, T.StructType):
        return F.struct(*[values(field.dataType, draw).alias(field.name) for field in of])
    if isinstance(of, T.ArrayType):
        return F.array(values(of.elementType, draw), values(of.elementType, draw))
    if isinstance(of, T.MapType):
        return F.create_map(F.lit("k"), values(of.valueType, draw))
    choices = {"string": ["a", "b", "ab", "c"], "boolean": ["true", "false"], "date": ["2020-01-01", "2020-02-03"], "timestamp": ["2020-01-01", "2021-02-03"]}
    rows = [draw.choice(choices.get(of.typeName(), ["1", "2", "3", "10"])) if row != 1 or draw.random() < 0.6 else None for row in range(5)]
    return F.get(F.array(*[F.lit(row).cast(of) for row in [*rows, rows[-1]]]), F.col("id").cast("int"))


def parsed(name: str) -> T.DataType:
    return T.DataType.fromDDL(name)


@dataclass(frozen=True)
class Change:
    dataset: str
    verb: str
    column: str
    # A new name, a type, or the column that it moves behind.
    to: str = ""

    def __str__(self) -> str:
        link = {"rename": "to ", "move": "after "}.get(self.verb, "")
        return f"{self.verb} {self.dataset}:{self.column} {link}{self.to}".strip()

    def keeps_values(self, rows: DataFrame) -> bool:
        """Rows can be compared only if each value is still what it was."""
        if self.verb != "retype":
            return True
        old, new = rows.select(self.column).schema[0].dataType, parsed(self.to)
        return any(isinstance(old, kind) and isinstance(new, kind) for kind in (T.NumericType, (T.DateType, T.TimestampType))) \
            or isinstance(new, T.StringType) and isinstance(old, T.AtomicType)

    def apply(self, rows: DataFrame) -> DataFrame:
        *parent, name = self.column.split(".")
        columns = {field: F.col(".".join([*parent, field])) for field in (rows.schema[parent[0]].dataType if parent else rows.schema).names}
        if self.verb == "drop":
            del columns[name]
        elif self.verb == "rename":
            columns = {self.to if old == name else old: value for old, value in columns.items()}
        elif self.verb == "move":
            order = [other for other in columns if other != name]
            order.insert(order.index(self.to) + 1, name)
            columns = {other: columns[other] for other in order}
        elif self.verb == "retype" and self.keeps_values(rows):
            columns[name] = columns[name].cast(self.to)
        else:
            columns[name] = values(parsed(self.to), random.Random(name))
        named = [value.alias(field) for field, value in columns.items()]
        rows = rows.withColumn("id", F.monotonically_increasing_id())
        return rows.withColumn(parent[0], F.struct(*named)).drop("id") if parent else rows.select(named)


def changes_of(dataset: str, schema: T.StructType) -> Iterator[Change]:
    types = JSON_TYPES if dataset.endswith(".json") else TYPES
    fields = [(f"{column.name}.{field.name}", field.dataType) for column in schema if isinstance(column.dataType, T.StructType) for field in column.dataType]
    for name, of in [(column.name, column.dataType) for column in schema] + fields:
        yield random.choice([Change(dataset, "drop", name), Change(dataset, "rename", name, "renamed")])
        yield Change(dataset, "retype", name, random.choice([other for other in types if other != of.simpleString()]))
    for name in sorted({"added", random.choice(["city", "status", "rating"]), *[name.split(".")[0] + ".added" for name, _ in fields]} - set(schema.names)):
        yield Change(dataset, "add", name, random.choice(types))
    if not dataset.endswith(".json"):
        first, later = sorted(random.sample(range(len(schema)), 2))
        yield Change(dataset, "move", schema.names[first], schema.names[later])
