package study

import (
	"context"
	"net/http"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/recorder"
	"github.com/rpslab/rpslab/internal/work"
)

// report tells a participant who has finished what their moves showed.
func (s *Study) report(w http.ResponseWriter, r *http.Request, session *session) error {
	var over *recorder.Game // which never changes again
	err := session.with(r.Context(), s, func(g *recorder.Game) error {
		if s.config.NoReport || !g.Over() {
			return refusal{http.StatusForbidden, "There is no report to show."}
		}
		over = g
		return nil
	})
	if err != nil {
		return err
	}
	spec, err := s.spec(over.Plan)
	if err != nil {
		return err
	}
	var body struct {
		Paragraphs []string  `json:"paragraphs"`
		Leads      []float64 `json:"leads,omitempty"`
	}
	if !over.Plan.Blind() {
		body.Leads = over.Leads
	}
	// Classmates may still be playing, so the condition stays hidden even now.
	err = s.analyse(r.Context(), s.shortReports, func(ctx context.Context) (err error) {
		body.Paragraphs, err = recorder.Debrief(ctx, over, spec, "the computer")
		return err
	})
	if err != nil {
		return err
	}
	reply(w, http.StatusOK, body)
	return nil
}

// analyse waits its turn, and then gives the job one core.
func (s *Study) analyse(ctx context.Context, turn chan struct{}, job func(context.Context) error) error {
	select {
	case turn <- struct{}{}:
		defer func() { <-turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	err := job(work.WithWorkers(ctx, 1))
	if err != nil && ctx.Err() == nil {
		s.config.Note("a report failed: " + err.Error())
	}
	return err
}
