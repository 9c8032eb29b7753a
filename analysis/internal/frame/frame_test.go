package frame

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"faultline/analysis/internal/catalog/evidence"
	"faultline/analysis/lineage"
	"faultline/analysis/schema"
	"faultline/analysis/span"
)

// program is a test's evaluation; each call of op begins another step.
type program struct{ *Recorder }

func newProgram() program { return program{NewRecorder(Defaults(4))} }

func (p program) op() *Op {
	return p.Begin(fmt.Sprint("s", len(p.Steps())+1), "step", lineage.OpOther, span.Span{})
}

// read takes columns as "name:kind".
func (p program) read(id string, columns ...string) *Frame {
	return p.op().Read(Source{ID: id, Columns: columnsOf(columns...)})
}

func columnsOf(specs ...string) (columns []schema.Column) {
	for _, spec := range specs {
		name, kind, _ := strings.Cut(spec, ":")
		columns = append(columns, schema.Column{Name: name, Type: schema.Of(schema.Kind(kind))})
	}
	return columns
}

func (p program) df() *Frame { return p.read("f", "x:int", "z:double", "c:string", "y:int") }

func (p program) open(id string) *Frame { return p.op().Read(Source{ID: id, Open: true}) }

func n(text string) Name   { return Name{Text: text} }
func col(text string) Expr { return Col(n(text)) }
func big(name string) Expr { return Fn(">", col(name), Lit("1", schema.Int)) }

// outcome is the result's columns, or else each finding's rule and column.
func (p program) outcome(f *Frame) string {
	var parts []string
	for _, finding := range p.Findings() {
		parts = append(parts, strings.TrimSpace(finding.Rule+" "+finding.Column))
	}
	if parts == nil {
		parts = f.Names()
	}
	if f.Open() {
		parts = append(parts, "…")
	}
	return strings.Join(parts, ", ")
}

type row struct {
	want string
	run  func(p program) *Frame
}

func check(t *testing.T, rows map[string]row) {
	t.Helper()
	for name, row := range rows {
		p := newProgram()
		if got := p.outcome(row.run(p)); got != row.want {
			t.Errorf("%s: got %q, want %q", name, got, row.want)
		}
	}
}

func TestNamesResolveAsInSpark(t *testing.T) {
	dotted := func(p program) *Frame { return p.read("f", "a.b:int", "x:int") }
	nested := func(p program) *Frame {
		return p.op().Read(Source{ID: "f", Columns: []schema.Column{{Name: "s", Type: schema.StructOf(columnsOf("a:int", "b:int"))}}})
	}
	check(t, map[string]row{
		"select takes the code's spelling": {"X", func(p program) *Frame { return p.op().Select(p.df(), col("X")) }},
		"withColumn replaces in any case":  {"X, z, c, y", func(p program) *Frame { return p.op().WithColumn(p.df(), "X", col("y")) }},
		"case-sensitive": {"missing-column X", func(p program) *Frame {
			p.Settings.CaseSensitive = true
			return p.op().Select(p.df(), col("X"))
		}},
		"a dot is a path":       {"missing-column a", func(p program) *Frame { return p.op().Select(dotted(p), col("a.b")) }},
		"unless in backticks":   {"a.b", func(p program) *Frame { return p.op().Select(dotted(p), col("`a.b`")) }},
		"drop takes it plainly": {"x", func(p program) *Frame { return p.op().Drop(dotted(p), n("a.b")) }},
		"and not in backticks":  {"a.b, x", func(p program) *Frame { return p.op().Drop(dotted(p), n("`a.b`")) }},
		"na.drop names all":     {"missing-column a", func(p program) *Frame { return p.op().UseAll(dotted(p), lineage.UseFilter) }},
		"a stray backtick":      {"missing-column a`b", func(p program) *Frame { return p.op().Select(p.read("f", "a`b"), col("a`b")) }},
		"a doubled backtick":    {"a`b", func(p program) *Frame { return p.op().Select(p.read("f", "a`b"), col("`a``b`")) }},
		"user is a function":    {"current_user()", func(p program) *Frame { return p.op().Select(p.df(), col("user")) }},
		"fields":                {"b, A", func(p program) *Frame { return p.op().Select(nested(p), col("s.b"), col("S.A")) }},
		"all fields":            {"a, b", func(p program) *Frame { return p.op().Select(nested(p), col("s.*")) }},
		"no such field":         {"missing-column s.q", func(p program) *Frame { return p.op().Select(nested(p), col("s.q")) }},
		"drop leaves a field":   {"s", func(p program) *Frame { return p.op().Drop(nested(p), n("s.b")) }},
		"withColumn is flat":    {"s, s.b", func(p program) *Frame { return p.op().WithColumn(nested(p), "s.b", col("s.a")) }},
		"drop of nothing":       {"x, z, c, y", func(p program) *Frame { return p.op().DropColumns(p.op().Drop(p.df(), n("nope")), col("nope")) }},
		"drop of df(nope)": {"missing-column nope", func(p program) *Frame {
			df := p.df()
			return p.op().DropColumns(df, ColIn(df, n("nope")))
		}},
		"rename onto a name": {"ambiguous-column z", func(p program) *Frame { return p.op().Select(p.op().Rename(p.df(), n("x"), "z"), col("z")) }},
		"lateral alias":      {"q, r", func(p program) *Frame { return p.op().Select(p.df(), As(col("x"), "q"), As(col("q"), "r")) }},
		"toDF counts":        {"column-count", func(p program) *Frame { return p.op().ToDF(p.df(), "a", "b") }},
	})
}

