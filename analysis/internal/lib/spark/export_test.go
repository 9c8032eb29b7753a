package spark

import (
	"maps"
	"slices"
)

// FollowedNames lists the functions and the methods that have rules.
func FollowedNames() []string {
	names := slices.Concat(
		slices.Collect(maps.Keys(columnMethods)), slices.Collect(maps.Keys(datasetMethods)), slices.Collect(maps.Keys(functions)),
		slices.Collect(maps.Keys(groupedMethods)), slices.Collect(maps.Keys(sessionMethods)), slices.Collect(maps.Keys(naMethods)), slices.Collect(maps.Keys(structMethods)))
	slices.Sort(names)
	return slices.Compact(names)
}
