package claims

import (
	"context"
	"math"
	"strings"

	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/learner/poker"
)

var pokerRanking = claim{
	id:   "poker-ranking",
	says: "Among four learning poker programs, AEO won and SBI did badly.",
	experiment: "Reconstructions of AEO, SBI, BP and AAL play a round robin of Leduc poker: 2,000 deals a match, each played from both seats, repeated with 30 seeds. " +
		"The book gives each program one sentence, so this tries our reading of them and cannot confirm or refute the 1978 result.",
	rule: "Holds, for the reconstructions, if the intervals of AEO's lead over each of the others lie above 0 and that of SBI's winnings below 0. " +
		"Fails if one of AEO's lies below 0, or SBI's above.",
	measure: "lead of AEO over the best of the others",
	unit:    inChips,
	basis:   onSimulation,
	run: func(ctx context.Context, _ *trial, f *finding) error {
		result, err := poker.Run(ctx, poker.Options{Players: []string{"aeo", "sbi", "bp", "aal"}, Hands: 2000, Seeds: 30, Seed: f.seed})
		if err != nil {
			return err
		}
		var order []string
		sbi := stats.Point(math.NaN())
		for _, p := range frame.Rows[struct {
			Player   string         `frame:"player"`
			Winnings stats.Estimate `frame:"winnings"`
		}](result.Players) {
			order = append(order, strings.ToUpper(p.Player))
			if f.show("winnings", strings.ToUpper(p.Player), p.Winnings); p.Player == "sbi" {
				sbi = p.Winnings
			}
		}
		var aeo standings
		for _, d := range frame.Rows[struct {
			Other string         `frame:"other"`
			Lead  stats.Estimate `frame:"difference"`
		}](frame.Where(result.Differences, "player", "aeo")) {
			if aeo.add(strings.ToUpper(d.Other), d.Lead); !(d.Lead.Value > f.estimate.Value) {
				f.estimate = d.Lead
			}
		}
		verdict := inconclusive
		if aeo.allAhead() && sbi.High < 0 {
			verdict = holds
		} else if len(aeo.behind) > 0 || sbi.Low > 0 {
			verdict = fails
		}
		f.decide(verdict, "The reconstructions finish in the order %s. AEO %s. This is no test of the programs of 1978.", text.List(order, "and"), aeo)
		return nil
	},
}
