package analysis

import (
	"context"
	"fmt"

	"faultline/analysis/internal/tree"
)

func loadCode(_ context.Context, files *tree.Tree, _ Options, _ program) (program, error) {
	return nil, fmt.Errorf("%s: only a stages.txt can be opened", files.Root)
}
