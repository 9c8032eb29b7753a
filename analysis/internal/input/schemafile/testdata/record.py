"""Write the fixtures with their real producers, and record what Spark reads.

Run in this folder: `python record.py spark` with pyspark, and `python record.py
others` with pyarrow, fastavro, openpyxl, XlsxWriter and deltalake.
"""
import datetime
import decimal
import json
import pathlib
import shutil
import sys
import tempfile

HERE = pathlib.Path(__file__).parent
Options = dict[str, str]

VALUES = [
    "N/A", "NA", "null", "NULL", "?", "1,5", "1,000", " ", "nan", "inf", "true", "TRUE", "False", "yes", "T", "$5", "5%",
    "0x1F", "0x1p3", "1L", "1_000", " 12", "12 ", "1e3", "1E-3", "1.5e1", "1e0", "NaN", "Inf", "-Inf", "+Inf", "Infinity",
    "-Infinity", "1.0", ".5", "-.5", "1d", "1f", "1D", "", "007", "+5", "-0", "--5", "-", "+", ".", "e5", "1e", "5.",
    "2147483647", "2147483648", "-2147483648", "9223372036854775807", "9223372036854775808", "1" * 38, "1" * 39,
    "1e400", "20200131", "2020", "2020-01-31", "2020-02-30", "2020-13-01", "2020/01/31", "01/31/2020", "31.01.2020",
    "2020-01", "2020-1-5", " 2020-01-31", "2020-01-31 10", "2020-01-31 10:00", "2020-01-31 10:00:00", "2020-01-31T",
    "2020-01-31T10:00:00Z", "2020-01-31T10:00:00.123456789", "2020-01-31T10:00:00+01:00", "2020-01-31T10:00Z",
    "2020-01-31 10:00:00 UTC", "2020-01-31 10:00:00 +0100", "2020-01-31 10:00:00 Europe/Paris", "2020-01-31 25:00:00",
    "2020-01-31 10:00:00 PM", "2020-01-31 10:00:00,123", "10:30", "10:30:00", "T10:30", "24:00", "1:2", "10:61",
    "555-1234", "12345-6", "1-2-3", "0000-00-00", "1.2.3", "١٢",
]
LEADS = ["1", "3000000000", "1" * 20, "1.5", "2020-01-31", "2020-01-31 10:00:00", "true"]

