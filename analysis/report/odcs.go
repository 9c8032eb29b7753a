package report

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"faultline/analysis"
	"faultline/analysis/schema"
)

type odcsContract struct {
	APIVersion  string `yaml:"apiVersion"`
	Kind        string
	ID          string
	Name        string
	Version     string
	Status      string
	Description struct{ Purpose string }
	Schema      []odcsObject
}

type odcsObject struct {
	Name        string
	LogicalType string `yaml:"logicalType"`
	Properties  []odcsProperty
}

type odcsProperty struct {
	Name         string
	LogicalType  string       `yaml:"logicalType,omitempty"`
	PhysicalType string       `yaml:"physicalType,omitempty"`
	Description  string       `yaml:",omitempty"`
	Custom       []odcsCustom `yaml:"customProperties"`
}

type odcsCustom struct{ Property, Value string }

// odcsTypes leaves out those that the standard has no word for, such as binary.
var odcsTypes = map[schema.Kind]string{
	schema.String: "string", schema.Boolean: "boolean", schema.Date: "date", schema.Timestamp: "timestamp",
	schema.Byte: "integer", schema.Short: "integer", schema.Int: "integer", schema.Long: "integer",
	schema.Float: "number", schema.Double: "number", schema.Decimal: "number", schema.Struct: "object", schema.Map: "object", schema.Array: "array",
}

// ContractsODCS writes the columns that a project relies on as one document of the Open Data Contract Standard 3.1.
func ContractsODCS(w io.Writer, contracts []analysis.Contract) error {
	document := odcsContract{APIVersion: "v3.1.0", Kind: "DataContract", Version: "1.0.0", Status: "draft", Schema: each(contracts, odcsObjectOf)}
	project := "the project"
	if len(contracts) > 0 && contracts[0].Project != "" {
		project = contracts[0].Project
	}
	document.ID, document.Name = project, "What "+project+" needs"
	if len(contracts) == 1 {
		document.ID, document.Name = project+":"+contracts[0].Source, document.Name+" of "+contracts[0].Source
	}
	document.Description.Purpose = "The columns that its code relies on. Any other may be removed."
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(document), encoder.Close())
}

func odcsObjectOf(contract analysis.Contract) odcsObject {
	terms := slices.DeleteFunc(slices.Clone(contract.Columns), func(term analysis.Term) bool { return term.Standing == analysis.Safe })
	for _, term := range contract.Undecided {
		terms = append(terms, analysis.Term{Name: term.Name, Standing: analysis.Unsure, Users: term.Users})
	}
	return odcsObject{contract.Source, "object", each(terms, func(term analysis.Term) odcsProperty {
		row := termRow(term)
		property := odcsProperty{Name: term.Name, Description: strings.TrimSuffix(row[2]+": "+row[3], ": "), Custom: []odcsCustom{{"standing", string(term.Standing)}}}
		if term.Type.Known() {
			property.LogicalType, property.PhysicalType = odcsTypes[term.Type.Kind], term.Type.String()
		}
		return property
	})}
}
