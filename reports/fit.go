package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
)

type fitSummary struct {
	Sessions  int            `frame:"sessions"`
	Fitted    int            `frame:"fitted"`
	People    int            `frame:"people"`
	Synthetic int            `frame:"synthetic"`
	Clear     int            `frame:"clear"`
	HeldOut   stats.Estimate `frame:"held_out_bits"`
}

type fitModel struct {
	Name     string         `frame:"model"`
	Meaning  string         `frame:"meaning"`
	Sessions int            `frame:"sessions"`
	Best     int            `frame:"best"`
	Share    stats.Estimate `frame:"share"`
	HeldOut  stats.Estimate `frame:"held_out_bits"`
}

type fitSession struct {
	ID          string  `frame:"session"`
	Best        string  `frame:"best_model"`
	Probability float64 `frame:"probability"`
	Certainty   string  `frame:"certainty"`
	RunnerUp    string  `frame:"runner_up"`
	Status      string  `frame:"status"`
	Spec        string  `frame:"spec"`
}

// A fitView is a FitResult, read back into rows.
type fitView struct {
	*analysis.FitResult
	summary fitSummary
	models  []fitModel
	fitted  []fitSession
}

// Fit says which model explains each of a dataset's players, and gives the mix
// of types among them.
func Fit(data *datasets.Dataset, res *analysis.FitResult) *Report {
	v := fitView{
		FitResult: res, summary: frame.Rows[fitSummary](res.Summary)[0], models: frame.Rows[fitModel](res.Models),
		fitted: slices.DeleteFunc(frame.Rows[fitSession](res.Sessions), func(s fitSession) bool { return s.Best == "" }),
	}
	r := &Report{
		Title:      "Which rule explains each player?",
		Basis:      "Models fitted to " + v.whose(),
		Answer:     v.answer(),
		Sections:   []Section{v.mixSection()},
		Notes:      slices.Concat(data.Notes, res.Notes),
		Provenance: Provenance{Inputs: data.Sources},
	}
	if res.Options.By != "" {
		r.Sections = append(r.Sections, v.groupSection())
	}
	r.Sections = append(r.Sections, v.sessionSection(), v.methodSection())
	return r
}

func (v fitView) whose() string {
	switch s := v.summary; s.Synthetic {
	case 0:
		return text.Count(s.Sessions, "recorded session")
	case s.Sessions:
		return text.Count(s.Sessions, "simulated session") + " of synthetic play"
	default:
		return fmt.Sprintf("%s (%s of them synthetic)", text.Count(s.Sessions, "session"), text.Int(s.Synthetic))
	}
}

// commonestFirst orders the models that could be fitted by how many sessions
// they explain best.
func (v fitView) commonestFirst() []int {
	order := []int{}
	for i, m := range v.models {
		if m.Sessions > 0 {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return v.models[b].Best - v.models[a].Best })
	return order
}

func (v fitView) answer() []string {
	if len(v.fitted) == 0 {
		why := "too few rounds"
		if slices.Contains(frame.Texts(v.Sessions, "status"), "no model applies") {
			why = "the models named do not apply there"
		}
		return []string{fmt.Sprintf("No model could be fitted to the %s: %s.", v.whose(), why)}
	}
	order := v.commonestFirst()
	top, among := v.models[order[0]], "In "+v.whose()
	if len(v.fitted) < v.summary.Sessions {
		among += fmt.Sprintf(", %s of them fitted", text.Int(len(v.fitted)))
	}
	prediction := fmt.Sprintf("On rounds held out from fitting, the log-loss in bits is %s; random play gives 1.585.",
		fixed(3).estimate(v.summary.HeldOut))
	switch s := v.fitted[0]; {
	case len(order) == 1:
		return []string{fmt.Sprintf("%s, only the model %s (%s) was fitted, so none was chosen over another.", among, top.Name, top.Meaning), prediction}
	case len(v.fitted) == 1:
		return []string{
			fmt.Sprintf("%s, the best model is %s: the player %s.", among, top.Name, top.Meaning),
			fmt.Sprintf("It has a probability of %s among the models tried (%s), ahead of %s.", percent(0).of(s.Probability), s.Certainty, s.RunnerUp),
			prediction,
		}
	}
	mix := fmt.Sprintf("%s, the commonest type is %s (%s), the best model for %s", among, top.Name, top.Meaning, percent(0).estimate(top.Share))
	if next := v.models[order[1]]; next.Best == top.Best {
		mix += fmt.Sprintf("; %s is just as common", next.Name)
	} else if next.Best > 0 {
		mix += fmt.Sprintf("; next is %s, for %s", next.Name, percent(0).of(next.Share.Value))
	}
	return []string{mix + ".", fmt.Sprintf("The choice is clear in %s of %s.", text.Int(v.summary.Clear), text.Count(len(v.fitted), "session")), prediction}
}

