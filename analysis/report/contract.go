package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"faultline/analysis"
	"faultline/analysis/lineage"
)

type jsonContracts struct {
	Version int            `json:"version"`
	Project string         `json:"project,omitempty"`
	Sources []jsonContract `json:"sources"`
}

type jsonContract struct {
	ID        string              `json:"id"`
	Open      bool                `json:"open"`
	Columns   []jsonTerm          `json:"columns"`
	Undecided []jsonUndecidedTerm `json:"undecided"`
	Needed    []string            `json:"needed"`
	Safe      []string            `json:"safe"`
	Reserved  []jsonObjection     `json:"reserved"`
	Additions []jsonObjection     `json:"additions"`
	Untried   bool                `json:"untried,omitempty"`
}

type jsonTerm struct {
	jsonColumn
	Standing analysis.Standing `json:"standing"`
	Position int               `json:"position,omitempty"`
	Users    []jsonUser        `json:"users"`
}

type jsonUndecidedTerm struct {
	Name      string     `json:"name"`
	Sources   []string   `json:"sources"`
	Elsewhere bool       `json:"elsewhere,omitempty"`
	Users     []jsonUser `json:"users"`
}

type jsonUser struct {
	Pipeline string `json:"pipeline,omitempty"`
	Name     string `json:"name"`
	How      string `json:"how"`
	jsonPlace
}

type jsonObjection struct {
	Name   string         `json:"name,omitempty"`
	Status lineage.Status `json:"status"`
	jsonRemark
}

// ContractsJSON writes the sources' contracts for programs to read.
func ContractsJSON(w io.Writer, contracts []analysis.Contract) error {
	objection := func(o analysis.Objection) jsonObjection {
		return jsonObjection{o.Column, o.Status, remarkJSON(o.At, o.Message)}
	}
	project := ""
	if len(contracts) > 0 {
		project = contracts[0].Project
	}
	return writeJSON(w, jsonContracts{jsonVersion, project, each(contracts, func(c analysis.Contract) jsonContract {
		return jsonContract{
			ID: c.Source, Open: c.Open, Columns: each(c.Columns, termJSON), Needed: namesThatAre(analysis.Needed, c), Safe: namesThatAre(analysis.Safe, c),
			Undecided: each(c.Undecided, func(term analysis.UndecidedTerm) jsonUndecidedTerm {
				return jsonUndecidedTerm{term.Name, term.Sources, term.Elsewhere, each(term.Users, userJSON)}
			}),
			Reserved: each(c.Reserved, objection), Additions: each(c.Additions, objection), Untried: c.Untried,
		}
	})}, "  ")
}

func termJSON(term analysis.Term) jsonTerm {
	return jsonTerm{jsonColumn{term.Name, term.Type.String()}, term.Standing, term.Position, each(term.Users, userJSON)}
}

func userJSON(u analysis.User) jsonUser { return jsonUser{u.Pipeline, u.Name, u.How, placeJSON(u.At)} }

// undecidedRow gives a column, where it may be, and who names it.
func undecidedRow(term analysis.UndecidedTerm) []string {
	where := "of " + strings.Join(term.Sources, " or ")
	if term.Elsewhere {
		where += ", unless unread code makes it"
	}
	return []string{term.Name, where, termRow(analysis.Term{Users: term.Users})[3]}
}

func namesThatAre(standing analysis.Standing, contract analysis.Contract) []string {
	names := []string{}
	for _, term := range contract.Columns {
		if term.Standing == standing {
			names = append(names, term.Name)
		}
	}
	return names
}

var standings = map[analysis.Standing]string{
	analysis.Needed: "needed", analysis.Passed: "passed on", analysis.Unsure: "unknown", analysis.Safe: "safe to remove",
}

func termRow(term analysis.Term) []string {
	const most = 3
	standing := standings[term.Standing]
	if term.Position > 0 {
		standing += fmt.Sprint(" at position ", term.Position)
	}
	users := each(term.Users[:min(most, len(term.Users))], func(user analysis.User) string {
		return fmt.Sprintf("%s (%s, %s)", user.Name, user.How, shortPlace(user.At))
	})
	if len(term.Users) > most {
		users = append(users, fmt.Sprintf("and %d more", len(term.Users)-most))
	}
	return []string{term.Name, term.Type.String(), standing, strings.Join(users, "; ")}
}

// objectionRows lists the names not to add, and then what any other would do.
func objectionRows(contract analysis.Contract) [][]string {
	return each(slices.Concat(contract.Reserved, contract.Additions), func(o analysis.Objection) []string {
		return []string{cmp.Or(o.Column, "any column"), string(o.Status), fmt.Sprintf("%s (%s)", o.Message, shortPlace(o.At))}
	})
}

const untried = "Names that must not be added were not tried, which takes long at this size. `faultline needs --source NAME` tries up to 500 for one source."

func anyUntried(contracts []analysis.Contract) bool {
	return slices.ContainsFunc(contracts, func(c analysis.Contract) bool { return c.Untried })
}

const openSource = "Its schema is not known: these are the columns that the code names."

// ContractsText writes the sources' contracts for a person.
func ContractsText(w io.Writer, contracts []analysis.Contract) error {
	var out bytes.Buffer
	for i, contract := range contracts {
		if i > 0 {
			out.WriteString("\n")
		}
		out.WriteString(Printable(contract.Source) + "\n")
		if contract.Open {
			out.WriteString("  " + openSource + "\n")
		}
		align(&out, "  ", each(contract.Columns, termRow))
		if len(contract.Undecided) > 0 {
			out.WriteString("  May be needed:\n")
			align(&out, "    ", each(contract.Undecided, undecidedRow))
		}
		if rows := objectionRows(contract); len(rows) > 0 {
			out.WriteString("  Do not add:\n")
			align(&out, "    ", rows)
		}
	}
	if anyUntried(contracts) {
		out.WriteString("\n" + untried + "\n")
	}
	_, err := out.WriteTo(w)
	return err
}

// ContractsMarkdown writes the sources' contracts for their owners.
func ContractsMarkdown(w io.Writer, contracts []analysis.Contract) error {
	var d document
	for _, contract := range contracts {
		d.heading(2, contract.Source)
		if contract.Open {
			d.paragraph(openSource)
		}
		if len(contract.Columns) > 0 {
			d.table([]string{"Column", "Type", "Standing", "Relied on by"}, each(contract.Columns, termRow))
		}
		if len(contract.Undecided) > 0 {
			d.table([]string{"May be needed", "It is a column", "Relied on by"}, each(contract.Undecided, undecidedRow))
		}
		if rows := objectionRows(contract); len(rows) > 0 {
			d.table([]string{"Do not add", "Verdict", "Because"}, rows)
		}
	}
	if anyUntried(contracts) {
		d.paragraph(untried)
	}
	_, err := d.WriteTo(w)
	return err
}
