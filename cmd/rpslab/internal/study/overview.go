package study

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/rpslab/rpslab/internal/text"
)

const (
	pausedAfter  = 2 * time.Minute // without a round, a session shows as stopped
	overviewRows = 300             // the newest sessions
)

// A tally counts the sessions of one condition, or of all.
type tally struct {
	Name                                string
	Started, Playing, Stopped, Finished int
	Played, Net                         int // Net is the computer's wins less its losses
	Blind                               bool
}

func (t *tally) add(row sessionRow) {
	t.Started++
	t.Played += row.Played
	t.Net += row.Losses - row.Wins
	*map[string]*int{"playing": &t.Playing, "stopped": &t.Stopped, "finished": &t.Finished}[row.Status]++
}

// Rounds is Played, for a reader.
func (t *tally) Rounds() string { return text.Int(t.Played) }

// Edge is the computer's net wins a round.
func (t *tally) Edge() string {
	if t.Played == 0 || t.Blind {
		return "–"
	}
	return fmt.Sprintf("%+.3f", float64(t.Net)/float64(t.Played))
}

type sessionRow struct {
	progress
	ID, Player, Condition, Status string
	Planned                       int
	Blind                         bool
}

type summary struct {
	All        tally
	Conditions []*tally
	Sessions   []sessionRow
	Older      int // sessions left out
	Token      string
}

func (s *Study) summary(now time.Time) summary {
	sum := summary{Token: s.Token()}
	condition := func(opponent string) *tally {
		name := cmp.Or(opponent, "blind")
		i := slices.IndexFunc(sum.Conditions, func(t *tally) bool { return t.Name == name })
		if i < 0 {
			i, sum.Conditions = len(sum.Conditions), append(sum.Conditions, &tally{Name: name, Blind: opponent == ""})
		}
		return sum.Conditions[i]
	}
	for _, arm := range s.arms() {
		condition(arm)
	}
	for _, session := range slices.Backward(s.roster.all()) {
		plan, arm := session.Plan, condition(session.Plan.Opponent)
		row := sessionRow{*session.progress.Load(), plan.ID, plan.Player, arm.Name, "playing", plan.Rounds, plan.Blind()}
		if row.Played >= plan.Rounds {
			row.Status = "finished"
		} else if now.Sub(row.last) > pausedAfter {
			row.Status = "stopped"
		}
		arm.add(row)
		sum.All.add(row)
		if len(sum.Sessions) < overviewRows {
			sum.Sessions = append(sum.Sessions, row)
		}
	}
	sum.Older = sum.All.Started - len(sum.Sessions)
	return sum
}

// Counts say how far a study has come.
type Counts struct {
	Started, Finished, Rounds int
	By                        string // the column to compare by, once two conditions have rounds
}

// Counts returns the study's totals.
func (s *Study) Counts() Counts {
	sum := s.summary(time.Now())
	counts := Counts{Started: sum.All.Started, Finished: sum.All.Finished, Rounds: sum.All.Played}
	if len(slices.DeleteFunc(sum.Conditions, func(t *tally) bool { return t.Played == 0 || t.Blind })) > 1 {
		counts.By = ConditionColumn
	}
	return counts
}

func (s *Study) overview(w http.ResponseWriter, _ *http.Request) error {
	sum := s.summary(time.Now())
	return showPage(w, "overview.html", &sum)
}
