package schemafile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"faultline/analysis/internal/lazy"
	"faultline/analysis/schema"
)

var jsonStart = lazy.Pattern(`^\s*(\[\s*)?\{\s*(["'}]|$)`)

// readJSON reads JSON records, whether one a line, in a list, or spread over lines.
func readJSON(s sample) (*File, error) {
	if strings.Join(strings.Fields(s.text[:min(len(s.text), 16)]), "") == "[]" {
		return nil, errors.New("is an empty list")
	}
	if s.text = uncommented(s.text); !jsonStart().MatchString(s.head()) {
		return nil, nil
	}
	file := &File{Format: JSON, HasRows: true}
	root := &jsonType{kind: schema.Struct}
	j := jsonScanner{text: s.text, line: 1}
	for good, bad := 0, 0; j.peek() != 0; {
		start := j
		err := j.records(nil)
		cut := errors.Is(err, errJSONEnd)
		switch {
		case cut && s.partial && good == 0 && start.peek() == '{':
			return nil, errNeedMore
		case err == nil, cut && s.partial && good == 0:
			_ = start.records(root) // It has just been checked.
			good++
		case cut && s.partial:
		case good == 0 && bad == 0 && !nextLineIsRecord(start), errors.Is(err, errTooDeep):
			return nil, fmt.Errorf("%w, on line %d", err, j.line)
		case cut:
			file.Doubt = fmt.Errorf("%w, on line %d", err, start.line)
		default:
			if bad++; bad == 1 {
				file.note("line %d is not valid JSON, and was skipped", start.line)
				file.caution()
			}
			j = start
			j.at += cmp.Or(strings.IndexByte(s.text[j.at:], '\n')+1, len(s.text)-j.at+1) - 1
		}
	}
	reading := root.reading(nil)
	file.Columns = reading.Columns
	for _, column := range file.Columns {
		if why := reading.Why[column.Name]; why != "" {
			file.note("%q is a string because of %s", column.Name, why)
		}
	}
	if s.partial {
		file.note("columns and types are inferred from the first %d MB", len(s.text)>>20)
		file.caution()
	}
	return file, nil
}

// nextLineIsRecord tells JSON Lines with one bad line from a bad document.
func nextLineIsRecord(j jsonScanner) bool {
	_, rest, _ := strings.Cut(j.text[j.at:], "\n")
	line, _, _ := strings.Cut(rest, "\n")
	next := jsonScanner{text: line}
	return j.peek() == '{' && strings.HasPrefix(line, "{") && next.records(nil) == nil
}

func (s *jsonType) reading(options Options) *Reading {
	all, _ := s.result(options)
	reading := &Reading{Columns: all.Fields, Why: map[string]string{}}
	for name, field := range s.fields {
		if field.culprit != "" {
			reading.Why[name] = fmt.Sprintf("%.40q on line %d", field.culprit, field.line)
		}
	}
	return reading
}

// asJSON reads as Spark does: a record or a list a line, or with multiLine one a file.
func (f *File) asJSON(options Options) *Reading {
	root := &jsonType{kind: schema.Struct}
	good, bad := 0, 0
	for _, part := range append([]*File{f}, f.others...) {
		rest, line := part.sample.text, 0
		for rest != "" {
			j := jsonScanner{text: rest, line: line + 1}
			if rest = ""; !options.On("multiline") {
				j.text, rest, _ = strings.Cut(j.text, "\n")
			}
			line++
			probe := j
			switch err := probe.records(nil); {
			case strings.TrimSpace(j.text) == "":
			case err == nil, errors.Is(err, errJSONEnd) && rest == "" && part.sample.partial && good == 0:
				_ = j.records(root) // It has just been checked.
				good++
			case rest != "" || !part.sample.partial:
				bad++
			}
		}
	}
	if mode := options.or("mode", "permissive"); bad > 0 && strings.EqualFold(mode, "permissive") {
		root.field(options.or("columnnameofcorruptrecord", "_corrupt_record")).meet(schema.String, 0, "", 0)
	}
	reading := root.reading(options)
	for i, column := range reading.Columns {
		if options.On("infertimestamp") && column.Type.Kind == schema.String {
			reading.Columns[i].Type = schema.Type{} // Values are not kept, which alone would tell.
		}
	}
	if bad > good && !options.On("multiline") {
		reading.Misread = &Misread{
			"spreads its JSON over several lines, and the reader expects a record a line",
			"save it as JSON Lines, or set the reader's multiLine option",
		}
	}
	return reading
}
