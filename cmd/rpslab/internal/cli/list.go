package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/reports"
)

func (a *app) listCommand() *cobra.Command {
	var out outputFlags
	cmd := &cobra.Command{
		Use:     "list [NAME...]",
		GroupID: groupOther,
		Short:   "List the learners and synthetic players, with their parameters",
		Long: `List the learners and synthetic players, with their parameters, defaults and
sources. Any of them can stand wherever a command takes a SPEC.

Tables: strategies, parameters.`,
		Example: `  rpslab list
  rpslab list window markov
  rpslab list --format csv --table parameters`,
		ValidArgs: a.strategyNames(),
		Args:      cobra.ArbitraryArgs,
		RunE: a.reporting(&out, func(_ *cobra.Command, names []string) (*reports.Report, error) {
			for _, name := range names {
				if !slices.Contains(a.strategyNames(), name) {
					return nil, usageError{text.Unknown("learner or player", name, a.strategyNames())}
				}
			}
			return reports.Strategies(slices.DeleteFunc(a.registry.Entries(), func(e learner.Entry) bool {
				return len(names) > 0 && !slices.Contains(names, e.Name)
			})), nil
		}),
	}
	out.add(cmd, "")
	return cmd
}
