package board

import "slices"

// urgency is what a line with each total adds to its empty squares. A square
// lies on at most four lines, so each step outweighs all those below it: win,
// then block, then build on or spoil a lone mark, then open a line.
var urgency = [3*Cross + 1]int{2 * Cross: 1000, 2 * Nought: 100, Cross: 10, Nought: 10, Empty: 1}

// Score adds up the urgency of the lines through a square.
func (b Board) Score(square int) (score int) {
	for _, l := range Lines {
		if slices.Contains(l.Squares[:], square) {
			score += urgency[b.Total(l)]
		}
	}
	return score
}

// ByTotals lists the squares among which the totals player, who has the
// crosses, picks at random. It does not look ahead.
func (b Board) ByTotals() []int { return highest(b.Moves(), b.Score) }

// highest keeps the squares with the top score.
func highest(squares []int, score func(square int) int) (best []int) {
	top := 0
	for _, square := range squares {
		switch s := score(square); {
		case best == nil || s > top:
			best, top = []int{square}, s
		case s == top:
			best = append(best, square)
		}
	}
	return best
}

// A Position is a board and the side to move.
type Position struct {
	Board
	Turn Mark
}

// After returns the position that a move leads to.
func (p Position) After(square int) Position {
	return Position{p.With(square, p.Turn), p.Turn.Other()}
}

// A Solver plays perfectly, and remembers the positions it has valued.
type Solver map[Position]int

// Value is the result for the side to move if both play perfectly: +1, 0 or -1.
func (s Solver) Value(p Position) int {
	value, known := s[p]
	if known {
		return value
	}
	if best := s.Perfect(p); best != nil {
		value = s.Outcome(p, best[0])
	} else if p.Won(p.Turn.Other()) {
		value = -1
	}
	s[p] = value
	return value
}

// Outcome is the Value of a move, for the side that makes it.
func (s Solver) Outcome(p Position, square int) int { return -s.Value(p.After(square)) }

// Perfect lists the moves that keep the position's Value.
func (s Solver) Perfect(p Position) []int {
	return highest(p.Moves(), func(square int) int { return s.Outcome(p, square) })
}
