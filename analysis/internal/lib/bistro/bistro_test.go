package bistro_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"faultline/analysis"
)

const (
	linkItem = `Column item = s.createColumn("Item", sales, items);
item.link(new Column[]{ sales.getColumn("sku") }, items.getColumn("sku"));
`
	workedExample = `Table brands = s.createTable("Brands");  brands.product();
Column name = s.createColumn("Name", brands);  name.noop(true);
` + linkItem + `Column maker = s.createColumn("Maker", items, brands);
maker.project(new Column[]{ items.getColumn("brand") }, name);
Column amount = s.createColumn("Amount", sales);
amount.calculate(p -> Double.valueOf((String) p[0]) * Double.valueOf((String) p[1]),
    new ColumnPath(sales.getColumn("qty")), new ColumnPath(item, items.getColumn("price")));
Column revenue = s.createColumn("Revenue", brands);  revenue.getData().setDefaultValue(0.0);
revenue.accumulate(new ColumnPath(item, maker), (a, p) -> (double) a + (double) p[0], null, new ColumnPath(amount));`
)

// spellings are the worked example in each generation of the API.
func spellings() map[string]string {
	return map[string]string{
		"latest": workedExample,
		"v0.7":   strings.NewReplacer("product", "prod", "project", "proj", "calculate", "calc", "accumulate", "accu", "null, ", "", ".getData()", "").Replace(workedExample),
		"keys first": strings.NewReplacer(`{ sales.getColumn("sku") }, items.getColumn("sku")`, `{ items.getColumn("sku") }, sales.getColumn("sku")`,
			`{ items.getColumn("brand") }, name`, `{ name }, items.getColumn("brand")`).Replace(workedExample),
		"formulas": strings.NewReplacer(`new Column[]{ sales.getColumn("sku") }`, `new Expression[]{ new FormulaEvalex("[sku]", sales) }`).
			Replace(workedExample[:strings.Index(workedExample, "amount.calculate")]) + `
amount.calc(new FormulaExp4j("[qty] * [Item] . [price]", sales));
s.createColumn("Revenue", brands).accu(new ColumnPath(Arrays.asList(item, maker)), new FormulaExp4j("[out] + [Amount]", sales));`,
	}
}

func TestWorkedExampleEdges(t *testing.T) {
	want := []string{
		"Brands.Name -> items.Maker [join]",
		"items.Maker -> Brands.Revenue [group]",
		"items.brand -> Brands.Name [group]",
		"items.brand -> items.Maker [join]",
		"items.price -> sales.Amount [value]",
		"items.sku -> sales.Item [join]",
		"sales.Amount -> Brands.Revenue [value]",
		"sales.Item -> Brands.Revenue [group]",
		"sales.Item -> sales.Amount [join]",
		"sales.qty -> sales.Amount [value]",
		"sales.sku -> sales.Item [join]",
	}
	for name, code := range spellings() {
		result := check(t, open(t, program(code)))
		if diff := cmp.Diff(want, edges(result.Graph, "")); diff != "" || messages(result) != "" {
			t.Errorf("%s: %s%s", name, diff, messages(result))
		}
	}
}

func TestWorkedExampleImpacts(t *testing.T) {
	for name, code := range spellings() {
		project := open(t, program(code))
		for change, want := range map[string]string{
			"drop note":                 "",
			"add sales.csv:city string": "",
			"drop price":                "Brands.Revenue broken, sales.Amount broken",
			"drop sales.csv:sku":        "Brands.Revenue broken, sales.Amount broken, sales.Item broken",
			"drop items.csv:sku":        "Brands.Revenue broken, sales.Amount broken, sales.Item broken",
			"drop brand":                "Brands.Name broken, Brands.Revenue broken, items.Maker broken",
			"rename qty to Qty":         "Brands.Revenue broken, sales.Amount broken",
			"retype qty string":         "Brands.Revenue changed, sales.Amount changed",
			// "1.0" is not "1", and a sale that finds no item is left out with no error.
			"retype sales.csv:sku double": "Brands.Revenue unknown, sales.Amount unknown, sales.Item unknown",
		} {
			if result := check(t, project, change); unsound(result) != want {
				t.Errorf("%s, %s: got %q, want %q\n%s", name, change, unsound(result), want, messages(result))
			}
		}
	}
}

