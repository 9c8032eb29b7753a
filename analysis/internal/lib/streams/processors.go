package streams

import (
	"fmt"
	"slices"
	"strings"

	"faultline/analysis/internal/eval"
	"faultline/analysis/lineage"
)

// processors are keyed by their classes' simple names. They are filled in init
// because those that nest refer back to them.
var processors map[string]func(*step)

func init() {
	passes := func(*step) {}
	script := func(s *step) { s.blind("a script may read and write any key") }
	processors = map[string]func(*step){
		"RenameKey": rename, "MapKeys": rename,
		"SetValue":   setValue,
		"RemoveKeys": removeKeys, "RemoveAttributes": removeKeys,
		"SelectKeys": selectKeys, "SelectAttributes": selectKeys,
		"WithKeys": withKeys,
		"If":       nested, "ForEach": forEach,
		"Skip": passes, "PrintData": passes, "Delay": passes,
		"Enqueue": enqueue, "Emitter": enqueue,

		"ParseDouble": convertEach, "NumericalBinning": convertEach,
		"MapValues":      convert("key", "@label"),
		"MapValueToID":   convert("key", ""),
		"BinaryLabels":   binaryLabels,
		"ParseTimestamp": parseTimestamp,
		"CreateID":       creates("@id"),
		"AddTimestamp":   creates("@timestamp"),
		"AddUUID":        creates("@uuid"),
		"AsJSON":         asJSON,
		"ParseJSON":      expands("@json"),
		"ParseString":    expands(""), "NGrams": expands(""), "Lookup": expands(""),
		"Sum": aggregate, "Average": aggregate,
		"MinusDouble": minus,
		"CsvWriter":   writer, "JSONWriter": writer,

		"NaiveBayes": learner, "Perceptron": learner, "HoeffdingTree": learner, "MajorityClass": learner,
		"Prediction": predict, "AddPrediction": predict,
		"PredictionError": predictionError,

		"JavaScript": script, "JRuby": script,
		"include": func(s *step) { s.blind(s.element.text) },
	}
}

const skipped = "it is skipped"

func rename(s *step) {
	move := func(from, to eval.Str, otherwise string) {
		k, found := s.read(from, lineage.UseValue, otherwise)
		s.item = s.item.only(func(name string) bool { return name != from.S })
		s.writeIf(found, to, k)
	}
	if from, to := s.get("from"), s.get("to"); from.S != "" {
		move(from, to, fmt.Sprintf("%q is not made", to.Symbolic()))
	}
	if url := s.get("map"); url.S != "" {
		table := s.container.tables[url.S]
		if table == nil || table.Open {
			s.blind(url.Symbolic() + " was not read")
			return
		}
		for i, from := range table.Keys {
			move(eval.Literal(from.Text, from.Pos), eval.Plain(table.Items[i].Text), "")
		}
	}
}

func setValue(s *step) {
	value, effect := s.get("value"), `the text "null" takes its place`
	if dataKey().FindString(value.S) == value.S {
		effect = fmt.Sprintf("%q holds the text %s", s.get("key").Symbolic(), value.S)
	}
	from := s.expression(value, lineage.UseValue, effect)
	if scope := strings.ToLower(s.get("scope").S); scope == "" || strings.Contains(scope, "data") {
		s.write(s.get("key"), from...)
	}
}

func removeKeys(s *step) {
	s.narrow(s.get("keys", "key"))
	if all, ok := parsePatterns(s.get("keys", "key")); ok {
		s.item = s.item.only(func(name string) bool { return !all.match(name) })
	}
}

func selectKeys(s *step) { s.item = s.narrow(s.get("keys", "key")) }

func nested(s *step) { s.item = s.run(s.element.children, s.item, s.guards) }

// forEach runs its children on the items that a key holds, whose keys are not known.
func forEach(s *step) {
	s.read(s.get("key"), lineage.UseValue, skipped)
	inner := item{parents: s.item.parents, source: s.item.source}.opened(opening{node: s.ID})
	s.item.parents = s.run(s.element.children, inner, s.guards).parents
}

func withKeys(s *step) {
	seen := s.narrow(s.get("keys"))
	result := s.run(s.element.children, seen, s.guards)
	if s.get("merge").S == "false" {
		s.item = result
		return
	}
	s.item = s.item.only(func(name string) bool { return find(seen.keys, name) < 0 || find(result.keys, name) >= 0 })
	for _, k := range result.keys {
		s.item = s.item.with(k)
	}
	s.item.parents = nil
	s.item = s.item.or(result)
}

// queuesOf lists the queues that a processor writes to.
func queuesOf(e *element) []eval.Str {
	if class := e.core(); class != "Enqueue" && class != "Emitter" {
		return nil
	}
	return commaList(e.get("queue", "queues", "sink", "sinks", "ref"))
}

func enqueue(s *step) {
	sent := s.item
	if keys := s.get("keys"); keys.S != "" && s.get("queues", "sinks").S != "" {
		sent = s.narrow(keys)
	}
	for _, queue := range queuesOf(s.element) {
		s.send(queue.S, sent)
	}
}

func (s *step) convert(name eval.Str) {
	if k, found := s.read(name, lineage.UseValue, skipped); found {
		s.write(name, k)
	}
}

func convert(attribute, fallback string) func(*step) {
	return func(s *step) { s.convert(s.name(attribute, fallback)) }
}

