package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rpslab/rpslab/internal/atomicfile"
	"github.com/rpslab/rpslab/internal/text"
)

// Every file that a command reads or writes by a name from the command line
// passes through here, so that the rules against losing data stand once.

// input returns the path to read for a name, and protects it from being written.
func (a *app) input(name string) string {
	a.inputs = append(a.inputs, name)
	if a.cell != nil {
		return a.cell.input(name)
	}
	return name
}

// extension returns the end of a file's name in lower case, with its dot.
func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// isRemakeable reports whether a file is a page or a figure, which is replaced
// without --force.
func isRemakeable(name string) bool {
	return slices.Contains([]string{".html", ".htm", ".svg", ".png"}, extension(name))
}

// checkOutput refuses to replace an input, or without force anything that may
// be a log. Call it before long work too, so that a refusal comes early.
func (a *app) checkOutput(name string, force bool) error {
	if name == "" || name == "-" {
		return nil
	}
	if a.cell != nil {
		if err := a.cell.folder.checkName(name); err != nil {
			return err
		}
	}
	old, err := os.Stat(name)
	switch {
	case err != nil:
		return checkFolder(name)
	case old.IsDir():
		return fmt.Errorf("%s is a folder: give -o the name of a file", name)
	case !old.Mode().IsRegular():
		return nil
	case a.isInput(old):
		return fmt.Errorf("%s is also an input, and is never overwritten: give -o another name", name)
	case a.cell != nil: // what a cell may replace depends on what it writes, and never on force
		return nil
	case !force && !isRemakeable(name):
		return fmt.Errorf("%s already exists: give -o another name, or add --force to replace it", name)
	}
	return nil
}

// checkOutputBefore is checkOutput for a command that has yet to read the files
// among its arguments.
func (a *app) checkOutputBefore(args []string, name string, force bool) error {
	later := *a
	later.inputs = slices.Concat(a.inputs, args)
	return later.checkOutput(name, force)
}

// checkFolder refuses a new file whose folder is missing. Any other fault shows
// when the file is written.
func checkFolder(name string) error {
	if _, err := os.Stat(filepath.Dir(name)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write %s: the folder %s does not exist; create it first", name, filepath.Dir(name))
	}
	return nil
}

func (a *app) isInput(file os.FileInfo) bool {
	return slices.ContainsFunc(a.inputs, func(name string) bool {
		in, err := os.Stat(name)
		if f, ok := a.stdin.(*os.File); ok && name == "-" {
			in, err = f.Stat()
		}
		return err == nil && os.SameFile(in, file)
	})
}

// writeFile writes a file whole or not at all. The name "-" is standard output.
func (a *app) writeFile(name string, force bool, fill func(io.Writer) error) error {
	switch err := a.checkOutput(name, force); {
	case err != nil:
		return err
	case a.cell != nil:
		return a.cell.write(name, fill)
	case name == "-":
		return fill(a.stdout)
	}
	return atomicfile.Write(name, fill)
}

// wrote tells the user where a result went.
func (a *app) wrote(name string) {
	if name != "-" {
		a.say("Wrote " + text.Terminal(name))
	}
}
