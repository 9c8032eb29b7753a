package dataset

import (
	"strings"
	"testing"
)

// source reads "table:ID" or a path.
func source(id string) Name {
	if table, ok := strings.CutPrefix(id, "table:"); ok {
		return Table(table)
	}
	return Path(id)
}

func TestWhatAPersonMeans(t *testing.T) {
	for _, test := range []struct {
		written, id string
		want        bool
	}{
		{"orders", "table:main.sales.orders", true},
		{"Sales.Orders", "table:main.sales.orders", true},
		{"main.sales.orders", "table:orders", true},
		{"sales.orders", "table:${args.db}.orders", true},
		{"prod_sales.orders", "table:${env}_sales.orders", true},
		{"crm.orders", "table:main.sales.orders", false},
		{"orders", "table:sales.old_orders", false},
		{"orders", "table:job.py:${table}", false},
		{"orders", "s3://lake/orders/day=${sys.argv[1]}/*.json", true},
		{"orders", "s3://lake/orders/2024/05/01/part-00000.snappy.parquet", true},
		{"orders", "${dir}/orders_${run_date}.csv.gz", true},
		{"orders", "in/orders-2024-05-01.csv", true},
		{"silver.people", "abfss://c@a.dfs.core.windows.net/silver/people", true},
		{"silver.people", "s3://lake/bronze/people", false},
		{"lake", "s3://lake/orders", false},
		{"data/orders.csv", "table:orders", false},
	} {
		if got := Written(test.written).Means(source(test.id)); got != test.want {
			t.Errorf("%s means %s: %v", test.written, test.id, got)
		}
	}
}

func TestWhichSourcesDifferAndWhichMayBeOne(t *testing.T) {
	for _, test := range []struct {
		a, b           string
		differs, mayBe bool
	}{
		{"table:sales.orders", "table:main.sales.orders", false, true},
		{"table:dev.sales.orders", "table:prod.sales.orders", false, true},
		{"table:sales.orders", "table:crm.orders", true, false},
		{"s3://lake/raw/orders", "s3://lake/bronze/orders", true, false},
		{"${base}/orders", "s3://lake/bronze/orders", false, true},
		{"table:${table}", "table:sales.orders", true, true},
		{"table:crm.${table}", "table:sales.orders", true, false},
		{"table:orders_${region}", "table:orders_eu", true, true},
		{"job.py:sys.argv[1]", "table:sales.orders", true, true},
		{"s3://lake/${name}", "s3://lake/orders", true, true},
		{"s3://lake/events/${name}", "s3://lake/orders", true, false},
		{"s3://lake/${day}", "s3://lake/orders", true, false},
	} {
		a, b := source(test.a), source(test.b)
		if a.Differs(b) != test.differs || a.MayBe(b) != test.mayBe {
			t.Errorf("%s and %s: differ %v, may be one %v", test.a, test.b, a.Differs(b), a.MayBe(b))
		}
	}
}

func TestAFileIsNamedForItsDataset(t *testing.T) {
	for file, want := range map[string]string{
		"incoming/orders.csv": "orders", `C:\in\Orders (2).CSV`: "orders", "orders_20240501.csv.gz": "orders",
		"sales.orders.csv": "orders", "lake/orders/part-0001.parquet": "orders", "-": "",
	} {
		if got := File(file).Short(); got != want {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
