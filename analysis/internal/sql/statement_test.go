package sql

import (
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/frame"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

const tables = `CREATE TABLE t (a INT, b INT, s STRING, xs ARRAY<INT>) USING parquet;
CREATE TABLE u (a INT, c DOUBLE) USING parquet;
`

func project(texts ...string) *Project {
	var files []Text
	for i, text := range texts {
		files = append(files, FileText(string(rune('a'+i))+".sql", text))
	}
	return Parse(files)
}

// outcome gives the findings, or else the last pipeline's columns and needs.
func outcome(g *lineage.Graph) string {
	var findings, columns, needs []string
	for _, finding := range g.Findings {
		findings = append(findings, strings.TrimSpace(finding.Rule+" "+finding.Column))
	}
	if len(findings) > 0 || len(g.Pipelines) == 0 {
		return strings.Join(findings, ", ")
	}
	last := g.Pipelines[len(g.Pipelines)-1]
	for _, column := range last.Steps[len(last.Steps)-1].Result.Columns() {
		columns = append(columns, column.Name)
	}
	for _, need := range last.Needs {
		needs = append(needs, need.Node+"."+need.Column)
	}
	slices.Sort(needs)
	return strings.TrimSpace(strings.Join(columns, " ") + " <- " + strings.Join(needs, " "))
}

var statementCases = map[string]string{
	"SELECT * FROM t": "a b s xs <-",
	"SELECT u.*, `b` FROM t JOIN u ON t.a = u.a":      "a c b <- t.a t.b u.a",
	"SELECT a, u.a AS k FROM t FULL JOIN u USING (a)": "a k <- t.a u.a",
	"SELECT * FROM t LEFT ANTI JOIN u ON b = c":       "a b s xs <- t.b u.c",
	"SELECT a FROM t, u":                              "ambiguous-column a",
	"SELECT t.a FROM t x":                             "missing-column t",
	"SELECT * EXCEPT (xs, s) FROM t":                  "a b <- t.s t.xs",
	"FROM t SELECT a WHERE b > 1":                     "a <- t.a t.b",
	"TABLE u":                                         "a c <-",
	"SELECT /*+ BROADCAST(u) */ a FROM t TABLESAMPLE (5 PERCENT) x LIMIT 3 OFFSET 1":                                               "a <- t.a",
	"WITH w (k) AS (SELECT b FROM t), v AS (SELECT k FROM w) SELECT k FROM v":                                                      "k <- t.b",
	"WITH idle AS (SELECT nope FROM t) SELECT 1":                                                                                   "missing-column nope",
	"WITH RECURSIVE r AS (SELECT a AS n FROM t UNION ALL SELECT n + 1 FROM r) SELECT n FROM r":                                     "n <- t.a",
	"SELECT s FROM t WHERE EXISTS (SELECT * FROM u WHERE u.a = b)":                                                                 "s <- t.b t.s u.a",
	"SELECT (SELECT max(c) FROM u WHERE a = t.b) m FROM t WHERE (a, b) IN (SELECT a, a FROM u)":                                    "m <- t.a t.b u.a u.c",
	"SELECT ((SELECT max(c) FROM u) + 1) AS m":                                                                                     "m <- u.c",
	"SELECT k FROM t, LATERAL (SELECT c AS k FROM u WHERE u.a = t.b)":                                                              "k <- t.b u.a u.c",
	"(SELECT a FROM t) UNION (SELECT c FROM u) INTERSECT SELECT 1 ORDER BY a":                                                      "a <- t.a u.c",
	"SELECT a, b FROM t EXCEPT SELECT a FROM u":                                                                                    "column-count",
	"SELECT a + 1 AS k, sum(b) n FROM t GROUP BY k HAVING n > max(length(s)) ORDER BY a + 1":                                       "k n <- t.a t.b t.s",
	"SELECT a FROM t GROUP BY a ORDER BY b":                                                                                        "missing-column b",
	"SELECT a, grouping(b) g FROM t GROUP BY GROUPING SETS ((a, b), ROLLUP (s), ())":                                               "a g <- t.a t.b t.s",
	"SELECT a, count(*) FROM t GROUP BY ALL ORDER BY ALL":                                                                          "a count(1) <- t.a",
	"SELECT rank() OVER w r FROM t WINDOW w AS (PARTITION BY a ORDER BY b) QUALIFY r = 1":                                          "r <- t.a t.b",
	"SELECT sum(a) OVER (ORDER BY b ROWS BETWEEN 1 PRECEDING AND CURRENT ROW) r FROM t":                                            "r <- t.a t.b",
	"SELECT e.x, p FROM t LATERAL VIEW OUTER posexplode(xs) e AS p, x WHERE a > x":                                                 "x p <- t.a t.xs",
	"SELECT explode(xs) AS (k, v) FROM t":                                                                                          "column-count",
	"SELECT * FROM u PIVOT (sum(c) FOR a IN (1, 2 AS two))":                                                                        "1 two <- u.a u.c",
	"SELECT * FROM t UNPIVOT (v FOR k IN (a, b AS bee))":                                                                           "s xs k v <- t.a t.b",
	"SELECT transform(xs, (a, i) -> a + i + b) k FROM t":                                                                           "k <- t.b t.xs",
	"SELECT k, id FROM VALUES (1), (2) v(k), range(3)":                                                                             "k id <-",
	"SELECT a FROM t WHERE s = \"b\" AND a > :low AND a < ?":                                                                       "a <- t.a t.s",
	"SELECT a FROM ${db}.t WHERE s = '${day}' AND b > ${low}":                                                                      "a <- t.a t.b t.s",
	"SELECT x FROM elsewhere":                                                                                                      "x <- elsewhere.x",
	"SELECT x FROM csv.`data/f.csv`":                                                                                               "x <- data/f.csv.x",
	"SELECT a FROM t WHERE; SELECT nope FROM t":                                                                                    "blind-spot, missing-column nope",
	"SELECT a FROM t\nSELECT c FROM u":                                                                                             "c <- u.c",
	"DECLARE low = 1; SET x = 'y'; USE d; SELECT a FROM t WHERE a > low":                                                           "a <- t.a",
	"CREATE VIEW v (k) AS SELECT b FROM t WHERE a > 0; SELECT * FROM v":                                                            "k <- t.a t.b",
	"SELECT k FROM v; CREATE OR REPLACE TEMP VIEW v AS SELECT nope AS k FROM t":                                                    "missing-column nope",
	"CREATE VIEW v AS SELECT a FROM t; CREATE OR REPLACE VIEW v AS SELECT a k FROM v; TABLE v":                                     "k <- t.a",
	"CREATE VIEW v AS SELECT * FROM w; CREATE VIEW w AS SELECT * FROM v":                                                           "blind-spot",
	"CREATE VIEW v AS SELECT FROM; SELECT k FROM v":                                                                                "blind-spot",
	"SELECT a FROM made; CREATE TABLE made USING delta AS SELECT b FROM t":                                                         "missing-column a",
	"INSERT INTO u SELECT b, a FROM t":                                                                                             "a c <- t.a t.b",
	"INSERT OVERWRITE TABLE u PARTITION (c = 1) SELECT b FROM t":                                                                   "a <- t.b u.c",
	"INSERT INTO u SELECT * FROM t":                                                                                                "column-count",
	"INSERT INTO u (a, nope) VALUES (1, 2)":                                                                                        "missing-column nope",
	"INSERT INTO u SELECT s, a FROM t":                                                                                             "wrong-type s",
	"INSERT INTO u BY NAME SELECT b AS c FROM t":                                                                                   "c <- t.b",
	"FROM t INSERT INTO u SELECT a, b INSERT INTO u SELECT a, nope":                                                                "missing-column nope",
	"UPDATE t SET a = b + 1 WHERE s IN (SELECT c FROM u)":                                                                          "<- t.a t.b t.s u.c",
	"UPDATE t SET nope = 1":                                                                                                        "missing-column nope",
	"DELETE FROM t x WHERE x.b > 1":                                                                                                "<- t.b",
	"MERGE INTO t USING u ON t.a = u.a WHEN MATCHED AND c > 1 THEN UPDATE SET b = u.a WHEN NOT MATCHED THEN INSERT (a) VALUES (a)": "<- t.a t.b u.a u.c",
	"MERGE INTO u USING t ON t.a = u.a WHEN NOT MATCHED THEN INSERT *":                                                             "missing-column c",
	"UPDATE t SET a = b; ALTER TABLE t DROP COLUMN b; SELECT a FROM t":                                                             "a <- t.a",
	"CREATE PROCEDURE p() SELECT a FROM t":                                                                                         "blind-spot",
}

func TestStatements(t *testing.T) {
	for text, want := range statementCases {
		if got := outcome(evaluate(project(tables, text))); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestTablesInManySpellings(t *testing.T) {
	for text, want := range map[string]string{
		"CREATE EXTERNAL TABLE IF NOT EXISTS db.T (a int COMMENT 'x', m map<string,int>) PARTITIONED BY (d string) " +
			"ROW FORMAT DELIMITED FIELDS TERMINATED BY ';' STORED AS textfile LOCATION '/x'": "db.t struct<a:int,m:map<string,int>,d:string>",
		"CREATE OR REPLACE TABLE t (d date, a int) PARTITIONED BY (d)":    "t struct<d:date,a:int>",
		"CREATE TABLE t (d date, a int) USING parquet PARTITIONED BY (d)": "t struct<a:int,d:date>",
		"# dump\nCREATE TABLE `t` (`id` int(11) unsigned NOT NULL AUTO_INCREMENT, `key` enum('a','b') DEFAULT 'a', " +
			"PRIMARY KEY (`id`), KEY k (`key`)) ENGINE=InnoDB": "t struct<id:int,key:string>",
		`CREATE TABLE public."T" ("Id" bigserial, at timestamp(3) with time zone, tags text[], x double precision, g geometry, ` +
			`CONSTRAINT c CHECK (x > 0))`: "public.t struct<Id:bigint,at:timestamp,tags:array<string>,x:double,g:unknown>",
		"CREATE TABLE [dbo].[t] ([a b] [int] IDENTITY(1,1), n nvarchar(max))\nGO\n": "dbo.t struct<a b:int,n:string>",
		"CREATE TABLE t (n NUMBER(4,1), key VARCHAR2(8 BYTE), untyped)":             "t struct<n:decimal(4,1),key:string,untyped:unknown>",
		"ALTER TABLE t ADD COLUMNS (c int AFTER a, s.y int); CREATE TABLE t (a int, b int, s struct<x:int>); " +
			"ALTER TABLE t DROP COLUMN b, ADD CONSTRAINT k UNIQUE (a)": "t struct<a:int,c:int,s:struct<x:int,y:int>>",
		"CREATE TABLE t (a int, b int, c int); ALTER TABLE t RENAME COLUMN a TO x; ALTER TABLE t ALTER COLUMN b TYPE string; " +
			"ALTER TABLE t CHANGE c z date FIRST; ALTER TABLE t ALTER x SET NOT NULL; ALTER TABLE t RENAME TO u": "u struct<z:date,x:int,b:string>",
	} {
		tables, errs := Tables(FileText("a.sql", text))
		if len(errs) > 0 || len(tables) != 1 {
			t.Errorf("%s: %d tables, errors %v", text, len(tables), errs)
		} else if got := tables[0].Name + " " + schema.StructOf(tables[0].Columns).String(); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestOtherDatabasesAreNotHeldToSparksRules(t *testing.T) {
	for _, test := range []struct{ ddl, query, want string }{
		{"CREATE TABLE t (a int PRIMARY KEY, b text)", "SELECT b FROM t WHERE a GROUP BY b ORDER BY a", "b <- t.a t.b"},
		{"CREATE TABLE t (a int, b string)", "SELECT b FROM t WHERE a", "wrong-type a"},
		{`CREATE TABLE "t" ("a" serial)`, `SELECT "nope" FROM t`, "missing-column nope"},
		{"CREATE TABLE t (a int) ENGINE=InnoDB", `SELECT a FROM t WHERE a = "a" LIMIT 1, 2`, "a <- t.a"},
	} {
		if got := outcome(evaluate(project(test.ddl, test.query))); got != test.want {
			t.Errorf("%s; %s: got %s, want %s", test.ddl, test.query, got, test.want)
		}
	}
}

func TestAStatementMeansTheNearestDefinition(t *testing.T) {
	p := Parse([]Text{
		FileText("a/schema.sql", "CREATE TABLE t (a int); CREATE VIEW v AS SELECT a FROM t"),
		FileText("a/query.sql", "SELECT a FROM v"),
		FileText("b/schema.sql", "CREATE TABLE t (b int); CREATE VIEW v AS SELECT b FROM t"),
		FileText("b/query.sql", "SELECT b FROM v"),
	})
	if got := outcome(evaluate(p)); got != "b <- b/schema.sql:t.b" || len(p.Assumptions()) != 1 {
		t.Errorf("got %s, assuming %v", got, p.Assumptions())
	}
}

func TestAFindingPointsAtTheColumnAndListsTheViewsReaders(t *testing.T) {
	g := evaluate(project("SELECT k FROM v;\nSELECT a FROM t", "-- é\nCREATE VIEW v AS\n  SELECT 'é', t.`gone` k FROM t", tables))
	finding := g.Findings[0]
	if len(g.Findings) != 1 || finding.At.String() != "b.sql:3:18" || finding.Source != "t" || len(finding.Pipelines) != 2 {
		t.Errorf("findings = %+v", g.Findings)
	}
}

func TestEdgesTellUsesApart(t *testing.T) {
	g := evaluate(project(tables, "SELECT max(c) FROM t JOIN u ON t.a = u.a WHERE b > 0 GROUP BY s"))
	uses := map[string]lineage.Use{}
	for _, edge := range g.Edges {
		for _, column := range edge.Columns {
			uses[column.Name] = column.Uses[0]
		}
	}
	for name, want := range map[string]lineage.Use{"a": lineage.UseJoin, "b": lineage.UseFilter, "s": lineage.UseGroup, "c": lineage.UseValue} {
		if uses[name] != want {
			t.Errorf("%s is used for %q, want %q", name, uses[name], want)
		}
	}
}

func session(t testing.TB) (*frame.Recorder, *Session, *frame.Frame) {
	rec := frame.NewRecorder(frame.Defaults(4))
	base := project(tables).OnDemand(rec, &definedOnly{}, nil, func(evaluate func()) { evaluate() })
	s := NewSession(rec, &definedOnly{})
	s.Inherit(func() *Session { return base })
	df := rec.Begin("read", "csv", lineage.OpOther, span.Span{}).Read(frame.Source{ID: "f", Columns: mustSchema(t, "x int, y string")})
	s.CreateView("V", df)
	return rec, s, df
}

func TestHolesAreHarmlessAsValues(t *testing.T) {
	for text, blind := range map[string]bool{
		"SELECT x FROM v WHERE x > § AND y LIKE '%§%' LIMIT §":           false,
		"SELECT round(x, §) FROM v WHERE x IN (§) OR x BETWEEN § AND -§": false,
		"SELECT x * 0.§, now() - INTERVAL § DAYS FROM v":                 false,
		"SELECT a FROM §.t":                        false,
		"SELECT § FROM v":                          true,
		"SELECT sum(§) FROM v":                     true,
		"SELECT x AS n_§ FROM v":                   true,
		"SELECT x FROM v WHERE x > v.§":            true,
		"SELECT x FROM v WHERE x > col_§":          true,
		"SELECT x FROM v WHERE §":                  true,
		"SELECT x FROM v §":                        true,
		"SELECT x FROM v WHERE x > 1 § ORDER BY x": true,
		"SELECT x FROM §":                          true,
		"§":                                        true,
	} {
		rec, s, _ := session(t)
		s.Run("q", Text{Value: strings.ReplaceAll(text, "§", string(Hole))}, span.Span{}, func(*frame.Frame) {})
		findings := rec.Findings()
		if blind != (len(findings) > 0) || blind && findings[0].Status != lineage.Unknown {
			t.Errorf("%s: findings %v", text, findings)
		}
	}
}

func TestASessionRunsInOrder(t *testing.T) {
	rec, s, df := session(t)
	run := func(text string) *frame.Frame {
		return s.Run(text, Text{Value: text}, span.Span{}, func(*frame.Frame) {})
	}
	run("CREATE TEMP VIEW w AS SELECT x AS k FROM v")
	run("CREATE TABLE made AS SELECT k, a FROM w JOIN t; ALTER TABLE made ADD COLUMN z int")
	if got := s.Table(rec.Begin("table", "table", lineage.OpOther, span.Span{}), "made", span.Span{}).Names(); !slices.Equal(got, []string{"k", "a", "z"}) {
		t.Errorf("made has %v", got)
	}
	rec.Begin("filter", "filter", lineage.OpOther, span.Span{}).Filter(df, ParseExpr(Text{Value: "x IN (SELECT k FROM w)"}))
	stage := rec.Begin("stage", "SQLTransformer", lineage.OpOther, span.Span{})
	steps := len(rec.Steps())
	out := s.Transform(stage, Text{Value: "SELECT *, x / (SELECT max(x) FROM __THIS__) AS share FROM __THIS__"}, df)
	if !slices.Equal(out.Names(), []string{"x", "y", "share"}) || len(rec.Steps()) != steps || len(rec.Findings()) > 0 {
		t.Errorf("columns %v, %d more steps, findings %v", out.Names(), len(rec.Steps())-steps, rec.Findings())
	}
	if run("DROP VIEW w; SELECT * FROM w").Len() > 0 {
		t.Error("a dropped view is still there")
	}
}

func TestHostileTextGivesABlindSpot(t *testing.T) {
	doubling := "WITH w0 AS (SELECT * FROM t)"
	for i := range 40 {
		doubling += strings.NewReplacer("N", string(rune('α'+i+1)), "M", string(rune('α'+i))).Replace(", wN AS (SELECT * FROM wM x, wM y)")
	}
	for _, text := range []string{
		"SELECT " + strings.Repeat("(", 50_000),
		"SELECT " + strings.Repeat("- ", 50_000) + "1",
		"SELECT " + strings.Repeat("NOT f(", 50_000),
		strings.Repeat("SELECT * FROM (", 50_000),
		strings.Repeat("WITH w AS (", 50_000),
		strings.Replace(doubling, "w0", "wα", 1) + " SELECT 1",
		"SELECT 'never closed",
	} {
		if got := outcome(evaluate(project(tables, text))); !strings.HasPrefix(got, "blind-spot") {
			t.Errorf("%.40s: %s", text, got)
		}
	}
}

func FuzzProject(f *testing.F) {
	for text := range statementCases {
		f.Add(text)
	}
	for _, test := range scriptCases {
		f.Add(test.text)
	}
	f.Add("{% if a %} FROM {{ ref('t') }} {% else %} x {% endif %} |> SET a = 1 |> AGGREGATE sum(a) GROUP BY b |> AS x |> JOIN u")
	f.Add("EXECUTE IMMEDIATE 'SELECT TRANSFORM (a) USING \"x\" AS (k) FROM t'")
	f.Add("CREATE TABLE n (a int, KEY k (a)); ALTER TABLE n ADD b int FIRST, MODIFY a text, RENAME TO m")
	f.Fuzz(func(t *testing.T, text string) {
		for _, finding := range evaluate(project(tables, text)).Findings {
			if at := finding.At; at.File != "b.sql" || at.Start > at.End || at.End > len(text) {
				t.Errorf("%q points at %+v", finding.Message, at)
			}
		}
		_, s, _ := session(t)
		s.Run("q", Text{Value: text}, span.Span{}, func(*frame.Frame) {})
	})
}

func FuzzExpr(f *testing.F) {
	for _, text := range []string{"x + 1 AS k", "CASE y WHEN 'a' THEN x END", "a: int, b array<int>", "f(x -> x[0].y) OVER (ORDER BY x)", "stack(2, x, y)"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rec, _, df := session(t)
		rec.Begin("select", "select", lineage.OpOther, span.Span{}).Select(df, ParseExpr(FileText("a", text)))
		if columns, err := ParseSchema(text); err != nil && columns != nil {
			t.Errorf("both %v and %v", columns, err)
		}
	})
}

// FuzzRewrite drops and renames the names at any offsets: the edits must be
// refused, or else be in order.
func FuzzRewrite(f *testing.F) {
	for text := range statementCases {
		f.Add(text, len(text)/2, 7)
	}
	f.Add("SEt.CT (SELECT max(c)(FROM u WHERE S = t.b) m FROM t WHERE  (LECT max(c)(FROM u WHEREa,", 176, 78) // A FROM clause that ends in a comma.
	f.Fuzz(func(t *testing.T, text string, lost, renamed int) {
		for _, table := range BlockAt(text, 0, "t").Tables {
			if table.Start >= table.End || table.End > len(text) {
				t.Errorf("a table at %v", table)
			}
		}
		edits, err := NewScript(text).Edits(0, Rewrite{
			Lost: map[int]bool{lost: true}, Renamed: map[int]string{renamed: "n"},
			Tables: map[string]string{"t": "n", "u": ""}, Added: []Addition{{"t", "n"}},
		})
		for i, edit := range edits {
			if err == nil && (edit.Start > edit.End || edit.End > len(text) || i > 0 && edit.Start < edits[i-1].End) {
				t.Errorf("edits = %v", edits)
			}
		}
	})
}