func TestFilterAndSortSeeThroughProjections(t *testing.T) {
	onlyX := func(p program) *Frame { return p.op().Select(p.df(), col("x")) }
	counted := func(p program) *Frame {
		return p.op().Aggregate(p.df(), Grouping{Keys: []Expr{col("c")}}, Fn("count", col("*")))
	}
	check(t, map[string]row{
		"select":                         {"x", func(p program) *Frame { return p.op().Sort(p.op().Filter(p.op().Pass(onlyX(p)), big("z")), col("y")) }},
		"drop":                           {"x, c, y", func(p program) *Frame { return p.op().Filter(p.op().Drop(p.df(), n("z")), big("z")) }},
		"rename":                         {"x, w, c, y", func(p program) *Frame { return p.op().Filter(p.op().Rename(p.df(), n("z"), "w"), big("z")) }},
		"withColumn":                     {"x, q", func(p program) *Frame { return p.op().Filter(p.op().WithColumn(onlyX(p), "q", col("x")), big("z")) }},
		"not alias":                      {"missing-column z", func(p program) *Frame { return p.op().Filter(p.op().Alias(onlyX(p), "a"), big("z")) }},
		"not agg":                        {"missing-column z", func(p program) *Frame { return p.op().Filter(counted(p), big("z")) }},
		"but its input, in an aggregate": {"c, count(1)", func(p program) *Frame { return p.op().Sort(counted(p), Fn("sum", col("z"))) }},
		"and nothing else does":          {"missing-column z", func(p program) *Frame { return p.op().WithColumn(onlyX(p), "q", col("z")) }},
	})
}