func TestDefinitions(t *testing.T) {
	const x = `Column x = s.createColumn("X", sales); Column qty = sales.getColumn("qty"); `
	for _, test := range []struct {
		code  string
		edges []string
	}{
		{x + `x.roll(7, 0, (a, d, p) -> a, qty);`, []string{"sales.qty -> sales.X [value]"}},
		{x + `x.roll(sales.getColumn("sku"), 7, 0, Shop::add, qty);`, []string{"sales.qty -> sales.X [value]", "sales.sku -> sales.X [window]"}},
		{x + `Column y = s.createColumn("Y", sales); x.calculate(p -> 1, y); x.calc(new Expr(p -> 1, qty));`, []string{"sales.qty -> sales.X [value]"}},
		{x + `x.calculate(p -> 1, qty); x.noop(false);`, []string{"sales.qty -> sales.getColumn [value]"}},
		{x + `if (args.length > 0) x.calculate(p -> 1, qty); else x.calculate(p -> 1, s.getColumn("sales.csv", "sku"));`,
			[]string{"sales.qty -> sales.X [value]", "sales.sku -> sales.X [value]"}},
		{x + `if (Flags.fastest) x.calculate(p -> 1, qty); if (Flags.fast) x.calculate(p -> 1, sales.getColumn("sku"));`,
			[]string{"sales.qty -> sales.X [value]", "sales.sku -> sales.X [value]"}},
		{`List<Column> all = new ArrayList<>(); for (String n : "sku qty".split(" ")) all.add(s.getColumn(sales, n));
		  s.createColumn("X", "sales.csv").calculate(p -> 1, all.toArray(new Column[0]));`,
			[]string{"sales.qty -> sales.X [value]", "sales.sku -> sales.X [value]"}},
		{`Expression e = new FormulaExp4j("[qty] + 1", sales);
		  s.createColumn("X", sales).calculate(e.getEvaluator(), e.getParameterPaths().toArray(new ColumnPath[]{}));`, []string{"sales.qty -> sales.X [value]"}},
		{linkItem + `s.createColumn("Count", items).accumulate(item, (a, p) -> a, (a, p) -> a);`,
			[]string{"items.sku -> sales.Item [join]", "sales.Item -> items.Count [group]", "sales.sku -> sales.Item [join]"}},
		{`Table bins = s.createTable("Bins"); s.createColumn("Start", bins).noop(true); bins.range(0.0, 10.0, 5L);
		  s.createColumn("Bin", sales, bins).project(sales.getColumn("qty"));`, []string{"Bins.Start -> sales.Bin [join]", "sales.qty -> sales.Bin [join]"}},
		{`Table notes = s.createTable("Notes"); notes.product(); s.createColumn("Text", notes).noop(true);
		  s.createColumn("Note", sales, notes).project(new Column[] { sales.getColumn("note") });`,
			[]string{"Notes.Text -> sales.Note [join]", "sales.note -> Notes.Text [group]", "sales.note -> sales.Note [join]"}},
		{`Table dear = s.createTable("Dear"); Column of = s.createColumn("Of", dear, items); of.noop(true);
		  dear.where(p -> true, new ColumnPath(of, items.getColumn("price"))); dear.prod();`,
			[]string{"Dear.Of -> Dear.where [filter]", "items.price -> Dear.where [filter]"}},
	} {
		result := check(t, open(t, program(test.code)))
		if got := edges(result.Graph, ""); !slices.Equal(got, test.edges) || messages(result) != "" {
			t.Errorf("%s\ngot %q\n%s", test.code, got, messages(result))
		}
	}
}

