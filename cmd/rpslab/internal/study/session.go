package study

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/recorder"
)

// A session is one participant's game. Its log is the truth: the game in
// memory can be dropped at any time, and is made again from the log.
type session struct {
	entry
	path     string
	requests *rate.Limiter
	progress atomic.Pointer[progress] // for the overview, which must not wait on a learner

	mu      sync.Mutex
	game    *recorder.Game
	running bool // its learner is, and holds one of the study's places
	closed  bool
	used    time.Time
	fault   string // the last one that the researcher was told of
}

// progress is how far a session has come.
type progress struct {
	recorder.Score
	last time.Time
}

func newSession(dir string, e entry) *session {
	s := &session{entry: e, path: filepath.Join(dir, e.Plan.ID+".csv"), requests: rate.NewLimiter(requestRate, burst)}
	s.progress.Store(&progress{last: e.Started})
	return s
}

func (s *session) finished() bool { return s.progress.Load().Played >= s.Plan.Rounds }

// count learns the session's progress from its log, without starting a learner.
func (s *session) count(ctx context.Context, study *Study) error {
	log, err := recorder.Open(ctx, s.path)
	if err != nil {
		return err
	}
	study.notes(log.Notes)
	p := progress{last: s.Started}
	if info, err := os.Stat(s.path); err == nil {
		p.last = info.ModTime()
	}
	for _, r := range log.Rounds(s.Plan.ID) {
		p.Add(r, 1)
	}
	s.progress.Store(&p)
	return nil
}

// with hands the game to use, alone. After a fault the game is dropped, so
// that a retry starts from what is on disk, with a new learner.
func (s *session) with(ctx context.Context, study *Study, use func(*recorder.Game) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.used = time.Now()
	err := s.load(ctx, study)
	if err == nil {
		err = use(s.game)
		if p := s.progress.Load(); p.Played != s.game.Score.Played {
			s.progress.Store(&progress{s.game.Score, s.used})
		}
	}
	if s.game != nil && s.game.Over() {
		s.stop(study)
	}
	_, refused := errors.AsType[refusal](err)
	switch {
	case refused || ctx.Err() != nil && errors.Is(err, ctx.Err()):
		return err
	case err != nil:
		s.fail(study, err)
		return errFault
	case s.game.Err() != nil: // the round is saved; it is the next that lacks a move
		s.fail(study, s.game.Err())
	}
	return nil
}

func (s *session) fail(study *Study, err error) {
	if err.Error() != s.fault { // the page retries for as long as it takes
		s.fault = err.Error()
		study.config.Note("session " + s.Plan.ID + " is waiting: " + s.fault)
	}
	s.unload(study)
}

func (s *session) load(ctx context.Context, study *Study) error {
	switch {
	case s.closed:
		return errFault
	case s.game != nil:
		return nil
	case study.open.Add(1) > int64(study.config.MaxOpen) && !s.finished():
		study.open.Add(-1)
		return errFull
	}
	game, err := s.resume(ctx, study)
	if err != nil {
		study.open.Add(-1)
		return err
	}
	s.game, s.running = game, true
	return nil
}

func (s *session) resume(ctx context.Context, study *Study) (*recorder.Game, error) {
	spec, err := study.spec(s.Plan)
	if err != nil {
		return nil, err
	}
	log, err := recorder.Open(ctx, s.path)
	if err != nil {
		return nil, err
	}
	study.notes(log.Notes)
	game, err := recorder.Start(log, s.Plan, spec)
	if err == nil {
		study.notes(game.Notes)
	}
	return game, err
}

// stop ends the learner and gives up the session's place.
func (s *session) stop(study *Study) {
	if !s.running {
		return
	}
	s.running = false
	study.open.Add(-1)
	if err := s.game.Close(); err != nil && s.game.Err() == nil {
		study.config.Note("session " + s.Plan.ID + ": " + err.Error())
	}
}

func (s *session) unload(study *Study) {
	s.stop(study)
	s.game = nil
}

func (s *Study) notes(notes []string) {
	for _, n := range notes {
		s.config.Note(n)
	}
}
