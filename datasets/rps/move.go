// Package rps is the vocabulary of repeated rock-paper-scissors: moves,
// outcomes, rounds and sessions.
package rps

// A Move is one side's choice in a round. The zero Move is None.
type Move uint8

// The moves. Each of Rock, Paper and Scissors is beaten by the next.
const (
	None Move = iota // no move was made, or none was recorded
	Rock
	Paper
	Scissors
)

// MoveAt returns the move with the given [Move.Index], taken modulo 3.
func MoveAt(index int) Move { return Move((index%3+3)%3 + 1) }

// Index numbers Rock, Paper and Scissors 0, 1 and 2, for use in tables.
// It is -1 for None.
func (m Move) Index() int { return int(m) - 1 }

// Counter returns the move that beats m, or None if m is None.
func (m Move) Counter() Move { return [4]Move{None, Paper, Scissors, Rock}[m&3] }

// Against returns the outcome for the side that plays m.
// It is Unknown if either move is None.
func (m Move) Against(other Move) Outcome { return outcomes[m&3][other&3] }

// String returns the move as a log spells it: "rock", "paper", "scissors",
// or "" for None.
func (m Move) String() string { return [4]string{"", "rock", "paper", "scissors"}[m&3] }

var outcomes = [4][4]Outcome{
	Rock:     {Rock: Tie, Paper: Loss, Scissors: Win},
	Paper:    {Rock: Win, Paper: Tie, Scissors: Loss},
	Scissors: {Rock: Loss, Paper: Win, Scissors: Tie},
}

// An Outcome is how a round ended for one side. The zero Outcome is Unknown.
type Outcome uint8

// The outcomes.
const (
	Unknown Outcome = iota // a move is missing
	Win
	Loss
	Tie
)

// Index numbers Win, Loss and Tie 0, 1 and 2, for use in tables.
// It is -1 for Unknown.
func (o Outcome) Index() int { return int(o) - 1 }

// Payoff is +1 for a Win, -1 for a Loss and otherwise 0.
func (o Outcome) Payoff() int { return [4]int{Win: 1, Loss: -1}[o&3] }

// String returns "win", "loss", "tie", or "" for Unknown.
func (o Outcome) String() string { return [4]string{"", "win", "loss", "tie"}[o&3] }
