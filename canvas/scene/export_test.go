package scene_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"io"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"faultline/analysis"
	"faultline/canvas/internal/fixture"
	"faultline/canvas/scene"
)

var formats = []scene.Format{scene.PNG, scene.SVG, scene.DOT, scene.Mermaid}

func export(t *testing.T, result *analysis.Result, format scene.Format) []byte {
	t.Helper()
	var out bytes.Buffer
	if _, err := scene.Export(&out, format, result, scene.Options{}, false); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// svgTexts returns the content of each text element, and fails on a document that is not XML.
func svgTexts(t *testing.T, document []byte) (texts []string) {
	t.Helper()
	decoder := xml.NewDecoder(bytes.NewReader(document))
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "text" {
			var text string
			err = decoder.DecodeElement(&text, &start)
			texts = append(texts, strings.TrimSpace(text))
		} else if ok && start.Name.Local == "script" {
			t.Error("the picture holds a script")
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestSVGHasTitleDifferenceLabelsAndLegend(t *testing.T) {
	texts := svgTexts(t, export(t, fixture.Thesis(true), scene.SVG))
	for _, want := range []string{
		"thesis", "2 of 5 pipelines broken", "dataset.csv: labelDesicion renamed to labelDecision",
		"growTree", "Tokenizer", "feature_2_index", "missing column",
	} {
		if !slices.Contains(texts, want) {
			t.Errorf("no text %q", want)
		}
	}
}

func TestPNGIsTwiceTheSizeOfSVG(t *testing.T) {
	var svg struct {
		Width float64 `xml:"width,attr"`
	}
	if err := xml.Unmarshal(export(t, fixture.Thesis(false), scene.SVG), &svg); err != nil {
		t.Fatal(err)
	}
	config, err := png.DecodeConfig(bytes.NewReader(export(t, fixture.Thesis(false), scene.PNG)))
	if err != nil || svg.Width < 800 || float64(config.Width) != 2*svg.Width {
		t.Errorf("widths are %v and %d (%v)", svg.Width, config.Width, err)
	}
}

func TestSameResultSameBytes(t *testing.T) {
	for _, format := range formats {
		if !bytes.Equal(export(t, fixture.Shop(), format), export(t, fixture.Shop(), format)) {
			t.Errorf("two %s exports differ", format)
		}
	}
}

func TestAnEmptyProjectExports(t *testing.T) {
	for _, format := range formats {
		if len(export(t, fixture.New("empty").Result(), format)) == 0 {
			t.Errorf("%s is empty", format)
		}
	}
}

// chain is one pipeline of stages, each of which reads the last.
func chain(stages int) *analysis.Result {
	p := fixture.New("chain")
	flow := p.Pipeline("job", "chain", p.Source("d.csv", "x"))
	for range stages {
		flow.Step("Scaler", "x", "x")
	}
	return p.Result()
}

func TestATooLargePNGIsScaledOrRefusedWithAWayOut(t *testing.T) {
	var out bytes.Buffer
	note, err := scene.Export(&out, scene.PNG, chain(400), scene.Options{}, false)
	if err != nil || !strings.Contains(note, "scaled down") {
		t.Fatalf("note %q, error %v", note, err)
	}
	if config, err := png.DecodeConfig(&out); err != nil || config.Width > 32_767 {
		t.Errorf("width %d, error %v", config.Width, err)
	}
	out.Reset()
	_, err = scene.Export(&out, scene.PNG, chain(900), scene.Options{}, false)
	if err == nil || !strings.Contains(err.Error(), "SVG") || out.Len() > 0 {
		t.Errorf("error %v, after %d bytes", err, out.Len())
	}
}

type fullDisk struct{}

func (fullDisk) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestErrorsAreReturned(t *testing.T) {
	result := chain(2)
	for _, format := range formats {
		if _, err := scene.Export(fullDisk{}, format, result, scene.Options{}, false); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("%s on a full disk: %v", format, err)
		}
	}
	if _, err := scene.Export(io.Discard, ".bmp", result, scene.Options{}, false); err == nil || !strings.Contains(err.Error(), ".svg") {
		t.Errorf("an unknown format: %v", err)
	}
}

var awkwardNames = []string{`<script>x</script>`, `a"b\`, `\N&amp;]|`, "`*a*` #35;", "%%{init}%%", "価格"}

// awkward uses each awkward name as a column, a step and a pipeline.
func awkward() *analysis.Result {
	p := fixture.New("a\"<\n\x00")
	data := p.Source("<d>&.csv", append([]string{"two\nlines\x1b"}, awkwardNames...)...)
	for _, name := range awkwardNames {
		p.Pipeline(name, name, data).Step(name, name, "")
	}
	return p.Result()
}

func expectNames(t *testing.T, texts []string) {
	t.Helper()
	for _, name := range awkwardNames {
		if n := len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text != name })); n < 3 {
			t.Errorf("%s stands %d times as a row, a label and a step, among %q", name, n, texts)
		}
	}
}

func TestNamesStayTextInSVG(t *testing.T) {
	expectNames(t, svgTexts(t, export(t, awkward(), scene.SVG)))
}

func TestNamesStayTextThroughGraphviz(t *testing.T) {
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	dot.Stdin = bytes.NewReader(export(t, awkward(), scene.DOT))
	out, err := dot.Output()
	if err != nil {
		t.Fatal(err)
	}
	expectNames(t, svgTexts(t, out))
}

func TestNamesStayTextInMermaid(t *testing.T) {
	text := string(export(t, awkward(), scene.Mermaid))
	for _, want := range []string{`|"#60;script#62;x#60;/script#62;"|`, `|"a#34;b#92;"|`, `|"#96;#42;a#42;#96; #35;35#59;"|`, `|"価格"|`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
	if strings.Contains(text, "%%{") {
		t.Error("a name became a directive")
	}
}

func TestAColumnWithNoNameExports(t *testing.T) {
	p := fixture.New("")
	p.Pipeline("job", "job", p.Source("d.csv", "", "x")).Step("Scaler", "x", "y")
	if _, err := png.Decode(bytes.NewReader(export(t, p.Result(), scene.PNG))); err != nil {
		t.Error(err)
	}
}
