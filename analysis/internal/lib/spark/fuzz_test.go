package spark_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/analysis/internal/lib/spark"
)

var (
	receivers = strings.Fields(`df df df other x x x F F spark spark.read spark.readStream spark.catalog df.a df.na df.stat df.rdd df.write df.writeStream df.schema
		df.groupBy('a') df.groupBy('a').pivot('b') df.writeTo('t') df.mergeInto('t',df.a==1) df.first() Window DeltaTable.forName(spark,'t') DeltaTable.forName(spark,'t').merge(df,'a')`)
	arguments = strings.Fields(`'a' 'b' 'gone' '' '*' 'a.b' 'a>1' 'a\x20int' ['a','b'] [] [[]] {} {'a':'sum'} {'a':df.b} 0 1 -1 99 1.5 True None df other x df.a df['*'] F.struct() F.struct('a')
		F.array('a') F.sum('a') F.explode(F.array('a')) df.schema df.columns acme.value *acme.values lambda:1 len Window.orderBy('a') [(1,2)] 'd.csv' 't'`)
	keywords = strings.Fields(`on how subset schema mode path format name value cols header partitionBy set values condition f returnType`)
	more     = strings.Fields(`csv json parquet load save saveAsTable insertInto option options format mode append create start toTable foreachBatch map flatMap whenMatched updateAll
		whenMatchedUpdate whenNotMatchedInsertAll execute merge update delete partitionBy rowsBetween rangeBetween concat coalesce array_sort transform aggregate from_json named_struct stack`)
)

// randomCalls writes calls of all that has a rule, on any receiver and with any arguments.
func randomCalls(seed uint64) string {
	random, names := rand.New(rand.NewPCG(seed, 0)), append(spark.FollowedNames(), more...)
	one := func(of []string) string { return of[random.IntN(len(of))] }
	code := "import acme\nfrom delta.tables import DeltaTable\nfrom pyspark.sql import Window, functions as F\n" +
		"x = df = spark.read.csv('d.csv', header=True, inferSchema=True)\nother = spark.table('elsewhere')\n"
	for range 200 {
		var args []string
		for range random.IntN(4) {
			args = append(args, one(arguments))
		}
		if random.IntN(3) == 0 {
			args = append(args, one(keywords)+"="+strings.TrimPrefix(one(arguments), "*"))
		}
		code += fmt.Sprintf("x = %s.%s(%s)\n", one(receivers), one(names), strings.Join(args, ", "))
		if random.IntN(4) == 0 {
			code += "df.select(x)\n"
		}
	}
	return code
}

// failures are the messages of Faultline's own faults on a job.
func failures(t *testing.T, code string) (messages []string) {
	t.Helper()
	root := t.TempDir()
	for name, text := range map[string]string{"job.py": code, "d.csv": "a,b\n1,x\n"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	project, err := analysis.Open(t.Context(), root, analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	result, err := project.Check(t.Context(), analysis.Request{Changes: []string{"drop d.csv:b"}})
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range result.Graph.Findings {
		if strings.Contains(finding.Message, "Faultline failed") {
			messages = append(messages, finding.Message)
		}
	}
	return messages
}

// FuzzCalls holds that no call, however wrong, makes Faultline itself fail.
func FuzzCalls(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		for _, message := range failures(t, randomCalls(seed)) {
			t.Error(message)
		}
	})
}
