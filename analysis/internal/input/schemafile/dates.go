package schemafile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"faultline/analysis/internal/lazy"
)

func (s *spelling) isDate(value string) bool {
	if s.date != nil {
		return s.date.MatchString(value)
	}
	if len(value) != len(time.DateOnly) || value[4] != '-' {
		return false
	}
	_, err := time.Parse(time.DateOnly, value)
	return err == nil
}

// The forms that Spark casts to a timestamp: a date cut off anywhere after the
// year, a time of day, or both. A zone may follow the seconds.
const (
	zonePattern  = `Z|(?:UTC|GMT|UT)?[+-]\d{1,2}(?::?\d{1,2}(?::?\d\d)?)?|UTC|GMT|UT|[CEMP]ST|[CEMW]ET|[BIJ]ST|[A-Z][a-z]+/[A-Za-z_/]+`
	clockPattern = `(?:[01]?\d|2[0-3])(?::[0-5]?\d(?::[0-5]?\d(?:\.\d*)? *(?:` + zonePattern + `)?)?)?`
)

var (
	looseDate  = lazy.Pattern(`^[+-]?(\d{4,6})(?:-(\d\d?)(?:-(\d\d?)(?:[ T]` + clockPattern + `)?)?)?$`)
	looseClock = lazy.Pattern(`^T?` + clockPattern + `$`)
)

func (s *spelling) isTimestamp(value string) bool {
	if s.timestamp != nil {
		return s.timestamp.MatchString(value)
	}
	value = strings.TrimSpace(value)
	const end = len(time.DateOnly)
	if isPlainClock(value) || len(value) > end && (value[end] == ' ' || value[end] == 'T') && isPlainClock(value[end+1:]) && defaultSpelling.isDate(value[:end]) {
		return true
	}
	// What follows the first number says which pattern can fit, if any.
	rest := strings.TrimLeft(value, "+-T")
	switch digits := leadingDigits(rest); {
	case digits == 0:
		return false
	case digits <= 2:
		return (value[0] == 'T' || strings.Count(rest, ":") > 1) && looseClock().MatchString(value)
	case digits < len(rest) && rest[digits] != '-':
		return false
	}
	parts := looseDate().FindStringSubmatch(value)
	if parts == nil {
		return false
	}
	date := [3]int{1, 1, 1}
	for i, part := range parts[1:] {
		if number, err := strconv.Atoi(part); err == nil {
			date[i] = number
		}
	}
	_, month, day := time.Date(date[0], time.Month(date[1]), date[2], 0, 0, 0, 0, time.UTC).Date()
	return int(month) == date[1] && day == date[2]
}

// isPlainClock is the quick test for all times of day without seconds, and for
// nearly all others: 7:05, 23:59:00 or 23:59:00.123Z.
func isPlainClock(value string) bool {
	for i, most := range [...]string{"23", "59", "59"} {
		digits := leadingDigits(value)
		if digits == 0 || digits > 2 || digits == 2 && value[:2] > most {
			return false
		}
		if value = value[digits:]; value == "" {
			return i > 0
		}
		if i < 2 && value[0] != ':' {
			return false
		} else if i < 2 {
			value = value[1:]
		}
	}
	value = strings.TrimSuffix(value, "Z")
	return value == "" || value[0] == '.' && leadingDigits(value[1:]) == len(value)-1
}

// datePattern turns one of Java's date formats into a test of a value's shape.
// It is nil for a format that is empty or malformed.
func datePattern(format string) *regexp.Regexp {
	if format == "" {
		return nil
	}
	var pattern strings.Builder
	for rest := format; rest != ""; {
		run := len(rest) - len(strings.TrimLeft(rest, rest[:1]))
		switch rest[0] {
		case '\'':
			literal, _, _ := strings.Cut(rest[1:], "'")
			pattern.WriteString(regexp.QuoteMeta(literal))
			run = min(len(rest), len(literal)+2)
		case '[':
			pattern.WriteString(strings.Repeat("(?:", run))
		case ']':
			pattern.WriteString(strings.Repeat(")?", run))
		default:
			run = max(run, 1)
			pattern.WriteString(letterPattern(rest[:run]))
		}
		rest = rest[run:]
	}
	compiled, err := regexp.Compile("^" + pattern.String() + "$")
	if err != nil {
		return nil
	}
	return compiled
}

func letterPattern(run string) string {
	switch letter := run[:1]; {
	case strings.Contains("ML", letter) && len(run) > 2, strings.Contains("EaG", letter):
		return `\pL+`
	case strings.Contains("XxZzOV", letter):
		return `(?:` + zonePattern + `)`
	case letter == "S":
		return `\d{1,` + strconv.Itoa(len(run)) + `}`
	case !strings.Contains("yuMLdDHhKkms", letter):
		return regexp.QuoteMeta(run)
	case len(run) == 1:
		return `\d+`
	}
	return `\d{` + strconv.Itoa(len(run)) + `}`
}
