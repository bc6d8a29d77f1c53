package board

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/rpslab/rpslab/internal/text"
)

const howToWrite = "give nine of X, O and . (empty), row by row, as in O../.X./..O"

// Parse reads a board that some game can reach, whichever side began.
func Parse(written string) (Board, error) {
	b, err := read(written)
	if err != nil {
		return Board{}, fmt.Errorf("cannot read the board %q: %w; %s", written, err, howToWrite)
	}
	if err := b.possible(); err != nil {
		return Board{}, fmt.Errorf("no game reaches the board %s: %w", b, err)
	}
	return b, nil
}

func read(written string) (Board, error) {
	var marks []Mark
	for _, r := range written {
		switch {
		case r == 'X', r == 'x':
			marks = append(marks, Cross)
		case r == 'O', r == 'o':
			marks = append(marks, Nought)
		case strings.ContainsRune(".-_", r):
			marks = append(marks, Empty)
		case r == '/' && len(marks)%3 != 0:
			return Board{}, errors.New("a row does not have three squares")
		case !strings.ContainsRune("/|,", r) && !unicode.IsSpace(r):
			return Board{}, fmt.Errorf("%q is not a mark", r)
		}
	}
	if len(marks) != len(Board{}) {
		return Board{}, errors.New("it has " + text.Count(len(marks), "square"))
	}
	return Board(marks), nil
}

func (b Board) possible() error {
	crosses, noughts := b.Count(Cross), b.Count(Nought)
	switch {
	case crosses > noughts+1 || noughts > crosses+1:
		return fmt.Errorf("it has %s and %s, but the sides take turns", text.Count(crosses, "cross"), text.Count(noughts, "nought"))
	case b.Won(Cross) && b.Won(Nought):
		return errors.New("both sides have three in a line, but the first line ends the game")
	case b.Won(Cross) && noughts > crosses:
		return errors.New("a nought was played after crosses had won")
	case b.Won(Nought) && crosses > noughts:
		return errors.New("a cross was played after noughts had won")
	}
	return nil
}
