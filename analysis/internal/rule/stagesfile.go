package rule

// Cycle is found in stages.txt and in Bistro, where steps link by name and not by order.
var Cycle = define("cycle", "Steps depend on each other",
	"Each of these stages of a stages.txt, or definitions in Bistro, needs a column that another of them makes, so no order can run them. Correct the inputs or the outputs of one.")
