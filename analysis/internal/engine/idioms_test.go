package engine

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"faultline/analysis/lineage"
)

// A file in testdata/idioms holds small programs, each under "## name" and
// perhaps followed by other files. Each has df, read from d.csv, and must be
// followed with no blind spot to an error on just the lines marked "fails".

const idiomData = "id,age,city,income,label\n1,30,Oslo,1.5,0\n"

var (
	failing   = regexp.MustCompile(`(//|#) fails$`)
	mlImports = []string{"sql", "sql.types", "ml", "ml.feature", "ml.classification"}
)

func imports(format string, packages ...string) string {
	var text strings.Builder
	for _, name := range packages {
		fmt.Fprintf(&text, format+"\n", name)
	}
	return text.String()
}

var idiomFrames = map[string]func(body string) (name, text string){
	"python": func(body string) (string, string) {
		return "job.py", imports("from pyspark.%s import *", mlImports...) + `from pyspark.sql import functions as F
spark = SparkSession.builder.getOrCreate()
df = spark.read.csv("d.csv", header=True, inferSchema=True)
` + body
	},
	"scala": func(body string) (string, string) {
		return "Job.scala", imports("import org.apache.spark.%s._", append(mlImports, "sql.functions")...) + `object Job extends App {
val spark = SparkSession.builder.getOrCreate()
import spark.implicits._
val df = spark.read.option("header", true).option("inferSchema", true).csv("d.csv")
` + body + "}\n"
	},
	"java": func(body string) (string, string) {
		if !strings.Contains(body, "void main") {
			body = "public static void main(String[] args) throws Exception {\n" + body + "}\n"
		}
		return "Job.java", imports("import java.%s.*;", "util", "util.function", "util.stream") + imports("import org.apache.spark.%s.*;", mlImports...) +
			`import static org.apache.spark.sql.functions.*;
public class Job {
static SparkSession spark = SparkSession.builder().getOrCreate();
static Dataset<Row> df = spark.read().option("header", true).option("inferSchema", true).csv("d.csv");
` + body + "}\n"
	},
}

func TestIdioms(t *testing.T) {
	for language, frame := range idiomFrames {
		for _, block := range strings.Split(read(t, "testdata/idioms/"+language+".txt"), "\n## ")[1:] {
			title, body, _ := strings.Cut(block, "\n")
			t.Run(language+"/"+title, func(t *testing.T) {
				files := sections(body)
				name, text := frame(string(txtar.Parse([]byte(body)).Comment))
				files[name], files["d.csv"] = text, idiomData
				var want, got []string
				for name, text := range files {
					for i, line := range strings.Split(text, "\n") {
						if failing.MatchString(line) {
							want = append(want, fmt.Sprintf("%s:%d %s", name, i+1, lineage.Broken))
						}
					}
				}
				for _, f := range evaluate(t, files, Inputs{}).Findings {
					got = append(got, fmt.Sprintf("%s:%d %s", f.At.File, f.At.Line, f.Status))
					t.Log(f.At, f.Message)
				}
				slices.Sort(want)
				slices.Sort(got)
				if got = slices.Compact(got); len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			})
		}
	}
}
