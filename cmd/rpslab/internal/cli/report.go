package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/reports"
)

func (a *app) reportCommand() *cobra.Command {
	var (
		logs  logFlags
		out   outputFlags
		flags replayFlags
		opts  analysis.Options
	)
	cmd := &cobra.Command{
		Use:     "report LOG...",
		GroupID: groupAnalyse,
		Short:   "Write analysis and replay as one HTML file",
		Long: `Write one self-contained HTML file that says how soon a learner beats these
players and why: all of replay, analyze and fit, with figures, the method and
provenance. It opens with the answer for the first learner.

Tables and figures: those of replay and analyze, bar the large ones, and those
of fit behind "fit_" (tables) or "fit-" (figures). The table "sessions" joins
analyze's to the first learner's scores. With --by, analyze's comparisons are
"analysis_comparisons".`,
		Example: `  rpslab report study.csv -o report.html
  rpslab report class/ --by opponent -o class.html
  rpslab report study.csv --learner fast-learner --at 100 -o fast.html
  rpslab report study.csv --figure lead -o lead.png`,
		Args: someLogs,
		RunE: a.reporting(&out, func(cmd *cobra.Command, args []string) (*reports.Report, error) {
			flags.Sessions = true
			data, replayed, err := a.replay(cmd.Context(), &flags, &logs, args)
			if err != nil {
				return nil, err
			}
			opts.Alpha, opts.By, opts.Seed = flags.Alpha, flags.By, flags.Seed
			described, err := analysis.Analyze(cmd.Context(), data, opts)
			if err != nil {
				return nil, err
			}
			sample := fitSample(data)
			fitted, err := analysis.Fit(cmd.Context(), sample, analysis.FitOptions{Alpha: flags.Alpha, By: flags.By, Seed: flags.Seed})
			if err != nil {
				return nil, err
			}
			r := reports.Study(data, described, replayed)
			r.Include("fit", reports.Fit(sample, fitted))
			return r, nil
		}),
	}
	a.addReplayFlags(cmd, &flags)
	analysisFlags(cmd, &opts)
	logs.add(cmd)
	out.add(cmd, "report.html")
	return cmd
}

// Fitting is slow, so a report fits only so much of a large log.
const (
	fitSessions      = 1000
	fitSessionRounds = 5000
	fitRounds        = 300_000
)

// fitSample returns evenly spaced sessions, cut short if they are very long,
// with a note if that leaves anything out.
func fitSample(data *datasets.Dataset) *datasets.Dataset {
	rounds, cut := 0, ""
	for _, s := range data.Sessions {
		if rounds += min(len(s.Rounds), fitSessionRounds); len(s.Rounds) > fitSessionRounds {
			cut = ", as far as their first " + text.Count(fitSessionRounds, "round")
		}
	}
	stride := max((len(data.Sessions)-1)/fitSessions, (rounds-1)/fitRounds) + 1
	if stride == 1 && cut == "" {
		return data
	}
	sample := &datasets.Dataset{Columns: data.Columns}
	for i := 0; i < len(data.Sessions); i += stride {
		s := data.Sessions[i]
		s.Rounds = s.Rounds[:min(len(s.Rounds), fitSessionRounds)]
		sample.Sessions = append(sample.Sessions, s)
	}
	which := "all sessions"
	if stride > 1 {
		which = fmt.Sprintf("%s evenly spaced sessions of %s", text.Int(len(sample.Sessions)), text.Int(len(data.Sessions)))
	}
	sample.Notes = []string{fmt.Sprintf("Models are fitted to %s%s; \"rpslab fit\" fits everything. The other results use the whole log.", which, cut)}
	return sample
}
