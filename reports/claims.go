package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/rpslab/rpslab/analysis/claims"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
)

// Claims reports the trial of the book's claims. data is the logs that they
// were tried on, or nil. rerun gives the command that tries one claim alone,
// and may be nil.
func Claims(result *claims.Result, data *datasets.Dataset, rerun func(claim string) string) *Report {
	t := bookTrial{Result: result, verdicts: frame.Rows[claimVerdict](result.Claims)}
	if i := slices.IndexFunc(t.verdicts, func(v claimVerdict) bool { return v.Claim == pressesClaim }); i > 0 {
		t.verdicts = slices.Concat(t.verdicts[i:i+1], t.verdicts[:i], t.verdicts[i+1:]) // the headline comes first
	}
	r := &Report{Title: "The book's claims on trial", Basis: t.basis(), Answer: t.answer(), warning: t.warning()}
	if data != nil {
		r.Notes, r.Provenance.Inputs = append(r.Notes, data.Notes...), data.Sources
	}
	r.Notes = append(r.Notes, result.Notes...)
	if t.Synthetic > 0 {
		r.Notes = append(r.Notes, "Synthetic players: the claims about people test the method, and not people.")
	}
	r.Sections = []Section{t.scoreboard(), aboutTheBook()}
	for _, v := range t.verdicts {
		r.Sections = append(r.Sections, t.sections(v, rerun)...)
	}
	r.Sections = append(r.Sections, claimsMethod(), claimsCaveats())
	return r
}

type bookTrial struct {
	*claims.Result
	verdicts []claimVerdict
}

// A claimVerdict is a row of the table "claims".
type claimVerdict struct {
	Claim      string  `frame:"claim"`
	Verdict    string  `frame:"verdict"`
	Basis      string  `frame:"basis"`
	Estimate   float64 `frame:"estimate"`
	Low        float64 `frame:"low"`
	High       float64 `frame:"high"`
	Rule       string  `frame:"rule"`
	Measure    string  `frame:"measure"`
	Unit       string  `frame:"unit"`
	DependsOn  string  `frame:"depends_on"`
	Reason     string  `frame:"reason"`
	Replayed   bool    `frame:"replayed"`
	Learner    string  `frame:"learner"`
	Statement  string  `frame:"statement"`
	Experiment string  `frame:"experiment"`
}

// wording is the verdict as it may be quoted.
func (v claimVerdict) wording() string {
	words := v.Verdict
	if v.DependsOn != "" {
		words += " on " + v.DependsOn
	}
	if v.Claim == "poker-ranking" {
		words += " for reconstructions"
	}
	if v.Replayed && v.DependsOn != "" {
		words += ","
	}
	if v.Replayed {
		words += " in replay"
	}
	return words
}

func (v claimVerdict) format() format {
	switch v.Unit {
	case "share":
		return percent(0)
	case "totals":
		return count
	}
	return signed(3)
}

// interval leaves out that of an exact result, which is the value itself.
func (v claimVerdict) interval() stats.Estimate {
	if v.Basis == "exact" {
		return stats.Point(v.Estimate)
	}
	return stats.Estimate{Value: v.Estimate, Low: v.Low, High: v.High}
}

func (v claimVerdict) unit() string {
	if v.Unit == "share" || v.Unit == "totals" {
		return ""
	}
	return ", in " + v.Unit
}

// finding states the estimate and the verdict.
func (v claimVerdict) finding() string {
	verdict := "Verdict: " + v.wording() + ". " + v.Reason
	if math.IsNaN(v.Estimate) {
		return verdict
	}
	return fmt.Sprintf("Result. The %s%s: %s. %s", v.Measure, v.unit(), v.format().estimate(v.interval()), verdict)
}

// subjects names those whom the claims about people were tried on.
func (t bookTrial) subjects() string {
	switch t.Synthetic {
	case 0:
		return text.Count(t.People, "real person")
	case t.Sessions:
		return text.Count(t.People, "synthetic player")
	}
	return text.Count(t.People, "player") + ", some of them synthetic"
}

func (t bookTrial) basis() string {
	if t.Sessions == 0 {
		return "Simulation and exact calculation"
	}
	return fmt.Sprintf("Tried on %s (%s)", t.subjects(), text.Count(t.Rounds, "move"))
}

func (t bookTrial) warning() string {
	const advice = "For real people, run: rpslab datasets get brockbank-adaptive -o people.csv, then: rpslab reproduce people.csv"
	switch {
	case t.Synthetic == 0:
		return ""
	case t.Player != "":
		return fmt.Sprintf("No logs were given, so the claims about people were tried on synthetic players (%s). This tests the method, and not people. %s", t.Player, advice)
	case t.Synthetic < t.Sessions:
		return fmt.Sprintf("%s of the %s in these logs are synthetic, so the verdicts test the method, and not people. Give the real sessions alone for verdicts on people.",
			text.Int(t.Synthetic), text.Count(t.Sessions, "session"))
	}
	return "The players in these logs are synthetic. This tests the method, and not people. " + advice
}

