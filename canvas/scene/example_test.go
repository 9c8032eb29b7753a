package scene_test

import (
	"bytes"
	"context"
	"fmt"
	"image/png"
	"log"

	"faultline/analysis"
	"faultline/canvas/scene"
)

func ExampleExport() {
	ctx := context.Background()
	project, err := analysis.Open(ctx, "../../assets/samples/lakehouse", analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := project.Check(ctx, analysis.Request{Changes: []string{"drop total"}})
	if err != nil {
		log.Fatal(err)
	}
	var picture bytes.Buffer
	if _, err := scene.Export(&picture, scene.PNG, result, scene.Options{AffectedOnly: true}, false); err != nil {
		log.Fatal(err)
	}
	size, err := png.DecodeConfig(&picture)
	fmt.Println(size.Width > size.Height, err)
	// Output: true <nil>
}
