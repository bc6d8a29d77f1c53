package recorder

import "github.com/rpslab/rpslab/datasets/rps"

// A Score sums up the rounds so far, from the person's side.
type Score struct {
	Played             int
	Wins, Losses, Ties int
	You, Computer      float64 // points: each win counts its stake
}

// Add counts a round that was worth stake.
func (s *Score) Add(r rps.Round, stake float64) {
	s.Played++
	switch r.Outcome() {
	case rps.Win:
		s.Wins++
		s.You += stake
	case rps.Loss:
		s.Losses++
		s.Computer += stake
	case rps.Tie:
		s.Ties++
	}
}
