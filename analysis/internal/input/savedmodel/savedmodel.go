// Package savedmodel reads the folder of a saved Spark ML pipeline, model or
// tuner into a plain description. It reads the metadata alone, never the fitted
// values.
package savedmodel

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"faultline/analysis/internal/input/files"
)

// Stage is a saved stage, or a pipeline or tuner with the stages inside it.
type Stage struct {
	// Class is the class's simple name, such as "StringIndexerModel", and Package
	// the rest of its name.
	Class, Package string
	UID            string
	SparkVersion   string
	// File is its metadata, relative to the folder that was read, with forward slashes.
	File string
	// Params are those that were set, and Defaults the others.
	Params, Defaults map[string]Value
	// Stages are a pipeline's, in order. For an RFormulaModel they are those that
	// its formula came to, which name the columns that a dot stood for.
	Stages []*Stage
	// Best is the model that a fitted tuner applies.
	Best *Stage
	// Estimator is what a tuner or a OneVsRest fits, and Evaluator what a tuner scores with.
	Estimator, Evaluator *Stage
	// Grid holds each setting that a tuner tries.
	Grid []Setting
}

// Setting is a value for a parameter of the stage with this UID.
type Setting struct {
	UID, Name string
	Value     Value
}

// Value is a parameter's value.
type Value struct {
	// Text is a string itself, or else the value's JSON.
	Text string
	// Items are the texts of a list's items. They are nil for any other value.
	Items []string
}

// UnmarshalJSON takes any value.
func (v *Value) UnmarshalJSON(data []byte) error {
	var items []json.RawMessage
	if *v = (Value{Text: textOf(data)}); bytes.HasPrefix(data, []byte("[")) && json.Unmarshal(data, &items) == nil && items != nil {
		v.Items = make([]string, len(items))
		for i, item := range items {
			v.Items[i] = textOf(item)
		}
	}
	return nil
}

func textOf(data []byte) string {
	text := string(data)
	if strings.HasPrefix(text, `"`) {
		_ = json.Unmarshal(data, &text) // The whole has been found valid.
	}
	return text
}

// Param is a parameter's value, whether it was set or is the default.
func (s *Stage) Param(name string) (Value, bool) {
	if value, ok := s.Params[name]; ok {
		return value, true
	}
	value, ok := s.Defaults[name]
	return value, ok
}

// Fitted reports whether the stage is a model, as against an estimator or a
// transformer that needs no fitting.
func (s *Stage) Fitted() bool { return strings.HasSuffix(s.Class, "Model") }

// Is reports whether a folder holds a saved stage.
func Is(folder string) bool {
	_, found := (&reader{root: folder}).top()
	return found
}

// Read reads a saved stage, with all those inside it. The error names the part
// of the folder that is at fault.
func Read(folder string) (*Stage, error) {
	r := &reader{root: folder}
	top, _ := r.top()
	return r.stage(top, 0)
}

// top finds the outermost stage, which MLflow keeps one level down.
func (r *reader) top() (folder string, found bool) {
	for _, folder := range []string{".", "sparkml"} {
		if _, _, err := r.metadata(folder); err == nil || errors.Is(err, errOldAPI) {
			return folder, true
		}
	}
	return ".", false
}

var errOldAPI = errors.New("is a model of spark.mllib, which works on RDDs and names no columns")

// The limits, which only a loop of links should reach.
const (
	maxDepth  = 30
	maxStages = 100_000
)

type reader struct {
	root   string
	stages int
}

type metadata struct {
	Class, UID, SparkVersion  string
	ParamMap, DefaultParamMap map[string]Value
}

func (r *reader) abs(name string) string { return filepath.Join(r.root, filepath.FromSlash(name)) }

