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
	if len(value) != len(time.DateOnly) {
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
	if value = strings.TrimSpace(value); value == "" || !strings.Contains("0123456789+-T", value[:1]) {
		return false
	}
	if _, err := time.Parse(time.DateTime, value); err == nil && !strings.Contains(value, ",") {
		return true
	}
	parts := looseDate().FindStringSubmatch(value)
	if parts == nil {
		return strings.ContainsAny(value, "T:") && looseClock().MatchString(value)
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
