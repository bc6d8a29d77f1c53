package reports

import (
	"html/template"
	"io"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/reports/internal/chart"
	"github.com/rpslab/rpslab/reports/internal/page"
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

func (f Figure) sheet() chart.Sheet {
	s := chart.Sheet{Title: f.Title}
	for _, p := range f.panels {
		s.Panels = append(s.Panels, chart.Panel{Title: p.title, Plot: p.plot})
	}
	return s
}

// SVG returns the figure with its title and legend, as a file for a paper.
func (f Figure) SVG() string { return f.sheet().SVG() }

// WriteSVG writes what SVG returns.
func (f Figure) WriteSVG(w io.Writer) error {
	_, err := io.WriteString(w, f.SVG()+"\n")
	return err
}

// WritePNG writes the figure with its title and legend, sharp enough to print.
func (f Figure) WritePNG(w io.Writer) error { return f.sheet().WritePNG(w) }

// HTML returns the figure with its caption and data as a styled fragment, to
// show inside another page such as a Jupyter notebook.
func (f Figure) HTML() string { return page.Styled(render("figure", f.view())) }

// phoneWidth is that of a second drawing of each chart. Shrinking the first
// would make its labels too small to read.
const phoneWidth = 328

type figureView struct {
	Title, Caption string
	Legend         []keyView
	Panels         []panelView
	Download       download
}

type keyView struct {
	Name   string
	Swatch template.HTML
}

type panelView struct {
	Title       string
	SVG, Narrow template.HTML
}

func (f Figure) view() figureView {
	v := figureView{Title: f.Title, Caption: f.Caption, Download: downloadOf(f.Name, f.Data)}
	panels := f.sheet().Panels
	for _, key := range chart.Legend(panels) {
		v.Legend = append(v.Legend, keyView{key.Name, template.HTML(key.Swatch())})
	}
	for _, p := range f.panels {
		draw := func(width int) template.HTML {
			return template.HTML(chart.SVG(p.plot, width, strings.TrimSuffix(f.Title+": "+p.title, ": ")))
		}
		if len(f.panels) == 1 {
			v.Panels = append(v.Panels, panelView{p.title, draw(chart.FullWidth), draw(phoneWidth)})
		} else {
			v.Panels = append(v.Panels, panelView{Title: p.title, SVG: draw(chart.Width(panels))})
		}
	}
	return v
}
