package reports

import (
	"fmt"

	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/text"
)

// Preview shows the first rounds of a dataset as they were understood, to be
// checked against the log.
func Preview(data *datasets.Dataset) *Report {
	const sessions, rounds = 3, 5
	first := datasets.Dataset{Columns: data.Columns}
	var outcomes []string
	for _, s := range data.Sessions[:min(len(data.Sessions), sessions)] {
		shown := s.Rounds[:min(len(s.Rounds), max(rounds, 2*rounds/len(data.Sessions)))]
		first.Sessions = append(first.Sessions, rps.Session{ID: s.ID, Rounds: shown, Columns: s.Columns})
		for _, r := range shown {
			outcomes = append(outcomes, r.Outcome().String())
		}
	}
	df := first.Frame()
	outcome := "outcome"
	for frame.Has(df, outcome) {
		outcome = "computed_" + outcome
	}
	t := Table{
		Name: "rounds", Frame: frame.Beside(df, frame.New(frame.Text(outcome, outcomes))),
		Caption: "The outcome is the player's, computed from the moves.",
		view: []column{
			col("session", "session", nil), col("round", "round", nil),
			col("player_move", "player_move", nil), col("opponent_move", "opponent_move", nil), col(outcome, outcome, nil),
		},
	}
	if len(data.Columns) > 0 {
		t.Caption += " Also kept: " + text.Some(data.Columns, 20) + "; --table rounds shows them."
	}
	return &Report{
		Title:      "The log as it was read",
		Answer:     []string{"The first rounds, as they were understood. Nothing was written."},
		Sections:   []Section{{Tables: []Table{t}}},
		Notes:      data.Notes,
		Provenance: Provenance{Inputs: data.Sources},
	}
}

// Catalogue describes public studies.
func Catalogue(studies []datasets.Study) *Report {
	type study struct {
		Name     string `frame:"name"`
		People   int    `frame:"people"`
		Rounds   int    `frame:"rounds"`
		Bytes    int    `frame:"bytes"`
		Licence  string `frame:"licence"`
		Summary  string `frame:"summary"`
		Citation string `frame:"citation"`
		URL      string `frame:"url"`
		SHA256   string `frame:"sha256"`
	}
	var rows []study
	section := Section{Title: "Public studies"}
	for _, s := range studies {
		rows = append(rows, study{s.Name, s.People, s.Rounds, s.Bytes, s.Licence, s.Summary, s.Citation, s.URL, s.SHA256})
		section.terms = append(section.terms, definition{term: s.Name, meaning: fmt.Sprintf("%s. %s, %s, a download of %.1f MB. Licence: %s. Cite: %s.",
			s.Summary, text.Count(s.People, "person"), text.Count(s.Rounds, "round"), float64(s.Bytes)/1e6, s.Licence, s.Citation)})
	}
	section.Tables = []Table{{Name: "datasets", Frame: frame.Of(rows), presence: dataOnly}}
	return &Report{
		Title:    "Public studies",
		Answer:   []string{"These are records of real people. Save one as a native log with:"},
		Sections: []Section{{commands: []string{"rpslab datasets get NAME -o FILE"}}, section},
	}
}
