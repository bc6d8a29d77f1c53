package reports

import (
	"bytes"
	"strings"
	"testing"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/analysis/replay"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/testenv/browser"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/learner/players"
)

// fitReport fits synthetic sessions, which lie in three groups with awkward names.
func fitReport(t *testing.T, player string, sessions, rounds int, opts analysis.FitOptions) *Report {
	t.Helper()
	r := players.Registry()
	data, err := replay.Simulation{
		Players: []learner.Spec{r.MustParse(player)}, Learner: r.MustParse("random"), Sessions: sessions, Rounds: rounds,
	}.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for i, s := range data.Sessions {
		s.Columns["arm"] = rps.Column{[]string{"<b>A & B</b>", "NaN", "a condition with a rather long name"}[i%3]}
	}
	res, err := analysis.Fit(t.Context(), data, opts)
	if err != nil {
		t.Fatal(err)
	}
	return Fit(data, res)
}

func TestFitAnswers(t *testing.T) {
	for want, r := range map[string]*Report{
		"the commonest type is markov":       fitReport(t, "markov", 6, 300, analysis.FitOptions{}),
		"the best model is biased":           fitReport(t, "biased:rock=1", 1, 100, analysis.FitOptions{}),
		"only the model step":                fitReport(t, "markov", 2, 100, analysis.FitOptions{Models: []string{"step"}}),
		"1 synthetic player: too few rounds": fitReport(t, "markov", 1, 20, analysis.FitOptions{}),
		"the models named do not apply":      fitReport(t, "biased:rock=1", 2, 100, analysis.FitOptions{Models: []string{"step"}}),
	} {
		if got := strings.Join(r.Answer, " "); !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestFitAndPowerPagesAreSound(t *testing.T) {
	tab := browser.New(t)
	pages := []*Report{
		fitReport(t, "human", 12, 300, analysis.FitOptions{By: "arm"}),
		fitReport(t, "markov", 1, 300, analysis.FitOptions{}),
		fitReport(t, "biased:rock=1", 3, 50, analysis.FitOptions{By: "arm"}),
		fitReport(t, "uniform", 2, 1, analysis.FitOptions{By: "arm"}),
	}
	r := players.Registry()
	for _, people := range [][]int{{1, 5, 20}, {8}} {
		res, err := replay.Power{
			Player: r.MustParse("markov"), Learner: r.MustParse("window"), People: people, Rounds: []int{1, 20, 50}, Studies: 10, Target: 0.8,
		}.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, Power(res))
	}
	for _, page := range pages {
		var html bytes.Buffer
		if err := page.WriteHTML(&html); err != nil {
			t.Fatal(err)
		}
		tab.CheckPage(html.Bytes())
	}
}
