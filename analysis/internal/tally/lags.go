package tally

import (
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/stats"
)

// A Source is something in an earlier round that the player's move may follow.
type Source int

// The sources.
const (
	Player Source = iota
	Opponent
	Outcome
	Sources = 3
)

func (s Source) String() string { return [Sources]string{"player", "opponent", "outcome"}[s] }

// Pairs counts (a source some rounds ago, the player's move now), split by the
// player's previous move, which may be rps.None.
type Pairs [4]stats.Table

// Plain returns the book's table, which ignores the previous move.
func (p *Pairs) Plain() (sum stats.Table) {
	for i := range 3 {
		for j := range 3 {
			sum[i][j] = p[0][i][j] + p[1][i][j] + p[2][i][j] + p[3][i][j]
		}
	}
	return sum
}

// GivenPrevious returns a table for each previous move.
func (p *Pairs) GivenPrevious() stats.Strata { return p[rps.Rock:] }

// Lag counts the pairs that lie lag rounds apart, for every source.
func (s Sequence) Lag(lag int) (pairs [Sources]Pairs) {
	// One count a round serves all three sources.
	var seen [256]int
	if len(s) > lag {
		now := s[lag:]
		previous, earlier := s[lag-1:][:len(now)], s[:len(now)]
		for t, packed := range now {
			seen[earlier[t]<<4|previous[t]&3<<2|packed&3]++
		}
	}
	for earlier := range uint8(16) {
		own, other := player(earlier), opponent(earlier)
		for source, row := range [Sources]int{own.Index(), other.Index(), own.Against(other).Index()} {
			if row < 0 {
				continue
			}
			for previous := range uint8(4) {
				to, at := &pairs[source][previous][row], earlier<<4|previous<<2
				to[0] += seen[at|1]
				to[1] += seen[at|2]
				to[2] += seen[at|3]
			}
		}
	}
	return pairs
}

// The shifts from one move to the next. Up is to the move that beats it.
const (
	Stay = iota
	Up
	Down
)

// Shift returns how the move with index next relates to the one with index from.
func Shift(from, next int) int { return (next - from + 3) % 3 }

// Shifts turns pairs at lag 1 into counts of (the source, the player's shift).
func (p *Pairs) Shifts() (shifts stats.Table) {
	for previous, t := range p.GivenPrevious() {
		for row := range 3 {
			for next, n := range t[row] {
				shifts[row][Shift(previous, next)] += n
			}
		}
	}
	return shifts
}
