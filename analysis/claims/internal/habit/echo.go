package habit

import (
	"math/rand/v2"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/seed"
	"github.com/rpslab/rpslab/learner"
)

// Echo is a negative control: a synthetic player who tends to return to its
// move of two rounds before. It has no favourite and never changes, but a null
// that looks back only one round would flag it for both.
var Echo = learner.Spec{Name: "echo", New: func(terms learner.Terms) learner.Strategy {
	return &echo{rng: seed.Rand(terms.Seed, "echo")}
}}

type echo struct {
	rng  *rand.Rand
	past history
}

func (e *echo) Move() rps.Move {
	const returns = 1. / 3 // with luck, that makes 56% of its moves
	if move := e.past.back(2); move != rps.None && e.rng.Float64() < returns {
		return move
	}
	return rps.MoveAt(e.rng.IntN(3))
}

func (e *echo) Observe(own, _ rps.Move) { e.past = e.past.then(own) }
