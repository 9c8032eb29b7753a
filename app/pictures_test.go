//go:build pictures && !nogui && linux

package app

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"faultline/app/internal/prefs"
)

// TestPictures retakes the pictures in docs/images from the real window.
func TestPictures(t *testing.T) {
	for _, picture := range []struct {
		name    string
		theme   prefs.Theme
		project func(*desktop) (folder, schema string)
		keys    []string
	}{
		{"window", prefs.Light, changedLakehouse, nil},
		{"finding", prefs.Dark, changedThesis, []string{"F8"}},
		{"fix", prefs.Light, changedThesis, []string{"ctrl+period"}},
		{"large", prefs.Dark, wideProject, nil},
	} {
		t.Run(picture.name, func(t *testing.T) {
			d := newDesktop(t, 2700, 1600)
			d.env = append(d.env, "FYNE_SCALE=2")
			habits := prefs.Default()
			habits.Theme = picture.theme
			d.must(habits.Save(filepath.Join(d.home, "faultline", "window.json")))
			d.xdotool("mousemove", "0", "0")
			d.launch(picture.project(d))
			d.await("the result", func() bool { return strings.Contains(d.title(), "breaks") })
			d.picture()
			d.press(picture.keys...)

			shot, folder := filepath.Join(d.home, "shot.png"), filepath.Join("..", "docs", "images")
			d.must(os.WriteFile(shot, d.picture(), 0o644))
			d.must(os.MkdirAll(folder, 0o755))
			_, err := d.output("convert", shot, "+dither", "-colors", "255", "-strip", filepath.Join(folder, picture.name+".png"))
			d.must(err)
		})
	}
}

func changedThesis(d *desktop) (folder, schema string) {
	folder = d.sample("thesis")
	return folder, filepath.Join(folder, "incoming", "dataset.csv")
}

func changedLakehouse(d *desktop) (folder, schema string) {
	folder = d.sample("lakehouse")
	return folder, filepath.Join(folder, "incoming", "orders.csv")
}

const wideJob = `from pyspark.sql import SparkSession
from pyspark.ml import Pipeline
from pyspark.ml.feature import StringIndexer, VectorAssembler
from pyspark.ml.regression import LinearRegression

df = SparkSession.builder.getOrCreate().read.csv("wide.csv", header=True, inferSchema=True)
`

const widePipeline = `
Pipeline(stages=[
    StringIndexer(inputCol=%q, outputCol="index"),
    VectorAssembler(inputCols=["index", %q, %q], outputCol="features"),
    LinearRegression(labelCol=%q),
]).fit(df)
`

// wideProject writes 300 pipelines on 900 columns, and a header that renames one and drops another.
func wideProject(d *desktop) (folder, schema string) {
	folder, schema = filepath.Join(d.home, "wide"), filepath.Join(d.home, "wide.csv")
	d.must(os.Mkdir(folder, 0o755))
	write := func(path, text string) { d.must(os.WriteFile(path, []byte(text), 0o644)) }
	columns := make([]string, 900)
	for i := range columns {
		columns[i] = fmt.Sprintf("c%03d", i)
	}
	header := strings.Join(columns, ",") + "\n"
	write(filepath.Join(folder, "wide.csv"), header+strings.Repeat("1.5,", len(columns)-1)+"1.5\n")
	write(schema, strings.NewReplacer("c007", "c007_v2", "c123,", "").Replace(header))
	random := rand.New(rand.NewPCG(1, 1))
	for job := range 60 {
		code := wideJob
		for range 5 {
			at := random.Perm(len(columns) / 3)
			code += fmt.Sprintf(widePipeline, columns[at[0]], columns[at[1]], columns[at[2]], columns[at[3]])
		}
		write(filepath.Join(folder, fmt.Sprintf("job%02d.py", job)), code)
	}
	return folder, schema
}
