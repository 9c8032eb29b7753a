package session

import (
	"fmt"
	"time"

	"faultline/analysis"
	"faultline/app/internal/prefs"
	"faultline/app/internal/viewmodel"
	"faultline/app/internal/watch"
)

// Session owns the State. All its methods belong to one thread, the UI's.
type Session struct {
	// OnChange is given each new State.
	OnChange func(State)

	state State
	// post runs a function on the session's thread.
	post      func(func())
	prefsPath string

	project *analysis.Project
	history history
	watcher *watch.Watcher
	// running is the check under way, if any.
	running *job
	// stale says that files have changed since the project was read.
	stale bool
	// doubted says that a file may have changed and kept its size and time.
	doubted bool

	// applied are the fixes that can be undone, the latest last.
	applied []*appliedFix
	// surveyed is what contracts were last asked for, and measured the result whose risk was.
	surveyed survey
	measured *viewmodel.Digest

	checking, reading, searching, fixing, surveying, measuring, tracing, retracing lane
	// errands counts the background tasks that have yet to report.
	errands int
	closed  bool
}

// New returns a session on the welcome screen. It keeps its preferences at
// prefsPath, unless that is empty.
func New(post func(func()), prefsPath string) *Session {
	s := &Session{post: post, prefsPath: prefsPath, OnChange: func(State) {}}
	var err error
	if s.state.Prefs, err = prefs.Load(prefsPath); err != nil {
		s.prefsPath = ""
		s.state.Notice = &Notice{Failed: true, Text: "Your preferences are not used, and are left as they are: " + err.Error()}
	}
	if s.watcher, err = watch.New(func() { post(s.filesChanged) }); err != nil {
		s.state.Unwatched = err.Error()
	}
	return s
}

// State returns the state as it is now.
func (s *Session) State() State { return s.state }

// Idle reports whether nothing is going on in the background.
func (s *Session) Idle() bool { return s.errands == 0 }

// Quit ends the background work.
func (s *Session) Quit() {
	s.closed = true
	s.stopAll()
	if s.watcher != nil {
		s.watcher.Close()
	}
}

func (s *Session) stopAll() {
	for _, lane := range []*lane{&s.checking, &s.reading, &s.searching, &s.fixing, &s.surveying, &s.measuring, &s.tracing, &s.retracing} {
		lane.stop()
	}
}

func (s *Session) publish() {
	if !s.closed {
		s.OnChange(s.state)
	}
}

// Prefer changes the preferences and saves them.
func (s *Session) Prefer(change func(*prefs.Prefs)) {
	change(&s.state.Prefs)
	s.savePrefs()
	s.publish()
}

func (s *Session) savePrefs() {
	if s.prefsPath == "" {
		return
	}
	if err := s.state.Prefs.Save(s.prefsPath); err != nil {
		s.prefsPath = "" // say so once
		s.state.Notice = failure(fmt.Errorf("the preferences cannot be saved: %w", err))
	}
}

// Fail shows an error.
func (s *Session) Fail(err error) { s.notify(failure(err)) }

// Tell shows good news, which goes by itself.
func (s *Session) Tell(text string) {
	const shown = 10 * time.Second
	notice := &Notice{Text: text}
	s.notify(notice)
	time.AfterFunc(shown, func() {
		s.post(func() {
			if s.state.Notice == notice {
				s.Dismiss()
			}
		})
	})
}

// Dismiss takes the notice away.
func (s *Session) Dismiss() { s.notify(nil) }

func (s *Session) notify(notice *Notice) {
	s.state.Notice = notice
	s.publish()
}

func failure(err error) *Notice { return &Notice{Text: viewmodel.Sentence(err.Error()), Failed: true} }