func (v fitView) mixSection() Section {
	models := Table{
		Name: "models", Frame: v.Models, shown: v.commonestFirst(),
		Caption: "A model is best where it has the lowest BIC, and clear where its probability is 95% or more. " +
			"Held-out bits are its log-loss on the last third of every session when fitted to the rest: lower is better, and random play costs 1.585.",
		view: []column{
			col("model", "model", nil), col("meaning", "the player", nil), col("best", "best", nil), col("clear", "clear", nil),
			withInterval("share", "share (95% interval)", percent(0)), col("held_out_bits", "held-out bits", fixed(3)),
		},
	}
	s := Section{Title: "The mix of player types"}
	if len(v.fitted) > 1 {
		s.Figures = []Figure{v.mixFigure(), v.heldOutFigure()}
	} else {
		models.presence = dataOnly // one player is no mix
	}
	s.Tables = []Table{models, {Name: "summary", Frame: v.Summary, presence: dataOnly}}
	return s
}

func (v fitView) groupSection() Section {
	var significant []int
	for i, yes := range frame.Floats(v.Comparisons, "significant") {
		if yes == 1 {
			significant = append(significant, i)
		}
	}
	tests := len(slices.DeleteFunc(frame.Floats(v.Comparisons, "p"), math.IsNaN))
	finding := fmt.Sprintf("Comparing the groups on each model's share and on held-out bits, with people as the units, finds %s at the level %g after Holm's correction for %s.",
		text.Count(len(significant), "significant difference"), v.Options.Alpha, text.Count(tests, "test"))
	if tests == 0 {
		finding = "There is nothing to compare: that takes two groups with fitted sessions."
	}
	comparisons := Table{
		Name: "comparisons", Title: "Significant differences", Frame: v.Comparisons, shown: significant,
		Caption: "The first group less the second. Intervals are not corrected; --table comparisons gives every test.",
		view: []column{
			col("measure", "measure", nil), col("group_a", "group", nil), col("group_b", "less group", nil),
			withInterval("difference", "difference (95% interval)", signed(2)), col("p_holm", "p, Holm", pValue),
		},
	}
	if len(significant) == 0 {
		comparisons.presence = dataOnly
	}
	s := Section{Title: "Player types by " + v.Options.By, Text: []string{finding}, Tables: []Table{{
		Name: "groups", Title: "The commonest type in each group", Frame: v.Groups, shown: v.commonestByGroup(),
		view: []column{
			col("group", v.Options.By, nil), col("sessions", "sessions", nil), col("model", "model", nil),
			withInterval("share", "share (95% interval)", percent(0)),
		},
	}, comparisons}}
	if len(v.fitted) > 0 {
		s.Figures = []Figure{v.groupFigure()}
	}
	return s
}

// commonestByGroup returns the rows of Groups that lead their group.
func (v fitView) commonestByGroup() []int {
	rows, best := []int{}, frame.Floats(v.Groups, "best")
	for first := 0; first < len(best); first += len(v.models) {
		most := slices.Max(best[first:][:len(v.models)])
		for i := first; i < first+len(v.models); i++ {
			if most > 0 && best[i] == most {
				rows = append(rows, i)
			}
		}
	}
	return rows
}

func (v fitView) methodSection() Section {
	return Section{Title: "How the models were fitted", pageOnly: true, Text: []string{
		"Each model is a synthetic player, fitted to one session at a time by maximum likelihood. All models are scored on the same moves: " +
			"those that directly follow a complete round. The moves were made against the opponent in the log; nothing is replayed.",
		"The best model has the lowest BIC, which charges for each parameter. Its probability is its share of exp(−BIC/2) among the models tried. " +
			"Intervals for chances are Wilson's, and those for the two learning models come from the profile likelihood.",
		"Best does not mean true. People mix rules and change them, and the list holds only simple ones. " +
			"A habit too weak for the session's length passes for uniform, so compare mixes only between sessions of similar length.",
	}}
}
