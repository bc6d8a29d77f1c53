package reports

import (
	"fmt"
	"slices"
)

// fewFitted is the most sessions whose details are printed in a terminal.
const fewFitted = 5

// modelChance writes a model's probability, which is never quite 0 or 1.
var modelChance format = func(p float64) string { return percent(0)(min(max(p, 0.001), 0.999)) }

func (v fitView) sessionSection() Section {
	sessions := Table{
		Name: "sessions", Frame: v.Sessions, main: true,
		view: []column{
			col("session", "Session", nil), col("rounds", "Rounds scored", nil), col("best_model", "Best model", nil),
			col("probability", "Probability", modelChance), col("runner_up", "Runner-up", nil), col("held_out_bits", "Held-out bits", fixed(3)),
		},
		Caption: "Probability is among the models tried. Held-out bits are for the model that the first two thirds of the session would choose.",
	}
	if len(v.fitted) < v.summary.Sessions || slices.ContainsFunc(v.fitted, func(s fitSession) bool { return s.Status != "ok" }) {
		sessions.view = append(sessions.view, col("status", "Status", nil))
	}
	parameters := Table{
		Name: "parameters", Title: "Parameters of the best model", Frame: v.Parameters,
		view: []column{
			col("session", "Session", nil), col("model", "Model", nil), col("parameter", "Parameter", nil),
			withInterval("estimate", "Estimate", fixed(2)),
		},
		Caption: "Up is the move that beats one's last, and down the one that loses to it. The command rpslab list explains every parameter.",
	}
	fits := Table{
		Name: "fits", Title: "Every model", Frame: v.Fits, presence: dataOnly,
		view: []column{
			col("model", "Model", nil), col("free_parameters", "Parameters", nil), col("log_likelihood", "Log-likelihood", fixed(1)),
			col("bic", "BIC", fixed(1)), col("probability", "Probability", modelChance), col("held_out_bits", "Held-out bits", fixed(3)), col("status", "Status", nil),
		},
	}

	s := Section{Title: "The best model of each session"}
	if len(v.fitted) == 1 {
		fits.presence, s.Figures = everywhere, []Figure{v.probabilityFigure()}
	}
	if v.summary.Sessions > fewFitted {
		sessions.presence, parameters.presence = onPage, folded
	}
	if v.Parameters.Nrow() == 0 {
		parameters.presence = dataOnly
	}
	s.Tables = []Table{sessions, parameters, fits}
	if v.Options.AllParameters {
		s.Tables = append(s.Tables, Table{Name: "all_parameters", Frame: v.AllParameters, presence: dataOnly})
	}
	return s
}

func (v fitView) simulateSection() Section {
	s, shown := Section{Title: "Simulate a fitted player", minor: true}, v.fitted
	s.Text = []string{"Each fit is a synthetic player, which can face any learner:"}
	if len(shown) > fewFitted {
		shown = shown[:1]
		s.Text = []string{fmt.Sprintf("Each fit is a synthetic player. The table sessions has every spec, and the table parameters its intervals. For session %s:", shown[0].ID)}
	}
	for i, fit := range shown {
		s.commands = append(s.commands, fmt.Sprintf("rpslab simulate --player %q -o fitted-%d.csv", fit.Spec, i+1))
	}
	return s
}
