// Package board holds the rules of noughts and crosses, on the book's board of
// numbers: 0 for an empty square, 1 for a nought and 4 for a cross.
package board

import "strings"

// A Mark is what a square holds, and what it adds to a line's total.
type Mark int8

// The marks.
const (
	Empty  Mark = 0
	Nought Mark = 1
	Cross  Mark = 4
)

// Other returns the opposing side.
func (m Mark) Other() Mark { return Nought + Cross - m }

func (m Mark) String() string { return [...]string{Empty: ".", Nought: "O", Cross: "X"}[m] }

// A Board is the squares row by row from the top left, counted from 0.
type Board [9]Mark

// A Line is three squares that win together.
type Line struct {
	Name    string
	Squares [3]int
}

// Lines lists the rows, the columns and the diagonals.
var Lines = [...]Line{
	{"top row", [3]int{0, 1, 2}}, {"middle row", [3]int{3, 4, 5}}, {"bottom row", [3]int{6, 7, 8}},
	{"left column", [3]int{0, 3, 6}}, {"middle column", [3]int{1, 4, 7}}, {"right column", [3]int{2, 5, 8}},
	{"falling diagonal", [3]int{0, 4, 8}}, {"rising diagonal", [3]int{6, 4, 2}},
}

// Total adds up a line's marks.
func (b Board) Total(l Line) Mark { return b[l.Squares[0]] + b[l.Squares[1]] + b[l.Squares[2]] }

// Won reports whether a side has three in a line.
func (b Board) Won(side Mark) bool {
	for _, l := range Lines {
		if b.Total(l) == 3*side {
			return true
		}
	}
	return false
}

// Count returns how many squares hold a mark.
func (b Board) Count(m Mark) (n int) {
	for _, held := range b {
		if held == m {
			n++
		}
	}
	return n
}

// Moves lists the squares that can be played: none, once the game is over.
func (b Board) Moves() (squares []int) {
	if b.Won(Cross) || b.Won(Nought) {
		return nil
	}
	for square, held := range b {
		if held == Empty {
			squares = append(squares, square)
		}
	}
	return squares
}

// With returns the board after a move.
func (b Board) With(square int, m Mark) Board {
	b[square] = m
	return b
}

// Canonical returns the same one of a board's rotations and reflections,
// whichever of them it is given.
func (b Board) Canonical() Board {
	best := b
	for i := range 8 {
		from := [9]int{6, 3, 0, 7, 4, 1, 8, 5, 2} // a quarter turn
		if i == 4 {
			from = [9]int{2, 1, 0, 5, 4, 3, 8, 7, 6} // a mirror
		}
		old := b
		for square := range b {
			b[square] = old[from[square]]
		}
		if b.String() > best.String() {
			best = b
		}
	}
	return best
}

// String writes the rows with slashes between them: "O../.X./..O".
func (b Board) String() string {
	var s strings.Builder
	for square, m := range b {
		if square == 3 || square == 6 {
			s.WriteByte('/')
		}
		s.WriteString(m.String())
	}
	return s.String()
}
