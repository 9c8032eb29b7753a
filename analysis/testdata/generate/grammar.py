"""What a generated job may say.

<kind> stands for a column of that kind, another one for each digit after it. <new> is a fresh name, <field> a struct's
field, <value> one of VALUES and <sql> one of EXPRESSIONS. A DataFrame step is spelt in Python, and `in_scala` respells it.
"""
import random
import re

from pyspark.sql import DataFrame, types as T

KINDS: dict[str, tuple[type, ...]] = {
    "any": (T.DataType,), "key": (T.AtomicType,), "num": (T.NumericType,), "text": (T.StringType,), "flag": (T.BooleanType,),
    "day": (T.DateType, T.TimestampType), "list": (T.ArrayType,), "struct": (T.StructType,), "map": (T.MapType,),
}

EXPRESSIONS = """
<num> * 3 ; <num> - <num2> ; <num> % 2 ; round(<num> / 3, 1) ; ceil(<num>) ; sqrt(<num>) ; least(<num>, <num2>) ; nvl(<num>, 0) ; pmod(<num>, 3)
lower(<text>) ; substring(<text>, 1, 2) ; lpad(<text>, 5, '0') ; <text> || '-' || <key> ; split(<text>, 'a') ; sha2(<text>, 256) ; length(<key>)
translate(<text>, 'a', 'b') ; nullif(<text>, 'a') ; <text> RLIKE 'a' ; format_string('%s', <key>) ; format_number(<num>, 1) ; hex(<text>)
month(<day>) ; add_months(<day>, 1) ; trunc(<day>, 'MM') ; unix_timestamp(<day>) ; <day> > DATE '2020-01-02' ; date_sub(<day>, 2)
size(<list>) ; <list>[0] ; array_max(<list>) ; reverse(<list>) ; slice(<list>, 1, 1) ; filter(<list>, x -> x IS NOT NULL) ; array(<key>)
map_values(<map>) ; <map>['k'] ; <field> ; <field> IS NULL ; concat('x', <field>) ; named_struct('a', <key>, 'b', <any>) ; to_json(<struct>)
if(<flag>, <num>, 0) ; CASE WHEN <num> > 2 THEN <text> ELSE 'b' END ; NOT <flag> ; <flag> AND <num> > 1 ; <num> IN (1, 3) ; <key> <=> <key2>
CAST(<key> AS STRING) ; CAST(<num> AS INT) ; CAST(<struct> AS STRING) ; xxhash64(<key>) ; coalesce(<text>, <text2>) ; typeof(<key>)
rank() OVER (PARTITION BY <key> ORDER BY <key2>) ; avg(<num>) OVER (PARTITION BY <key>) ; max(<key>) OVER ()
sum(<num>) OVER (ORDER BY <num2> RANGE BETWEEN 1 PRECEDING AND CURRENT ROW)
"""

VALUES = """
expr("<sql>") ; expr("<sql>") ; expr("<sql>") ; col("<num>") + col("<num2>") ; upper(col("<text>")) ; col("<list>").getItem(0) ; col("<field>")
explode(col("<list>")) ; struct(col("<key>"), col("<any>")) ; col("<struct>").withField("extra", lit(1)) ; when(col("<flag>"), col("<key>"))
col("<key>").cast("string") ; col("<num>").between(1, 3) ; col("<text>").startsWith("a") ; concat_ws("/", col("<key>"), col("<key2>"))
year(col("<day>")) ; dense_rank().over(Window.orderBy(col("<key>"))) ; to_json(struct(col("*"))) ; count(col("<any>")).over(Window.partitionBy("<key>"))
"""

STEPS = """
df.withColumn("<new>", <value>) ; df.withColumn("<new>", <value>) ; df.withColumn("<new>", <value>) ; df.withColumn("<key>", <value>)
df.select("<any>", "<any2>", "<any3>") ; df.select("<any>", "<any2>") ; df.select(col("<key>"), (<value>).alias("<new>")) ; df.select("<key>", "<struct>.*")
df.select("<key>", "<field>") ; df.selectExpr("<any>", "<sql> AS <new>") ; df.filter("<num> > 1") ; df.filter(col("<flag>")) ; df.filter("<text> <> 'a'")
df.filter("<field> IS NOT NULL") ; df.drop("<any>") ; df.drop("<any>", "<any2>") ; df.withColumnRenamed("<any>", "<new>") ; df.toDF(<names>)
df.distinct() ; df.dropDuplicates(["<key>"]) ; df.na.drop() ; df.na.fill(0) ; df.na.fill("none") ; df.na.fill(9, ["<num>"]) ; df.orderBy("<key>", "<key2>").limit(2)
df.groupBy("<key>").count() ; df.groupBy("<key>").agg(sum("<num>").alias("<new>")) ; df.groupBy("<key>").agg(max("<any>").alias("<new>"))
df.cube("<key>").agg(countDistinct("<key2>").alias("<new>")) ; df.groupBy("<key>").pivot("<text>", ["a", "b"]).max("<num>") ; df.groupBy("<key>").min()
df.join(spark.table("riders"), ["rider_id"]) ; df.join(spark.table("riders").select("rider_id", "city"), ["rider_id"], "left")
df.join(spark.table("trips"), ["rider_id"], "left_anti") ; df.crossJoin(spark.table("riders").agg(max("rating").alias("<new>")))
df.union(spark.table("old_riders")) ; df.unionByName(spark.table("old_riders")) ; df.unionByName(spark.table("old_riders"), True)
df.intersect(spark.table("old_riders")) ; df.select(col("<key>"), expr("stack(2, <num>, <num2>)").alias("<new>"))
"""

