// Package tally counts patterns in one session. These are the tight loops of
// the analysis, so they run on packed moves and do no statistics.
package tally

import "github.com/rpslab/rpslab/datasets/rps"

// A Sequence is a session's rounds, a byte each: the player's move in the low
// two bits and the opponent's above them. Rounds that the log lacks are zero
// bytes, so that a distance in the sequence is a distance in round numbers.
type Sequence []uint8

// Pack packs rounds. No pattern spans more than reach rounds, so a longer gap
// is shortened to that, and a huge round number costs nothing.
func Pack(rounds []rps.Round, reach int) Sequence {
	s := make(Sequence, 0, len(rounds))
	for i, r := range rounds {
		if i > 0 {
			for range min(int(r.Number-rounds[i-1].Number)-1, reach) {
				s = append(s, 0)
			}
		}
		s = append(s, uint8(r.Player&3|r.Opponent&3<<2))
	}
	return s
}

func player(packed uint8) rps.Move   { return rps.Move(packed & 3) }
func opponent(packed uint8) rps.Move { return rps.Move(packed >> 2 & 3) }

// Totals counts the player's moves and outcomes, each by its Index.
func (s Sequence) Totals() (moves, outcomes [3]int) {
	var seen [16]int
	for _, packed := range s {
		seen[packed&15]++
	}
	for i, n := range seen {
		own, other := player(uint8(i)), opponent(uint8(i))
		if own != rps.None {
			moves[own.Index()] += n
		}
		if o := own.Against(other); o != rps.Unknown {
			outcomes[o.Index()] += n
		}
	}
	return moves, outcomes
}

// Windows cuts the sequence into stretches of size played rounds each, and
// leaves out a shorter remainder.
func (s Sequence) Windows(size int) (windows []Sequence) {
	start, played := 0, 0
	for i, packed := range s {
		if player(packed) != rps.None {
			if played++; played == size {
				windows = append(windows, s[start:i+1])
				start, played = i+1, 0
			}
		}
	}
	return windows
}
