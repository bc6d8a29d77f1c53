package reports

import (
	"fmt"
	"slices"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/datasets"
)

// Analysis reports how predictable a dataset's players are.
func Analysis(data *datasets.Dataset, res *analysis.Result) *Report {
	d := newDescription(data, res)
	r := d.who.report("How predictable are these players?", res.Notes)
	if len(data.Sessions) == 1 {
		r.Title = "How predictable is this player?"
	}
	r.Basis, r.Answer = "The recorded moves of "+d.who.String(), d.answer()
	sessions := Section{Title: "Session by session", Tables: append([]Table{d.sessionTable()}, d.largeTables()...)}
	r.Sections = append(d.sections(), sessions, methodSection(d.method()))
	return r
}

// description is an analysis's result on its way to becoming sections.
type description struct {
	*analysis.Result
	who subjects
}

func newDescription(data *datasets.Dataset, res *analysis.Result) description {
	return description{res, subjectsOf(data)}
}

func (d description) grouped() bool { return d.Options.By != "" }

func (d description) sections() []Section {
	sections := []Section{
		{Title: "What did they play?", Figures: []Figure{d.shiftFigure(), d.runFigure()}, Tables: d.moveTables()},
		{Title: "What does a move depend on?", Text: d.lagText(), Figures: []Figure{d.lagFigure(), d.transitionFigure()}, Tables: d.lagTables()},
		{Title: "How random are the moves?", Figures: d.entropyFigures(), Tables: d.entropyTables()},
	}
	if d.grouped() {
		sections = append(sections, Section{
			Title:   fmt.Sprintf("Does play differ by %s?", d.Options.By),
			Text:    []string{comparisonSummary(d.Comparisons)},
			Figures: []Figure{d.groupFigure()},
			Tables:  []Table{comparisonTable(d.Comparisons, column{name: "measure", heading: "Measure", words: measureWords})},
		})
	}
	return sections
}

var measureWords = map[string]string{
	"player_edge":               "player's edge",
	"entropy_deficit_bits":      "favouring a move, bits",
	"cond_entropy_deficit_bits": "following own move, bits",
	"reaction_bits":             "following opponent, bits",
	"stay":                      "share of repeats",
	"win_stay":                  "repeats after a win",
	"loss_stay":                 "repeats after a loss",
}

// summaryTable finishes a table of one of the summaries. With groups it has a
// row for each, and is folded away, since the figures show the whole.
func (d description) summaryTable(t Table, of func(*analysis.Summaries) dataframe.DataFrame) Table {
	t.Frame = of(&d.Overall)
	if d.grouped() {
		t.Frame, t.view = of(&d.Groups), append([]column{col("group", d.Options.By, nil)}, t.view...)
		if t.presence != dataOnly && !t.main {
			t.presence = folded
		}
	}
	return t
}

func (d description) moveTables() []Table {
	summary := Table{Name: "summary", Title: "Totals", main: true, Caption: "Wins, losses and ties are the player's.", view: []column{
		col("sessions", "Sessions", nil), col("played", "Rounds played", nil),
		col("rock", "Rock", nil), col("paper", "Paper", nil), col("scissors", "Scissors", nil),
		col("wins", "Wins", nil), col("losses", "Losses", nil), col("ties", "Ties", nil),
	}}
	tables := []Table{
		d.summaryTable(summary, func(s *analysis.Summaries) dataframe.DataFrame { return s.Summary }),
		d.summaryTable(Table{
			Name: "moves", Title: "Moves", view: []column{col("move", "Move", nil), withInterval("share", "Share (95% interval)", percent(1))},
		}, func(s *analysis.Summaries) dataframe.DataFrame { return s.Moves }),
		d.summaryTable(Table{
			Name: "shifts", Title: "Staying and shifting", presence: inTerminal,
			Caption: "Up is a change to the move that beats the last one; down, to the move that loses to it. Chance is 33.3%.",
			view: []column{
				col("after", "After", nil), col("rounds", "Rounds", nil),
				withInterval("stay", "Stay", percent(1)), withInterval("up", "Up", percent(1)), withInterval("down", "Down", percent(1)),
			},
		}, func(s *analysis.Summaries) dataframe.DataFrame { return s.Shifts }),
		d.summaryTable(Table{
			Name: "runs", Title: "Runs of one move", presence: inTerminal,
			view: []column{col("length", "Length", nil), col("runs", "Runs", nil), withInterval("share", "Share", percent(1)), col("chance_share", "By chance", percent(1))},
		}, func(s *analysis.Summaries) dataframe.DataFrame { return s.Runs }),
	}
	if d.grouped() {
		tables = append(tables, Table{Name: "overall", Frame: d.Overall.Summary, presence: dataOnly})
	}
	return tables
}

func (d description) lagTables() []Table {
	return []Table{d.summaryTable(Table{
		Name: "lags", Title: "Lagged correlation", presence: inTerminal,
		Caption: "Cramér's V runs from 0 (unrelated) to 1 (determined); its excess is over what chance gives at that length. " +
			"A plain table can echo the player's own last move, so a habit is counted only if it is significant given that move. " +
			"Shares are of sessions, after Holm's correction within each.",
		view: []column{
			col("source", "Source", nil), col("lag", "Lag", nil), col("cramers_v", "V", fixed(3)), withInterval("excess_v", "Excess V", signed(3)),
			col("significant_share", "Plain table significant", percent(0)), col("habit_share", "Habit", percent(0)),
		},
	}, func(s *analysis.Summaries) dataframe.DataFrame { return s.Lags }), {
		Name: "transitions", Frame: d.Transitions, presence: dataOnly,
	}}
}

func (d description) entropyTables() []Table {
	return []Table{d.summaryTable(Table{
		Name: "entropy", Title: "Entropy, in bits", presence: inTerminal,
		Caption: "The uncertainty of a move, given as many earlier moves as the order. The deficit is what chance gives at this length, less what was seen.",
		view: []column{
			col("order", "Order", nil), withInterval("entropy_bits", "Entropy", fixed(3)),
			col("baseline_bits", "By chance", fixed(3)), withInterval("deficit_bits", "Deficit", signed(3)),
		},
	}, func(s *analysis.Summaries) dataframe.DataFrame { return s.Entropy }),
		d.summaryTable(Table{Name: "timeline", presence: dataOnly}, func(s *analysis.Summaries) dataframe.DataFrame { return s.Timeline }),
	}
}

// listsUpTo is the most sessions that a terminal lists without being asked.
const listsUpTo = 12

func (d description) sessionTable() Table {
	t := Table{
		Name: "sessions", Frame: d.Sessions,
		Caption: "Entropy is in bits, and 1.585 at most. A habit is named only if it is significant after Holm's correction.",
		view: []column{
			col("session", "Session", nil), col("played", "Rounds", nil), col("entropy_bits", "Entropy", fixed(3)),
			col("cond_entropy_bits", "Given last move", fixed(3)), col("habit", "Strongest habit", nil),
		},
	}
	if d.grouped() {
		t.view = slices.Insert(t.view, 1, col("group", d.Options.By, nil))
	}
	if d.Sessions.Nrow() > listsUpTo || d.Sessions.Nrow() == 1 {
		t.presence = onPage
	}
	return t
}

func (d description) largeTables() []Table {
	if !d.Options.Details {
		return nil
	}
	return []Table{
		{Name: "session_lags", Frame: d.SessionLags, presence: dataOnly},
		{Name: "session_entropy", Frame: d.SessionEntropy, presence: dataOnly},
	}
}
