package python

import (
	"cmp"
	"strings"
	"testing"
)

func TestFindModule(t *testing.T) {
	modules := NewModules([]string{
		"a/job.py", "a/names.py", "b/job.py", "b/names.py", "b/deep/run.py", "kafka.py", "lib/shared.py", "notes/config/x.txt",
		"pyspark/sql.py", "src/app/__init__.py", "src/app/io.py", "src/app/ml/train.py", "src/app/secret.py", "tests/app/test_io.py",
	})
	for _, test := range []struct{ from, dotted, want string }{
		{"a/job.py", "names", "a/names.py"},
		{"b/deep/run.py", "names", "b/names.py"},
		{"a/job.py", "b.names", "b/names.py"},
		{"a/job.py", "b.deep", "b/deep"},
		{"a/job.py", "shared", "lib/shared.py"},
		{"tests/app/test_io.py", "app", "src/app/__init__.py"},
		{"a/job.py", "app.ml.train", "src/app/ml/train.py"},
		{"a/job.py", "src.app.io", "src/app/io.py"},
		{"src/app/ml/train.py", "..io", "src/app/io.py"},
		{"src/app/io.py", ".ml.train", "src/app/ml/train.py"},
		{"src/app/io.py", "", "src/app/__init__.py"},
		{"a/job.py", "...names", ""},
		{"a/job.py", "secret", ""},
		{"a/job.py", "pyspark.sql", ""},
		{"src/app/secret.py", "io", ""},
		{"kafka.py", "kafka", "kafka.py"},
		{"a/job.py", "config", ""},
	} {
		module, ok := modules.Find(test.from, strings.Split(test.dotted, "."))
		if got := cmp.Or(module.File, module.Folder); got != test.want || ok != (got != "") {
			t.Errorf("%s imports %s: got %q, %v", test.from, test.dotted, got, ok)
		}
	}
}