func convertEach(s *step) {
	names := commaList(s.get("keys", "key"))
	for _, name := range names {
		s.convert(name)
	}
	if names == nil {
		// Each key keeps its name and its meaning, so it need not be made anew.
		s.carry(s.item.keys, lineage.UseValue)
	}
}

func binaryLabels(s *step) {
	fallback := "@label"
	if at := slices.IndexFunc(s.item.keys, func(k key) bool { return strings.HasPrefix(k.name, fallback) }); at >= 0 {
		fallback = s.item.keys[at].name
	}
	s.convert(s.name("label", fallback))
}

func parseTimestamp(s *step) {
	k, _ := s.read(s.get("from"), lineage.UseValue, "it writes the current time")
	s.write(s.name("key", "@timestamp"), k)
}

func creates(fallback string) func(*step) { return func(s *step) { s.write(s.name("key", fallback)) } }

func asJSON(s *step) {
	s.carry(s.item.keys, lineage.UseValue)
	s.write(s.name("key", "@json"), s.item.keys...)
}

// expands serves the processors that add keys named by the data.
func expands(fallback string) func(*step) {
	return func(s *step) {
		if _, found := s.read(s.name("key", fallback), lineage.UseValue, skipped); found {
			s.item = s.item.opened(opening{node: s.ID})
		}
	}
}

func aggregate(s *step) {
	for _, name := range commaList(s.get("keys", "key")) {
		k, found := s.read(name, lineage.UseValue, "it gives no result for it")
		s.writeIf(found, eval.Concat(s.get("prefix"), name), k)
	}
}

func minus(s *step) {
	a, hasA := s.read(s.get("a"), lineage.UseValue, "it gives no result")
	b, hasB := s.read(s.get("b"), lineage.UseValue, "it gives no result")
	s.writeIf(hasA && hasB, s.get("key"), a, b)
}

func writer(s *step) {
	written := s.item
	if keys := s.get("keys"); keys.S != "" {
		written = s.narrow(keys)
	}
	s.carry(written.keys, lineage.UseValue)
	s.Role, s.Result, s.Target = lineage.Output, &written, s.schemas.PathID(pathOf(s.get("url", "file")), s.container.path)
}

// model is what a learner was trained on.
type model struct {
	made     key
	features []key
}

func learner(s *step) {
	s.Stage = true
	name := s.name("label", "@label")
	label, _ := s.read(name, lineage.UseLabel, "it learns nothing")
	features := s.item.only(func(other string) bool { return other != name.S && !strings.HasPrefix(other, "@") }).keys
	s.carry(features, lineage.UseFeature)
	id := s.name("id", s.Kind).S
	made, write := s.made(id, append(slices.Clip(features), label))
	s.Writes, s.learnt[id] = append(s.Writes, write), model{made, features}
}

// modelAttributes name the service that makes predictions.
var modelAttributes = []string{"learner", "classifier", "learner-ref", "classifier-ref"}

func predict(s *step) {
	id, name := s.get(modelAttributes...), "@prediction"
	if s.Kind == "Prediction" {
		name += ":" + id.S
	}
	m, ok := s.models[id.S]
	if !ok {
		s.blind("no learner in this file has the id " + id.Symbolic())
		s.write(eval.Plain(name))
		return
	}
	s.note(m.made, id, lineage.Read{Use: lineage.UseValue})
	for _, feature := range m.features {
		if k, found := s.lookUp(eval.Plain(feature.name)); found {
			s.carry([]key{k}, lineage.UseFeature)
		} else {
			s.read(eval.Plain(feature.name), lineage.UseFeature, "the model predicts without it")
		}
	}
	// The features count through the model, so that a change to them is reported at its learner.
	s.write(eval.Plain(name), m.made)
}

func predictionError(s *step) {
	label, found := s.read(s.name("label", "@label"), lineage.UseLabel, "no error is measured")
	for _, k := range s.item.keys {
		if suffix, ok := strings.CutPrefix(k.name, "@prediction"); ok {
			s.note(k, eval.Str{}, lineage.Read{Use: lineage.UseValue})
			s.writeIf(found, eval.Plain("@error"+suffix), k, label)
		}
	}
}

// infer guesses at a processor that we don't know by its attributes' names. Its
// class may use other keys too, so all of the item is at its mercy.
func infer(s *step) {
	s.Inferred, s.Role = true, lineage.Escape
	var from []key
	var outputs []eval.Str
	for _, a := range s.element.attributes {
		switch {
		case a.name == "condition":
		case a.name != "key" && a.name != "keys" && !strings.Contains(a.name, "Key"):
			from = append(from, s.expression(a.value, lineage.UseValue, "it may fail")...)
		case strings.HasPrefix(a.name, "out") || strings.Contains(a.name, "Output"):
			outputs = append(outputs, commaList(a.value)...)
		case strings.ContainsAny(a.value.S, "*?!/"):
			selected := s.narrow(a.value).keys
			s.carry(selected, lineage.UseValue)
			from = append(from, selected...)
		default:
			for _, name := range commaList(a.value) {
				k, _ := s.read(name, lineage.UseValue, "it may fail or do nothing")
				from = append(from, k)
			}
		}
	}
	for _, name := range outputs {
		s.write(name, from...)
	}
	s.Result, s.item = new(s.item), s.item.opened(opening{node: s.ID})
	nested(s)
}