// metadata reads the one line of JSON in part-00000, whose name has a longer
// ending since Spark 4.
func (r *reader) metadata(folder string) (meta metadata, file string, err error) {
	folder = path.Join(folder, "metadata")
	entries, err := os.ReadDir(r.abs(folder))
	if err != nil {
		return meta, "", fmt.Errorf("%s: %w", folder, files.Cause(err))
	}
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), "part-") {
			continue
		}
		file = path.Join(folder, entry.Name())
		data, err := files.ReadBytes(r.abs(file))
		if err == nil && len(bytes.TrimSpace(data)) == 0 {
			continue
		}
		if err == nil {
			err = json.Unmarshal(data, &meta)
		}
		if err == nil && strings.HasPrefix(meta.Class, "org.apache.spark.mllib.") {
			return meta, "", errOldAPI
		}
		if err == nil && (meta.Class == "" || meta.UID == "") {
			err = errors.New("names no class and uid")
		}
		if err != nil {
			return meta, "", fmt.Errorf("%s: is not a stage's metadata: %w", file, err)
		}
		return meta, file, nil
	}
	return meta, "", fmt.Errorf("%s: holds no part file with a stage's metadata", folder)
}

func (r *reader) stage(folder string, depth int) (*Stage, error) {
	if r.stages++; depth > maxDepth || r.stages > maxStages {
		return nil, fmt.Errorf("%s: the stages nest more than %d deep, or number more than %d", folder, maxDepth, maxStages)
	}
	meta, file, err := r.metadata(folder)
	if err != nil {
		return nil, err
	}
	dot := strings.LastIndex(meta.Class, ".")
	s := &Stage{
		Class: meta.Class[dot+1:], Package: meta.Class[:max(dot, 0)], UID: meta.UID, SparkVersion: meta.SparkVersion,
		File: file, Params: meta.ParamMap, Defaults: meta.DefaultParamMap, Grid: grid(meta.ParamMap["estimatorParamMaps"]),
	}
	uids := s.Params["stageUids"].Items
	delete(s.Params, "stageUids")
	delete(s.Params, "estimatorParamMaps")
	for i, uid := range uids {
		// The index is padded to the digits of the count, so ten stages start at 00.
		name := fmt.Sprintf("%0*d_%s", len(strconv.Itoa(len(uids))), i, uid)
		if path.Base(name) != name || !filepath.IsLocal(name) {
			return nil, fmt.Errorf("%s: %q is no stage's uid", file, uid)
		}
		inner, err := r.stage(path.Join(folder, "stages", name), depth+1)
		if err != nil {
			return nil, err
		}
		s.Stages = append(s.Stages, inner)
	}
	return s, r.parts(s, folder, depth)
}

// parts reads the stages that tuners and other wrappers keep in folders of their own.
func (r *reader) parts(s *Stage, folder string, depth int) error {
	var formula *Stage
	for _, part := range []struct {
		name string
		into **Stage
	}{
		{"bestModel", &s.Best}, {"estimator", &s.Estimator}, {"classifier", &s.Estimator},
		{"evaluator", &s.Evaluator}, {"pipelineModel", &formula},
	} {
		name := path.Join(folder, part.name)
		_, err := os.Stat(r.abs(name))
		needed := part.into == &s.Best && (s.Class == "CrossValidatorModel" || s.Class == "TrainValidationSplitModel")
		if errors.Is(err, fs.ErrNotExist) && !needed {
			continue
		}
		if *part.into, err = r.stage(name, depth+1); err != nil {
			return err
		}
	}
	if formula != nil {
		s.Stages = formula.Stages
	}
	return nil
}

// grid reads a tuner's settings, whose values are JSON inside strings.
func grid(maps Value) (settings []Setting) {
	var entries [][]struct {
		Parent, Name string
		Value        Value
	}
	if json.Unmarshal([]byte(maps.Text), &entries) != nil {
		return nil
	}
	for _, point := range entries {
		for _, entry := range point {
			_ = json.Unmarshal([]byte(entry.Value.Text), &entry.Value) // Python writes the value itself.
			settings = append(settings, Setting{entry.Parent, entry.Name, entry.Value})
		}
	}
	return settings
}

// SavedIn is the name of the lineage.Param that says which metadata file, within the
// model's folder, a stage was read from.
const SavedIn = "saved in"
