package analysis

import (
	"fmt"
	"testing"
)

func TestTakingWhatASchemaLacksFromACollectionRaises(t *testing.T) {
	programs := map[string]string{
		"a.scala": `import org.apache.spark.sql.SparkSession
val df = SparkSession.builder().getOrCreate().read.option("header", true).csv("churn.csv")
%s
df.select("id").show()`,
		"A.java": `import org.apache.spark.sql.*;
class A { public static void main(String[] args) {
Dataset<Row> df = SparkSession.builder().getOrCreate().read().option("header", true).csv("churn.csv");
%s
df.select("id").show(); }}`,
	}
	const raises, runs = "broken; drop churned; raises", "ok; drop churned"
	for _, test := range []struct{ file, code, want string }{
		{"a.scala", `val types = df.dtypes.toMap; println(types("churned"))`, raises},
		{"a.scala", `val types = df.dtypes.toMap.withDefaultValue("none") + ("x" -> "y"); println(types("churned"))`, runs},
		{"a.scala", `val types = df.dtypes.toMap; println(scala.util.Try(types("churned")).getOrElse("none"))`, runs},
		{"a.scala", `println(df.columns(4))`, raises},
		{"a.scala", `if (df.columns.length > 4) println(df.columns(4))`, runs},
		{"A.java", `String label = df.columns()[4];`, raises},
		{"A.java", `String label = java.util.Arrays.asList(df.columns()).get(4);`, raises},
		{"A.java", `try { String label = df.columns()[4]; } catch (ArrayIndexOutOfBoundsException e) { }`, runs},
		{"A.java", `String[] names = df.columns(); for (int i = 0; i < names.length; i++) System.out.println(names[i]);`, runs},
	} {
		t.Run(test.code, func(t *testing.T) {
			project := folder{"churn.csv": churnCSV, test.file: fmt.Sprintf(programs[test.file], test.code)}.open(t)
			expect(t, project, Request{}, "ok")
			expect(t, project, whatIf("drop churned"), test.want)
		})
	}
}
