package cli

import (
	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/analysis"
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
provenance. It opens with the answer for the first learner.`,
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
			return reports.Study(data, described, replayed), nil
		}),
	}
	a.addReplayFlags(cmd, &flags)
	analysisFlags(cmd, &opts)
	logs.add(cmd)
	out.add(cmd, "report.html")
	return cmd
}
