package catalog

import (
	"slices"
	"strings"

	"faultline/analysis/internal/lang/words"
)

// Link says that a table of the catalog lies over a path, so that the two are one dataset.
type Link struct {
	Path, Table string
	// Crawled makes Table the start of the names that a Glue crawler gives to the folders at or below Path.
	// Level, unless 0, is the depth of those folders, in which the bucket is the first.
	Crawled bool
	Level   int
}

// Linked lists the other ids of a dataset: the tables over a path, or the paths under a table.
func (c *Catalog) Linked(id string) (others []string) {
	for _, link := range c.files.Links {
		folder, table := c.files.linkID(link.Path, ""), TableID(link.Table)
		below, within := strings.CutPrefix(id+"/", folder+"/")
		other := ""
		switch {
		case link.Crawled && within:
			other = crawledName(link, folder, below)
		case within && !slices.ContainsFunc(strings.Split(below, "/"), isFolderName):
			other = table
		case id == table && !link.Crawled:
			other = folder
		}
		if other != "" && !slices.Contains(others, other) {
			others = append(others, other)
		}
	}
	return others
}

// isFolderName reports whether a part of a path is more than a partition.
func isFolderName(part string) bool { return part != "" && !strings.Contains(part, "=") }

// crawledName is that of the table which a crawler makes of a path below its folder, or empty.
func crawledName(link Link, folder, below string) string {
	_, rest, _ := strings.Cut(folder, "://")
	above := strings.Split(rest, "/")
	parts := append(above, strings.Split(below, "/")...)
	level := link.Level
	if level == 0 {
		if level = len(above); isFolderName(parts[level]) {
			level++
		}
	}
	if level < 1 || level > len(parts) || parts[level-1] == "" {
		return ""
	}
	return TableID(link.Table + strings.Map(func(r rune) rune {
		if r < 128 && (words.IsWordByte(byte(r)) || strings.ContainsRune("${}", r)) {
			return r
		}
		return '_'
	}, parts[level-1]))
}
