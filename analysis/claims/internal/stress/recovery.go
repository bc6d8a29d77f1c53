package stress

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/stats"
)

const (
	// Baseline is the number of rounds before a switch that set the edge to regain.
	Baseline = 50
	// Regained is the share of that edge which counts as recovery.
	Regained = 0.75
	// Recovers is the Outcome of a learner that regains it.
	Recovers = "recovers"

	slightEdge = 0.1 // below this, the edge of a single round is mostly noise
	resamples  = 200
)

// A Recovery is how a learner fared when its opponents changed pattern.
type Recovery struct {
	Before float64 `frame:"edge_before"`
	// Rounds pass after the switch before the mean edge of a round is back.
	// They are NaN if it never is, or if there was no edge to lose.
	Rounds  stats.Estimate `frame:"rounds"`
	Outcome string         `frame:"outcome"`
}

// Recover measures recovery over matches of one length, in all of which the
// player switched after the same round. The interval resamples the matches.
func Recover(matches []rps.Session, after int, rng *rand.Rand) Recovery {
	weights := slices.Repeat([]float64{1}, len(matches))
	before, rounds := recovery(matches, weights, after)
	switch {
	case before < slightEdge:
		return Recovery{before, stats.Point(math.NaN()), "has no edge to lose"}
	case math.IsInf(rounds, 1):
		return Recovery{before, stats.Point(math.NaN()), "does not recover"}
	}
	again := make([]float64, resamples)
	for i := range again {
		clear(weights)
		for range matches {
			weights[rng.IntN(len(matches))]++
		}
		_, again[i] = recovery(matches, weights, after)
	}
	slices.Sort(again)
	e := stats.Estimate{
		Value: rounds,
		Low:   min(rounds, stat.Quantile(0.025, stat.Empirical, again, nil)),
		High:  max(rounds, stat.Quantile(0.975, stat.Empirical, again, nil)),
	}
	if math.IsInf(e.High, 1) {
		e.High = math.NaN()
	}
	return Recovery{before, e, Recovers}
}

func recovery(matches []rps.Session, weights []float64, after int) (before, rounds float64) {
	edge := func(round int) (sum float64) {
		for i := range matches {
			sum -= weights[i] * float64(matches[i].Rounds[round].Outcome().Payoff())
		}
		return sum / float64(len(matches))
	}
	for round := after - Baseline; round < after; round++ {
		before += edge(round)
	}
	before /= Baseline
	for round := after; round < len(matches[0].Rounds); round++ {
		if edge(round) >= Regained*before {
			return before, float64(round - after)
		}
	}
	return before, math.Inf(1)
}