HEADED: Options = {"header": "true"}
CSV: list[tuple[str, Options]] = [
    ("a,b\n1,2\n", {}), ("a,b,a\n1,2,3\n", HEADED), ("a,b,A\n1,2,3\n", HEADED), (',a,,""\n1,2,3,4\n', HEADED),
    ("a,NA\nNA,1\n2,NA\n", HEADED | {"nullValue": "NA"}), ('\ufeff"a",b\r\n1,2\r\n', HEADED), ("\n  \na,b\n1,2\n", HEADED),
    ("a,b\r1,2\r", HEADED), ("a, b ,c\n1, 2 ,3\n", HEADED), ('a, "b"\n1,2\n', HEADED), ('"a" ,b\n1,2\n', HEADED),
    ("a, b ,c\n1, 2 ,3\n", HEADED | {"ignoreLeadingWhiteSpace": "true"}),
    ('a, "b" , c \n1, 2 ,3\n', HEADED | {"ignoreLeadingWhiteSpace": "true", "ignoreTrailingWhiteSpace": "true"}),
    ('"a,1",b\n1,2\n', HEADED), ('"a ""q"" z",b\n1,2\n', HEADED), ('"a ""q"" z",b\n1,2\n', HEADED | {"escape": '"'}),
    ('"a \\"q\\" z",b\n1,2\n', HEADED), ('a,b,c\n"x ""q"", z",1,2\n', HEADED), ('a,b,c\n"x ""q"", z",1,2\n', HEADED | {"escape": '"'}),
    ('a,b\n"""q"" x",1\n', HEADED), ('a,b\n"x ""q""",1\n', HEADED), ('a,b\n5" pipe,1\n', HEADED), ('a,b\n"C:\\dir\\",1\n', HEADED),
    ('"a\nb",c\n1,2\n', HEADED), ('"a\nb",c\n1,2\n', HEADED | {"multiLine": "true"}), ('a,b\n1,"x\ny"\n', HEADED),
    ("x;y\n1;2\n", HEADED), ("x;y\n1;2,5\n", HEADED | {"sep": ";"}), ("x\ty\n1\t2\n", HEADED | {"sep": "\\t"}),
    ("1::2::x\n", {"delimiter": "::"}), ("#note\na,b\n1,2\n", HEADED), ("#note\na,b\n#x,y\n1,2\n", HEADED | {"comment": "#"}),
    ("'a,1',b\n1,2\n", HEADED | {"quote": "'"}), ('"a",b\n1,2\n', HEADED | {"quote": ""}), ("a,b\n1,2\na,b\n3,4\n", HEADED),
    ("a,b\n1\n2,3,x\n", HEADED), ("a,b,\n1,2,\n", HEADED), ("sep=;\na;b\n1;2\n", HEADED), ("a,b\n,\n1,2\n", HEADED),
    ("a,b\n01/31/2020,2020-01-31\n", HEADED | {"dateFormat": "MM/dd/yyyy"}), ("a\n2020-01-31\n", HEADED | {"preferDate": "false"}),
    ("a,b\n31.01.2020 10:30,2020-01-31 10:30:00\n", HEADED | {"timestampFormat": "dd.MM.yyyy HH:mm"}),
    ("a\n1\nnan\n", HEADED | {"nanValue": "nan"}),
]
JSON: list[tuple[str, Options]] = [
    ('{"z":1,"b":{"y":1,"x":[1]},"A":true}\n{"k":null}\n', {}), ('{"a":1,"b":1,"c":1,"d":true}\n{"a":1.5,"b":"x","c":"","d":1}\n', {}),
    ('{"a":"2020-01-31","b":"1","c":1e3,"d":123456789012345678901,"e":NaN,"f":"NaN"}\n', {}),
    ('{"a":[],"b":{},"c":[[]],"d":[{}],"e":[1,"x"],"f":[{"p":1},{"q":2.5}],"g":[null]}\n', {}),
    ('{"a":{"x":1},"b":[1],"c":1}\n{"a":1,"b":1,"c":12345678901234567890}\n', {}), ('[{"a":1},{"b":2}]\n', {}),
    ('{\n "a": 1\n}\n', {}), ('{\n "a": 1\n}\n', {"multiLine": "true"}), ('[\n{"a":1},\n{"b":2}\n]\n', {}),
    ('[\n{"a":1},\n{"b":2}\n]\n', {"multiLine": "true"}), ('{"a":1}\nnot json\n{"b":2}\n', {}),
    ('{"a":1}\nnot json\n', {"mode": "DROPMALFORMED"}), ("{'a':1,\"\\u00e9 x\":2}\n", {}), ('{"a":1}\n{"b":007}\n', {}),
    ('{"a":1,"b":true}\n', {"primitivesAsString": "true"}), ('{"a":1,"b":null}\n', {"dropFieldIfAllNull": "true"}),
]

WIDE = """id INT, big BIGINT, small SMALLINT, tiny TINYINT, ratio FLOAT, score DOUBLE, price DECIMAL(10,2), `full name` STRING,
    `a: b` BOOLEAN, raw BINARY, born DATE, seen TIMESTAMP, local TIMESTAMP_NTZ, tags ARRAY<STRING>, counts MAP<STRING,INT>,
    home STRUCT<city:STRING,spots:ARRAY<STRUCT<x:DOUBLE,y:DOUBLE>>>"""


def tidy(folder: pathlib.Path) -> None:
    for checksum in folder.rglob("*.crc"):
        checksum.unlink()


