package chart

// Legend lists the given keys.
func (c Rows) Legend() []Key { return c.Keys }

func (c Rows) layout(width int) layout {
	var (
		w      = float64(width)
		values []float64
		labels []string
	)
	for _, r := range c.Rows {
		values, labels = append(values, r.Value, r.Low, r.High), append(labels, r.Label)
	}
	// Labels stand beside their rows if they leave room enough, or else over them.
	left, pitch := widestOf(labels)+2*gap, 24.0
	over := left > 0.48*w
	if over {
		left, pitch = 0, 38
	}
	x := newXAxis(c.X, values, c.XMarks, left, w)
	v := view{area: box{x.left, x.above(), x.right, x.above() + pitch*float64(len(c.Rows)) + gap}, x: x.scale}

	return layout{w, v.area.bottom + x.below(), func(p *pen) {
		for _, tick := range x.ticks {
			p.line(gridInk, v.px(tick), v.area.top, v.px(tick), v.area.bottom)
		}
		x.draw(p, v)
		x.drawMarks(p, v)
		for i, r := range c.Rows {
			y := v.area.top + pitch*float64(i+1) - 10
			l := label{text: r.Label, x: x.left - 2*gap + 2, y: y, anchor: end}
			if over {
				l = label{text: shorten(r.Label, w-6), x: 2, y: y - 14}
				p.fill(ink{hue: paper}, box{0, l.y - 7, fontSize*ems(l.text) + 4, l.y + 7})
			}
			p.write(l)
			p.line(gridInk, v.area.left, y, v.area.right, y)
			if finite(r.Low) && finite(r.High) {
				p.line(ink{hue: r.Color.hue(), width: 4}, v.px(r.Low), y, v.px(r.High), y)
			}
			if finite(r.Value) {
				p.dot(r.Color, 4, v.px(r.Value), y)
			}
		}
	}}
}