func (t bookTrial) answer() []string {
	var answer []string
	if v := t.verdicts[0]; v.Claim == pressesClaim {
		answer = t.pressesAnswer(v)
	} else if len(t.verdicts) == 1 {
		if v.Learner != "" {
			return []string{fmt.Sprintf("Tried with %s, which is not the book's own learner, the verdict on %s is: %s.", v.Learner, v.Claim, v.wording())}
		}
		return []string{"The book says: " + v.Statement, fmt.Sprintf("Verdict: %s (basis: %s).", v.wording(), v.Basis)}
	}
	if len(t.verdicts) > 1 {
		answer = append(answer, t.tally())
	}
	return answer
}

func (t bookTrial) tally() string {
	counts, replayed := map[string]int{}, 0
	for _, v := range t.verdicts {
		if counts[v.Verdict]++; v.Replayed {
			replayed++
		}
	}
	var parts []string
	for _, w := range [][3]string{
		{"holds", "holds", "hold"}, {"fails", "fails", "fail"},
		{"depends", "depends on circumstances", "depend on circumstances"}, {"inconclusive", "is inconclusive", "are inconclusive"},
	} {
		if n := counts[w[0]]; n > 0 {
			parts = append(parts, fmt.Sprint(n, " ", w[min(n, 2)]))
		}
	}
	s := fmt.Sprintf("Of the %d claims tried, %s", len(t.verdicts), text.List(parts, "and"))
	if replayed > 0 {
		s += fmt.Sprintf(" (%d of them judged in replay)", replayed)
	}
	return s + "."
}

func (t bookTrial) scoreboard() Section {
	type line struct {
		Claim     string `frame:"claim"`
		Statement string `frame:"statement"`
		Verdict   string `frame:"verdict"`
		Basis     string `frame:"basis"`
		Estimate  string `frame:"estimate"`
	}
	lines := make([]line, len(t.verdicts))
	for i, v := range t.verdicts {
		e, f := v.interval(), v.format()
		lines[i] = line{v.Claim, v.Statement, v.wording(), v.Basis, f.of(e.Value)}
		if !math.IsNaN(e.Low) {
			lines[i].Estimate += " (" + f.between(e.Low, e.High) + ")"
		}
		if v.Learner != "" {
			lines[i].Claim += " (" + v.Learner + ")"
		}
	}
	verdict := col("verdict", "Verdict", nil)
	verdict.badge = true
	board := Table{
		Name: "scoreboard", Frame: frame.Of(lines),
		view: []column{col("claim", "Claim", nil), verdict, col("basis", "Basis", nil), col("estimate", "Estimate (95% interval)", nil)},
		Caption: "Percentages are shares of sessions or rounds. Signed numbers are mostly points a round, where a win is +1, a loss -1 " +
			"and random play averages 0. Each claim's section says what was measured.",
	}
	return Section{Title: "Scoreboard", Tables: []Table{
		board,
		{Name: "claims", Frame: t.Claims, main: true, presence: dataOnly},
		{Name: "evidence", Frame: t.Evidence, presence: dataOnly},
	}}
}

// fewClaims is the most that a terminal shows in full.
const fewClaims = 3

func (t bookTrial) sections(v claimVerdict, rerun func(string) string) []Section {
	e := t.evidence(v.Claim)
	s := Section{
		Title: v.Claim, verdict: v.wording(), pageOnly: len(t.verdicts) > fewClaims,
		Text:    []string{"The book says: " + v.Statement, "Experiment. " + v.Experiment, "Rule. " + v.Rule, v.finding()},
		Figures: e.figures(),
	}
	if v.Learner != "" {
		s.Text[0] += fmt.Sprintf(" Here %s takes the place of the book's own learner, so this verdict is on it and not on the book.", v.Learner)
	}
	if rerun != nil {
		s.commands = []string{rerun(v.Claim)}
	}
	switch v.Claim {
	case "formula-changes":
		s.Tables = []Table{t.recoveryTable()}
	case "can-be-fooled":
		s.Tables = []Table{t.cyclesTable()}
	case pressesClaim:
		return t.pressesSections(s, e)
	}
	return []Section{s}
}

func (t bookTrial) recoveryTable() Table {
	return Table{
		Name: "recovery", Title: "Rounds to recover", Frame: t.Recovery,
		Caption: "Live play against synthetic players. The edge is that of the 50 rounds before the change; the brackets hold a 95% interval.",
		view: []column{
			col("switch", "Change of", nil), col("learner", "Learner", nil), col("edge_before", "Edge before", signed(2)),
			col("outcome", "Outcome", nil), withInterval("rounds", "Rounds", count),
		},
	}
}

func (t bookTrial) cyclesTable() Table {
	return Table{
		Name: "cycles", Title: "The shortest cycles that win", Frame: t.Cycles, presence: folded,
		Caption: "Shares of rounds in the long run. Play one with the player cycle:pattern=PATTERN,noise=0. The book's keys are 1 scissors, 2 paper, 3 rock.",
		view: []column{
			col("pattern", "Pattern", nil), col("keys", "Keys", nil), col("wins", "Player wins", percent(0)), col("losses", "Player loses", percent(0)),
		},
	}
}