func TestJoinsUnionsAndAggregates(t *testing.T) {
	other := func(p program) *Frame { return p.read("o", "y:int", "z:double", "k:string") }
	using := func(p program, kind JoinKind) *Frame {
		return p.op().Join(p.df(), other(p), Join{Kind: kind, Using: []Name{n("Y")}})
	}
	onKey := func(p program) (joined, right *Frame) {
		left, right := p.df(), other(p)
		return p.op().Join(left, right, Join{On: Fn("=", ColIn(left, n("y")), ColIn(right, n("y")))}), right
	}
	byC := Grouping{Keys: []Expr{col("C")}}
	check(t, map[string]row{
		"the key comes first": {"y, x, z, c, z, k", func(p program) *Frame { return using(p, Inner) }},
		"semi":                {"y, x, z, c", func(p program) *Frame { return using(p, Semi) }},
		"natural":             {"z, y, x, c, k", func(p program) *Frame { return p.op().Join(p.df(), other(p), Join{Natural: true}) }},
		"missing key":         {"missing-column x", func(p program) *Frame { return p.op().Join(p.df(), other(p), Join{Using: []Name{n("x")}}) }},
		"a name twice":        {"ambiguous-column z", func(p program) *Frame { return p.op().Select(using(p, Left), col("z")) }},
		"drop takes both":     {"y, x, c, k", func(p program) *Frame { return p.op().Drop(using(p, Full), n("z")) }},
		"a key twice": {"ambiguous-column y", func(p program) *Frame {
			joined, _ := onKey(p)
			return p.op().Select(joined, col("y"))
		}},
		"drop of one side's": {"y", func(p program) *Frame {
			joined, right := onKey(p)
			return p.op().Select(p.op().DropColumns(joined, ColIn(right, n("y"))), col("y"))
		}},
		"self-join": {"ambiguous-column x", func(p program) *Frame {
			df := p.df()
			return p.op().Select(p.op().Join(df, df, Join{Using: []Name{n("y")}}), col("x"))
		}},
		"union by position": {"x, z, c, y", func(p program) *Frame { return p.op().Union(p.df(), p.read("o", "a:string", "b:int", "c:int", "d")) }},
		"union's width":     {"column-count", func(p program) *Frame { return p.op().Union(p.df(), other(p)) }},
		"union's types":     {"wrong-type b", func(p program) *Frame { return p.op().Union(p.read("f", "a:int"), p.read("o", "b:date")) }},
		"by name, renamed":  {"missing-column b", func(p program) *Frame { return p.op().UnionByName(p.read("f", "a", "b"), p.read("o", "A", "c"), false) }},
		"by name, wider":    {"column-count c", func(p program) *Frame { return p.op().UnionByName(p.read("f", "a"), p.read("o", "c", "a"), false) }},
		"by name, allowed":  {"a, b, c", func(p program) *Frame { return p.op().UnionByName(p.read("f", "a", "b"), p.read("o", "c", "a"), true) }},
		"every number":      {"C, avg(x), avg(z), avg(y)", func(p program) *Frame { return p.op().AggregateNumbers(p.df(), byC, "avg") }},
		"no text":           {"wrong-type c", func(p program) *Frame { return p.op().AggregateNumbers(p.df(), byC, "avg", n("c")) }},
		"pivot by the data": {"C, …", func(p program) *Frame {
			return p.op().Aggregate(p.df(), Grouping{Keys: byC.Keys, Pivot: col("y")}, Fn("sum", col("x")))
		}},
		"pivot by a list": {"1_a, 1_max(z)", func(p program) *Frame {
			return p.op().Aggregate(p.df(), Grouping{Pivot: col("y"), Values: []string{"1"}}, As(Fn("sum", col("x")), "a"), Fn("max", col("z")))
		}},
		"unpivot": {"c, k, v", func(p program) *Frame { return p.op().Unpivot(p.df(), []Expr{col("c")}, nil, "k", "v") }},
	})
}

func TestAFailureIsReportedOnce(t *testing.T) {
	p := newProgram()
	f := p.op().Filter(p.df(), Fn("and", big("age"), big("age")))
	f = p.op().Rename(p.op().WithColumn(f, "older", big("age")), n("age"), "years")
	if slices.Contains(f.Names(), "age") {
		t.Errorf("the placeholder is listed: %v", f.Names())
	}
	last := p.op()
	last.Select(f, col("years"), col("older"))
	if got := p.outcome(f); got != "missing-column age" {
		t.Errorf("findings: %s", got)
	}
	age := lineage.Port{Node: "f", Column: "age"}
	if read := p.Steps()[0].Reads; len(read) != 1 || !read[0].Missing || read[0].From != age {
		t.Errorf("the filter's reads = %+v", read)
	}
	for _, read := range last.Step.Reads {
		if !slices.Equal(read.Origins, []lineage.Port{age}) {
			t.Errorf("%s comes from %v", read.Name, read.Origins)
		}
	}
}

