package pandas

import (
	"maps"
	"slices"
)

// FollowedNames lists the functions, methods and properties that have rules.
func FollowedNames() []string {
	names := slices.Concat(
		slices.Collect(maps.Keys(transforms)), slices.Collect(maps.Keys(queries)), slices.Collect(maps.Keys(inPlace)), slices.Collect(maps.Keys(properties)),
		slices.Collect(maps.Keys(functions)), slices.Collect(maps.Keys(readers)), slices.Collect(maps.Keys(seriesMethods)))
	slices.Sort(names)
	return slices.Compact(names)
}
