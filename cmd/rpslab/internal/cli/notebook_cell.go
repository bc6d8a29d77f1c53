package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/internal/program"
	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/internal/work"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/reports"
	"github.com/rpslab/rpslab/reports/notebook"
)

// cellCommands are all that a notebook may run. Add a command only if it waits
// for nobody, takes its specs from the app's registry, and reaches files
// through files.go alone.
var cellCommands = []string{
	"analyze", "datasets", "datasets get", "fit", "import", "list", "noughts",
	"poker", "power", "replay", "report", "reproduce", "simulate", "tournament",
}

// A cell is one command in a notebook, which may be a stranger's.
type cell struct {
	folder                   *folder
	allowExec, allowDownload bool

	output  notebook.Output
	files   stamps // those it read or wrote, for --watch
	reads   bool
	refused error // why an input was withheld
}

func (c *cell) run(ctx context.Context, args []string, registry *learner.Registry) error {
	var printed excerpt
	a := &app{args: args, stdin: noInput{}, stdout: &printed, stderr: &printed, cell: c}
	a.registry = c.confine(a, registry)
	root := a.root()
	if err := c.admit(root, args); err != nil {
		return err
	}
	_ = root.PersistentFlags().Set("workers", strconv.Itoa(work.Workers(ctx))) // too many leaves the default
	if err := root.ExecuteContext(ctx); c.refused != nil {
		return c.refused
	} else if err != nil {
		return err
	}
	c.output.Text = printed.String()
	for _, name := range a.inputs {
		if sum, err := hashFile(name); err == nil { // a folder's logs are listed one by one
			c.output.Read = append(c.output.Read, source(name, sum))
		}
	}
	return nil
}

func source(name, sum string) datasets.Source {
	return datasets.Source{Name: filepath.ToSlash(filepath.Clean(name)), SHA256: sum}
}

// admit refuses a command that is not for cells, and has the others check
// their flags before they start.
func (c *cell) admit(root *cobra.Command, args []string) error {
	cmd, _, err := root.Find(args)
	name := strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
	switch {
	case err != nil || cmd == root:
		return text.Unknown("command", args[0], cellCommands)
	case !slices.Contains(cellCommands, name):
		return fmt.Errorf("%s cannot run in a notebook: run it in a terminal. A cell can run %s", name, text.List(cellCommands, "and"))
	}
	run := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		from, _ := cmd.Flags().GetString("from")
		switch {
		case cmd.Flags().Changed("play"):
			return errors.New("a notebook cannot wait for moves: leave out --play")
		case name == "datasets get" && from == "" && !c.allowDownload:
			return errors.New("this cell would download a file: if you want that, run the notebook with --allow-download")
		}
		return run(cmd, args)
	}
	return nil
}

// confine replaces the entry that starts programs. Nested specs are parsed by
// the same registry, so they meet it too.
func (c *cell) confine(a *app, registry *learner.Registry) *learner.Registry {
	entries := registry.Entries()
	exec := entries[slices.IndexFunc(entries, func(e learner.Entry) bool { return e.Name == "exec" })]
	build := exec.Build
	exec.Build = func(args *learner.Args) func(learner.Terms) learner.Strategy {
		if !c.allowExec {
			args.Failf("this cell would start a program: if you trust the notebook, run it with --allow-exec")
			return nil
		}
		words, _ := program.Split(args.Text("command")) // build reports a bad command
		for _, word := range words {
			if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() {
				a.input(word) // the program's source is an input like any other
			}
		}
		return build(args)
	}
	return registry.With(exec)
}

// input notes that the cell reads a file. For one that it may not, it returns
// a path that cannot be opened.
func (c *cell) input(name string) string {
	c.reads = true
	if path := filepath.ToSlash(name); strings.HasPrefix(path, "//") || strings.HasPrefix(path, "/??/") {
		c.refused = fmt.Errorf("%s may be on another computer: copy the file to this one", name)
		return ""
	}
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		c.refused = fmt.Errorf("%s is a device or a pipe: a notebook reads only files and folders", name)
		return ""
	}
	if name == "-" {
		c.refused = errNoInput
		return ""
	}
	c.files.add(name)
	return name
}

func (c *cell) write(name string, fill func(io.Writer) error) error {
	if name == "-" || name == "" {
		return errors.New("a cell has no pipe to write to: name a file with -o FILE")
	}
	sum, err := c.folder.write(name, !c.reads, fill)
	c.files.add(name) // after a refusal too, which deleting the file will mend
	if err != nil {
		return err
	}
	c.output.Wrote = append(c.output.Wrote, source(name, sum))
	return nil
}

// show hands a report to the notebook, with the parts that the flags pick.
func (c *cell) show(r *reports.Report, figures, tables []string) (err error) {
	c.output.Report = r
	if c.output.Figures, err = pick(figures, r.Figure); err != nil {
		return err
	}
	c.output.Tables, err = pick(tables, r.Table)
	return err
}

func pick[T any](names []string, find func(string) (T, error)) (picked []T, err error) {
	for i, name := range names {
		item, err := find(name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(names[:i], name) {
			picked = append(picked, item)
		}
	}
	return picked, nil
}

var errNoInput = errors.New("a notebook has no standard input: name a file")

type noInput struct{}

func (noInput) Read([]byte) (int, error) { return 0, errNoInput }

// longestExcerpt is in bytes.
const longestExcerpt = 64 << 10

// An excerpt keeps the start of what a command prints.
type excerpt struct {
	kept []byte
	cut  bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	n := min(len(p), longestExcerpt-len(e.kept))
	e.kept, e.cut = append(e.kept, p[:n]...), e.cut || n < len(p)
	return len(p), nil
}

func (e *excerpt) String() string {
	if e.cut {
		return strings.ToValidUTF8(string(e.kept), "") + "\n… cut short here: save all of it with -o FILE"
	}
	return string(e.kept)
}
