package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"faultline/analysis/internal/lib/spark"
)

// mentionsSpark does not count the DataFrame of pandas.
func mentionsSpark(text string) bool {
	return slices.ContainsFunc(spark.Words, func(word string) bool {
		return index(text, word) >= 0 && (word != "DataFrame" || !containsAny(text, "pandas", "pd.DataFrame"))
	})
}

// isFrameless reports whether a text that mentions Spark can do without being parsed, until it is
// needed. One with an implicit, a parent or a default method cannot, since other files use it without naming it.
func isFrameless(text string) bool {
	return !showsFrames(text) && !containsAny(text, "implicit class", "implicit def", "extension") &&
		(containsAny(text, spark.RDDWords...) || !containsAny(text, "extends ", "implements ", "default "))
}

func showsFrames(text string) bool {
	var before [2]string
	for word := range wordsOf(text) {
		if spark.SignOfFrames(before[0], before[1], word) {
			return true
		}
		before = [2]string{before[1], word}
	}
	return false
}

// packageNames lists the packages that a text's clauses open, without parsing it. In Scala each lies in the one before.
func packageNames(text string) (names []string) {
	outer := ""
	for _, line := range linesWith(text, "package") {
		_, clause, _ := strings.Cut(line, "package")
		fields := strings.FieldsFunc(strings.ReplaceAll(clause, "`", ""), func(r rune) bool { return r < utf8.RuneSelf && r != '.' && !isWordByte(byte(r)) })
		if fields = slices.DeleteFunc(fields, func(field string) bool { return field == "object" }); len(fields) > 0 {
			names = append(names, fields[0], outer+fields[0])
			if strings.HasPrefix(strings.TrimSpace(line), "package") {
				outer += fields[0] + "."
			}
		}
	}
	return slices.Compact(names)
}
