package learner

import (
	"math/rand/v2"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/seed"
)

var randomEntry = Entry{
	Name:    "random",
	Summary: "plays each move with chance 1/3, so it neither wins nor loses in the long run",
	Source:  theBook,
	Build: func(*Args) func(Terms) Strategy {
		return func(t Terms) Strategy { return random{seed.Rand(t.Seed, "random")} }
	},
}

type random struct{ rng *rand.Rand }

func (r random) Move() rps.Move      { return rps.MoveAt(r.rng.IntN(3)) }
func (random) Observe(_, _ rps.Move) {}
func (random) Forecast() [3]float64  { return [3]float64{1. / 3, 1. / 3, 1. / 3} }
