//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	readPeople = "from pyspark.sql import functions as F\ndf = spark.read.csv('in.csv', header=True, inferSchema=True)\n"
	people     = "id,age,city\n1,2,x\n"
)

// deepShapes are projects that grow in depth or in width, and not by parts that stand apart.
var deepShapes = []struct {
	name  string
	size  int
	write func(root string, size int)
}{
	{"chained jobs", 100, func(root string, size int) {
		write(root, "in.csv", people)
		write(root, "first.py", readPeople+"df.write.saveAsTable('t0')\n")
		for i := range size {
			write(root, fmt.Sprintf("j%05d.py", i), fmt.Sprintf("spark.table('t%d').filter('id > 0').write.saveAsTable('t%d')\n", i, i+1))
		}
	}},
	{"chained views", 100, func(root string, size int) {
		write(root, "views.sql", "CREATE TABLE v0 (id INT, age INT, city STRING) USING parquet;\n"+
			repeat(size, func(i int) string { return fmt.Sprintf("CREATE VIEW v%d AS SELECT id, age FROM v%d;\n", i+1, i) }))
	}},
	{"columns in a projection", 1000, func(root string, size int) {
		write(root, "in.csv", "age"+repeat(size, func(i int) string { return fmt.Sprint(",c", i) })+"\n1"+strings.Repeat(",1", size)+"\n")
		write(root, "job.py", readPeople+"df.filter('age > 1').select([F.col(c).alias(c + '_x') for c in df.columns]).write.parquet('out')\n")
	}},
	{"unions", 200, func(root string, size int) {
		write(root, "in.csv", people)
		write(root, "job.py", readPeople+"first = df\n"+
			repeat(size, func(i int) string { return fmt.Sprintf("df = df.union(first.filter(F.col('age') == %d))\n", i) })+"df.write.parquet('out')\n")
	}},
}

func repeat(count int, line func(i int) string) string {
	var text strings.Builder
	for i := range count {
		text.WriteString(line(i))
	}
	return text.String()
}

// chains counts whole processes, and gives for each shape the command that grows most.
func (b *bench) chains() {
	for _, shape := range deepShapes {
		roots := [2]string{must(os.MkdirTemp(b.scratch, "small")), must(os.MkdirTemp(b.scratch, "large"))}
		shape.write(roots[0], shape.size)
		shape.write(roots[1], 10*shape.size)
		var worst, small, large string
		var slower, larger float64
		for _, command := range [][]string{{"check", "."}, {"needs", "."}, {"risk", "."}, {"graph", ".", "-o", filepath.Join(b.scratch, "graph.svg")}} {
			var peaks [2]uint64
			run := func(i int) func() {
				return func() { _, state := b.command(roots[i], b.faultline, command...); peaks[i] = peakOf(state) }
			}
			times := b.medians(3, run(0), run(1))
			if larger = max(larger, float64(peaks[1])/float64(peaks[0])); ratio(times[1], times[0]) > slower {
				worst, slower, small, large = command[0], ratio(times[1], times[0]), spell(times[0]), spell(times[1])
			}
		}
		b.row(fmt.Sprintf("ten times the %s (%d), at worst for `%s`", shape.name, 10*shape.size, worst), large, fmt.Sprintf("%d: %s", shape.size, small),
			fmt.Sprintf("%.1f, %.1f", slower, larger), "at most 12", slower <= 12 && larger <= 12)
	}
}
