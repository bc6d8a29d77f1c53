package analysis

import (
	"fmt"
	"math"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/analysis/internal/fitting"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
)

// The probabilities from which a best model is called clear, and likely.
const clearFrom, likelyFrom = 0.95, 0.75

func certaintyOf(s *fitting.Session) string {
	switch {
	case s.RunnerUp == nil: // there was no choice
		return ""
	case s.Best.Probability >= clearFrom:
		return "clear"
	case s.Best.Probability >= likelyFrom:
		return "likely"
	}
	return "unsure"
}

func fitStatus(f *fitting.Fit) string {
	if f.Failure != nil {
		return "did not converge: " + f.Failure.Error()
	}
	return "ok"
}

func sessionStatus(s *fitting.Session) string {
	switch {
	case s.Rounds < fitting.FewestRounds:
		return "too few rounds"
	case s.Best == nil:
		return "no model applies"
	case s.Best.Failure == nil && s.Constant:
		return "one move throughout"
	case s.Best.Failure == nil && s.Unopposed:
		return "no opponent moves"
	}
	return fitStatus(s.Best)
}

func (f *fitStudy) sessionFrame() dataframe.DataFrame {
	type row struct {
		Session     string  `frame:"session"`
		Best        string  `frame:"best_model"`
		Probability float64 `frame:"probability"`
		Certainty   string  `frame:"certainty"`
		RunnerUp    string  `frame:"runner_up"`
		Margin      float64 `frame:"bic_margin"`
		Rounds      int     `frame:"rounds"`
		HeldOut     float64 `frame:"held_out_bits"`
		Status      string  `frame:"status"`
		Spec        string  `frame:"spec"`
	}
	rows := make([]row, len(f.fits))
	for i := range f.fits {
		s, r := &f.fits[i], &rows[i]
		*r = row{
			Session: f.sessions[i].ID, Probability: math.NaN(), Certainty: certaintyOf(s), Margin: math.NaN(),
			Rounds: s.Rounds, HeldOut: s.HeldOutBits, Status: sessionStatus(s),
		}
		if s.Best != nil {
			r.Best, r.Spec = s.Best.Model.Name, s.Best.Spec
		}
		if s.RunnerUp != nil {
			r.Probability, r.RunnerUp, r.Margin = s.Best.Probability, s.RunnerUp.Model.Name, max(0, s.RunnerUp.BIC-s.Best.BIC)
		}
	}
	return frame.Of(rows)
}

func (f *fitStudy) fitFrame() dataframe.DataFrame {
	type row struct {
		Session       string  `frame:"session"`
		Model         string  `frame:"model"`
		Rounds        int     `frame:"rounds"`
		Free          int     `frame:"free_parameters"`
		LogLikelihood float64 `frame:"log_likelihood"`
		BIC           float64 `frame:"bic"`
		Probability   float64 `frame:"probability"`
		HeldOut       float64 `frame:"held_out_bits"`
		Status        string  `frame:"status"`
		Spec          string  `frame:"spec"`
	}
	var rows []row
	for i, s := range f.fits {
		for _, fit := range s.Fits {
			rows = append(rows, row{
				f.sessions[i].ID, fit.Model.Name, s.Rounds, fit.Model.Free,
				fit.LogLikelihood, fit.BIC, fit.Probability, fit.HeldOutBits, fitStatus(&fit), fit.Spec,
			})
		}
	}
	return frame.Of(rows)
}

func (f *fitStudy) parameterFrame(everyModel bool) dataframe.DataFrame {
	type row struct {
		Session   string         `frame:"session"`
		Model     string         `frame:"model"`
		Parameter string         `frame:"parameter"`
		Estimate  stats.Estimate `frame:"estimate"`
	}
	var rows []row
	for i, s := range f.fits {
		for _, fit := range s.Fits {
			if everyModel || fit.Model == s.Best.Model {
				for _, p := range fit.Parameters {
					rows = append(rows, row{f.sessions[i].ID, fit.Model.Name, p.Name, p.Estimate})
				}
			}
		}
	}
	return frame.Of(rows)
}

// notes says what could not be fitted, and why.
func (f *fitStudy) notes() (notes []string) {
	var tiny, short, unopposed, constant, failed, failedBest int
	for _, s := range f.fits {
		tiny += one(s.Rounds < fitting.FewestRounds)
		short += one(s.Best != nil && s.Rounds < enoughRounds-1) // the first round is never scored
		unopposed += one(s.Unopposed)
		constant += one(s.Constant)
		failedBest += one(s.Best != nil && s.Best.Failure != nil)
		for _, fit := range s.Fits {
			failed += one(fit.Failure != nil)
		}
	}
	remark := func(n int, noun, format string, args ...any) {
		if n > 0 {
			notes = append(notes, text.Count(n, noun)+" "+fmt.Sprintf(format, args...))
		}
	}
	remark(tiny, "session", "had too few rounds to fit a model: it takes %d moves that each follow a played round, and 300 is better.", fitting.FewestRounds)
	remark(short, "session", "had under %d rounds to fit: weak habits pass for uniform there, and chance can pass for a habit.", enoughRounds)
	remark(unopposed, "session", "lacked all or most opponent moves, so the models that need them were left out.")
	remark(constant, "session", "had one move throughout, so only uniform and biased apply.")
	remark(failed, "fit", "did not converge, of which %s the best of a session. Their parameters are only the best found: see status in the table fits.", wasOrWere(failedBest))
	return notes
}

func wasOrWere(n int) string {
	switch n {
	case 0:
		return "none was"
	case 1:
		return "1 was"
	}
	return text.Int(n) + " were"
}
