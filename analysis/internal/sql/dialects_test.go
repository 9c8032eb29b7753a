package sql

import (
	"testing"
)

// scriptCases are the spellings of Hive, of Databricks and of scripts.
var scriptCases = []struct{ text, want string }{
	{"SET hivevar:tbl=t; SET col = b; SELECT ${col} FROM ${hivevar:tbl}", "b <- t.b"},
	{"SET low=5; SELECT a FROM t WHERE a > ${low}", "a <- t.a"},
	{"SELECT x FROM ${input}", "x <- b.sql:${input}.x"},
	{"SELECT a FROM IDENTIFIER(:catalog || '.' || :db || '.t')", "a <- t.a"},
	{"SELECT 1;\n!rm -f x\nSELECT `(s|xs|none)?+.+` FROM t", "a b <-"},
	{"SELECT (current_date + 30 days) d, db.t.a FROM t", "d a <- t.a"},
	{"FROM t MAP a, s USING 'x.py' AS k, v CLUSTER BY k", "k v <- t.a t.s"},
	{`INSERT OVERWRITE DIRECTORY "/out" ROW FORMAT DELIMITED SELECT a FROM t`, "a <- t.a"},
	{"SELECT a FROM t GROUP BY a HAVING my_udaf(b) > 1", "a <- t.a t.b"},
	{"SELECT s:k.l[0], s :m::int n FROM t@v3", "l n <- t.s"},
	{"CREATE VIEW v AS VALUES (1, 2) AS w (p, q); SELECT q FROM v", "q <-"},
	{"SELECT _change_type, a FROM table_changes('t', 1)", "_change_type a <- t.a"},
	{"SELECT x, _rescued_data FROM STREAM read_files('in', format => 'csv')", "x _rescued_data <- in.x"},
	{"SELECT * FROM read_files('in', format => 'csv', schema => '${schema}')", "blind-spot"},
	{"CREATE OR REFRESH STREAMING TABLE w (CONSTRAINT k EXPECT (n > 0) ON VIOLATION DROP ROW) AS SELECT a AS n FROM STREAM(live.t) x", "n <- t.a"},
	{"CREATE MATERIALIZED VIEW w (CONSTRAINT k EXPECT (nope > 0)) AS SELECT a, b FROM t", "missing-column nope"},
	{"CREATE STREAMING TABLE w; APPLY CHANGES INTO w FROM STREAM t KEYS (a) SEQUENCE BY b COLUMNS * EXCEPT (xs) STORED AS SCD TYPE 2; TABLE w",
		"a b s __START_AT __END_AT <-"},
	{"CREATE FLOW f AS INSERT INTO u BY NAME SELECT nope FROM STREAM t", "missing-column nope"},
	{"COPY INTO u FROM (SELECT x AS a FROM 'in') FILEFORMAT = CSV FORMAT_OPTIONS ('header' = 'true')", "a <- in.x"},
	{"COPY t (a, nope) FROM STDIN", "missing-column nope"},
	{"CREATE TABLE w (n int) USING delta; INSERT INTO w SELECT s FROM t", "n <- t.s"},
	{"MERGE WITH SCHEMA EVOLUTION INTO u USING t ON t.a = u.a WHEN NOT MATCHED THEN INSERT *", "<- t.a u.a"},
	{"CREATE FUNCTION f(low INT) RETURNS TABLE (k INT) RETURN SELECT a FROM t WHERE b > low; SELECT k FROM f(1)", "k <- t.a t.b"},
	{"CREATE FUNCTION f(low INT) RETURNS INT RETURN (SELECT max(nope) FROM t WHERE a > f.low)", "missing-column nope"},
	{"BEGIN FOR r AS SELECT c FROM u DO WHILE r.c > 1 DO SELECT a FROM t WHERE b > c; END WHILE; END FOR; END", "a <- t.a t.b"},
	{"CREATE PROCEDURE p(IN low INT) SQL SECURITY INVOKER AS BEGIN IF low > 0 THEN SELECT a FROM t WHERE b > low; END IF; END", "a <- t.a t.b"},
	{"CREATE PACKAGE BODY p IS n NUMBER; m NUMBER; BEGIN SELECT a FROM t WHERE b > n; END;\n/\nSELECT nope FROM u", "blind-spot, missing-column nope"},
	{"CREATE TABLE w (x int); SELECT x FROM w; DROP TABLE w; CREATE TABLE w (y int); SELECT y FROM w", "y <- w.y"},
	{"CREATE TABLE w AS SELECT a FROM t; CREATE OR REPLACE TABLE w AS SELECT a AS k FROM w; SELECT nope FROM w", "missing-column nope"},
	{"SELECT b FROM t; ALTER TABLE t RENAME COLUMN b TO n; SELECT n FROM t", "n <- t.n"},
	{"SELECT u.* EXCEPT (a), t.* EXCEPT (a, xs) FROM t, u", "c b s <- t.a t.xs u.a"},
	{"SELECT u.* EXCEPT (b) FROM t, u", "missing-column b"},
	{"CREATE TABLE w (d date); INSERT INTO w VALUES ('2020-01-01')", "d <-"},
	{"CREATE TABLE w (n int); INSERT INTO w VALUES ('1'), ('2')", "blind-spot n"},
	{"CREATE TABLE w (n int); INSERT INTO w VALUES ('1'), ('two')", "wrong-type col1"},
	{"INSERT INTO u VALUES ('1', 2)", "wrong-type col1"},
	{"INSERT INTO u VALUES (NULL, 1); INSERT INTO u VALUES ('one', 2)", "wrong-type col1"},
	{"RENAME TABLE u TO w; TABLE w", "a c <-"},
	{"ALTER TABLE u ADD (CONSTRAINT k PRIMARY KEY (a)); TABLE u", "a c <-"},
}