def with_spark() -> None:
    from pyspark.ml.feature import VectorAssembler
    from pyspark.sql import SparkSession

    spark = SparkSession.builder.master("local[1]").config("spark.ui.enabled", "false").getOrCreate()

    def types(form: str, text: str, options: Options) -> list[list[str]]:
        with tempfile.TemporaryDirectory() as scratch:
            path = pathlib.Path(scratch, "data")
            path.write_bytes(text.encode())
            frame = spark.read.format(form).options(inferSchema="true", **options).load(str(path))
            return [list(pair) for pair in frame.dtypes]

    pairs = [(v, v) for v in VALUES] + [(lead, v) for lead in LEADS for v in VALUES] + [(v, "1") for v in VALUES]
    table = "".join(",".join(f'"{pair[row]}"' for pair in pairs) + "\n" for row in (0, 1))
    values = [[*pair, kind] for pair, (_, kind) in zip(pairs, types("csv", table, {}))]
    readings = [
        {"format": form, "text": text, "options": options, "columns": types(form, text, options)}
        for form, cases in (("csv", CSV), ("json", JSON)) for text, options in cases
    ]
    for name, rows in (("values", values), ("readings", readings)):
        (HERE / f"{name}.jsonl").write_text("".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows))

    out = HERE / "spark"
    shutil.rmtree(out, ignore_errors=True)
    wide = VectorAssembler(inputCols=["id"], outputCol="features").transform(spark.createDataFrame([], WIDE))
    wide.coalesce(1).write.parquet(str(out / "parquet"))
    (out / "struct.json").write_text(wide.schema.json())
    (out / "tree.txt").write_text(wide.schema.treeString())
    (out / "repr.txt").write_text(repr(wide.schema))
    (out / "dtypes.txt").write_text(repr(wide.dtypes[:-1]))
    (out / "ddl.txt").write_text(wide.drop("features").schema.toDDL())
    rows = [(1, 'say "hi", Ann', 1.5, 2023, "Oslo"), (2, "Bo", 2.0, 2024, "São Paulo")]
    small = spark.createDataFrame(rows, "id INT, name STRING, score DOUBLE, year INT, city STRING").coalesce(1)
    small.write.partitionBy("year").parquet(str(out / "by-year"))
    small.write.partitionBy("year").csv(str(out / "csv"), header=True, compression="gzip")
    small.write.json(str(out / "json"))
    small.write.orc(str(out / "orc"))
    (out / "show.txt").write_text(small._show_string())
    tidy(out)


def with_others() -> None:
    import deltalake
    import fastavro
    import openpyxl
    import pyarrow as pa
    import pyarrow.parquet as pq
    import xlsxwriter

    day, moment = datetime.date(2020, 1, 31), datetime.datetime(2020, 1, 31, 10, 30)
    pq.write_table(pa.table({
        "id": pa.array([1], pa.int32()), "count": pa.array([1], pa.uint32()), "name": ["a"], "price": [decimal.Decimal("1.25")],
        "born": [day], "local": [moment], "seen": pa.array([moment], pa.timestamp("us", "UTC")), "tags": [["a"]],
        "counts": pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int64())), "home": [{"spots": [{"x": 1.0}]}],
    }), HERE / "arrow.parquet")

    point = {"type": "record", "name": "Point", "fields": [{"name": "x", "type": "double"}]}
    fields = {
        "id": "long", "name": ["null", "string"], "born": {"type": "int", "logicalType": "date"}, "amount": ["int", "long"],
        "price": {"type": "bytes", "logicalType": "decimal", "precision": 9, "scale": 2}, "home": point,
        "spots": {"type": "array", "items": "Point"}, "counts": {"type": "map", "values": "int"},
    }
    with open(HERE / "people.avro", "wb") as avro:
        record = {"type": "record", "name": "Person", "fields": [{"name": n, "type": t} for n, t in fields.items()]}
        fastavro.writer(avro, record, [], codec="deflate")

    header = ["id", "name", "score", "born", "seen", "active"]
    rows = [[1, "Ann", 1.5, day, moment, True], [2, "Bo", 2, day, moment, False]]
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append(row)
    book.save(HERE / "plain.xlsx")
    with xlsxwriter.Workbook(HERE / "report.xlsx", {"default_date_format": "dd/mm/yyyy"}) as report:
        report.add_worksheet("Cover")
        sheet = report.add_worksheet("People")
        sheet.merge_range("B1:G1", "People, first quarter")
        for number, row in enumerate([header, *rows]):
            sheet.write_row(2 + number, 1, row)

    for name in ("delta", "delta-checkpoint"):
        shutil.rmtree(HERE / name, ignore_errors=True)
        deltalake.write_deltalake(HERE / name, pa.table({"year": [2024], "id": [1]}), partition_by=["year"])
        grown = pa.table({"year": [2024], "id": [2], "tags": [["a"]]})
        deltalake.write_deltalake(HERE / name, grown, mode="append", schema_mode="merge")
        deltalake.write_deltalake(HERE / name, grown, mode="append")
    deltalake.DeltaTable(HERE / "delta-checkpoint").create_checkpoint()
    for cleaned in (HERE / "delta-checkpoint/_delta_log").glob("*[01].json"):
        cleaned.unlink()


if __name__ == "__main__":
    {"spark": with_spark, "others": with_others}[sys.argv[1]]()
