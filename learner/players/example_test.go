package players_test

import (
	"fmt"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/learner/players"
)

// A synthetic player is a strategy like any learner.
func ExampleRegistry() {
	player := players.Registry().MustParse("cycle:pattern=rrp,noise=0").New(learner.Terms{Seed: 1})
	var moves []string
	for range 4 {
		move := player.Move()
		player.Observe(move, rps.Scissors)
		moves = append(moves, move.String())
	}
	fmt.Println(moves)
	// Output: [rock rock paper rock]
}
