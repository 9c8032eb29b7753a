package sql

import "faultline/analysis/lineage"

// LeftOut lists the files of which something is not checked.
func (p *Project) LeftOut() (left []lineage.LeftOut) {
	seen := map[lineage.LeftOut]bool{}
	note := func(u *unit, applies bool, reason string) {
		if entry := (lineage.LeftOut{File: u.file, Reason: reason}); applies && !seen[entry] {
			seen[entry], left = true, append(left, entry)
		}
	}
	for _, u := range p.units {
		note(u, u.foreign, "it is taken for another database's SQL, so its names are checked and its types are not")
		note(u, u.history, "its statements on a table that is altered later are taken for a past migration")
	}
	return left
}
