package reports

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rpslab/rpslab/analysis/claims"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/text"
)

// Claims reports the trial of the book's claims. rerun gives the command that
// tries one claim alone, and may be nil.
func Claims(result *claims.Result, rerun func(claim string) string) *Report {
	t := newBookTrial(result)
	r := &Report{Basis: "Simulation and exact calculation", Notes: t.Notes}
	if t.Data != nil {
		r = t.who.report("", t.Notes)
		r.Basis = "Tried on " + t.who.String()
	}
	r.Title, r.Answer, r.warning = "The book's claims on trial", t.answer(), t.warning()
	r.Notes = append(r.Notes, t.remarks()...)
	r.Sections = []Section{t.scoreboard(), aboutTheBook()}
	for _, row := range t.order {
		r.Sections = append(r.Sections, t.sections(t.verdicts[row], rerun)...)
	}
	r.Sections = append(r.Sections, claimsMethod(), claimsCaveats())
	return r
}

type bookTrial struct {
	*claims.Result
	who      subjects
	verdicts []claimVerdict
	order    []int // in which a reader meets them: the headline, then the book's
}

func newBookTrial(result *claims.Result) bookTrial {
	t := bookTrial{Result: result, verdicts: frame.Rows[claimVerdict](result.Claims)}
	if t.Data != nil {
		t.who = subjectsOf(t.Data)
	}
	for row, v := range t.verdicts {
		if v.Claim == pressesClaim {
			t.order = slices.Insert(t.order, 0, row)
		} else {
			t.order = append(t.order, row)
		}
	}
	return t
}

func (t bookTrial) warning() string {
	const advice = "For real people, run: rpslab datasets get brockbank-adaptive -o people.csv, then: rpslab reproduce people.csv"
	switch {
	case t.who.synthetic == 0:
		return ""
	case t.Player != "":
		return fmt.Sprintf("No logs were given, so the claims about people were tried on synthetic players (%s). This tests the method, and not people. %s", t.Player, advice)
	case t.who.people > 0:
		return fmt.Sprintf("These logs mix %s, so the verdicts test the method, and not people. Give the real sessions alone for verdicts on people.", t.who)
	}
	return "The players in these logs are synthetic. This tests the method, and not people. " + advice
}

// remarks reach those who ask for CSV or JSON, which have no warning.
func (t bookTrial) remarks() []string {
	switch {
	case t.Player == "human":
		return []string{"The synthetic player human is fitted to people who faced other programs, and adapts when it is exploited. " +
			"How it fares against the book's learners is an extrapolation, and no finding about people."}
	case t.who.synthetic > 0:
		return []string{"With synthetic players, the claims about people test the method, and not people."}
	case t.who.people == 1:
		return []string{"One person cannot settle a claim about people. For what these moves gave away, use rpslab report."}
	}
	return nil
}

func (t bookTrial) answer() []string {
	var answer []string
	if v := t.verdicts[t.order[0]]; v.Claim == pressesClaim {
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

// scoreboard has the book's words on the page, and leaves them out in a
// terminal, where they would not fit.
func (t bookTrial) scoreboard() Section {
	type line struct {
		Label   string `frame:"label"`
		Wording string `frame:"wording"`
		Result  string `frame:"result"`
		Tag     string `frame:"tag"`
	}
	lines := make([]line, len(t.verdicts))
	for i, v := range t.verdicts {
		e, f := v.interval(), v.format()
		lines[i] = line{v.Claim, v.wording(), f.of(e.Value), ""}
		if !math.IsNaN(e.Low) {
			lines[i].Result += " (" + f.between(e.Low, e.High) + ")"
		}
		if v.Learner != "" {
			lines[i].Label += " (" + v.Learner + ")"
		}
		lines[i].Tag = lines[i].Label + " · " + v.Basis
	}
	df := frame.Beside(t.Claims, frame.Of(lines))
	key := "A program's edge is its wins less its losses, per round; random play has 0. A gain is a difference in edge."
	for i, v := range t.verdicts {
		if lines[i].Result += " " + glosses[v.Claim]; math.IsNaN(v.Estimate) {
			lines[i].Result = missing
		}
		if short, cut := strings.CutSuffix(lines[i].Wording, ","+ofReconstructions); cut { // too wide for its column
			lines[i].Wording, key = short, key+" The verdict on poker is"+ofReconstructions+" of its four players."
		}
	}
	if len(t.verdicts) > fewClaims {
		key += " The HTML report has each claim's experiment and rule, and --claim NAME prints them."
	}
	return Section{Title: "Scoreboard", Tables: []Table{{
		Name: "claims", Frame: df, shown: t.order, main: true, presence: onPage,
		Caption: "Under each claim stand its name and what the verdict rests on; Method explains those words.",
		view: []column{
			{name: "statement", heading: "The book says", aside: "tag"},
			{name: "wording", heading: "Verdict", badge: true},
		},
	}, {
		Name: "scoreboard", Title: "The estimates", Frame: frame.Select(frame.Beside(t.Claims, frame.Of(lines)), "label", "wording", "basis", "result"), shown: t.order, presence: inTerminal,
		view:    []column{col("label", "Claim", nil), col("wording", "Verdict", nil), col("basis", "Basis", nil), col("result", "Estimate (95% interval)", nil)},
		Caption: key,
	}, {
		Name: "evidence", Frame: t.Evidence, presence: dataOnly,
	}}}
}

// fewClaims is the most that a terminal shows in full.
const fewClaims = 3

func (t bookTrial) sections(v claimVerdict, rerun func(string) string) []Section {
	e := t.evidence(v.Claim)
	s := Section{
		Title: v.Claim, verdict: v.wording(), pageOnly: len(t.verdicts) > fewClaims,
		Text:    []string{"The book says: " + v.Statement},
		terms:   []definition{{term: "Experiment", meaning: v.Experiment}, {term: "Rule", meaning: v.Rule}, {term: "Result", meaning: v.finding()}},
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
		return t.pressesSections(s, e, v.Replayed)
	}
	return []Section{s}
}

func (t bookTrial) recoveryTable() Table {
	return Table{
		Name: "recovery", Title: "Rounds to recover", Frame: t.Recovery,
		Caption: "Live play against synthetic players. The edge is that of the 50 rounds before the change, and play ends 300 rounds after it. Brackets hold 95% intervals.",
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
