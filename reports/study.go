package reports

import (
	"math"
	"slices"
	"strings"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/analysis/replay"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/internal/frame"
)

// Study joins an analysis and a replay of the same dataset into the report of
// "rpslab report". The table of sessions has the first learner's scores and a
// picture of its lead if the replay was run with Options.Sessions.
func Study(data *datasets.Dataset, described *analysis.Result, replayed *replay.Result) *Report {
	d, o := newDescription(data, described), newOvertaking(data, replayed)
	r := o.report(replayed.Notes, described.Notes)

	// A terminal gets the learners; the rest is for the page.
	descriptions := d.sections()
	descriptions[0].Text = []string{strings.Join(d.answer(), " ")}
	for i := range descriptions {
		descriptions[i].pageOnly = true
		renameTables(descriptions[i], map[string]string{"comparisons": "analysis_comparisons", "overall": "overall_summary"})
	}
	r.Sections = slices.Concat(o.sections(), descriptions, []Section{
		{Title: "Session by session", Tables: []Table{studySessions(d, o)}, pageOnly: true},
		methodSection(slices.Concat(o.method(), d.method())),
	})
	return r
}

// renameTables keeps names distinct in a report that joins several results.
func renameTables(s Section, names map[string]string) {
	for i := range s.Tables {
		if name, ok := names[s.Tables[i].Name]; ok {
			s.Tables[i].Name = name
		}
		s.Tables[i].main = false
	}
}

// studySessions is the analysis's table of sessions, with the first learner's
// game in each.
func studySessions(d description, o overtaking) Table {
	t := d.sessionTable()
	t.presence = onPage
	if !o.Options.Sessions {
		return t
	}
	type game struct {
		Net      float64 `frame:"net,int"`
		Evidence float64 `frame:"evidence_round,int"`
	}
	first := o.standings[0]
	own, ids := frame.Where(o.Sessions, "learner", first.Learner), frame.Texts(d.Sessions, "session")
	games := slices.Repeat([]game{{math.NaN(), math.NaN()}}, len(ids))
	position := make(map[string]int, len(ids))
	for row, id := range ids {
		position[id] = row
	}
	played := frame.Rows[game](own)
	for i, id := range frame.Texts(own, "session") {
		games[position[id]] = played[i]
	}
	t.Frame = frame.Beside(t.Frame, frame.Of(games))

	t.sparks, t.sparkOf = make([][]float64, len(ids)), "Lead by round"
	nets := frame.Floats(o.Paths, "net")
	for i, id := range frame.Texts(o.Paths, "session") {
		t.sparks[position[id]] = append(t.sparks[position[id]], nets[i])
	}
	t.view = []column{
		t.view[0], col("played", "Rounds", nil), col("net", "Final lead", signed(0)), col("evidence_round", "Evidence at round", nil),
		col("cond_entropy_bits", "Entropy, order 1", fixed(2)), col("habit", "Strongest habit", nil),
	}
	t.Caption = "Leads and evidence are those of " + first.name() + ", " + first.manner() + "; the pictures share one scale, and their grey line is a level score. " + t.Caption
	o.addExploited(&t, position)
	return t
}

// addExploited adds the habit that the first learner able to say so was
// exploiting when each session ended.
func (o overtaking) addExploited(t *Table, position map[string]int) {
	learners, ids := frame.Texts(o.Sessions, "learner"), frame.Texts(o.Sessions, "session")
	explainer, habits := "", make([]string, len(position))
	for i, habit := range frame.Texts(o.Sessions, "exploiting") {
		if habit != "" && (explainer == "" || explainer == learners[i]) {
			explainer, habits[position[ids[i]]] = learners[i], habit
		}
	}
	t.Frame = frame.Beside(t.Frame, frame.New(frame.Text("exploiting", habits)))
	if explainer != "" {
		habit := &t.view[len(t.view)-1]
		habit.aside, habit.asideLead = "exploiting", explainer+" ended by exploiting: "
	}
}
