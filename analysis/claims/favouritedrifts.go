package claims

import (
	"context"

	"github.com/rpslab/rpslab/analysis/claims/internal/habit"
)

var favouriteDrifts = claim{
	id:   "favourite-drifts",
	says: "A player's favourite move changes during a game.",
	experiment: "Each session is cut into stretches of about 50 rounds, and the stretches are tested for having different shares of the moves. " +
		"Repeating can pass for drift, so the session is compared with 199 simulated ones that stay and step from each move at its own rates, and never change.",
	rule:    commonRule,
	measure: "share of sessions that drift",
	unit:    inShare,
	basis:   onLogs,
	run: func(ctx context.Context, t *trial, f *finding) error {
		return screening{
			test: habit.Drift, needs: longVariety, plain: habit.PlainDrift, control: repeater, dubbing: "synthetic repeaters",
		}.screen(ctx, t.people, f)
	},
}
