package editor

import (
	"errors"
	"slices"
	"testing"
)

func TestCommandLine(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	t.Setenv("VISUAL", "")
	at := Place{File: "/my jobs/{line} $x.py", Line: 12, Column: 3}
	for _, c := range []struct {
		command, environment string
		want                 []string
	}{
		{`"/opt/my editor" +{line} {file}`, "code", []string{"/opt/my editor", "+12", at.File}},
		{"idea", "", []string{"idea", "--line", "12", at.File}},
		{"notepad", "", []string{"notepad", at.File}},
		{"", "/usr/bin/code --wait", []string{"/usr/bin/code", "--goto", at.File + ":12:3"}},
		{"", "vi", nil}, // it would need a terminal
	} {
		t.Setenv("EDITOR", c.environment)
		if got := commandLine(c.command, at); !slices.Equal(got, c.want) {
			t.Errorf("%q with EDITOR=%q: got %q, want %q", c.command, c.environment, got, c.want)
		}
	}
	if err := Open("", at); !errors.Is(err, ErrNone) {
		t.Errorf("with no editor: got %v", err)
	}
}

func TestAFilesNameStaysOutOfCmdsLine(t *testing.T) {
	const file = `C:\R&D\%PATH% (old)^.py:3:1`
	line, variables := throughCmd([]string{`C:\bin\code.CMD`, file})
	if line != `cmd.exe /d /v:off /s /c ""%FAULTLINE_WORD_0%" "%FAULTLINE_WORD_1%""` || variables[1] != "FAULTLINE_WORD_1="+file {
		t.Errorf("got %s with %q", line, variables)
	}
	if !isBatch(`C:\bin\code.CMD`) || isBatch("idea64.exe") {
		t.Error("a batch file is not told from a program")
	}
}
