package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"

	"faultline/analysis"
)

// progressLine is one line on a terminal that says what takes so long. Ctrl+C ends the program as usual.
type progressLine struct {
	mutex sync.Mutex
	text  string
	// stop is nil where there is no terminal.
	stop  chan struct{}
	drawn sync.WaitGroup
}

func startProgress(w io.Writer, text string) *progressLine {
	line := &progressLine{text: text}
	if isTerminal(w) {
		line.start(w, time.Second/2)
	}
	return line
}

func (l *progressLine) start(w io.Writer, interval time.Duration) {
	l.stop = make(chan struct{})
	l.drawn.Go(func() {
		ticks, began, width := time.NewTicker(interval), time.Now(), 0
		defer ticks.Stop()
		for {
			select {
			case <-ticks.C:
				l.mutex.Lock()
				text := fmt.Sprintf("%s… %.0f s (Ctrl+C cancels)", l.text, time.Since(began).Seconds())
				l.mutex.Unlock()
				width = max(width, len(text))
				fmt.Fprintf(w, "\r%-*s", width, text)
			case <-l.stop:
				if width > 0 {
					fmt.Fprint(w, "\r"+strings.Repeat(" ", width)+"\r")
				}
				return
			}
		}
	})
}

func (l *progressLine) set(p analysis.Progress) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.text = p.Phase; p.Total > 0 {
		l.text = fmt.Sprintf("%s, %d of %d files", p.Phase, p.Done, p.Total)
	}
}

// end wipes the line.
func (l *progressLine) end() {
	if l.stop != nil {
		close(l.stop)
		l.drawn.Wait()
	}
}

func openShowingProgress(cmd *cobra.Command, folder string, options analysis.Options) (*analysis.Project, error) {
	line := startProgress(cmd.ErrOrStderr(), "Opening")
	defer line.end()
	options.Progress = line.set
	return analysis.Open(cmd.Context(), folder, options)
}
