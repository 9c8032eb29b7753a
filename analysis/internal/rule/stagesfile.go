package rule

// Cycle is found only in stages.txt, where stages link by name and not by order.
var Cycle = define("cycle", "Stages depend on each other",
	"In a stages.txt, each of these stages needs a column that another of them makes, so no order can run them. Correct the inputs or the outputs of one.")
