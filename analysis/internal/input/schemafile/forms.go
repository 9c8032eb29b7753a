package schemafile

import (
	"errors"

	"faultline/analysis/internal/lazy"
)

// binaryForms are tried first. What none of them matches is text.
var binaryForms = []binaryForm{
	{isParquet, readParquet},
	{starts("Obj\x01"), readAvro},
	{starts("PK\x03\x04"), readWorkbook},
	{starts("\x1f\x8b"), readGzip},
	{starts("\xd0\xcf\x11\xe0"), refuse("is an old or password-protected Excel workbook: save it as .xlsx or CSV")},
	{starts("PARE"), refuse("is encrypted Parquet: give its printSchema() output instead")},
	{isORC, readORC},
	{starts("\x28\xb5\x2f\xfd"), readZstd},
	{starts("\xfd7zXZ"), refuse("is compressed with xz: decompress it, or give its header")},
	{isBzip2, readBzip2},
	{starts("%PDF-"), refuse("is a PDF document, which has no schema")},
}

// textForms are tried in order, each returning nil for a text that is not its
// own. Delimited text comes last, since it takes anything.
var textForms = []func(sample) (*File, error){
	refuseContract,
	readCatalogDocument,
	readXML,
	readJSONDescription,
	readPrintSchema,
	readConstructor,
	readList,
	readGrid,
	readDescribe,
	readJSON,
	readDDL,
	readRetyped,
	readNames,
	readDelimited,
}

// A header may start with the same letters as these three: ORCID, PAR1, BZh.

func isParquet(head string) bool { return starts("PAR1")(head) && hasControl(head) }

func isORC(head string) bool { return starts("ORC")(head) && hasControl(head) }

func isBzip2(head string) bool {
	return starts("BZh")(head) && len(head) > 10 && head[4:10] == "1AY&SY"
}

func hasControl(head string) bool {
	for _, c := range []byte(head) {
		if c < ' ' && c != '\t' && c != '\n' && c != '\r' {
			return true
		}
	}
	return false
}

// contractStart is how `faultline needs` begins its JSON, or its YAML, however the keys are sorted.
var contractStart = lazy.Pattern(`(?s)^\s*\{\s*"(?:version|project|sources)"\s*:.*"(?:standing|undecided)"\s*:|(?m:^kind: *DataContract\s*$)`)

func refuseContract(s sample) (*File, error) {
	if contractStart().MatchString(s.head()) {
		return nil, errors.New("is a contract, which lists what a project needs, and no schema: give the JSON of `faultline needs` with --contract")
	}
	return nil, nil
}
