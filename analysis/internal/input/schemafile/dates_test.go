package schemafile

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestQuickTestsAgreeWithThePatterns(t *testing.T) {
	pieces := strings.Split("0|7|12|23|24|59|60|2020|2020-01-02|:|:|:00|:30|-|+|.|.5|T| |Z|e|E|/|x|f|NaN", "|")
	random := rand.New(rand.NewPCG(1, 2))
	clocks, doubles := 0, 0
	for range 100_000 {
		value := ""
		for range 1 + random.IntN(5) {
			value += pieces[random.IntN(len(pieces))]
		}
		value = strings.TrimSpace(value)
		clock := strings.ContainsAny(value, "T:") && looseClock().MatchString(value)
		if got := defaultSpelling.isTimestamp(value); got != clock && !looseDate().MatchString(value) {
			t.Fatalf("%q is a timestamp: %v", value, got)
		}
		double := javaDouble().MatchString(value)
		if isJavaDouble(value) != double {
			t.Fatalf("%q is a double: %v", value, !double)
		}
		if clock {
			clocks++
		} else if double {
			doubles++
		}
	}
	if clocks < 100 || doubles < 100 {
		t.Errorf("only %d times and %d doubles were tried", clocks, doubles)
	}
}
