package job

import (
	"cmp"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/internal/lang/words"
	"faultline/analysis/internal/lazy"
	"faultline/analysis/internal/sql"
	"faultline/analysis/span"
)

// Code that is not followed needs no frame to use a table's columns:
//
//	warehouse.execute(f"SELECT total FROM {orders}")
//	acme.profile(spark, "sales.orders")

// Gateway is a value with which any table can be read, such as a session.
type Gateway interface{ OpensTables() }

var tableName = lazy.Pattern(`^[\w${}-]+(?:\.[\w${}-]+){0,2}$`)

// notePassages keeps the SQL and the names of tables among the arguments of a call that is not followed.
func (j *Job) notePassages(c *eval.Call) {
	const most = 1000
	if len(j.passages) >= most {
		return
	}
	arguments := c.Values()
	if c.Recv != nil {
		arguments = arguments[1:]
	}
	if slices.ContainsFunc(arguments, j.isGateway) || j.isGateway(c.Recv) && c.Recv.TypeName() == "DataFrameReader" {
		c.M.Contents(arguments, func(v eval.Value) { j.noteTable(c, v, sql.AnyColumn) })
	}
	for _, arg := range c.Named {
		if name := strings.ToLower(arg.Name.S); strings.Contains(name, "table") || name == "dataset" {
			j.noteTable(c, arg.Value, sql.NamedInFile)
		}
	}
	for _, v := range arguments {
		if text, ok := v.(eval.Str); ok && sql.MayQuery(text.S) {
			j.notePassage(c, sql.PassageIn(text.Spelt()), text.Places())
		}
	}
}

func (j *Job) isGateway(v eval.Value) bool {
	if u, ok := v.(*eval.Unknown); ok {
		v = j.Recognised[u]
	}
	_, is := v.(Gateway)
	return is
}

func (j *Job) noteTable(c *eval.Call, v eval.Value, reach sql.Reach) {
	if name, ok := v.(eval.Str); ok && name.S != eval.Hole && tableName().MatchString(name.Spelt()) {
		j.notePassage(c, sql.Passage{Tables: []string{name.Spelt()}, Reach: reach}, nil)
	}
}

func (j *Job) notePassage(c *eval.Call, found sql.Passage, places []span.Span) {
	if found.Callee, found.Places = cmp.Or(c.Name, words.Last(c.Path)), places; places == nil {
		found.Places = []span.Span{c.At.Span()}
	}
	isSame := func(other sql.Passage) bool {
		return other.Places[0] == found.Places[0] && other.Reach == found.Reach && slices.Equal(other.Tables, found.Tables)
	}
	if found.Tables != nil && !slices.ContainsFunc(j.passages, isSame) {
		j.passages = append(j.passages, found)
	}
}
