package session

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"sync"
	"time"

	"faultline/analysis"
	"faultline/analysis/lineage"
	"faultline/app/internal/prefs"
	"faultline/app/internal/sample"
	"faultline/app/internal/viewmodel"
	"faultline/canvas/scene"
)

// job is a check that has been asked for. Nothing of it is kept unless it succeeds.
type job struct {
	// folder, if set, is a project to open first.
	folder  string
	history history
	// unasked marks a check that a change to the files set off.
	unasked bool
	// reload is set while it runs, if it reads the files again, and reread if also those that look the same.
	reload, reread bool
}

// outcome is what a job brings back.
type outcome struct {
	project *analysis.Project
	digest  *viewmodel.Digest
	// branches are those of its repository.
	branches []string
	// refused is why a project that did open is shown without its schemas.
	refused error
}

// Open opens a folder, a source file or a stages.txt, with any new schemas.
func (s *Session) Open(folder string, schemas ...analysis.Input) {
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	next := job{folder: folder}
	if len(schemas) > 0 {
		next.history = next.history.then(Scenario{}.withSchemas(schemas))
	}
	s.UnlessUnsaved(func() { s.start(next) })
}

// OpenSample opens a fresh copy of a built-in project.
func (s *Session) OpenSample(name string) {
	attempt(s, func() (string, error) { return sample.Unpack(name) }, func(folder string) { s.Open(folder) })
}

// CloseProject goes back to the welcome screen.
func (s *Session) CloseProject() {
	s.UnlessUnsaved(func() {
		s.leave()
		s.project, s.running, s.stale = nil, nil, false
		s.watch(time.Now())
		s.publish()
	})
}

// Cancel gives up the check under way, and any question that it has asked.
func (s *Session) Cancel() {
	s.checking.stop()
	s.fixing.stop()
	s.stale = s.stale || s.running != nil && s.running.reload
	s.running, s.state.Work, s.state.Question = nil, Work{}, nil
	s.publish()
}

// Reload reads all the project's files again.
func (s *Session) Reload() {
	s.stale, s.doubted = true, true
	s.amend(func(h history) history { return h })
}

// filesChanged lets a check under way finish first, or a stream of saves would
// never show a result.
func (s *Session) filesChanged() {
	s.stale = true
	if s.project != nil && s.running == nil && s.state.Question == nil && !s.closed {
		s.start(job{history: s.history, unasked: true})
	}
}

// asked returns the history as it will be if the check under way succeeds.
func (s *Session) asked() history {
	if s.running != nil {
		return s.running.history
	}
	return s.history
}

// amend checks a scenario that builds on the latest one asked for.
func (s *Session) amend(change func(history) history) {
	var next job
	if s.running != nil {
		next.folder = s.running.folder
	} else if s.project == nil {
		s.Fail(errors.New("open a project first, then give it the new schema"))
		return
	}
	next.history = change(s.asked())
	s.start(next)
}

func (s *Session) start(next job) {
	next.reload = s.stale || s.running != nil && s.running.reload
	next.reread = s.doubted || s.running != nil && s.running.reread
	s.running, s.stale, s.doubted = &next, false, false
	s.state.Question, s.state.Work = nil, Work{Label: "Checking"}
	if next.folder != "" {
		s.state.Work.Label = "Opening " + filepath.Base(next.folder)
	}
	ctx, project, began := s.checking.start(), s.project, time.Now()
	options := analysis.Options{Progress: s.progress(ctx)}
	background(ctx, s, func() (outcome, error) { return next.run(ctx, project, options) }, func(out outcome, err error) {
		changedMeanwhile := s.stale
		s.running, s.state.Work = nil, Work{}
		if err != nil {
			s.stale = s.stale || next.reload
			s.refuse(next, err)
		} else {
			s.accept(next, out)
			s.watch(began)
		}
		s.publish()
		if changedMeanwhile {
			s.filesChanged()
		}
	})
	s.publish()
}

