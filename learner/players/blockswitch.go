package players

import (
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner"
)

var blockSwitchEntry = learner.Entry{
	Name:    "block-switch",
	Summary: "repeats a move, then switches: blocks of scissors, paper and rock in turn, which fool a learner that counts",
	Source:  "the book",
	Player:  true,
	Params:  []learner.Param{{Name: "block", Default: "10", Doc: "how many rounds it keeps to each move"}},
	Build: func(a *learner.Args) func(learner.Terms) learner.Strategy {
		block := a.Int("block", 1, 1_000_000)
		return func(learner.Terms) learner.Strategy { return &blockSwitch{block: block} }
	},
}

type blockSwitch struct{ block, rounds int }

// The book's keys 1, 2 and 3 run down from scissors.
func (b *blockSwitch) Move() rps.Move        { return rps.MoveAt(rps.Scissors.Index() - b.rounds/b.block) }
func (b *blockSwitch) Observe(_, _ rps.Move) { b.rounds++ }