func TestARenameThatDoesNotActExplainsTheFailure(t *testing.T) {
	p := newProgram()
	p.op().Select(p.op().Rename(p.df(), n("age"), "years"), col("years"))
	if finding := p.Findings()[0]; finding.Source != "f" || !strings.Contains(finding.Message, `no "age" to rename`) {
		t.Errorf("finding = %+v", finding)
	}
}

func TestOpenSourcesRecordWhatIsAsked(t *testing.T) {
	asked := func(p program, id string) (names []string) {
		for _, need := range p.Needs() {
			if need.Choice.Decided && need.Choice.Sources[0] == id {
				names = append(names, need.Column)
			}
		}
		return names
	}
	p := newProgram()
	p.Evidence = evidence.Solve([]evidence.Need{{Column: "x", Sources: []string{"a"}, Required: true}}, nil)
	a, b := p.op().Alias(p.open("a"), "l"), p.open("b")
	joined := p.op().Join(p.op().Filter(a, big("x")), b, Join{Using: []Name{n("k")}})
	p.op().Select(joined, col("X"), col("l.y"), col("either"), ColIn(b, n("z")))
	p.op().Select(p.op().Opaque(p.open("c"), "why", span.Span{}), col("made"))
	p.op().Select(p.op().UnionByName(p.open("d"), p.open("e"), false), col("both"))
	var undecided []string
	for _, need := range p.Needs() {
		if !need.Choice.Decided {
			undecided = append(undecided, fmt.Sprint(need.Column, need.Choice.Sources, need.Elsewhere))
		}
	}
	if want := []string{"either[a b] false", "made[c] true"}; !slices.Equal(undecided, want) {
		t.Errorf("undecided: %v, want %v", undecided, want)
	}
	for id, want := range map[string][]string{"a": {"x", "k", "X", "y"}, "b": {"k", "z"}, "c": nil, "d": {"both"}, "e": {"both"}} {
		if got := asked(p, id); !slices.Equal(got, want) {
			t.Errorf("asked of %s: %v, want %v", id, got, want)
		}
	}
	check(t, map[string]row{
		"dropped":   {"missing-column x", func(p program) *Frame { return p.op().Select(p.op().Drop(p.open("a"), n("x")), col("x")) }},
		"projected": {"missing-column y", func(p program) *Frame { return p.op().Select(p.op().Select(p.open("a"), col("x")), col("y")) }},
		"absent": {"missing-column x", func(p program) *Frame {
			return p.op().Select(p.op().Read(Source{ID: "a", Open: true, Absent: []string{"X"}}), col("x"))
		}},
		"unknown name":  {"blind-spot, …", func(p program) *Frame { return p.op().Select(p.df(), Fn("abs", &Unknown{})) }},
		"unknown value": {"blind-spot", func(p program) *Frame { return p.op().WithColumn(p.df(), "q", &Unknown{}) }},
	})
}

type size int

func (size) ColumnTag() {}

func TestAStageIsRecordedOnce(t *testing.T) {
	p := newProgram()
	df := p.df()
	doubled := p.op()
	unused := doubled.WithColumns(df, As(col("x"), "read"), As(col("x"), "idle"))
	stage := p.op()
	var out *Frame
	for _, f := range []*Frame{unused, p.op().Filter(unused, big("y"))} {
		inputs := []*Attr{stage.Lookup(f, n("READ"), Lookup{}), stage.Lookup(f, n("Z"), Lookup{ExactCase: true})}
		out = stage.Append(f, Computed{Name: "features", Inputs: inputs, Tag: size(2)})
	}
	if step := stage.Step; len(step.Reads) != 2 || len(step.Writes) != 1 || p.outcome(out) != "missing-column Z" {
		t.Errorf("reads %d, writes %d, findings %s", len(step.Reads), len(step.Writes), p.outcome(out))
	}
	if writes := doubled.Step.Writes; !writes[0].Used || writes[1].Used {
		t.Errorf("writes = %+v", writes)
	}
	if renamed := p.op().Select(p.op().Rename(out, n("features"), "f"), As(col("f"), "v")); renamed.Attrs()[0].Tag != size(2) {
		t.Error("the tag is lost")
	}
}

