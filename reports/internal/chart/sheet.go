package chart

import (
	"html"
	"io"
	"math"
	"slices"

	gochart "github.com/wcharczuk/go-chart/v2"
)

// FullWidth is the width of a figure.
const FullWidth = 740

// Width returns the width of one of a figure's panels, which stand one, two or
// three abreast.
func Width(panels []Panel) int {
	if _, lines := panels[0].Plot.(XY); lines && len(panels) > 4 {
		return 240
	}
	if len(panels) > 1 {
		return 358
	}
	return FullWidth
}

// A Panel is a plot with an optional title of its own.
type Panel struct {
	Title string
	Plot  Plot
}

// Legend merges the panels' keys.
func Legend(panels []Panel) (keys []Key) {
	for _, panel := range panels {
		for _, key := range panel.Plot.Legend() {
			if !slices.ContainsFunc(keys, func(k Key) bool { return k.Name == key.Name }) {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// A Sheet is a figure that stands alone, as in a paper: title, legend and
// panels on white.
type Sheet struct {
	Title  string
	Panels []Panel
}

// SVG draws the sheet with its own style rules.
func (s Sheet) SVG() string {
	css := rules("", func(h hue) string { return "#" + h.light })
	return s.layout().svg(css, `role="img" aria-label="`+html.EscapeString(s.Title)+`"`)
}

// WritePNG draws the sheet at three times its size, which is enough for print.
func (s Sheet) WritePNG(w io.Writer) error {
	l := s.layout()
	r, err := gochart.PNG(int(math.Ceil(l.width))*pngScale, int(math.Ceil(l.height))*pngScale)
	if err != nil {
		return err
	}
	r.SetDPI(64) // the raster renderer scales glyphs by DPI/64, so this makes a size a pixel
	l.draw(&pen{r: r, scale: pngScale, raster: true})
	return r.Save(w)
}

func (s Sheet) layout() layout {
	const margin = 16
	var title, keys, panels []layout
	for _, line := range wrap(s.Title, FullWidth*fontSize/headingSize) {
		title = append(title, layout{FullWidth, 22, func(p *pen) { p.write(label{text: line, y: 11, heading: true}) }})
	}
	for _, key := range Legend(s.Panels) {
		lines := wrap(key.Name, FullWidth-swatchWidth-gap)
		keys = append(keys, layout{swatchWidth + gap + widestOf(lines), heightOf(lines), func(p *pen) {
			key.draw(p)
			p.writeLines(lines, label{x: swatchWidth + gap, y: swatchHeight / 2})
		}})
	}
	for _, panel := range s.Panels {
		panels = append(panels, panel.layout(Width(s.Panels)))
	}
	body := flow([]layout{flow(title, 0, 0), flow(keys, 12, 4), flow(panels, 6, 12)}, 2*FullWidth, 8)
	width, height := math.Ceil(body.width+2*margin), math.Ceil(body.height+2*margin)
	return layout{width, height, func(p *pen) {
		p.fill(ink{hue: paper}, box{0, 0, width, height})
		body.draw(p.moved(margin, margin))
	}}
}

func (panel Panel) layout(width int) layout {
	plot := panel.Plot.layout(width)
	title := wrap(panel.Title, plot.width)
	return layout{plot.width, heightOf(title) + plot.height, func(p *pen) {
		p.writeLines(title, label{x: plot.width / 2, y: lineHeight / 2, anchor: middle})
		plot.draw(p.moved(0, heightOf(title)))
	}}
}

// flow sets layouts side by side like words, starting a new row at FullWidth.
func flow(items []layout, across, down float64) (all layout) {
	var x, y float64
	origins := make([][2]float64, len(items))
	for i, item := range items {
		if x > 0 && x+item.width > FullWidth {
			x, y = 0, all.height+down
		}
		origins[i] = [2]float64{x, y}
		all.width, all.height = max(all.width, x+item.width), max(all.height, y+item.height)
		x += item.width + across
	}
	all.draw = func(p *pen) {
		for i, item := range items {
			item.draw(p.moved(origins[i][0], origins[i][1]))
		}
	}
	return all
}
