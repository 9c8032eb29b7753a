package job

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/catalog"
	"faultline/analysis/internal/frame"
	"faultline/analysis/internal/input/schemafile"
	"faultline/analysis/schema"
)

// Which stored types Spark reads as which declared ones. A test holds these rules to testdata/record/edges.txt.

// verifyColumn fails one that is stored in a type which does not give the one that it is read as.
func (r typedRead) verifyColumn(attr *frame.Attr, merges bool, major int) {
	fits, why := convertsFromORC, ""
	switch format := r.Format; {
	case format == schemafile.JSON && strings.EqualFold(r.Options["mode"], "FAILFAST"):
		fits, why = parsesFromJSON, ", and the reader's mode is FAILFAST"
	case format == schemafile.Parquet && (!merges || r.Declared != nil):
		fits = func(stored, wanted schema.Type) bool {
			// Spark writes timestamps as INT96. Other writers store them as the longs that they are.
			return sharesEncoding(stored, wanted) || major >= 4 && widens(stored, wanted) || isTimestamp(stored) && wanted.Kind == schema.Long && !r.FromCode
		}
	case format != schemafile.ORC:
		return
	}
	for _, part := range append([][]schema.Column{r.Own}, r.Parts...) {
		if at := catalog.Index(part, attr.Name); at >= 0 && !agree(part[at].Type, attr.Type, fits) && !r.isPartition(attr.Name) {
			if r.Format != schemafile.JSON && agree(part[at].Type, r.typeInUse(attr), fits) {
				r.mayPrune = func() bool { return true }
			}
			r.refuse(attr.Name, "SparkException FAILED_READ_FILE", fmt.Sprintf("%q is read as %s, but is %s in %s%s", attr.Name, attr.Type, part[at].Type, r.Source.ID, why))
			return
		}
	}
}

// converts reports whether a declared column gets other values than are stored, as when days are read as numbers.
func (r typedRead) converts(stored schema.Type, attr *frame.Attr) bool {
	return (r.Format == schemafile.Parquet || r.Format == schemafile.ORC) && !r.isPartition(attr.Name) &&
		!agree(stored, attr.Type, func(a, b schema.Type) bool { return a.Kind == b.Kind || a.Numeric() && widens(a, b) })
}

func isAny(t schema.Type, kinds ...schema.Kind) bool { return slices.Contains(kinds, t.Kind) }

func isTimestamp(t schema.Type) bool { return isAny(t, schema.Timestamp, schema.TimestampNTZ) }

func isInt32(t schema.Type) bool { return isAny(t, schema.Byte, schema.Short, schema.Int, schema.Date) }

func isNested(t schema.Type) bool { return t.Elem != nil || t.Kind == schema.Struct }

// sharesEncoding reports whether Parquet stores two types alike.
func sharesEncoding(stored, wanted schema.Type) bool {
	const digitsOfLong = 18
	if stored.Kind == schema.Decimal && stored.Precision > 0 {
		return wanted.Kind == schema.Decimal && wanted.Scale == stored.Scale && wanted.Precision >= stored.Precision ||
			wanted.Kind == schema.Binary && stored.Precision > digitsOfLong
	}
	return stored.Kind == wanted.Kind || isInt32(stored) && isInt32(wanted) || isTimestamp(stored) && isTimestamp(wanted) ||
		isAny(stored, schema.String, schema.Binary) && isAny(wanted, schema.String, schema.Binary)
}

// widens reports whether a type holds every value of another. Spark reads Parquet so from version 4 (SPARK-40876).
func widens(stored, wanted schema.Type) bool {
	const digitsOfInt, digitsOfLong = 10, 20
	switch whole := wanted.Precision - wanted.Scale; {
	case wanted.Kind == schema.Decimal && stored.Kind == schema.Decimal:
		return wanted.Scale >= stored.Scale && whole >= stored.Precision-stored.Scale
	case wanted.Kind == schema.Decimal:
		return isInt32(stored) && stored.Kind != schema.Date && whole >= digitsOfInt || stored.Kind == schema.Long && whole >= digitsOfLong
	}
	return isInt32(stored) && isAny(wanted, schema.Int, schema.Long, schema.Double) || stored.Kind == schema.Float && wanted.Kind == schema.Double ||
		stored.Kind == schema.Date && wanted.Kind == schema.TimestampNTZ
}

func convertsFromORC(stored, wanted schema.Type) bool {
	switch {
	case stored.Kind == wanted.Kind || isNested(stored) || isNested(wanted):
		return stored.Kind == wanted.Kind
	case stored.Kind == schema.String || wanted.Kind == schema.String:
		return true
	case stored.Kind == schema.Date || wanted.Kind == schema.Date:
		return isTimestamp(stored) || isTimestamp(wanted)
	}
	return stored.Kind != schema.Binary && wanted.Kind != schema.Binary
}

// parsesFromJSON is true too where only the values can tell, as for text that may spell a date.
func parsesFromJSON(stored, wanted schema.Type) bool {
	switch {
	case stored.Kind == wanted.Kind || isAny(wanted, schema.String, schema.Variant) || stored.Kind == schema.Struct && wanted.Kind == schema.Map:
		return true
	case stored.Numeric():
		return wanted.Numeric() && frame.Parses(stored, wanted) != frame.Never || isAny(stored, schema.Int, schema.Long) && wanted.Kind == schema.Timestamp
	}
	return !isNested(stored) && stored.Kind != schema.Boolean && (isTimestamp(wanted) || isAny(wanted, schema.Date, schema.Binary))
}
