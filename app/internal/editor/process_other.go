//go:build !windows

package editor

import "os/exec"

func processFor(words []string) *exec.Cmd { return exec.Command(words[0], words[1:]...) }