func (j job) run(ctx context.Context, project *analysis.Project, options analysis.Options) (out outcome, err error) {
	switch {
	case j.folder != "":
		project, err = analysis.Open(ctx, j.folder, options)
	case j.reread:
		project, err = project.Reread(ctx)
	case j.reload:
		project, err = project.Reload(ctx)
	}
	if err != nil {
		return out, err
	}
	result, err := project.Check(ctx, j.history.now().Request)
	if err != nil && j.folder != "" && j.history.canUndo() {
		out.refused = err
		result, err = project.Check(ctx, analysis.Request{})
	}
	if err != nil {
		return out, err
	}
	out.project, out.digest = project, viewmodel.Of(result)
	if j.folder != "" || j.reload {
		out.branches, _ = project.Branches(ctx) // Outside a repository there are none to offer.
	}
	return out, nil
}

// progress passes reports on, but never more than the window can draw.
func (s *Session) progress(ctx context.Context) func(analysis.Progress) {
	var (
		mutex sync.Mutex // a project keeps this function, and two reloads may overlap
		phase string
		last  time.Time
	)
	return func(p analysis.Progress) {
		mutex.Lock()
		defer mutex.Unlock()
		if p.Phase == phase && time.Since(last) < 80*time.Millisecond {
			return
		}
		phase, last = p.Phase, time.Now()
		s.post(func() {
			if ctx.Err() == nil && s.running != nil {
				s.state.Work.Phase, s.state.Work.Done, s.state.Work.Total = p.Phase, p.Done, p.Total
				s.publish()
			}
		})
	}
}

func (s *Session) refuse(refused job, err error) {
	if unsure, ok := errors.AsType[*analysis.BindingError](err); ok && len(unsure.Candidates) > 0 {
		s.state.Question = &Question{unsure, refused}
		return
	}
	s.state.Notice = failure(err)
	s.state.Notice.passing = refused.unasked
	if refused.folder != "" && errors.Is(err, fs.ErrNotExist) {
		s.Prefer(func(p *prefs.Prefs) { *p = p.Forget(refused.folder) })
	}
}

func (s *Session) accept(done job, out outcome) {
	if done.folder != "" {
		loaded := s.state.PolicyFile
		s.enter(done.folder)
		if done.history.now().Policy != nil { // it was loaded while the project was opening
			s.state.PolicyFile, s.state.View.Side = loaded, Policy
		}
	}
	if done.folder != "" || done.reload {
		s.state.Branches = out.branches
	}
	moved := done.history.at != s.history.at
	if notice := s.state.Notice; notice != nil && (notice.passing || moved) {
		s.state.Notice = nil
	}
	s.project, s.history, s.state.Digest = out.project, done.history.settled(out.digest.Result), out.digest
	if out.refused != nil {
		s.history = history{}
		s.refuse(job{history: done.history}, out.refused)
	}
	scenario := s.history.now()
	s.state.Scenario, s.state.CanUndo, s.state.CanRedo = &scenario, s.history.canUndo() || s.fixToUndo() != nil, s.history.canRedo()
	if view := &s.state.View; moved && out.digest.IsPlatform() {
		view.AffectedOnly, view.Story, view.Around = out.digest.Impact != "" && out.digest.Impact != lineage.ImpactNone, nil, scene.Ref{}
	}
	if moved && s.state.View.Side == Details {
		s.state.View.Side = Findings
	}
	s.reselect()
	s.survey()
	s.measure()
}

// leave forgets all that belongs to the open project.
func (s *Session) leave() {
	s.stopAll()
	s.history, s.applied = history{}, nil
	s.state = State{Prefs: s.state.Prefs, Unwatched: s.state.Unwatched, View: firstView()}
}

func (s *Session) enter(folder string) {
	s.leave()
	s.state.Folder, s.state.Suggested = folder, sample.Incoming(folder)
	if !sample.IsCopy(folder) {
		s.state.Prefs = s.state.Prefs.Opened(folder)
		s.savePrefs()
	}
}

func (s *Session) watch(since time.Time) {
	if s.watcher == nil {
		return
	}
	var paths []string
	if s.project != nil {
		paths = append(paths, s.project.Watched()...)
	}
	for _, input := range s.history.now().Schemas {
		if input.Data == nil {
			paths = append(paths, input.Path)
		}
	}
	s.watcher.Set(paths, since)
}
