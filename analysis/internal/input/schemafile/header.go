package schemafile

import (
	"slices"
	"strconv"
	"strings"
)

// presence says whether a table's first row names its columns.
type presence int

const (
	headerAbsent presence = iota
	// headerAssumed is the answer where all is text, so that nothing tells.
	headerAssumed
	// headerEvident means that a word stands above a column of other values.
	headerEvident
)

var missingMarks = []string{"", "na", "n/a", "#n/a", "null", "none", "nan", "nil", "?", "-", `\n`}

func isMissing(value string) bool {
	return len(value) <= 4 && slices.Contains(missingMarks, strings.ToLower(value))
}

func filled(row record) (count int) {
	for _, field := range row.fields {
		if field != "" {
			count++
		}
	}
	return count
}

// extent is a row's width without the empty fields at its end.
func extent(row record) int {
	end := len(row.fields)
	for end > 0 && row.fields[end-1] == "" {
		end--
	}
	return end
}

// findHeader weighs the first row against those below it, column by column.
func findHeader(rows []record) presence {
	const enoughColumns = 500
	first, body := rows[0].fields, rows[1:]
	var captions, values, repeats int
	for i, cell := range first[:min(len(first), enoughColumns)] {
		typed, text, repeated := survey(body, i, cell)
		switch {
		case isMissing(cell):
		case !isText(cell):
			values++
		case typed > 4*text:
			captions++
		case repeated:
			repeats++
		}
	}
	switch {
	case captions > 0 && (captions >= values || repeats == 0):
		return headerEvident
	case values > 0 && isSeries(first):
		return headerAssumed
	case len(body) == 0 && values*2 <= len(first):
		return headerAssumed
	case values > 0, repeats*2 > len(first) && !repeatsHeader(rows):
		return headerAbsent
	}
	return headerAssumed
}

// survey counts a column's values by sort, and looks for the cell among them.
func survey(body []record, column int, cell string) (typed, text int, repeated bool) {
	for _, row := range body[:min(len(body), 50)] {
		if column >= len(row.fields) || isMissing(row.fields[column]) {
			continue
		}
		if value := row.fields[column]; isText(value) {
			text++
			repeated = repeated || value == cell
		} else {
			typed++
		}
	}
	return typed, text, repeated
}

// repeatsHeader reports whether the first row recurs whole, as it does where
// files were joined.
func repeatsHeader(rows []record) bool {
	return slices.ContainsFunc(rows[1:], func(row record) bool { return slices.Equal(row.fields, rows[0].fields) })
}

// isSeries reports whether the cells that are not words count up like years, or
// like the 0, 1, 2 that pandas gives to columns with no names.
func isSeries(cells []string) bool {
	var numbers []int
	for _, cell := range cells {
		if cell == "" || isText(cell) {
			continue
		}
		number, err := strconv.Atoi(cell)
		if err != nil || len(numbers) > 0 && number != numbers[len(numbers)-1]+1 {
			return false
		}
		numbers = append(numbers, number)
	}
	return len(numbers) > 1 && numbers[0] >= 1900 && numbers[0] <= 2100 || len(numbers) > 3 && numbers[0] == 0
}

// countPreamble counts the rows above the table: a title, comments, empty cells.
func countPreamble(rows []record) int {
	const maxPreamble = 50
	width, _ := commonest(rows, extent)
	// skipWhile stops before the last row, since a table must be left.
	skipWhile := func(from int, aside func(record) bool) int {
		for from < min(len(rows)-1, maxPreamble) && aside(rows[from]) {
			from++
		}
		return from
	}
	isComment := func(row record) bool { return strings.HasPrefix(row.raw, "#") }
	// The more a row could be a header itself, the surer the header below it must be.
	if at := skipWhile(0, func(row record) bool { return extent(row) < width || isComment(row) }); at > 0 &&
		namesOnly(rows[at]) && findHeader(rows[at:]) == headerEvident {
		return at
	}
	// Among several comments, one with as many commas as a row is a header only if it is no prose.
	several := len(rows) > 1 && isComment(rows[0]) && isComment(rows[1])
	certain := skipWhile(0, func(row record) bool {
		return filled(row) == 0 || isComment(row) && (extent(row) < width || several && isProse(row))
	})
	at := skipWhile(certain, func(row record) bool { return isTitle(row, width) })
	if namesOnly(rows[at]) && filled(rows[at]) > 0 || findHeader(rows[at:]) == headerEvident {
		return at
	}
	return certain
}

func isProse(row record) bool {
	return slices.ContainsFunc(row.fields, func(field string) bool { return strings.Count(strings.TrimLeft(field, "# "), " ") > 1 })
}

func isTitle(row record, width int) bool {
	return extent(row) < width && (extent(row) <= 1 || extent(row)*2 <= width)
}

func namesOnly(row record) bool {
	return !slices.ContainsFunc(row.fields, func(field string) bool { return field != "" && !isText(field) })
}

// SafeNames names columns as Spark does: an empty name becomes _c and its
// position, and each of two equal names gets its position appended.
func SafeNames(header []string, null string) []string {
	counts := make(map[string]int, len(header))
	for _, name := range header {
		counts[strings.ToLower(name)]++
	}
	names := make([]string, len(header))
	for i, name := range header {
		switch {
		case name == "" || name == null:
			name = PositionName(i)
		case counts[strings.ToLower(name)] > 1:
			name += strconv.Itoa(i)
		}
		names[i] = strings.Clone(name)
	}
	return names
}

// PositionName is Spark's name for a column that has none.
func PositionName(index int) string { return "_c" + strconv.Itoa(index) }
