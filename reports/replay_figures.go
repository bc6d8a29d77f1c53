package reports

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/analysis/replay"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/reports/internal/chart"
)

var roundAxis = chart.Axis{Label: "Round", Include: []float64{0}, Whole: true}

// mostLines is how many learners one chart holds before it turns into a tangle.
const mostLines = 4

// featured returns the learners that share a chart: all if they are few, or
// else the first, the best of the rest and the recorded opponent.
func (o overtaking) featured() []standing {
	if len(o.standings) <= mostLines {
		return o.standings
	}
	learners := o.standings[:len(o.Options.Learners)]
	best := slices.MaxFunc(learners[1:], func(a, b standing) int { return cmp.Compare(a.Edge.Value, b.Edge.Value) })
	return append([]standing{learners[0], best}, o.standings[len(learners):]...)
}

// featuredNote tells a reader when a chart leaves learners out.
func (o overtaking) featuredNote() string {
	if len(o.standings) <= mostLines {
		return ""
	}
	return " Of the other learners only the best is shown; the data have them all."
}

// manner is how the first learner played. A figure's title says it, since the
// figure may travel alone.
func (o overtaking) manner() string { return o.standings[0].manner() }

// label names a learner in a legend, with its basis if the title gives another.
func (o overtaking) label(s standing) string {
	name := strings.TrimPrefix(s.name(), "the ")
	if s.Basis != o.standings[0].Basis {
		name += " (" + s.Basis + ")"
	}
	return name
}

// curve returns one learner's column of the curves, with its band.
func (o overtaking) curve(s standing, column string, kind chart.Kind, color chart.Color) chart.Series {
	df := frame.Where(o.Curves, "learner", s.Learner)
	return estimates(df, column, chart.Series{Name: o.label(s), Kind: kind, Color: color, X: frame.Floats(df, "round")})
}

func (o overtaking) curves(column string, kind chart.Kind) (series []chart.Series) {
	shown := o.featured()
	if o.headline.Learner != o.standings[0].Learner {
		// The recorded opponent is then a mix of this learner and others, which tells less.
		shown = slices.DeleteFunc(slices.Concat([]standing{o.headline}, shown), func(s standing) bool { return s.Learner == replay.Recorded })
	}
	for i, s := range shown {
		series = append(series, o.curve(s, column, kind, chart.Color(i)))
	}
	return series
}

// firstCurve is the part of the curves that belongs to the first learner.
func (o overtaking) firstCurve() dataframe.DataFrame {
	return frame.Where(o.Curves, "learner", o.headline.Learner)
}

// atMark marks the judged round, if the sessions get near it.
func (o overtaking) atMark() []chart.Mark {
	if at := float64(o.Options.At); at <= 1.5*slices.Max(frame.Floats(o.Curves, "round")) {
		return []chart.Mark{{At: at, Label: "round " + o.at()}}
	}
	return nil
}

func (o overtaking) curveData(column string, more ...string) dataframe.DataFrame {
	return frame.Select(o.Curves, append([]string{"learner", "round", "sessions", column, column + "_low", column + "_high"}, more...)...)
}

// envelope is where random play's lead lies, 95% of the time.
func (o overtaking) envelope() chart.Series {
	first := o.firstCurve()
	chance := chart.Series{Name: "chance (95% of the time)", Color: chart.Chance, X: frame.Floats(first, "round"), High: frame.Floats(first, "lead_chance")}
	for _, reach := range chance.High {
		chance.Low = append(chance.Low, -reach)
	}
	return chance
}

// leadAxis ticks whole points only for one session: a mean of many may stay within one.
func (o overtaking) leadAxis(label string, include ...float64) chart.Axis {
	return chart.Axis{Label: label, Include: include, Whole: o.standings[0].Sessions == 1}
}

func (o overtaking) leadFigure() Figure {
	what, caption := "Mean lead", "Each line is a learner's wins less its losses, averaged over the sessions that lasted that long, with its 95% band. "
	if o.standings[0].Sessions == 1 {
		what, caption = "Lead", "Each line is a learner's wins less its losses so far. "
	}
	return Figure{
		Name: "lead", Title: "The lead, round by round, " + o.manner(), Data: o.curveData("lead", "lead_chance"),
		Caption: caption + "At any one round, random play is inside the grey envelope 95% of the time. " +
			"A line that climbs out and keeps climbing has found a pattern; a brief visit outside means little." + o.featuredNote(),
		panels: single(chart.XY{
			X: roundAxis, Y: o.leadAxis(what+" (wins less losses)", 0),
			Series: append(o.curves("lead", chart.Line), o.envelope()), XMarks: o.atMark(),
		}),
	}
}

// eachLeadFigure gives every learner a small chart of its own.
func (o overtaking) eachLeadFigure() Figure {
	f := Figure{
		Name: "lead-each", Title: "Each learner's lead, on one scale, " + o.manner(), Data: o.curveData("lead", "lead_chance"),
		Caption: "The same chart for every learner in turn: its lead with any 95% band in blue, and the envelope of chance in grey.",
	}
	y := o.leadAxis("Lead", extent(o.Curves, "lead", "lead_low", "lead_high")...)
	for _, s := range o.standings {
		lead := o.curve(s, "lead", chart.Line, 0)
		title := lead.Name
		lead.Name = ""
		f.panels = append(f.panels, panel{title, chart.XY{X: roundAxis, Y: y, Series: []chart.Series{lead, o.envelope()}, XMarks: o.atMark()}})
	}
	return f
}

