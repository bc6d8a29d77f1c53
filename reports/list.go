package reports

import (
	"strings"

	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/learner"
)

// Strategies describes learners and synthetic players, with their parameters.
func Strategies(entries []learner.Entry) *Report {
	type strategy struct {
		Name    string `frame:"name"`
		Kind    string `frame:"kind"`
		Spec    string `frame:"default_spec"`
		Summary string `frame:"summary"`
		Source  string `frame:"source"`
	}
	type parameter struct {
		Name      string `frame:"name"`
		Parameter string `frame:"parameter"`
		Default   string `frame:"default"`
		Meaning   string `frame:"meaning"`
	}
	var (
		strategies []strategy
		parameters []parameter
	)
	learners, players := Section{Title: "Learners"}, Section{Title: "Synthetic players"}
	for _, e := range entries {
		kind, section := "learner", &learners
		if e.Player {
			kind, section = "synthetic player", &players
		}
		about := definition{term: e.Name, meaning: e.Summary + ". Source: " + e.Source + "."}
		var settings []string
		for _, p := range e.Params {
			parameters = append(parameters, parameter{e.Name, p.Name, p.Default, p.Doc})
			about.parts = append(about.parts, definition{term: p.Name + "=" + p.Default, meaning: p.Doc})
			if p.Default != "" {
				settings = append(settings, p.Name+"="+p.Default)
			}
		}
		spec := strings.TrimSuffix(e.Name+":"+strings.Join(settings, ","), ":")
		strategies = append(strategies, strategy{e.Name, kind, spec, e.Summary, e.Source})
		section.terms = append(section.terms, about)
	}
	learners.Tables = []Table{
		{Name: "strategies", Frame: frame.Of(strategies), presence: dataOnly},
		{Name: "parameters", Frame: frame.Of(parameters), presence: dataOnly},
	}
	return &Report{
		Title:    "Learners and synthetic players",
		Answer:   []string{"Name one as NAME or NAME:KEY=VALUE,KEY=VALUE. The values shown are the defaults."},
		Sections: []Section{learners, players},
	}
}
