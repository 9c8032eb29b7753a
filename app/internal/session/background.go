package session

import (
	"context"
	"fmt"
	"runtime/debug"
)

// lane runs one task at a time: starting the next cancels the one before.
type lane struct{ cancel context.CancelFunc }

func (l *lane) start() context.Context {
	l.stop()
	ctx, cancel := context.WithCancel(context.Background())
	l.cancel = cancel
	return ctx
}

func (l *lane) stop() {
	if l.cancel != nil {
		l.cancel()
	}
}

// background does work on another goroutine, and then done on the session's
// thread. Contexts are cancelled on that thread too, so a result that has been
// overtaken never gets through, however late it comes.
func background[T any](ctx context.Context, s *Session, work func() (T, error), done func(T, error)) {
	s.errands++
	go func() {
		value, err := guarded(work)
		s.post(func() {
			s.errands--
			if ctx.Err() == nil && !s.closed {
				done(value, err)
			}
		})
	}()
}

// attempt is background for work that nothing overtakes, and whose failure is only shown.
func attempt[T any](s *Session, work func() (T, error), succeeded func(T)) {
	background(context.Background(), s, work, func(value T, err error) {
		if err != nil {
			s.Fail(err)
			return
		}
		succeeded(value)
	})
}

// guarded keeps a fault in the analysis from taking the user's scenario with it.
func guarded[T any](work func() (T, error)) (value T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("a fault in Faultline stopped this: %v\n\n%s", cause, debug.Stack())
		}
	}()
	return work()
}

// begin and end show lesser work in the status bar, where no check is using it.
func (s *Session) begin(label string) {
	if s.running == nil {
		s.state.Work = Work{Label: label}
		s.publish()
	}
}

func (s *Session) end() {
	if s.running == nil {
		s.state.Work = Work{}
	}
}

// errand does work whose only outcome is a message.
func (s *Session) errand(label string, work func() (string, error)) {
	s.begin(label)
	background(context.Background(), s, work, func(message string, err error) {
		s.end()
		if err != nil {
			s.Fail(err)
			return
		}
		s.Tell(message)
	})
}
