package analysis_test

import (
	"context"
	"fmt"
	"log"

	"faultline/analysis"
)

func ExampleProject_Check() {
	ctx := context.Background()
	project, err := analysis.Open(ctx, "../assets/samples/lakehouse", analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := project.Check(ctx, analysis.Request{Changes: []string{"drop orders.total"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Answer())
	// Output: Dropping total from orders breaks 1 job and changes 2; 1 is not affected.
}

func ExampleReadSchema() {
	read, err := analysis.ReadSchema(analysis.Input{Data: []byte("id;price\n1;2,50\n2;3,75\n")})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(read.Columns)
	// Output: [{id int} {price double}]
}
