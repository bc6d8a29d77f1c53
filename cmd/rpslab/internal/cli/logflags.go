package cli

import (
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rpslab/rpslab/datasets"
)

// logFlags say how to read logs. Every command that takes a LOG has them.
type logFlags struct{ options datasets.Options }

func (l *logFlags) add(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&l.options.SkipBad, "skip-bad", false, "count a bad value as a gap instead of stopping")
}

// load reads the logs that a command names. The notes are left to its report.
func (a *app) load(ctx context.Context, l *logFlags, names []string) (*datasets.Dataset, error) {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = a.input(name)
	}
	l.options.Stdin = a.stdin
	data, err := datasets.Load(ctx, l.options, paths...)
	if err != nil {
		return nil, err
	}
	for _, source := range data.Sources {
		a.inputs = append(a.inputs, source.Name) // the files found in a folder
	}
	return data, nil
}

// writeLog writes a native log whole or not at all, and gzips a .gz name.
func (a *app) writeLog(name string, force bool, columns []string, fill func(*datasets.Writer) error) error {
	write := func(w io.Writer) error {
		log := datasets.NewWriter(w, columns)
		if err := fill(log); err != nil {
			return err
		}
		return log.Flush()
	}
	return a.writeFile(name, force, func(w io.Writer) error {
		if !strings.EqualFold(filepath.Ext(name), ".gz") {
			return write(w)
		}
		packed := gzip.NewWriter(w)
		return errors.Join(write(packed), packed.Close())
	})
}