func TestFindings(t *testing.T) {
	const xy = `Column x = s.createColumn("X", sales), y = s.createColumn("Y", sales); `
	for _, test := range []struct{ code, change, unsound, message string }{
		{xy + `x.calculate(p -> 1, y); y.calculate(p -> 1, x);`, "", "sales.X broken, sales.Y broken", "cycle: these columns form a cycle, each defined by another: sales.X, sales.Y"},
		{xy + `x.calculate(p -> 1, x);`, "", "sales.X broken", "sales.X is defined by itself"},
		{xy + `x.calculate(p -> 1, sales.getColumn("QTY"));`, "", "sales.X broken", "minds letter case"},
		{xy + `x.calculate(p -> 1, sales.getColumn("Z")); s.createColumn("Z", sales);`, "", "sales.X broken", "made only after"},
		{xy + `x.calculate(p -> 1, s.getColumn("Sales", "qty"));`, "", "sales.X broken", `of the table "Sales"`},
		{xy + `x.calc(new FormulaExp4j("[qty] * [tax]", sales));`, "", "sales.X broken", `reads "tax"`},
		{xy + `x.calculate(p -> 1, items.getColumn("price"));`, "", "sales.X changed", "of the table items.csv at the rows of sales.csv"},
		{xy + `x.calculate(p -> 1, sales.getColumn(args[0]));`, "", "sales.X unknown", "command line"},
		{xy + `s.createColumn("N", items).accu(x, p -> 1);`, "", "items.N changed", `groups by "X", which leads to Object`},
		{`s.createColumn("I", sales, items).link(new Column[] {sales.getColumn("sku"), sales.getColumn("note")}, items.getColumn("sku"));`, "",
			"sales.I changed", "matches 2 values with 1 key"},
		{`s.createColumn("I", sales, items).project(new Column[] {sales.getColumn("sku")}, items.getColumn("sku"));`, "", "sales.I broken", "no product table"},
		{`sales.getColumn("note").getData().getValue(0);`, "drop note", "sales.getColumn broken", `the code reads "note"`},
		{`if (sales.getColumn("note") != null) sales.getColumn("note").getData().getValue(0);`, "drop note", "", ""},
		{`if (sales.getColumn("note") == null) throw new IllegalStateException("no note");`, "drop note", "items broken, sales.getColumn broken", "no note"},
		{xy + `Column note = sales.getColumn("note"); if (note != null) x.calculate(p -> 1, note);`, "drop note", "sales.X changed", "nulls"},
		{xy + `x.calculate(p -> 1, sales.getColumn("qty")); y.calculate(p -> 1, sales.getColumn("X"));`, "add sales.csv:X int", "sales.Y changed", `from "X" instead of "qty"`},
		{`Table dear = s.createTable("Dear"); Column of = s.createColumn("Of", dear, items); of.noop(true);
		  dear.product(p -> true, new ColumnPath(of, items.getColumn("price"))); s.createColumn("One", dear).calculate(p -> 1);`,
			"drop price", "Dear broken, Dear.Of broken, Dear.One broken", `reads "price"`},
		{`Table t = s.createTable("Clicks"); Column n = s.createColumn("N", t); s.createColumn("Twice", t).calculate(p -> 1, n);`,
			"drop N", "Clicks.Twice broken", "shop.clicks no longer has"},
		{`Table t = s.createTable("Own"); for (String n : Loader.header()) s.createColumn(n, t); s.createColumn("X", t).calculate(p -> 1, t.getColumn("a"));`,
			"", "Own.X unknown", "open-source"},
		{`Table t = s.createTable("Own"); for (String n : Loader.header()) s.createColumn(n, t); s.createColumn("X", t).calculate(p -> 1, t.getColumn("a"));`,
			"drop a", "Own.X broken", `reads "a"`},
	} {
		result := check(t, open(t, program(test.code)), slices.DeleteFunc([]string{test.change}, func(c string) bool { return c == "" })...)
		if unsound(result) != test.unsound || !strings.Contains(messages(result), test.message) {
			t.Errorf("%s, %s\ngot %q\n%s", test.code, test.change, unsound(result), messages(result))
		}
	}
}

func TestAConnectorFillsItsTableByPosition(t *testing.T) {
	project := open(t, program(`Table t = s.createTable("T"); s.createColumn("Time", t); Column n = s.createColumn("N", t);
s.createColumn("X", t).calculate(p -> 1, n); new ConnectorSimulatorFile(null, t, "data/sales.csv", "sku", 1.0);`))
	for change, want := range map[string]string{"drop note": "", "rename qty to count": "", "drop qty": "T.X changed", "drop sales.csv:sku": "T.X broken"} {
		if result := check(t, project, change); unsound(result) != want {
			t.Errorf("%s: got %q\n%s", change, unsound(result), messages(result))
		}
	}
}

func TestAFileIsReadAsBistroReadsIt(t *testing.T) {
	project := open(t, program(workedExample))
	for header, want := range map[string]string{" sku , qty ,note": "", "\ufeffsku,qty,note": "byte order mark", `"sku","qty","note"`: "quotes its values"} {
		result, err := project.Check(t.Context(), analysis.Request{Schemas: []analysis.Input{{Source: "sales.csv", Data: []byte(header + "\n1,2,a\n")}}})
		must(t, err)
		if got := messages(result); !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%q: got %q", header, got)
		}
	}
}

func TestAFunctionThatNothingCallsIsRead(t *testing.T) {
	result := check(t, open(t, `import org.conceptoriented.bistro.core.*;
class Shop { void define(Schema s, Table sales) { s.createColumn("X", sales).calculate(p -> 1, sales.getColumn("qty")); } }`))
	if p := result.Graph.Pipelines; len(p) != 1 || len(p[0].Needs) != 1 || p[0].Needs[0].Column != "qty" || p[0].Status != "unknown" {
		t.Errorf("got %q\n%s", unsound(result), messages(result))
	}
}

func TestARenameIsFixed(t *testing.T) {
	for _, test := range []struct {
		code, change string
		edits        int
	}{
		{workedExample, "rename sales.csv:sku to code", 1},
		{spellings()["formulas"], "rename price to code", 1},
		{`Table t = s.createTable("T"); s.createColumn("N", t); s.createColumn("X", t).calculate(p -> 1, t.getColumn("N"));`, "rename N to code", 2},
	} {
		plan, err := open(t, program(test.code)).PlanFixes(t.Context(), analysis.Request{Changes: []string{test.change}}, analysis.FixOptions{})
		must(t, err)
		if got := strings.Count(plan.Diff(), "code"); got != test.edits || len(plan.Unfixed) > 0 {
			t.Errorf("%s: %d edits, and left %v\n%s", test.change, got, plan.Unfixed, plan.Diff())
		}
	}
}
