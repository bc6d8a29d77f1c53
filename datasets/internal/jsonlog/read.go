// Package jsonlog reads JSON and JSON Lines as a table.
package jsonlog

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"github.com/rpslab/rpslab/datasets/internal/table"
	"github.com/rpslab/rpslab/datasets/internal/vocab"
)

var opening = regexp.MustCompile("^\\s*((//|#|```).*\\s+)*" + `(\{\s*["}]|\[\s*([\[{"\]]|(-?[\d.]+|null)\s*[,\]]))`)

// Is reports whether text that opens so is JSON.
func Is(text []byte) bool { return opening.Match(text) }

// A flattener writes a row for each innermost record that holds moves, with
// the fields of the records around it.
type flattener struct {
	table   *table.Table
	columns map[string]*table.Column
	grid    *table.Grid // takes the rows of a file that is lists of cells
	cells   []string    // the values of a file that is one list of them
	coding  *vocab.Coding
}

type field struct{ name, text string }

// Read reads a list of records, a record a line, or records nested in sessions.
func Read(name string, in *bufio.Reader, coding *vocab.Coding) (*table.Table, error) {
	p := &parser{in: in, line: 1}
	f := &flattener{table: &table.Table{Source: name}, columns: map[string]*table.Column{}, coding: coding}
	var fault error // one that already names its place
	record := func() error {
		if len(f.cells) == 0 {
			p.values = 0
		}
		v, err := p.value(1)
		if err == nil {
			fault = f.top(v)
			return fault
		}
		return err
	}
	for {
		_, err := p.peek()
		switch {
		case errors.Is(err, io.EOF):
			return f.finish()
		case err != nil:
		case p.accept('['): // taken a member at a time, since it may be long
			line := p.line
			f.table.Break()
			if err = p.each(']', record); err == nil && len(f.cells) > 0 {
				fault, f.cells = f.row(line, f.cells), nil
			}
		default:
			err = record()
		}
		if fault != nil {
			return nil, fault
		} else if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, p.line, err)
		}
		p.accept(',')
	}
}

func (f *flattener) finish() (*table.Table, error) {
	t := f.table
	if f.grid != nil && t.Rows > 0 {
		return nil, fmt.Errorf("%s: the JSON mixes records with bare lists of values; keep one kind", t.Source)
	} else if f.grid != nil {
		var err error
		if t, err = f.grid.Table(); err != nil {
			return nil, err
		}
		t.Breaks = nil // indenting leaves lines between rows
	}
	if t.Rows > 1 && t.Lines[0] == t.Lines[t.Rows-1] {
		t.Lines, t.Counted = nil, true // one line holds them all, so a record's number tells more
	}
	return t, nil
}

func (f *flattener) row(line int, cells []string) error {
	if f.grid == nil {
		f.grid = table.NewGrid(f.table.Source, "", f.coding)
	}
	return f.grid.AddText(line, cells)
}

func (f *flattener) top(v *value) error {
	switch cells := v.get("data"); {
	case v.kind == scalar:
		f.cells = append(f.cells, v.text)
		return nil
	case v.isCells():
		return f.row(int(v.line), v.texts())
	case v.get("columns").isCells() && cells != nil && !slices.ContainsFunc(cells.members, func(row *value) bool { return !row.isCells() }):
		for _, row := range append([]*value{v.get("columns")}, cells.members...) { // as pandas splits a frame
			if err := f.row(int(row.line), row.texts()); err != nil {
				return err
			}
		}
		return nil
	}
	return f.walk(v, nil)
}
