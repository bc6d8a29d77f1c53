package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/reports/notebook"
)

func (a *app) notebookCommand() *cobra.Command {
	var (
		s     = session{app: a, said: map[string]bool{}}
		watch bool
		port  int
	)
	cmd := &cobra.Command{
		Use:     "notebook FILE.md",
		GroupID: groupAnalyse,
		Short:   "Run a Markdown notebook, and write it as one page",
		Long: `Run the cells of a Markdown notebook in order, and write one self-contained page
with each cell's tables and figures under it. A cell is a fenced rpslab block of
commands, one a line. Paths are relative to the notebook.

  ` + "```" + `rpslab name=main
  replay study.csv --learner slow-learner --figure lead --table learners
  ` + "```" + `
  It gains {{main.learners.edge learner=slow-learner +0.00}} a round.

In a cell, --figure and --table pick what is shown. On the fence, hide-command
and hide-output hide a part. A failing cell is shown in place, and the exit
status is then 1.

Cells run without a shell. They write only inside the notebook's folder, and
replace only what this notebook wrote.`,
		Example: `  rpslab notebook new tour.md
  rpslab notebook tour.md -o tour.html
  rpslab notebook tour.md --watch`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || args[0] == "-" {
				return usagef(`name one notebook file; "rpslab notebook new" starts one`)
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			s.name = a.input(args[0])
			switch {
			case s.output == "" && !watch:
				s.output = strings.TrimSuffix(s.name, filepath.Ext(s.name)) + ".html"
			case s.output == "-" && watch:
				return usagef("--watch cannot write to standard output: give -o a file, or leave it out")
			case s.output != "" && s.output != "-" && extension(s.output) != ".html" && extension(s.output) != ".htm":
				return usagef("a notebook is written as a page: end the name %s in .html", s.output)
			}
			if cmd.Flags().Changed("port") && !watch {
				return usagef("--port says where --watch serves: add --watch")
			}
			if err := s.checkPage(); err != nil {
				return err
			}
			if watch {
				return s.watch(cmd.Context(), port)
			}
			page, err := s.run(cmd.Context())
			if err != nil {
				return err
			}
			return s.publish(page)
		},
	}
	f := cmd.Flags()
	f.StringVarP(&s.output, "output", "o", "", "write the page to `FILE` (default: the notebook's name, ending in .html)")
	f.BoolVar(&watch, "watch", false, "serve the page to this computer, and refresh it on each save")
	f.Var(inRange(&port, 0, 0, 65535), "port", "the port for --watch; 0 is any free one")
	f.BoolVar(&s.allowExec, "allow-exec", false, "let cells start programs with exec:, which can do all that you can")
	f.BoolVar(&s.allowDownload, "allow-download", false, "let cells download public studies")
	cmd.AddCommand(a.newNotebookCommand())
	return cmd
}

// A session runs one notebook: once, or with --watch on every change.
type session struct {
	*app
	name, output             string
	allowExec, allowDownload bool

	folder *folder
	memory memory
	said   map[string]bool // the notes written to standard error so far
}

// run runs the notebook from its own folder. Every path in it, and in every
// message and result, is then relative to it, whichever command reads the path.
func (s *session) run(ctx context.Context) (page *notebook.Page, err error) {
	markdown, err := s.read()
	if err != nil {
		return nil, err
	}
	if s.folder, err = newFolder(s.name, s.output); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(s.folder.path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }() // it was only read
	back, err := os.Getwd()
	if err == nil {
		err = os.Chdir(s.folder.path)
	}
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Chdir(back)) }()

	s.memory.begin()
	n := notebook.Notebook{Name: s.name, Markdown: markdown, Images: watchedFS{root.FS(), &s.memory}, Command: s.command(), Version: version()}
	return n.Run(ctx, s.runCell)
}

func (s *session) read() ([]byte, error) {
	switch info, err := os.Stat(s.name); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf(`%s does not exist; "rpslab notebook new" starts a notebook`, s.name)
	case err == nil && !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file: name a notebook, such as study.md", s.name)
	}
	return os.ReadFile(s.name)
}

// command is the line that makes the same page from the notebook's folder.
func (s *session) command() string {
	args := []string{"notebook", filepath.Base(s.name)}
	if s.allowExec {
		args = append(args, "--allow-exec")
	}
	if s.allowDownload {
		args = append(args, "--allow-download")
	}
	return commandLine(args)
}

// runCell runs a line of a cell, unless its result from the last run still stands.
func (s *session) runCell(ctx context.Context, args []string) (notebook.Output, error) {
	out, err := s.memory.recall(args, func() (notebook.Output, stamps, error) {
		c := &cell{folder: s.folder, allowExec: s.allowExec, allowDownload: s.allowDownload, files: stamps{}}
		err := c.run(ctx, args, s.registry)
		return c.output, c.files, err
	})
	if err == nil && out.Report != nil {
		for _, note := range out.Report.Notes {
			if !s.said[note] {
				s.said[note] = true
				s.note(note)
			}
		}
	}
	return out, err
}

// checkPage also refuses a symbolic link, which could have come with the
// notebook and lead to any file.
func (s *session) checkPage() error {
	if info, err := os.Lstat(s.output); err == nil && info.Mode()&fs.ModeSymlink != 0 {
		return fmt.Errorf("%s is a symbolic link, and a notebook's page is never written through one: give -o another name", s.output)
	}
	return s.checkOutput(s.output, false)
}

// publish writes the page, and then reports its failures.
func (s *session) publish(page *notebook.Page) error {
	if s.memory.asked == 0 && len(page.Failures) == 0 {
		s.note(s.name + " has no commands to run: a cell opens with ```rpslab and closes with ```.")
	}
	for _, failure := range page.Failures {
		s.say(failure.Error())
	}
	if s.output != "" {
		if err := s.checkPage(); err != nil {
			return err
		}
		if err := s.writeFile(s.output, false, page.WriteHTML); err != nil {
			return err
		}
		s.wrote(s.output)
	}
	if n := len(page.Failures); n > 0 {
		return fmt.Errorf("%s has %s, shown in place on the page", s.name, text.Count(n, "failure"))
	}
	return nil
}
