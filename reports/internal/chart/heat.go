package chart

import (
	"math"
	"strings"
)

// Legend words the two hues, with the value at which each is deepest.
func (c Heat) Legend() (keys []Key) {
	for i, name := range []string{c.Above, c.Below} {
		if name != "" {
			extreme := c.Base + float64(1-2*i)*c.span()
			keys = append(keys, Key{Name: name + " (deepest at " + c.Format(extreme) + ")", Kind: Bars, Color: Color(i), Band: true, Bare: true})
		}
	}
	return keys
}

func (c Heat) span() float64 {
	span := c.Span
	for _, row := range c.Values {
		for _, v := range row {
			if c.Span == 0 && finite(v) {
				span = max(span, math.Abs(v-c.Base))
			}
		}
	}
	return span
}

func (c Heat) layout(width int) layout {
	const (
		narrowest = lineHeight // a cell must hold its column's label on end
		widest    = 110
	)
	w, columns, rows := float64(width), float64(max(1, len(c.Columns))), float64(len(c.Rows))
	cellHeight := 34.0
	if rows > 12 {
		cellHeight = 20
	}
	yTitle := wrap(c.YLabel, max(rows*cellHeight, 110))
	rowRoom := min(widestOf(c.Rows), 0.36*w)
	left := heightOf(yTitle) + 4 + rowRoom + gap
	cellWidth := min(widest, max(narrowest, (w-left-2)/columns))
	if columns <= 3 { // so that several small tables fit side by side
		cellWidth = min(cellWidth, max(52, widestOf(c.Columns)+2))
	}
	w = math.Ceil(left + columns*cellWidth + 2)

	heads, onEnd, headHeight := c.headings(cellWidth)
	xTitle := wrap(c.XLabel, min(w, columns*cellWidth+4))
	top := max(2, (widestOf(yTitle)-rows*cellHeight)/2)
	bottom := top + rows*cellHeight
	span := c.span()

	return layout{w, max(bottom+top, bottom+4+headHeight+2+heightOf(xTitle)+2), func(p *pen) {
		p.writeLines(yTitle, label{x: lineHeight / 2, y: (top + bottom) / 2, anchor: middle, upward: true})
		p.writeLines(xTitle, label{x: left + columns*cellWidth/2, y: bottom + 4 + headHeight + 2 + lineHeight/2, anchor: middle})
		for j, lines := range heads {
			l := label{x: left + (float64(j)+0.5)*cellWidth, y: bottom + 4 + lineHeight/2, anchor: middle, muted: true}
			if onEnd {
				l.y, l.anchor, l.upward = bottom+4, end, true
			}
			p.writeLines(lines, l)
		}
		for i, name := range c.Rows {
			y := top + float64(i)*cellHeight
			p.write(label{text: shorten(name, rowRoom), x: left - gap, y: y + cellHeight/2, anchor: end, muted: true})
			for j := range c.Columns {
				x := left + float64(j)*cellWidth
				c.drawCell(p, box{x + 0.5, y + 0.5, x + cellWidth - 0.5, y + cellHeight - 0.5}, valueAt(c.Values[i], j), span)
			}
		}
	}}
}

// headings wraps the column labels, or stands them all on end if a word is
// too wide for its column.
func (c Heat) headings(cellWidth float64) (heads [][]string, onEnd bool, height float64) {
	for _, name := range c.Columns {
		onEnd = onEnd || widestOf(strings.Fields(name)) > cellWidth
	}
	for _, name := range c.Columns {
		lines := wrap(name, cellWidth)
		if onEnd {
			lines = []string{shorten(name, 150)}
			height = max(height, widestOf(lines))
		}
		heads, height = append(heads, lines), max(height, heightOf(lines))
	}
	return heads, onEnd, height
}

func (c Heat) drawCell(p *pen, b box, value, span float64) {
	words, shade := "–", ink{hue: gridHue, opacity: 6}
	if finite(value) {
		words = c.Format(value)
		if depth := math.Round(deepest * min(1, math.Abs(value-c.Base)/span)); depth >= 1 {
			shade = ink{hue: palette[0], opacity: int(depth)}
			if value < c.Base {
				shade.hue = palette[1]
			}
		}
	}
	p.fill(shade, b)
	if textWidth(words) <= b.right-b.left {
		p.write(label{text: words, x: (b.left + b.right) / 2, y: (b.top + b.bottom) / 2, anchor: middle, muted: !finite(value)})
	}
}
