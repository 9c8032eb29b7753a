package notebook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/lang/ir"
	"faultline/analysis/internal/lazy"
)

// lines is a text that is stored whole, or as a list of its lines.
type lines string

// UnmarshalJSON accepts both forms.
func (l *lines) UnmarshalJSON(data []byte) error {
	if len(data) > 0 && data[0] == '[' {
		var parts []string
		err := json.Unmarshal(data, &parts)
		*l = lines(strings.Join(parts, ""))
		return err
	}
	return json.Unmarshal(data, (*string)(l))
}

type jupyterCell struct {
	Type   string `json:"cell_type"`
	Source lines  `json:"source"`
	// Input is what nbformat 3 calls the source.
	Input    lines                          `json:"input"`
	Metadata struct{ Tags json.RawMessage } `json:"metadata"`
}

type jupyterFile struct {
	// Properties is where Synapse keeps all the rest.
	Properties *jupyterFile  `json:"properties"`
	Cells      []jupyterCell `json:"cells"`
	Worksheets []struct {
		Cells []jupyterCell `json:"cells"`
	} `json:"worksheets"`
	Metadata struct {
		Kernel     struct{ Name, Language string } `json:"kernelspec"`
		Info       struct{ Name string }           `json:"language_info"`
		Databricks struct{ Language string }       `json:"application/vnd.databricks.v1+notebook"`
	} `json:"metadata"`
}

// otherDatabase marks a notebook whose %%sql belongs to ipython-sql, not to Spark.
var otherDatabase = lazy.Pattern(`(?m)^\s*%(re)?load_ext\s+sql\s*$`)

var synapseHead = lazy.Pattern(`^\s*\{\s*"name"\s*:(?s:.*?)"properties"\s*:\s*\{(?s:.*?)"nbformat"\s*:`)

func isSynapse(_, text string) bool {
	head := text[:min(len(text), HeadSize)]
	return strings.Contains(head, `"nbformat"`) && synapseHead().MatchString(head)
}

func readJupyter(file, text string) (document, error) {
	var nb jupyterFile
	if err := decode(text, &nb); err != nil {
		return document{}, err
	}
	synapse := nb.Properties != nil && nb.Cells == nil
	if synapse {
		nb = *nb.Properties
	}
	if nb.Cells == nil && nb.Worksheets == nil {
		return document{}, errors.New("not a notebook: it has no list of cells")
	}
	for _, sheet := range nb.Worksheets {
		nb.Cells = append(nb.Cells, sheet.Cells...)
	}
	meta := nb.Metadata
	doc := document{language: kernelLanguage(cmp.Or(meta.Databricks.Language, meta.Info.Name, meta.Kernel.Language, meta.Kernel.Name))}
	notSpark := slices.ContainsFunc(nb.Cells, func(c jupyterCell) bool {
		code := string(cmp.Or(c.Source, c.Input))
		return strings.Contains(code, "load_ext") && otherDatabase().MatchString(code)
	})
	for i, stored := range nb.Cells {
		if stored.Type != "code" {
			continue
		}
		code := string(cmp.Or(stored.Source, stored.Input))
		c := withCellMagic(cell{
			src: ir.NewCell(file, i, code), code: code, language: doc.language,
			parameters: strings.Contains(string(stored.Metadata.Tags), `"parameters"`), synapse: synapse || strings.HasPrefix(meta.Kernel.Name, "synapse"),
		})
		if notSpark && c.language == sql && !strings.HasPrefix(strings.TrimSpace(code), "%%spark") {
			c.language = other
		}
		doc.cells = append(doc.cells, c)
	}
	return doc, nil
}

// decode reads JSON, and says on which line it is damaged.
func decode[T any](text string, into *T) error {
	err := json.Unmarshal([]byte(text), into)
	var damage *json.SyntaxError
	var mismatch *json.UnmarshalTypeError
	switch {
	case errors.As(err, &damage):
		line := 1 + strings.Count(text[:min(int(damage.Offset), len(text))], "\n")
		return fmt.Errorf("the notebook is not valid JSON, at line %d: %w", line, err)
	case errors.As(err, &mismatch):
		return fmt.Errorf("not a notebook: %q can't be a JSON %s", cmp.Or(mismatch.Field, "the file"), mismatch.Value)
	}
	return err
}

// kernelLanguage makes sense of names such as "pyspark3" and "apache_toree_scala".
func kernelLanguage(name string) string {
	name = strings.ToLower(name)
	has := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(name, word) })
	}
	switch {
	case name == "" || has("py", "conda"):
		return python
	case has("sql"):
		return sql
	case has("scala", "spylon", "almond", "toree") || name == "spark" || name == "sparkkernel":
		return scala
	case slices.Contains(unreadKernels, name) || has("julia", "c++", "sparkr"):
		return other
	}
	// A kernel is often named after its virtual environment.
	return python
}

var unreadKernels = []string{"r", "ir", "bash", "java", "kotlin", "groovy", "c#", "csharp", "f#", "javascript", "typescript", "go", "rust", "octave", "matlab"}
