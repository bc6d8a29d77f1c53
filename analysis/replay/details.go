package replay

import (
	"math"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
)

func (t *trial) sessionFrame() dataframe.DataFrame {
	type row struct {
		Learner    string  `frame:"learner"`
		Session    string  `frame:"session"`
		Rounds     int     `frame:"rounds"`
		Wins       int     `frame:"wins"`
		Losses     int     `frame:"losses"`
		Ties       int     `frame:"ties"`
		Net        int     `frame:"net"`
		NetAt      float64 `frame:"net_at,int"`
		Lead       float64 `frame:"lead_round,int"`
		Evidence   float64 `frame:"evidence_round,int"`
		Bits       float64 `frame:"bits"`
		Exploiting string  `frame:"exploiting"`
	}
	rows := make([]row, 0, len(t.entrants)*len(t.sessions))
	for _, e := range t.entrants {
		for _, session := range e.playing(t.everyone).Sessions {
			g, netAt := &e.games[session], math.NaN()
			if g.rounds >= t.At {
				netAt = float64(g.netAt)
			}
			rows = append(rows, row{
				e.name, t.sessions[session].ID, g.rounds, g.wins, g.losses, g.rounds - g.wins - g.losses, g.net(), netAt,
				frame.Positive(g.leadRound), frame.Positive(g.evidenceRound), g.logLoss / float64(g.rounds), g.exploiting,
			})
		}
	}
	return frame.Of(rows)
}

func (t *trial) roundFrame() dataframe.DataFrame {
	type row struct {
		Learner     string `frame:"learner"`
		Session     string `frame:"session"`
		Round       int    `frame:"round"` // counting played rounds, as every measure does
		PlayerMove  string `frame:"player_move"`
		LearnerMove string `frame:"learner_move"`
		Net         int    `frame:"net"` // so far
		Payoff      int    `frame:"payoff"`
		LogRound    int    `frame:"log_round"`
	}
	var rows []row
	for _, e := range t.entrants {
		for session, s := range t.sessions {
			played, net := 0, 0
			for _, r := range s.Rounds {
				if r.Player == rps.None || e.name == Recorded && r.Opponent == rps.None {
					continue
				}
				x := int(e.games[session].payoffs[played])
				played, net = played+1, net+x
				move := rps.MoveAt(r.Player.Index() + x) // the payoff and the player's move fix the learner's
				rows = append(rows, row{e.name, s.ID, played, r.Player.String(), move.String(), net, x, int(r.Number)})
			}
		}
	}
	return frame.Of(rows)
}
