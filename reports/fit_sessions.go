package reports

import (
	"fmt"
	"slices"
)

// fewFitted is the most sessions whose details are printed in a terminal.
const fewFitted = 5

func (v fitView) sessionSection() Section {
	sessions := Table{
		Name: "sessions", Frame: v.Sessions, main: true,
		view: []column{
			col("session", "session", nil), col("rounds", "rounds scored", nil), col("best_model", "best model", nil),
			col("probability", "probability", percent(0)), col("runner_up", "runner-up", nil), col("held_out_bits", "held-out bits", fixed(3)),
		},
		Caption: "Probability is among the models tried. Held-out bits are for the model that the first two thirds of the session would choose.",
	}
	if len(v.fitted) < v.summary.Sessions || slices.ContainsFunc(v.fitted, func(s fitSession) bool { return s.Status != "ok" }) {
		sessions.view = append(sessions.view, col("status", "status", nil))
	}
	parameters := Table{
		Name: "parameters", Title: "Parameters of the best model", Frame: v.Parameters,
		view: []column{
			col("session", "session", nil), col("model", "model", nil), col("parameter", "parameter", nil),
			withInterval("estimate", "estimate (95% interval)", fixed(2)),
		},
		Caption: "Up is the move that beats one's last, and down the one that loses to it. The command rpslab list explains every parameter.",
	}
	fits := Table{
		Name: "fits", Title: "Every model", Frame: v.Fits, presence: dataOnly,
		view: []column{
			col("model", "model", nil), col("free_parameters", "parameters", nil), col("log_likelihood", "log-likelihood", fixed(1)),
			col("bic", "BIC", fixed(1)), col("probability", "probability", percent(0)), col("held_out_bits", "held-out bits", fixed(3)), col("status", "status", nil),
		},
	}

	s := Section{Title: "The best model of each session"}
	if len(v.fitted) == 1 {
		fits.presence, s.Figures = everywhere, []Figure{v.probabilityFigure()}
	}
	if v.Parameters.Nrow() == 0 {
		parameters.presence = dataOnly
	}
	shown := v.fitted
	if len(v.fitted) > fewFitted {
		sessions.presence, parameters.presence, shown = onPage, dataOnly, v.fitted[:1]
		s.Text = []string{"The table sessions gives each fit as a spec, and the table parameters gives its intervals (--table NAME). " +
			fmt.Sprintf("To simulate a player like that of session %s:", shown[0].ID)}
	} else if len(shown) > 0 {
		s.Text = []string{"Each fit is a synthetic player. To simulate it:"}
	}
	for _, fit := range shown {
		s.commands = append(s.commands, fmt.Sprintf("rpslab simulate --player %q -o synthetic.csv", fit.Spec))
	}
	s.Tables = []Table{sessions, parameters, fits}
	if v.Options.AllParameters {
		s.Tables = append(s.Tables, Table{Name: "all_parameters", Frame: v.AllParameters, presence: dataOnly})
	}
	return s
}