// extent returns 0 and the extremes of some columns, so that panels can share a scale.
func extent(df dataframe.DataFrame, columns ...string) []float64 {
	values := []float64{0}
	for _, column := range columns {
		values = append(values, slices.DeleteFunc(frame.Floats(df, column), math.IsNaN)...)
	}
	return []float64{0, slices.Min(values), slices.Max(values)}
}

func shareAxis(label string) chart.Axis {
	return chart.Axis{Label: label, Percent: true, Include: []float64{0, 1}}
}

func (o overtaking) aheadFigure() Figure {
	first := o.firstCurve()
	chance := chart.Series{Name: "chance", Color: chart.Chance, X: frame.Floats(first, "round"), Y: frame.Floats(first, "ahead_chance")}
	return Figure{
		Name: "ahead", Title: "The share of " + o.who.plural() + " beaten, round by round, " + o.manner(), Data: o.curveData("ahead_share", "ahead_chance"),
		Caption: "A player counts as beaten at a round if the learner has more wins than losses by then. Random play beats just under half, " +
			"since some games are level (grey line, exact). A learner has overtaken chance once its 95% band stays above 50%." + o.featuredNote(),
		panels: single(chart.XY{
			X: roundAxis, Y: shareAxis("Share beaten"), Series: append(o.curves("ahead_share", chart.Line), chance), XMarks: o.atMark(),
		}),
	}
}

func (o overtaking) evidenceFigure() Figure {
	alpha, last := o.Options.Alpha, slices.Max(frame.Floats(o.Curves, "round"))
	chance := chart.Series{Name: "the most that luck gives", Color: chart.Chance, X: []float64{0, last}, Y: []float64{alpha, alpha}}
	return Figure{
		Name: "evidence", Title: "The share beaten beyond luck, round by round, " + o.manner(), Data: o.curveData("evidence_share"),
		Caption: fmt.Sprintf("Being ahead is cheap. Here a player counts only once the learner's lead is so large that a learner with no edge "+
			"would ever get there at most %s of the time, however long it played. These are Kaplan-Meier curves: a session that ends early "+
			"counts for as long as it lasted. Bands are 95%% intervals.", general.of(100*alpha)+"%") + o.featuredNote(),
		panels: single(chart.XY{
			X: roundAxis, Y: shareAxis("Share with evidence"), Series: append(o.curves("evidence_share", chart.Step), chance), XMarks: o.atMark(),
		}),
	}
}

func (o overtaking) trustFigure() Figure {
	f := Figure{
		Name: "trust", Title: "Each adviser's share of the committee's vote", Data: o.Trust,
		Caption: "The committee gives its advisers marks for good advice, and weighs their votes by those marks. " +
			"A rising line is an adviser that it has come to trust. Several sessions are averaged.",
	}
	committees := frame.GroupBy(frame.Texts(o.Trust, "learner"))
	colors := map[string]chart.Color{} // one legend serves every panel
	for _, committee := range committees {
		df := frame.Take(o.Trust, committee.Rows)
		plot := chart.XY{X: roundAxis, Y: chart.Axis{Label: "Share of the vote", Percent: true, Include: []float64{0}}}
		for _, adviser := range frame.GroupBy(frame.Texts(df, "adviser")) {
			if _, seen := colors[adviser.Key]; !seen {
				colors[adviser.Key] = chart.Color(len(colors))
			}
			own := frame.Take(df, adviser.Rows)
			plot.Series = append(plot.Series, chart.Series{Name: adviser.Key, Color: colors[adviser.Key], X: frame.Floats(own, "round"), Y: frame.Floats(own, "share")})
		}
		f.panels = append(f.panels, panel{committee.Key, plot})
	}
	return f
}

func (o overtaking) groupFigure() Figure {
	plot := chart.Rows{X: chart.Axis{Label: "Edge a round", Include: []float64{0}}, XMarks: []chart.Mark{{Label: "chance"}}}
	shown := []standing{o.standings[0]}
	if last := o.standings[len(o.standings)-1]; last.Learner == replay.Recorded && len(o.standings) > 1 {
		shown = append(shown, last)
	}
	f := Figure{
		Name: "group-edges", Title: "Edge by " + o.Options.By, Data: frame.Select(o.Groups, "group", "learner", "edge", "edge_low", "edge_high"),
		Caption: "Each dot is an edge against one group, with its 95% interval. To the right of the line, the learner wins more than it loses.",
	}
	for _, s := range shown {
		plot.X.Include = append(plot.X.Include, extent(frame.Where(o.Groups, "learner", s.Learner), "edge", "edge_low", "edge_high")...)
	}
	for i, s := range shown {
		plot.Rows = groupRows(frame.Where(o.Groups, "learner", s.Learner), "edge", chart.Color(i))
		f.panels = append(f.panels, panel{s.name() + ", " + s.manner(), plot})
	}
	return f
}