func TestScripts(t *testing.T) {
	for _, test := range scriptCases {
		if got := outcome(evaluate(project(tables, test.text))); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.text, got, test.want)
		}
	}
}

func TestAVariableStaysInItsFile(t *testing.T) {
	if got := outcome(evaluate(project(tables, "DECLARE gone = 1", "SELECT gone FROM t"))); got != "missing-column gone" {
		t.Error(got)
	}
}

func TestDBTModelsAreViews(t *testing.T) {
	const staged = "{{ config(materialized='table') }}\n{% set n = 1 %}SELECT a, b AS k FROM {{ source('db', 't') }}"
	for model, want := range map[string]string{
		"SELECT k FROM {{ ref('b') }} {% if is_incremental() %} WHERE a > (SELECT max(a) FROM {{ this }}) {% endif %}": "k <- t.a t.b",
		`{{ config(post_hook="ANALYZE {{ this }};") }} SELECT k FROM {{ ref('b') }}`:                                   "k <- t.a t.b",
		"SELECT b FROM {{ ref('b') }}":                                                              "missing-column b",
		"SELECT {% for c in columns %} {{ c }}, {% endfor %} a FROM {{ ref('b') }}":                 "blind-spot",
		"SELECT a FROM {{ ref('b') }} {% if x %} WHERE k > 1 {% else %} WHERE nope {% endif %}":     "blind-spot",
		"{% macro m(x) %} SELECT nope; {% endmacro %} SELECT a FROM {{ ref('package', 'b') }} AS x": "a <- t.a t.b",
	} {
		if got := outcome(evaluate(project(tables, staged, model))); got != want {
			t.Errorf("%s\n got: %s\nwant: %s", model, got, want)
		}
	}
}

func TestEachFolderHasItsOwnDialect(t *testing.T) {
	g := evaluate(Parse([]Text{
		FileText("mysql/schema.sql", "CREATE TABLE m (a int) ENGINE=InnoDB"), FileText("mysql/query.sql", "SELECT 1 FROM m WHERE a"),
		FileText("spark/schema.sql", "CREATE TABLE s (b int) USING parquet"), FileText("spark/query.sql", "SELECT 1 FROM s WHERE b"),
	}))
	if got := outcome(g); got != "wrong-type b" {
		t.Error(got)
	}
}

func TestLookalikesOfSparkAreToldApart(t *testing.T) {
	const (
		doris = "CREATE TABLE m (a int, s STRING) ENGINE=OLAP"
		hive  = "CREATE TABLE h (b int) STORED AS orc"
		query = "SELECT 1 FROM m LATERAL VIEW explode(array(1)) e AS n WHERE a"
	)
	for _, test := range []struct {
		files map[string]string
		want  string
	}{
		{map[string]string{"ddl/m.sql": doris, "etl/q.sql": query}, "1 <- m.a"},
		{map[string]string{"ddl/m.sql": doris, "ddl/h.sql": hive, "etl/q.sql": query}, "wrong-type a"},
		{map[string]string{"a.sql": tables, "bq.sql": "SELECT CAST(b AS INT64) n FROM t WHERE a"}, "n <- t.a t.b"},
		{map[string]string{"a.sql": "CREATE TABLE t (a int)", "bq.sql": "SELECT CAST(1 AS INT64)", "q.sql": "SELECT 1 FROM t WHERE a"}, "wrong-type a"},
	} {
		if got := outcome(evaluate(projectOf(test.files))); got != test.want {
			t.Errorf("%v\n got: %s\nwant: %s", test.files, got, test.want)
		}
	}
}

func TestIfNotExistsDoesNotBringBackAnEarlierTable(t *testing.T) {
	const first = "CREATE TABLE IF NOT EXISTS w (line string);"
	for _, test := range []struct{ earlier, later, want string }{
		{first + "DROP TABLE w; CREATE TABLE w (id int)", first + "SELECT id FROM w", "id <- w.id"},
		{first + "ALTER TABLE w RENAME COLUMN line TO text", first + "SELECT line FROM w", "missing-column line"},
		{first + "DROP TABLE w; CREATE TABLE w (id int)", "DROP TABLE w;" + first + "SELECT line FROM w", "line <- w.line"},
		{"CREATE TABLE w (id int)", first + "SELECT line FROM w", "line <- b.sql:w.line"},
	} {
		if got := outcome(evaluate(project(test.earlier, test.later))); got != test.want {
			t.Errorf("%s\n%s\n got: %s\nwant: %s", test.earlier, test.later, got, test.want)
		}
	}
}

func TestATableThatAMacroCreatesIsNotItsNamesake(t *testing.T) {
	const macro = "{% macro m() %} CREATE TABLE IF NOT EXISTS {{ target.schema }}.w (n int) {% endmacro %}"
	if got := outcome(evaluate(project("CREATE TABLE db.w (k int)", macro, "SELECT n FROM {{ target.schema }}.w"))); got != "n <- w.n" {
		t.Error(got)
	}
}
