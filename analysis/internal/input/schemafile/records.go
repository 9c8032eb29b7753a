package schemafile

import (
	"iter"
	"strings"
)

// dialect is a way to split text into records and fields.
type dialect struct {
	sep string
	// quote, escape and comment are zero where they are off.
	quote, escape, comment byte
	// multiLine lets a quoted field hold line breaks.
	multiLine                 bool
	trimLeading, trimTrailing bool
	// aligned takes a run of spaces for one separator.
	aligned bool
}

// record is one row of delimited text. Its fields are good until the next is read.
type record struct {
	fields []string
	// line is where it starts, from 1.
	line int
	// raw is its text, without the line end.
	raw string
	// stray counts the fields with a quote where none belongs.
	stray int
	// intricate says that it has a quote or a line break within quotes, or a
	// backslash there, on which dialects differ.
	intricate bool
	// unclosed says that a quote was still open at its end.
	unclosed bool
}

// records splits text as Spark's parser does, skipping blank lines and comments.
func (d dialect) records(text string) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		s := scanner{dialect: d, text: text}
		for line := 1; s.at < len(text); {
			start := s.at
			s.findLineEnd()
			row := text[start:s.lineEnd]
			if strings.Trim(row, " ") != "" && (d.comment == 0 || row[0] != d.comment) {
				s.readRecord(line)
				if !yield(&s.record) {
					return
				}
				if len(s.raw) > len(row) {
					line += strings.Count(s.raw, "\n")
				}
			}
			s.at = s.lineEnd + 1
			if strings.HasPrefix(text[s.lineEnd:], "\r\n") {
				s.at++
			}
			line++
		}
	}
}

type scanner struct {
	dialect
	record
	text        string
	at, lineEnd int
	// feed and carriage are where the next of each kind of line end stands.
	feed, carriage int
}

func (s *scanner) findLineEnd() {
	s.feed, s.carriage = s.next('\n', s.feed), s.next('\r', s.carriage)
	s.lineEnd = min(s.feed, s.carriage)
}

// next finds a byte from here on, or else the end. It searches only if known, the last that it found, lies behind.
func (s *scanner) next(c byte, known int) int {
	if known > s.at {
		return known
	}
	if ahead := strings.IndexByte(s.text[s.at:], c); ahead >= 0 {
		return s.at + ahead
	}
	return len(s.text)
}

func (s *scanner) readRecord(line int) {
	start := s.at
	s.record = record{fields: s.fields[:0], line: line}
	if s.raw = s.text[start:s.lineEnd]; s.splitPlain() {
		return
	}
	for {
		for s.aligned && s.at < s.lineEnd && s.text[s.at] == ' ' {
			s.at++
		}
		if s.aligned && s.at >= s.lineEnd {
			break
		}
		s.fields = append(s.fields, s.field())
		if s.at >= s.lineEnd || len(s.fields) > MaxColumns {
			break
		}
		s.at += len(s.sep)
	}
	s.raw = s.text[start:s.lineEnd]
}

// splitPlain takes a line with nothing but separators to heed, as most are, and reports whether it was one.
func (s *scanner) splitPlain() bool {
	if len(s.sep) != 1 || s.aligned || len(s.raw) > MaxColumns || strings.IndexByte(s.raw, s.quote) >= 0 {
		return false
	}
	row, fields, sep, start := s.raw, s.fields, s.sep[0], 0
	if strings.IndexByte(row, sep) >= 0 {
		for at := range len(row) {
			if row[at] == sep {
				fields, start = append(fields, row[start:at]), at+1
			}
		}
	}
	s.fields = append(fields, row[start:])
	for i := 0; i < len(s.fields) && (s.trimLeading || s.trimTrailing); i++ {
		s.fields[i] = s.trimmed(s.fields[i])
	}
	return true
}

func (d *dialect) trimmed(value string) string {
	for d.trimLeading && value != "" && value[0] <= ' ' {
		value = value[1:]
	}
	for d.trimTrailing && value != "" && (value[len(value)-1] == ' ' || value[len(value)-1] == '\t') {
		value = value[:len(value)-1]
	}
	return value
}

func (s *scanner) atBoundary() bool {
	return s.at >= s.lineEnd || strings.HasPrefix(s.text[s.at:], s.sep)
}

func (s *scanner) skipBlanks() {
	for !s.atBoundary() && s.text[s.at] <= ' ' {
		s.at++
	}
}

func (s *scanner) field() string {
	if s.trimLeading {
		s.skipBlanks()
	}
	if s.quote != 0 && s.at < s.lineEnd && s.text[s.at] == s.quote {
		return s.quoted()
	}
	return s.trimmed(s.toBoundary())
}

func (s *scanner) toBoundary() string {
	value, _, _ := strings.Cut(s.text[s.at:s.lineEnd], s.sep)
	s.at += len(value)
	return value
}

// quoted reads a field that starts with a quote. After a quote that is neither
// escaped nor the last, Spark takes the field literally up to the next
// separator: so by default "a ""b"", c" is two fields.
func (s *scanner) quoted() string {
	var value strings.Builder
	limit := s.lineEnd
	if s.multiLine {
		limit = len(s.text)
	}
	opening, from := s.at, s.at+1
	for s.at = from; s.at < limit; s.at++ {
		c := s.text[s.at]
		s.intricate = s.intricate || c == '\\' || s.at >= s.lineEnd
		if c == s.escape && s.at+1 < limit && (s.text[s.at+1] == s.quote || s.text[s.at+1] == s.escape) {
			s.intricate = true
			value.WriteString(s.text[from:s.at])
			s.at++
			from = s.at
			continue
		}
		if c != s.quote {
			continue
		}
		content := value.String() + s.text[from:s.at]
		if s.at++; s.at > s.lineEnd {
			s.findLineEnd()
		}
		if s.skipBlanks(); s.atBoundary() {
			return content
		}
		s.stray, s.intricate = s.stray+1, true
		s.toBoundary()
		return s.text[opening:s.at]
	}
	s.lineEnd, s.unclosed, s.intricate = limit, true, true
	return value.String() + s.text[from:limit]
}
