package chart

import (
	"math"

	gochart "github.com/wcharczuk/go-chart/v2"
)

// go-chart draws on whole pixels, so pictures are drawn larger than they show.
const (
	svgScale = 2
	pngScale = 3
)

// A layout is a plot arranged at a size, in CSS pixels.
type layout struct {
	width, height float64
	draw          func(*pen)
}

// A box is a rectangle, in CSS pixels.
type box struct{ left, top, right, bottom float64 }

func (b box) overlaps(o box) bool {
	return b.left < o.right && o.left < b.right && b.top < o.bottom && o.top < b.bottom
}

// A pen draws on a go-chart renderer, in CSS pixels from its origin.
type pen struct {
	r      gochart.Renderer
	scale  float64
	raster bool
	x, y   float64
}

func (p pen) moved(dx, dy float64) *pen {
	p.x, p.y = p.x+dx, p.y+dy
	return &p
}

func (p *pen) at(x, y float64) (px, py int) {
	return int(math.Round((p.x + x) * p.scale)), int(math.Round((p.y + y) * p.scale))
}

func (p *pen) pixels(b box) (px gochart.Box) {
	px.Left, px.Top = p.at(b.left, b.top)
	px.Right, px.Bottom = p.at(b.right, b.bottom)
	return px
}

func (p *pen) line(i ink, x0, y0, x1, y1 float64) {
	i.style(p.scale).WriteDrawingOptionsToRenderer(p.r)
	p.r.MoveTo(p.at(x0, y0))
	p.r.LineTo(p.at(x1, y1))
	p.r.Stroke()
	p.r.ResetStyle()
}

func (p *pen) fill(i ink, b box) { gochart.Draw.Box(p.r, p.pixels(b), i.style(p.scale)) }

// dot marks a point. Its shape goes with its colour, for print and for readers
// who cannot tell the colours apart.
func (p *pen) dot(c Color, radius, x, y float64) {
	c.solid().style(p.scale).WriteDrawingOptionsToRenderer(p.r)
	defer p.r.ResetStyle()
	corners := [...]int{0, 4, 3}[max(0, c)%3]
	if corners == 0 {
		px, py := p.at(x, y)
		if p.r.Circle(radius*p.scale, px, py); p.raster { // the SVG renderer has drawn it already
			p.r.Fill()
		}
		return
	}
	p.r.MoveTo(p.at(x, y-1.35*radius))
	for i := 1; i < corners; i++ {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
		p.r.LineTo(p.at(x+1.35*radius*sin, y-1.35*radius*cos))
	}
	p.r.Close()
	p.r.Fill()
}

// A view maps values into a plotting area.
type view struct {
	area box
	x, y scale
}

func (v view) px(x float64) float64 { return v.area.left + v.x.share(x)*(v.area.right-v.area.left) }
func (v view) py(y float64) float64 { return v.area.bottom - v.y.share(y)*(v.area.bottom-v.area.top) }

// ranges returns fresh go-chart ranges, since a shared one races. Values
// reach them as shares of an axis, which also serves a logarithmic one.
func (p *pen) ranges(v view) (canvas gochart.Box, x, y gochart.Range) {
	canvas = p.pixels(v.area)
	return canvas, &gochart.ContinuousRange{Max: 1, Domain: canvas.Width()}, &gochart.ContinuousRange{Max: 1, Domain: canvas.Height()}
}

func (p *pen) polyline(i ink, v view, xs, ys []float64) {
	canvas, x, y := p.ranges(v)
	gochart.Draw.LineSeries(p.r, canvas, x, y, i.style(p.scale), gochart.ContinuousSeries{XValues: v.x.shares(xs), YValues: v.y.shares(ys)})
	p.r.ResetStyle()
}

func (p *pen) band(i ink, v view, xs, low, high []float64) {
	canvas, x, y := p.ranges(v)
	gochart.Draw.BoundedSeries(p.r, canvas, x, y, i.style(p.scale), bounds{v.x.shares(xs), v.y.shares(high), v.y.shares(low)})
	p.r.ResetStyle()
}

type bounds struct{ x, high, low []float64 }

func (b bounds) Len() int                                   { return len(b.x) }
func (b bounds) GetBoundedValues(i int) (x, y1, y2 float64) { return b.x[i], b.high[i], b.low[i] }
