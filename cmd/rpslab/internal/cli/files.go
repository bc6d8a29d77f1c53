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
	return name
}

// remakeable lists the kinds of output that are replaced without --force.
var remakeable = []string{".html", ".htm", ".svg", ".png"}

// checkOutput refuses to replace an input, or without force anything that may
// be a log. Call it before long work too, so that a refusal comes early.
func (a *app) checkOutput(name string, force bool) error {
	if name == "" || name == "-" {
		return nil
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
	case !force && !slices.Contains(remakeable, strings.ToLower(filepath.Ext(name))):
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
	if name == "-" {
		return fill(a.stdout)
	}
	if err := a.checkOutput(name, force); err != nil {
		return err
	}
	return atomicfile.Write(name, fill)
}

// wrote tells the user where a result went.
func (a *app) wrote(name string) {
	if name != "-" {
		a.say("Wrote " + text.Terminal(name))
	}
}
