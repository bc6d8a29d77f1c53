package recorder

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/analysis/replay"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/seed"
	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/learner"
)

// shortGame is the length below which finding nothing says little.
const shortGame = 100

// A standing is a row of replay's sessions table, from the learner's side.
type standing struct {
	Wins     int     `frame:"wins"`
	Losses   int     `frame:"losses"`
	Ties     int     `frame:"ties"`
	Lead     float64 `frame:"lead_round,int"`
	Evidence float64 `frame:"evidence_round,int"`
}

// Debrief tells the person, in a few plain paragraphs, whether the learner
// overtook chance and what their strongest habit was. The learner is called
// who. A blind game had none, so spec is replayed on it. The figures are those
// that replay and analyze give for the log.
func Debrief(ctx context.Context, g *Game, spec learner.Spec, who string) ([]string, error) {
	data := &datasets.Dataset{Sessions: []rps.Session{{ID: g.Plan.ID, Rounds: g.Rounds}}}
	described, err := analysis.Analyze(ctx, data, analysis.Options{Seed: seed.Default})
	if err != nil {
		return nil, err
	}
	habit := habitWords(frame.Column(described.Sessions, "habit").Elem(0).String(), len(g.Rounds))

	if g.Plan.Blind() {
		theirs, err := stand(ctx, g.Plan.ID, g.Rounds, spec)
		if err != nil {
			return nil, err
		}
		return []string{fmt.Sprintf("You made %s, with no opponent. In a replay of them, and not in live play, %s won %s, lost %s and tied %s.",
			text.Count(len(g.Rounds), "move"), who, text.Int(theirs.Wins), text.Int(theirs.Losses), text.Int(theirs.Ties)),
			chanceWords(theirs, "In that replay, "+who, false), habit}, nil
	}

	swapped := make([]rps.Round, len(g.Rounds))
	for i, r := range g.Rounds {
		swapped[i] = rps.Round{Number: r.Number, Player: r.Opponent, Opponent: r.Player}
	}
	theirs, err := stand(ctx, g.Plan.ID, g.Rounds)
	if err != nil {
		return nil, err
	}
	yours, err := stand(ctx, g.Plan.ID, swapped)
	if err != nil {
		return nil, err
	}
	result := fmt.Sprintf("In %s of live play against %s, you won %s, lost %s and tied %s.",
		text.Count(len(g.Rounds), "round"), who, text.Int(g.Score.Wins), text.Int(g.Score.Losses), text.Int(g.Score.Ties))
	if g.Plan.Stakes != "" {
		result += fmt.Sprintf(" In points that is %s to its %s; what follows counts every round alike.", g.Points(g.Score.You), g.Points(g.Score.Computer))
	}
	return []string{result, chanceWords(theirs, "The computer", !math.IsNaN(yours.Evidence)), habit}, nil
}

// stand scores a learner in replay or, given none, the opponent who played.
func stand(ctx context.Context, id string, rounds []rps.Round, replayed ...learner.Spec) (standing, error) {
	data := &datasets.Dataset{Sessions: []rps.Session{{ID: id, Rounds: rounds}}}
	res, err := replay.Run(ctx, data, replay.Options{Learners: replayed, Seed: seed.Default, Sessions: true})
	if err != nil {
		return standing{}, err
	}
	return frame.Rows[standing](res.Sessions)[0], nil
}

// chanceWords never lets being ahead pass for evidence.
func chanceWords(s standing, subject string, outplayed bool) string {
	net := s.Wins - s.Losses
	switch {
	case !math.IsNaN(s.Evidence):
		words := fmt.Sprintf("%s overtook chance at round %s: luck alone builds a lead that clear in at most 1 game in 20.", subject, text.Int(int(s.Evidence)))
		if net <= 0 {
			return words + " By the end it had lost that lead."
		}
		return words + fmt.Sprintf(" It was ahead from round %s to the end.", text.Int(int(s.Lead)))
	case net > 0:
		return fmt.Sprintf("%s did not overtake chance. It was ahead from round %s and ended %s up, but luck alone can give a lead like that.",
			subject, text.Int(int(s.Lead)), text.Int(net))
	case net == 0:
		return subject + " did not overtake chance: the game ended level."
	case outplayed:
		return fmt.Sprintf("%s did not overtake chance, but you did. You ended %s up, after a lead that luck alone builds in at most 1 game in 20.", subject, text.Int(-net))
	}
	return fmt.Sprintf("%s did not overtake chance: it ended %s down.", subject, text.Int(-net))
}

func habitWords(habit string, played int) string {
	switch {
	case habit != "":
		return "Your strongest habit: " + strings.NewReplacer("one's own", "your own", "the opponent's", "the computer's").Replace(habit) + "."
	case played < shortGame:
		return "No habit stands out, but a game this short shows only a blatant one. Try a few hundred rounds."
	}
	return "No habit stands out. That does not prove that your moves were random: a faint habit takes longer to show."
}
