package chart

import (
	"fmt"
	"html"
	"math"
	"strings"

	gochart "github.com/wcharczuk/go-chart/v2"
)

// SVG draws a plot for a page that carries CSS and Variables. A heat map may
// come out narrower than width, or wider if its cells need the room.
func SVG(plot Plot, width int, description string) string {
	return plot.layout(width).svg("", `role="img" aria-label="`+html.EscapeString(description)+`"`)
}

func (l layout) svg(css, attributes string) string {
	width, height := int(math.Ceil(l.width)), int(math.Ceil(l.height))
	r, _ := gochart.SVGWithCSS(css, "")(width*svgScale, height*svgScale) // it writes to memory and cannot fail
	l.draw(&pen{r: r, scale: svgScale})
	var b strings.Builder
	_ = r.Save(&b)
	// go-chart gives only a viewBox, which would stretch to any width.
	size := fmt.Sprintf(`<svg width="%d" height="%d" %s `, width, height, attributes)
	return strings.NewReplacer("<svg ", size, ` xmlns:xlink="http://www.w3.org/1999/xlink"`, "", "\nL ", "L").Replace(b.String())
}

const swatchWidth, swatchHeight = 30, 14

// Swatch draws a key's sample, for a legend in HTML.
func (k Key) Swatch() string {
	return layout{swatchWidth, swatchHeight, k.draw}.svg("", `aria-hidden="true"`)
}

func (k Key) draw(p *pen) {
	whole := box{0, 0, swatchWidth, swatchHeight}
	switch {
	case k.Kind == Bars && k.Band:
		p.fill(ink{hue: k.Color.hue(), opacity: deepest}, whole)
	case k.Kind == Bars:
		p.fill(k.Color.bar(), whole)
	case k.Band:
		p.fill(k.Color.band(), whole)
	}
	switch {
	case k.Bare, k.Kind == Bars:
	case k.Kind == Points:
		p.dot(k.Color, 4, swatchWidth/2, swatchHeight/2)
	default:
		p.line(k.Color.line(), 0, swatchHeight/2, swatchWidth, swatchHeight/2)
	}
}

// Spark draws a word-sized picture of values that start from 0, over a line at
// 0. Sparks with the same low and high share a scale.
func Spark(values []float64, low, high float64) string {
	const width, height = 96, 28
	xs, ys := []float64{0}, append([]float64{0}, values...)
	for i := range values {
		xs = append(xs, float64(i+1))
	}
	v := view{box{1, 2, width - 1, height - 2}, scale{high: float64(max(1, len(values)))}, scale{low: min(low, -1), high: max(high, 1)}}
	return layout{width, height, func(p *pen) {
		p.line(ink{hue: chanceHue, width: 2}, v.area.left, v.py(0), v.area.right, v.py(0))
		p.polyline(ink{hue: palette[0], width: 3}, v, xs, ys)
	}}.svg("", `aria-hidden="true"`)
}
