package analysis

import (
	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/analysis/internal/tally"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
)

// cellNames are the columns of a frame of counts, a 3x3 table read row by row.
var cellNames = [9]string{"n11", "n12", "n13", "n21", "n22", "n23", "n31", "n32", "n33"}

// countFrame has a row for each lag table of a batch of sessions. It is keyed
// by session index, since gota cannot carry every id.
func (s *study) countFrame(first int, pairs []tally.Pairs) dataframe.DataFrame {
	tables, values := make([]stats.Table, len(pairs)), make([]int, len(pairs))
	for row := range pairs {
		tables[row], values[row] = pairs[row].Plain(), first+row/s.tests()
	}
	columns := []series.Series{frame.Int("session", values)}
	for cell, name := range cellNames {
		for row := range tables {
			values[row] = tables[row][cell/3][cell%3]
		}
		columns = append(columns, frame.Int(name, values))
	}
	return frame.New(columns...)
}

// tablesIn reads the tables of a frame of counts.
func tablesIn(counts dataframe.DataFrame) []stats.Table {
	tables := make([]stats.Table, counts.Nrow())
	for cell, name := range cellNames {
		for row, n := range frame.Floats(counts, name) {
			tables[row][cell/3][cell%3] = int(n)
		}
	}
	return tables
}