func TestDeclaredSchemasBind(t *testing.T) {
	p := newProgram()
	file, declared := Source{ID: "f", Columns: columnsOf("b", "A")}, columnsOf("a:int", "b:int", "c:int")
	for want, f := range map[string]*Frame{
		"[f b] [f A] []": p.op().ReadByPosition(file, declared),
		"[f A] [f b] []": p.op().ReadByName(file, declared, false),
		"[] [f b] []":    p.op().ReadByName(file, declared, true),
	} {
		var bound []string
		for _, write := range f.Step.Writes {
			bound = append(bound, strings.NewReplacer("{", "", "}", "").Replace(fmt.Sprint(write.From)))
		}
		if got := strings.Join(bound, " "); got != want {
			t.Errorf("bound to %s, want %s", got, want)
		}
	}
}

func TestAQualifiedNameKeepsItsOwnSpan(t *testing.T) {
	p := newProgram()
	op := p.op()
	op.Select(op.Alias(p.df(), "é"), Col(Name{Text: "é.`x`", Literal: true, At: span.Span{File: "a", Line: 1, Col: 5, EndLine: 1, EndCol: 10, Start: 4, End: 10}}))
	if read := op.Step.Reads[0]; !read.Literal || read.At.Col != 8 || read.At.Start != 8 || read.At.End != 9 {
		t.Errorf("read = %+v", read)
	}
}

func wide(p program, width int) *Frame {
	columns := make([]schema.Column, width)
	for i := range columns {
		columns[i].Name = fmt.Sprint("c", i)
	}
	return p.op().Read(Source{ID: "f", Columns: columns})
}

// Frames share their lists, so an edit of one must never show in another.
func TestWideFramesStayApart(t *testing.T) {
	p := newProgram()
	frames := []*Frame{wide(p, 2*scanLimit)}
	wants := [][]string{frames[0].Names()}
	for i := range 5 * editLimit {
		from := max(0, len(frames)-1-i%50/49*20)
		f, want := frames[from], slices.Clone(wants[from])
		switch at, fresh := i*7%len(want), fmt.Sprint("n", i); i % 3 {
		case 0:
			f, want = p.op().WithColumn(f, fresh, col(want[at])), append(want, fresh)
		case 1:
			f = p.op().Rename(f, n(strings.ToUpper(want[at])), fresh)
			want[at] = fresh
		default:
			f = p.op().Drop(f, n(want[at]))
			want = slices.Delete(want, at, at+1)
		}
		frames, wants = append(frames, f), append(wants, want)
	}
	for i, f := range frames {
		if newer := fmt.Sprint("n", i); !slices.Equal(f.Names(), wants[i]) || f.Has(newer, false) || !f.Has(wants[i][len(wants[i])-1], true) {
			t.Fatalf("frame %d has other columns than it was given", i)
		}
	}
	if len(p.Findings()) > 0 {
		t.Error(p.Findings()[0])
	}
}

func BenchmarkThousandColumnsOntoAWideFrame(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		p := newProgram()
		f := wide(p, 50_000)
		for i := range 1000 {
			f = p.op().WithColumn(f, fmt.Sprint("nc"[i%2:][:1], i), col(fmt.Sprint("c", i*7)))
		}
	}
}

// The pairs are as Spark 4.1.2 takes them for the parameter of a Scala function.
func TestAFunctionGetsWhatSparkConverts(t *testing.T) {
	for _, test := range []struct {
		from, to schema.Kind
		want     bool
	}{
		{schema.Long, schema.Timestamp, true}, {schema.Timestamp, schema.Long, true}, {schema.Int, schema.Timestamp, false}, {schema.Long, schema.Date, false},
		{schema.Double, schema.Int, true}, {schema.Date, schema.Timestamp, true}, {schema.String, schema.Double, true}, {schema.Binary, schema.String, true},
		{schema.Boolean, schema.Int, false}, {schema.Int, schema.Boolean, false}, {schema.Int, schema.Binary, false}, {schema.Array, schema.String, false},
	} {
		if got := Converts(schema.Of(test.from), schema.Of(test.to)); got != test.want {
			t.Errorf("%s for %s: got %v", test.from, test.to, got)
		}
	}
}
