package editor

import (
	"os"
	"os/exec"
	"syscall"
)

func processFor(words []string) *exec.Cmd {
	process := exec.Command(words[0], words[1:]...)
	if process.Err != nil || !isBatch(process.Path) {
		return process
	}
	line, variables := throughCmd(append([]string{process.Path}, words[1:]...))
	process = exec.Command("cmd.exe")
	process.Env, process.SysProcAttr = append(os.Environ(), variables...), &syscall.SysProcAttr{CmdLine: line, HideWindow: true}
	return process
}
