package reports

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/reports/internal/chart"
)

// claimEvidence is one claim's rows of the table "evidence".
type claimEvidence struct {
	claim string
	Frame dataframe.DataFrame
}

func (t bookTrial) evidence(claim string) claimEvidence {
	return claimEvidence{claim, frame.Where(t.Evidence, "claim", claim)}
}

type evidencePoint struct {
	Series   string         `frame:"series"`
	X        float64        `frame:"x"`
	Estimate stats.Estimate `frame:"estimate"`
}

func (e claimEvidence) points(measure string) []evidencePoint {
	return frame.Rows[evidencePoint](frame.Where(e.Frame, "measure", measure))
}

// An exhibit says how to draw some of a claim's evidence.
type exhibit struct {
	name           string // added to the claim's to name the figure
	title, caption string
	// measure is the one to draw. One that ends in a space stands for all that
	// begin so, and each gets a panel.
	measure string
	plot    func([]evidencePoint) chart.Plot
}

func (e claimEvidence) figures() (figures []Figure) {
	for _, x := range exhibits[e.claim] {
		figures = append(figures, e.draw(x)...)
	}
	return figures
}

// draw returns no figure if there is no number to show.
func (e claimEvidence) draw(x exhibit) []Figure {
	f := Figure{Name: strings.TrimSuffix(e.claim+"-"+x.name, "-"), Title: x.title, Caption: x.caption}
	var rows []int
	for _, g := range frame.GroupBy(frame.Texts(e.Frame, "measure")) {
		several := strings.HasSuffix(x.measure, " ") && strings.HasPrefix(g.Key, x.measure)
		if !several && g.Key != x.measure {
			continue
		}
		points := slices.DeleteFunc(e.points(g.Key), func(p evidencePoint) bool { return math.IsNaN(p.Estimate.Value) })
		if len(points) == 0 {
			continue
		}
		p := panel{plot: x.plot(points)}
		if several {
			p.title = strings.ToUpper(g.Key[:1]) + g.Key[1:]
		}
		f.panels, rows = append(f.panels, p), append(rows, g.Rows...)
	}
	if rows == nil {
		return nil
	}
	f.Data = frame.Take(e.Frame, rows)
	return []Figure{f}
}

// asRows draws an estimate a row. Those whose names hold the key's word take
// its second colour.
func asRows(x chart.Axis, mark chart.Mark, key ...string) func([]evidencePoint) chart.Plot {
	return func(points []evidencePoint) chart.Plot {
		plot := chart.Rows{X: x, XMarks: []chart.Mark{mark}}
		plot.X.Include = append(slices.Clone(x.Include), mark.At)
		for _, p := range points {
			row := chart.Row{Label: p.Series, Value: p.Estimate.Value, Low: p.Estimate.Low, High: p.Estimate.High}
			if key != nil && strings.Contains(p.Series, key[0]) {
				row.Color = 1
			}
			plot.Rows = append(plot.Rows, row)
		}
		return plot
	}
}

// asCurves draws a series for each name. One called "chance" is grey.
func asCurves(kind chart.Kind, frameOf chart.XY) func([]evidencePoint) chart.Plot {
	return func(points []evidencePoint) chart.Plot {
		plot := frameOf
		for i, p := range points {
			if i == 0 || p.Series != points[i-1].Series {
				s := chart.Series{Name: p.Series, Kind: kind, Color: chart.Color(len(plot.Series))}
				if p.Series == "chance" {
					s.Color = chart.Chance
				}
				plot.Series = append(plot.Series, s)
			}
			s := &plot.Series[len(plot.Series)-1]
			s.X, s.Y = append(s.X, p.X), append(s.Y, p.Estimate.Value)
			if !math.IsNaN(p.Estimate.Low) || s.Low != nil {
				pad := slices.Repeat([]float64{math.NaN()}, len(s.X)-1-len(s.Low))
				s.Low, s.High = append(append(s.Low, pad...), p.Estimate.Low), append(append(s.High, pad...), p.Estimate.High)
			}
		}
		if len(plot.Series) == 1 {
			plot.Series[0].Name = ""
		}
		return plot
	}
}
