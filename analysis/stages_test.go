package analysis

import (
	"path/filepath"
	"testing"
)

func TestAListOfStagesBreaksWithoutItsSource(t *testing.T) {
	root := folder{"stages.txt": "columnsOfFile: [x]\nnode1: PCA\ninputs for node1:[x]\noutputs for node1:[y]\n"}.writeTo(t, t.TempDir())
	expect(t, openPath(t, filepath.Join(root, "stages.txt")), whatIf("drop table columnsOfFile"), "broken; drop table columnsOfFile; missing-column")
}
