package span_test

import (
	"fmt"

	"faultline/analysis/span"
)

func ExampleSpan() {
	fmt.Println(span.Span{File: "jobs/churn.py", Line: 12, Col: 5})
	// Output: jobs/churn.py:12:5
}
