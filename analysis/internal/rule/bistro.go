package rule

// WrongTable is found in Bistro's column definitions.
var WrongTable = define("wrong-table", "A definition does not fit its tables",
	"A Bistro definition takes a column from another table than its own, follows a path whose columns do not meet, or matches values with keys that do not suit them. Bistro refuses some of these, and computes nonsense from the rest. Reach the column through a link, or correct the keys.")
