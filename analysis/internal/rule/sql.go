package rule

// Ungrouped is a fault that only SQL's GROUP BY can have.
var Ungrouped = define("ungrouped-column", "A column is neither grouped nor aggregated",
	"A query with GROUP BY selects a column that is no key. Either * brings in a new column, or a new column has the name of an alias that GROUP BY meant. Name the columns, or group by the expression.")

// ConditionsChanged is what a what-if change of a view's conditions finds.
var ConditionsChanged = define("conditions-changed", "A view selects other rows",
	"A what-if says that the view's filter, joins or grouping change. Its readers still run, on other rows. Check them, or keep the view in two versions.")
