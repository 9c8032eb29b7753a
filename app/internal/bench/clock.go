//go:build unix

package main

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"time"
)

var started = time.Now()

// now reads the clock that the run counts by.
func (b *bench) now() (total time.Duration) {
	if !b.cpu {
		return time.Since(started)
	}
	for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
		var usage syscall.Rusage
		check(syscall.Getrusage(who, &usage))
		total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	return total
}

// medians does each work so many times, taking turns, and returns their median times.
func (b *bench) medians(runs int, works ...func()) []time.Duration {
	runs = min(runs, b.runs)
	times := make([][]time.Duration, len(works))
	for range runs {
		for i, work := range works {
			runtime.GC()
			start := b.now()
			work()
			times[i] = append(times[i], b.now()-start)
		}
	}
	medians := make([]time.Duration, len(works))
	for i := range works {
		medians[i] = median(times[i])
	}
	return medians
}

func median(times []time.Duration) time.Duration {
	return slices.Sorted(slices.Values(times))[len(times)/2]
}

// command runs a program in a folder, and returns its output. A check may exit with 1.
func (b *bench) command(folder, program string, args ...string) (output []byte, state *os.ProcessState) {
	var messages bytes.Buffer
	cmd := exec.Command(must(filepath.Abs(program)), args...)
	cmd.Dir, cmd.Stderr = folder, &messages
	output, err := cmd.Output()
	var exit *exec.ExitError
	if err != nil && (program != b.faultline || !errors.As(err, &exit) || exit.ExitCode() != 1) {
		log.Fatalf("bench: %s: %v\n%s", cmd, err, &messages)
	}
	return output, cmd.ProcessState
}

func (b *bench) peer(name string) string {
	if path, err := exec.LookPath(filepath.Join(b.peers, name)); err == nil {
		return path
	}
	return must(exec.LookPath(name))
}

func spell(d time.Duration) string {
	switch {
	case d >= time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	case d >= 20*time.Millisecond:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
}

func ratio(a, b time.Duration) float64 { return float64(a) / float64(b) }

func megabytes(bytes uint64) string { return fmt.Sprintf("%d MB", bytes>>20) }
