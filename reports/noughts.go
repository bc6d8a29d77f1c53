package reports

import (
	"fmt"
	"strings"

	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/learner/noughts"
)

const noughtsRule = "The totals player has the crosses and never looks ahead. It scores each free square by the lines through it: " +
	"1,000 for a total of 8, 100 for 2, 10 for 4 or 1, and 1 for 0. It takes the top score, and breaks ties at random."

type noughtsMistake struct {
	Board     string `frame:"board"`
	Variants  int    `frame:"variants"`
	Reachable bool   `frame:"reachable"`
	Moves     string `frame:"moves"`
	Outcome   string `frame:"outcome"`
	Wrong     string `frame:"wrong"`
	Right     string `frame:"right"`
}

// Noughts reports how the totals player does over the whole game tree.
func Noughts(r *noughts.Result) *Report {
	return &Report{
		Title:  "Noughts and crosses by line totals",
		Basis:  "Exact, over the whole game tree",
		Answer: noughtsAnswer(r),
		Sections: []Section{
			noughtsTotals(), noughtsRecord(r), noughtsMistakes(r), noughtsTree(r),
			{Title: "Play against it", commands: []string{"rpslab noughts --play"}},
		},
	}
}

func noughtsAnswer(r *noughts.Result) []string {
	chance := func(opponent, going, result string) string {
		return percent(1).of(frame.Floats(frame.Where(frame.Where(r.Record, "opponent", opponent), "going", going), result)[0])
	}
	return []string{
		fmt.Sprintf("A player who only adds up lines beats random play in %s of games going first, and %s going second.",
			chance("random", "first", "win"), chance("random", "second", "win")),
		fmt.Sprintf("To perfect play it loses %s going first and %s going second, or %s to an opponent who steers for its weak spot.",
			chance("perfect", "first", "loss"), chance("perfect", "second", "loss"), chance("trapping", "second", "loss")),
		"These chances are exact: they come from the whole game tree.",
	}
}

func noughtsTotals() Section {
	return Section{
		Title:   "What a total means",
		Text:    []string{"Count a nought as 1 and a cross as 4, and add up each row, column and diagonal.", noughtsRule},
		Figures: []Figure{noughtsMixesFigure(2, 3, noughts.CrossValue)},
		Tables: []Table{{
			Name: "totals", Frame: noughts.Mixes(noughts.CrossValue),
			view: []column{col("total", "total", nil), col("marks", "marks", nil), col("meaning", "meaning", nil)},
		}},
	}
}

func noughtsRecord(r *noughts.Result) Section {
	return Section{
		Title:   "The totals player's record",
		Figures: []Figure{noughtsRecordFigure(r)},
		Tables: []Table{{
			Name: "record", Frame: r.Record, main: true,
			Caption: "Random takes any free square. Perfect takes any move that keeps the best result it can force. " +
				"Trapping takes the perfect moves that most often make the totals player lose. " +
				"Distinct games are not equally likely, so their shares differ from the chances.",
			view: []column{
				col("opponent", "against", nil), col("going", "going", nil),
				col("win", "wins", percent(1)), col("draw", "draws", percent(1)), col("loss", "loses", percent(1)),
				col("games", "distinct games", nil), col("won", "won", nil), col("drawn", "drawn", nil), col("lost", "lost", nil),
			},
		}},
	}
}

func noughtsMistakes(r *noughts.Result) Section {
	mistakes := frame.Rows[noughtsMistake](r.Mistakes)
	s, losing := Section{Title: "Where totals alone lose"}, []int{}
	for i, m := range mistakes {
		if m.Outcome != "loss" {
			continue
		}
		losing = append(losing, i)
		if m.Reachable {
			s.Text = append(s.Text, fmt.Sprintf("After %s (squares are 1 to 9, row by row), the totals point to square %s, which loses; %s would not.",
				m.Moves, noughtsEither(m.Wrong), noughtsEither(m.Right)))
			s.commands = append(s.commands, "rpslab noughts "+m.Board)
		}
	}
	s.Figures = []Figure{noughtsMistakesFigure(frame.Take(r.Mistakes, losing))}
	s.Tables = []Table{{
		Name: "mistakes", Frame: r.Mistakes, shown: losing,
		Caption: "Crosses are to move. A board stands for all its rotations and reflections. " +
			"On " + text.Count(len(mistakes)-len(losing), "more board") + " the totals let a win slip to a draw: see --table mistakes.",
		view: []column{
			col("board", "board", nil), col("variants", "variants", nil), col("reachable", "met in its own games", nil),
			col("wrong", "losing choice", nil), col("chance", "chance of that", percent(0)),
			col("right", "best squares", nil), col("value", "which give", nil),
		},
	}}
	return s
}

// noughtsEither words a list of squares: "2, 4 or 6".
func noughtsEither(squares string) string { return text.List(strings.Fields(squares), "or") }

func noughtsTree(r *noughts.Result) Section {
	return Section{Title: "The game tree", Tables: []Table{{
		Name: "tree", Frame: r.Tree,
		Caption: "Counted with one given side beginning. The positions include the empty board.",
		view: []column{
			col("games", "games", nil), col("first_wins", "first player wins", nil), col("second_wins", "second player wins", nil),
			col("draws", "draws", nil), col("positions", "positions", nil),
		},
	}}}
}
