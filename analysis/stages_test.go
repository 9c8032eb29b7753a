package analysis

import (
	"path/filepath"
	"testing"
)

func TestAListOfStagesBreaksWithoutItsSource(t *testing.T) {
	root := folder{"stages.txt": "columnsOfFile: [x]\nnode1: PCA\ninputs for node1:[x]\noutputs for node1:[y]\n"}.writeTo(t, t.TempDir())
	expect(t, openPath(t, filepath.Join(root, "stages.txt")), whatIf("drop table columnsOfFile"), "broken; drop table columnsOfFile; missing-column")
}

func TestAFolderWithNoCodeOpensItsListOfStages(t *testing.T) {
	files := folder{"stages.txt": "columnsOfFile: [x]\nnode1: PCA\ninputs for node1:[z]\noutputs for node1:[y]\n"}
	expect(t, files.open(t), Request{}, "broken; ; missing-column z")
	files["job.py"] = job(`spark.range(1).show()`)
	expect(t, files.open(t), Request{}, "ok")
}
