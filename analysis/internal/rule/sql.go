package rule

// ConditionsChanged is what a what-if change of a view's conditions finds.
var ConditionsChanged = define("conditions-changed", "A view selects other rows",
	"A what-if says that the view's filter, joins or grouping change. Its readers still run, on other rows. Check them, or keep the view in two versions.")
