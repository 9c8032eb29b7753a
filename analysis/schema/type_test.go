package schema_test

import (
	"fmt"
	"testing"

	"faultline/analysis/schema"
)

func ExampleType_String() {
	address := schema.StructOf([]schema.Column{{Name: "zip", Type: schema.Of(schema.Int)}})
	fmt.Println(schema.MapOf(schema.Of(schema.String), schema.ArrayOf(address)), schema.Type{})
	// Output: map<string,array<struct<zip:int>>> unknown
}

func TestEqualLooksIntoNestedTypes(t *testing.T) {
	nested := func(name string, kind schema.Kind) schema.Type {
		return schema.ArrayOf(schema.StructOf([]schema.Column{{Name: name, Type: schema.Of(kind)}}))
	}
	one := nested("zip", schema.Int)
	if !one.Equal(nested("zip", schema.Int)) || one.Equal(nested("zip", schema.Long)) || one.Equal(nested("code", schema.Int)) || one.Equal(schema.Type{}) {
		t.Error("only the same fields of the same types are equal")
	}
}

func TestKinds(t *testing.T) {
	for kind, want := range map[schema.Kind]bool{schema.Byte: true, schema.Decimal: true, schema.Boolean: false, schema.Date: false, schema.Unknown: false} {
		if schema.Of(kind).Numeric() != want {
			t.Errorf("%q is numeric: %v", kind, !want)
		}
	}
	if schema.Of(schema.Array).Element().Known() || schema.ArrayOf(schema.Of(schema.Date)).Element().Kind != schema.Date {
		t.Error("an array's element is unknown unless it is given")
	}
}
