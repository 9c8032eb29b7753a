package schemafile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// separators are tried in this order, which breaks a tie.
var separators = []string{",", ";", "\t", "|", "~", "\x01", "::", "||", "^", "\x1f", "¦"}

// sniffRows is how many rows decide the separator and the header.
const sniffRows = 200

// attempt is the start of a text, split in one way.
type attempt struct {
	dialect dialect
	rows    []record
	// width is the usual number of fields, and fit the share of rows that have it.
	width int
	fit   float64
	// dirt is the share of fields that hold another separator or a stray quote.
	dirt float64
}

func generousDialect(sep string) dialect {
	return dialect{sep: sep, quote: '"', escape: '"', multiLine: true, trimLeading: true, trimTrailing: true}
}

func try(d dialect, text string) attempt {
	const maxFields = 200_000
	a := attempt{dialect: d}
	fields, dirty, flawed := 0, 0, 0
	for row := range d.records(text) {
		kept := *row
		kept.fields = slices.Clone(row.fields)
		a.rows = append(a.rows, kept)
		fields += len(row.fields)
		dirty += row.stray + countDirty(row, d.sep)
		if row.stray > 0 || row.unclosed {
			flawed++
		}
		if len(a.rows) >= sniffRows || fields > maxFields && len(a.rows) > 2 {
			break
		}
	}
	if len(a.rows) == 0 {
		return a
	}
	width, count := commonest(a.rows, func(row record) int { return len(row.fields) })
	a.width, a.dirt = width, float64(dirty)/float64(fields)
	a.fit = (float64(count) - float64(flawed)/2) / float64(len(a.rows))
	return a
}

func countDirty(row *record, sep string) (count int) {
	for _, field := range row.fields {
		if isDirty(field) && !strings.Contains(field, sep) && isText(field) {
			count++
		}
	}
	return count
}

var dirt = [256]bool{',': true, ';': true, '\t': true, '|': true, '~': true, '\x01': true, '"': true}

func isDirty(field string) bool {
	for i := range len(field) {
		if dirt[field[i]] {
			return true
		}
	}
	return false
}

// commonest returns the measure that most rows have, the larger in a tie.
func commonest(rows []record, measure func(record) int) (value, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		m := measure(row)
		if counts[m]++; counts[m] > count || counts[m] == count && m > value {
			value, count = m, counts[m]
		}
	}
	return value, count
}

// sniff finds the dialect that splits the text most evenly. The error says that
// another does just as well.
func sniff(text string, seps []string) (attempt, error) {
	var attempts []attempt
	head := text[:min(len(text), 1<<18)]
	for _, sep := range seps {
		if !strings.Contains(head, sep) {
			continue
		}
		for _, d := range quotings(generousDialect(sep), head) {
			if a := try(d, text); a.splits() {
				attempts = append(attempts, a)
			}
		}
	}
	if len(attempts) == 0 {
		return unseparated(text, seps[0]), nil
	}
	slices.SortStableFunc(attempts, compareAttempts)
	best := attempts[0]
	for _, other := range attempts[1:] {
		if other.dialect.sep != best.dialect.sep && compareAttempts(best, other) == 0 {
			return best, fmt.Errorf("could be separated by %s or by %s: say which in a first line such as sep=%s",
				separatorName(best.dialect.sep), separatorName(other.dialect.sep), best.dialect.sep)
		}
	}
	return best, nil
}

// splits reports whether the separator is more than a character in some values.
// Rows that leave out their empty fields may be shorter than the header.
func (a attempt) splits() bool {
	return a.width > 1 || len(a.rows) > 0 && len(a.rows[0].fields) > 1
}

// quotings are the ways of quoting that the text gives cause to try.
func quotings(d dialect, head string) []dialect {
	all := []dialect{d}
	if strings.Contains(head, "'"+d.sep+"'") {
		d.quote, d.escape = '\'', '\''
		all = []dialect{d, all[0]}
	}
	if strings.Contains(head, `\"`) {
		d.quote, d.escape = '"', '\\'
		all = append(all, d)
	}
	return all
}

func compareAttempts(a, b attempt) int {
	// A title or a footer must not outweigh everything else, so near fits are equal.
	if slack := 0.05; a.fit > b.fit+slack || b.fit > a.fit+slack {
		return cmp.Compare(b.fit, a.fit)
	}
	return cmp.Or(cmp.Compare(b.named(), a.named()), cmp.Compare(a.dirt, b.dirt), cmp.Compare(b.fit, a.fit),
		cmp.Compare(b.solid(), a.solid()))
}

// named is 1 where the first row has the usual width, as a header has.
func (a attempt) named() int {
	if len(a.rows[0].fields) == a.width {
		return 1
	}
	return 0
}

// solid prefers "||" to "|", which would leave every other field empty.
func (a attempt) solid() int { return filled(a.rows[0])*2 + len(a.dialect.sep) }

// unseparated reads a text with no separator: one column, unless every row has
// the same number of words and some of them are numbers.
func unseparated(text, sep string) attempt {
	d := generousDialect(" ")
	d.aligned = true
	spaced := try(d, text)
	if len(spaced.rows) > 1 && spaced.width > 1 && spaced.fit == 1 &&
		slices.ContainsFunc(spaced.rows[1].fields, func(field string) bool { _, _, ok := plainNumber(field); return ok }) {
		return spaced
	}
	return try(generousDialect(sep), text)
}

func separatorName(sep string) string {
	names := map[string]string{",": "commas", ";": "semicolons", "\t": "tabs", "|": "pipes", "~": "tildes", " ": "spaces"}
	return cmp.Or(names[sep], fmt.Sprintf("%q", sep))
}
