package reports

import (
	"cmp"
	"math"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/internal/frame"
)

// A Table is a frame with a name. CSV and JSON give all of it in full
// precision; text and HTML show its chief columns, rounded.
type Table struct {
	Name    string // for --table, and its key in JSON
	Title   string
	Caption string // what the columns mean
	Frame   dataframe.DataFrame

	view     []column    // what a reader sees; nil shows every column under its own name
	shown    []int       // the rows a reader sees, in order; nil shows all
	main     bool        // the one that CSV gives when none is named
	presence presence    // where it appears without being named
	sparks   [][]float64 // a small picture of each row, for the page
	sparkOf  string      // the heading over those pictures
}

type presence int

const (
	everywhere presence = iota
	inTerminal          // in full there; folded on the page, where a figure shows the same
	onPage              // too long for a terminal
	folded              // on the page, but closed until the reader opens it
	dataOnly            // only in JSON
)

// A column is one column of a table's view.
type column struct {
	name, heading    string
	format           format            // nil for text, or for a number in its default form
	interval         bool              // add NAME_low and NAME_high in brackets
	low, high        string            // the bounds' columns, where they are named otherwise
	aside, asideLead string            // a text column to show in small print, and the words before it
	words            map[string]string // what a reader sees in place of these values
	badge            bool              // a verdict, which the page colours and links to its section
}

// col shows a column under a heading.
func col(name, heading string, f format) column {
	return column{name: name, heading: heading, format: f}
}

// withInterval shows an estimate followed by its 95% interval.
func withInterval(name, heading string, f format) column {
	return column{name: name, heading: heading, format: f, interval: true, low: name + "_low", high: name + "_high"}
}

// whole returns the table with every row, and every column under its own name.
func (t Table) whole() Table {
	return Table{Name: t.Name, Frame: t.Frame}
}

// A displayColumn is a column made ready to read.
type displayColumn struct {
	column
	numeric bool
	cells   []string
	bounds  []string  // each cell's interval or aside, or ""
	values  []float64 // the numbers behind the cells, for sorting
}

// rows returns the positions of the rows that a reader sees.
func (t Table) rows() []int {
	if t.shown != nil {
		return t.shown
	}
	rows := make([]int, t.Frame.Nrow())
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// display formats the given rows of the table's view.
func (t Table) display(rows []int) []displayColumn {
	df, view := frame.Take(t.Frame, rows), t.view
	if view == nil {
		for _, name := range df.Names() {
			view = append(view, col(name, name, nil))
		}
	}
	columns := make([]displayColumn, len(view))
	for i, c := range view {
		columns[i] = c.display(df)
	}
	return columns
}

func (c column) display(df dataframe.DataFrame) displayColumn {
	s := frame.Column(df, c.name)
	d := displayColumn{column: c, cells: make([]string, s.Len()), bounds: make([]string, s.Len())}
	if s.Type() == series.String {
		for i, value := range s.Records() {
			d.cells[i] = cmp.Or(c.words[value], value)
		}
		if c.aside != "" {
			for i, aside := range frame.Texts(df, c.aside) {
				if aside != "" {
					d.bounds[i] = c.asideLead + aside
				}
			}
		}
		return d
	}
	d.numeric, d.values = s.Type() != series.Bool, s.Float()
	f := c.format
	if f == nil {
		f = defaultFormats[s.Type()]
	}
	for i, v := range d.values {
		d.cells[i] = f.of(v)
	}
	if c.interval {
		low, high := frame.Floats(df, c.low), frame.Floats(df, c.high)
		for i := range d.bounds {
			if !math.IsNaN(low[i]) && !math.IsNaN(high[i]) {
				d.bounds[i] = "(" + f.between(low[i], high[i]) + ")"
			}
		}
	}
	return d
}

var defaultFormats = map[series.Type]format{series.Int: count, series.Float: general, series.Bool: yesNo}