PYTHON_STEPS = """
df.select([c for c in df.columns if c != "<any>"]) ; df.select(df.columns[1:]) ; df.select([c for c, t in df.dtypes if t != "string"])
df.replace(1, 7) ; df.replace("a", "z", "<text>") ; df.fillna({"<text>": "none"}) ; df.unpivot("<key>", ["<num>", "<num2>"], "measure", "<new>")
"""

QUERIES = """
SELECT *, <sql> AS <new> FROM df ; SELECT *, <sql> AS <new> FROM df ; SELECT <any>, <any2>, <sql> AS <new> FROM df ; SELECT <any>, <any2>, <any3> FROM df
SELECT * EXCEPT (<any>) FROM df ; SELECT <key>, <struct>.* FROM df ; SELECT <key>, <field> FROM df ; SELECT DISTINCT * FROM df ; SELECT DISTINCT <key>, <key2> FROM df
SELECT * FROM df WHERE <num> BETWEEN 1 AND 3 ; SELECT * FROM df WHERE <flag> OR <text> LIKE 'a%' ; SELECT * FROM df ORDER BY 1, 2 LIMIT 2
SELECT <key>, sum(<num>) AS <new> FROM df GROUP BY 1 HAVING count(<any>) > 0 ; SELECT <key>, min(<any>) AS <new> FROM df GROUP BY ALL
SELECT <key>, <key2>, count(*) AS <new> FROM df GROUP BY ROLLUP (<key>, <key2>) ; SELECT count(DISTINCT <key>) AS <new> FROM df
SELECT * FROM df JOIN riders USING (rider_id) ; SELECT * FROM df NATURAL JOIN riders ; SELECT a.*, city AS <new> FROM df a LEFT JOIN riders b ON a.<num> = b.rider_id
SELECT * FROM df WHERE <num> IN (SELECT rider_id FROM trips) ; SELECT * FROM df a WHERE EXISTS (SELECT 1 FROM riders b WHERE b.rating > a.<num>)
SELECT <any>, (SELECT max(fare) FROM trips) AS <new> FROM df ; SELECT <key>, <new> FROM df LATERAL VIEW explode(<list>) t AS <new>
SELECT * FROM df UNION ALL SELECT * FROM old_riders ; SELECT * FROM df EXCEPT SELECT * FROM old_riders ; SELECT <text> FROM df UNION SELECT city FROM riders
SELECT * FROM (SELECT <key>, <text>, <num> FROM df) PIVOT (sum(<num>) FOR <text> IN ('a', 'b')) ; SELECT * FROM df UNPIVOT (<new> FOR measure IN (<num>, <num2>))
"""

SLOT = re.compile(r"<([a-z]+)(\d?)>")


def pick(*tables: str) -> str:
    return random.choice([entry.strip() for table in tables for entry in re.split(r" ; |\n", table) if entry.strip()])


def fill(template: str, rows: DataFrame, new: str) -> str | None:
    """None where the frame has no column of a kind that the template wants."""
    template = template.replace("<value>", pick(VALUES)).replace("<sql>", pick(EXPRESSIONS)).replace("<new>", new)
    template = template.replace("<names>", ", ".join(f'"{new}_{place}"' for place in range(len(rows.columns))))
    free = [column for column in rows.schema if column.name.isidentifier()]
    for kind, digit in dict.fromkeys(SLOT.findall(template)):
        fitting = [column for column in free if isinstance(column.dataType, KINDS["struct" if kind == "field" else kind])]
        if not fitting:
            return None
        free.remove(column := random.choice(fitting))
        field = "." + random.choice(column.dataType.names) if kind == "field" else ""
        template = template.replace(f"<{kind}{digit}>", column.name + field)
    return template


def in_python(step: str) -> str:
    return step.replace(".startsWith(", ".startswith(")


def in_scala(step: str) -> str:
    return re.sub(r'\[("[^]]*")\]', r"Seq(\1)", step).replace(", True)", ", true)")
