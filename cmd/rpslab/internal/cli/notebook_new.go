package cli

import (
	"cmp"
	"embed"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/internal/text"
)

//go:embed notebooks/*.md
var exampleFiles embed.FS

// examples names the files in notebooks/, the default first.
var examples = []string{"tour", "sessions", "conditions", "learner"}

func (a *app) newNotebookCommand() *cobra.Command {
	var (
		example, file string
		force         bool
	)
	cmd := &cobra.Command{
		Use:   "new [FILE.md]",
		Short: "Start a notebook from an example",
		Long: `Start a notebook from an example. Each runs as it is, without any data.

  tour        a tour of the book and its claims
  sessions    analysing your own sessions
  conditions  comparing two conditions
  learner     writing a learner

The file is named after the example unless you name it. An example's name alone
is short for --example NAME.`,
		Example: `  rpslab notebook new
  rpslab notebook new conditions
  rpslab notebook new study.md --example conditions`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: examples,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0:
			case slices.Contains(examples, args[0]) && !cmd.Flags().Changed("example"):
				example = args[0]
			case file != "":
				return usagef("both %s and -o %s name the file: give one", args[0], file)
			case extension(args[0]) != ".md" && args[0] != "-":
				return usagef("%w. Or name a file that ends in .md", text.Unknown("example", args[0], examples))
			default:
				file = args[0]
			}
			file = cmp.Or(file, example+".md")
			err := a.writeFile(file, force, func(w io.Writer) error {
				markdown, err := exampleFiles.ReadFile("notebooks/" + example + ".md")
				if err == nil {
					_, err = w.Write(markdown)
				}
				return err
			})
			if err == nil && file != "-" {
				a.wrote(file)
				a.say("Run it, and see each change as you save:  " + commandLine([]string{"notebook", file, "--watch"}))
			}
			return err
		},
	}
	choiceFlag(cmd, &example, "example", "the example to start from", examples...)
	cmd.Flags().StringVarP(&file, "output", "o", "", "the `FILE` to write; - is standard output")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	return cmd
}
