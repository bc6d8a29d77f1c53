package analysis

import (
	"fmt"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/analysis/internal/tally"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
)

// A cell is one count of a tally.Pairs, and its column in a frame of counts.
type cell struct {
	name                    string
	previous, earlier, move int
}

var cells = func() (all []cell) {
	for previous := range 4 {
		for earlier := range 3 {
			for move := range 3 {
				name := fmt.Sprintf("%s_%d_%s", rps.Move(previous), earlier, rps.MoveAt(move))
				all = append(all, cell{name, previous, earlier, move})
			}
		}
	}
	return all
}()

// countFrame has a row for each lag table of a batch of sessions. It is keyed
// by session index, since gota cannot carry every id.
func (s *study) countFrame(first int, pairs []tally.Pairs) dataframe.DataFrame {
	values := make([]int, len(pairs))
	column := func(name string, of func(row int) int) series.Series {
		for row := range values {
			values[row] = of(row)
		}
		return frame.Int(name, values)
	}
	columns := []series.Series{
		column("session", func(row int) int { return first + row/s.tests() }),
		column("test", func(row int) int { return row % s.tests() }),
	}
	for _, c := range cells {
		columns = append(columns, column(c.name, func(row int) int { return pairs[row][c.previous][c.earlier][c.move] }))
	}
	return frame.New(columns...)
}

// pairsIn reads the tables of a frame of counts.
func pairsIn(counts dataframe.DataFrame) []tally.Pairs {
	pairs := make([]tally.Pairs, counts.Nrow())
	for _, c := range cells {
		for row, n := range frame.Floats(counts, c.name) {
			pairs[row][c.previous][c.earlier][c.move] = int(n)
		}
	}
	return pairs
}
