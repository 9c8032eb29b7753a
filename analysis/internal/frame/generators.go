package frame

import (
	"fmt"
	"slices"
	"strconv"

	"faultline/analysis/schema"
)

// The columns of the functions that make rows. Each gives nil when they are not known.

func explode(c *call) []schema.Column {
	switch t := c.arg(0); t.Kind {
	case schema.Map:
		return entries(t)
	case schema.Array:
		return []schema.Column{{Name: "col", Type: t.Element()}}
	}
	return nil
}

func posexplode(c *call) []schema.Column {
	if columns := explode(c); columns != nil {
		return slices.Insert(columns, 0, schema.Column{Name: "pos", Type: schema.Of(schema.Int)})
	}
	return nil
}

func inline(c *call) []schema.Column { return c.arg(0).Element().Fields }

func stack(c *call) []schema.Column {
	text, _ := c.literal(0)
	rows, err := strconv.Atoi(text)
	if err != nil || rows < 1 || c.open || len(c.args) < 2 {
		return nil
	}
	columns := make([]schema.Column, (len(c.args)-2)/rows+1)
	for i := range columns {
		columns[i] = schema.Column{Name: fmt.Sprint("col", i), Type: c.arg(i + 1)}
	}
	for i := 1 + len(columns); i < len(c.args); i++ {
		if above := c.args[i-len(columns)]; !vague(above.typ) && !vague(c.arg(i)) && above.typ.String() != c.arg(i).String() {
			c.mismatch(c.name, c.args[i], above)
			break
		}
		c.op.pairTypes(c.args[i-len(columns)], c.args[i])
	}
	return columns
}

func jsonTuple(c *call) []schema.Column {
	var columns []schema.Column
	for i := 1; i < len(c.args) && !c.open; i++ {
		columns = append(columns, schema.Column{Name: fmt.Sprint("c", i-1), Type: schema.Of(schema.String)})
	}
	return columns
}

func variantEntries(*call) []schema.Column {
	return []schema.Column{
		{Name: "pos", Type: schema.Of(schema.Int)}, {Name: "key", Type: schema.Of(schema.String)}, {Name: "value", Type: schema.Of(schema.Variant)},
	}
}
