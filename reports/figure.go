package reports

import (
	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/reports/internal/chart"
)

// A Figure is a chart with the data behind it.
type Figure struct {
	Name    string // for --figure, and the name of its CSV download
	Title   string
	Caption string // how to read it
	Data    dataframe.DataFrame

	panels []panel
}

// A panel is one chart of a figure. Several are laid out as small multiples.
type panel struct {
	title string // "" where there is only one
	plot  chart.Plot
}

// single wraps the only chart of a figure.
func single(plot chart.Plot) []panel { return []panel{{plot: plot}} }
