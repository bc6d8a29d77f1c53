package learner

import (
	"math/rand/v2"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/seed"
)

var leaningEntry = Entry{
	Name:    "leaning",
	Summary: "plays at random, but more often the move that beats the player's favourite",
	Source:  theBook,
	Params:  []Param{{"lean", "0.25", "the share of rounds in which it beats the favourite on purpose; 0.25 plays that move half the time"}},
	Build: func(a *Args) func(Terms) Strategy {
		lean := a.Float("lean", 0, 1)
		return func(t Terms) Strategy { return &leaning{lean: lean, rng: seed.Rand(t.Seed, "leaning")} }
	},
}

type leaning struct {
	frequency
	lean float64
	rng  *rand.Rand
}

func (l *leaning) Move() rps.Move {
	if l.seen.total() > 0 && l.rng.Float64() < l.lean {
		return l.frequency.Move()
	}
	return rps.MoveAt(l.rng.IntN(3))
}
