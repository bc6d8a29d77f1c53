// Package delimited reads CSV, TSV and plain text.
package delimited

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/rpslab/rpslab/datasets/internal/table"
	"github.com/rpslab/rpslab/datasets/internal/vocab"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/text"
)

// ErrBinary is the error for a file that is not text.
var ErrBinary = errors.New("not text, nor a format that rpslab reads; save it as CSV, JSON, xlsx or an R data file")

// A File is a text file being read.
type File struct {
	name    string
	scanner *scanner
	header  []string // of a native log, else nil
	tidy    *tidyLog // what Tidy has read
	pending bool     // the scanner's row has not been used
	remarks table.Remarks

	// What the latest whole row was like, to judge a last one by.
	width    int
	lastCell []byte
	repeats  int // the rows in a run that have ended with lastCell
}

// Open starts on UTF-8 or Windows-1252 text without a byte-order mark.
func Open(name string, in *bufio.Reader) (*File, error) {
	opening, _ := in.Peek(in.Size()) // the scanner meets any error again
	separator := byte(',')
	if !bytes.HasPrefix(opening, []byte(strings.Join(table.Core, ","))) {
		if bytes.IndexByte(bytes.TrimRight(opening, "\x00"), 0) >= 0 {
			return nil, fmt.Errorf("%s: %w", name, ErrBinary)
		}
		separator = findSeparator(opening)
	}
	f := &File{name: name, scanner: newScanner(in, separator)}
	if declaration.Match(opening) {
		if _, err := f.next(); err != nil {
			return nil, err
		}
	}
	var err error
	if f.pending, err = f.next(); err != nil {
		return nil, err
	}
	if header := f.scanner.texts(); f.pending && table.IsNative(header) {
		f.header, f.width = header, len(header)
	}
	return f, nil
}

// next reads a row and reports whether there was one.
func (f *File) next() (bool, error) {
	s := f.scanner
	err := s.next()
	switch native := f.header != nil; {
	case errors.Is(err, io.EOF):
		if s.zeroed {
			f.dropLastLine()
		}
		return false, nil
	case native && errors.Is(err, errOpenQuote) && s.atEOF && !bytes.ContainsAny(s.rest, "\r\n"),
		native && err == nil && s.unended && f.cutShort(s.cells):
		f.dropLastLine()
		return false, nil
	case err != nil:
		return false, fmt.Errorf("%s:%d: %w", f.name, s.line, err)
	case native && len(s.cells) > 1:
		if last := s.cells[len(s.cells)-1]; bytes.Equal(last, f.lastCell) {
			f.repeats++
		} else {
			f.lastCell, f.repeats = append(f.lastCell[:0], last...), 1
		}
		f.width = len(s.cells)
	}
	return true, nil
}

func (f *File) dropLastLine() {
	f.scanner.rest, f.scanner.zeroed = nil, false
	f.remarks.Add(table.Remark{Text: "Dropped # cut short at the end of a file, as by a crash", Noun: "line", Count: 1,
		Example: fmt.Sprintf("%s:%d", f.name, f.scanner.line)})
}

// cutShort reports whether a native log's last row, which has no line end,
// lacks more than that.
func (f *File) cutShort(cells [][]byte) bool {
	last, before := string(cells[len(cells)-1]), string(f.lastCell)
	if len(cells) < min(f.width, len(f.header)) {
		return len(cells) > 1 || last != ""
	}
	switch f.header[min(len(cells), len(f.header))-1] {
	case "timestamp":
		return !isTimestamp(last) && (f.repeats == 0 || isTimestamp(before))
	case "opponent_move":
		if last == "" {
			return before != ""
		}
		return len(before) != 1 && slices.ContainsFunc([]rps.Move{rps.Rock, rps.Paper, rps.Scissors}, func(m rps.Move) bool {
			return last != m.String() && strings.HasPrefix(m.String(), last)
		})
	}
	return f.repeats > 1 && last != before && strings.HasPrefix(before, last)
}

func isTimestamp(cell string) bool {
	_, err := time.Parse(time.RFC3339, cell)
	return err == nil
}

// Table reads the file as a table, starting with any rows that Tidy has read.
func (f *File) Table(coding *vocab.Coding) (*table.Table, error) {
	grid := table.NewGrid(f.name, "", coding)
	if f.tidy != nil {
		if err := f.tidy.replay(grid); err != nil {
			return nil, err
		}
		f.tidy = nil
	}
	for f.pending {
		err := grid.Add(f.scanner.line, f.scanner.cells)
		if err == nil {
			f.pending, err = f.next()
		}
		if err != nil {
			return nil, err
		}
	}
	t, err := grid.Table()
	if err != nil {
		return nil, err
	}
	t.Remarks = append(t.Remarks, f.Remarks()...)
	if table.IsNative(t.Header()) {
		for i, c := range t.Columns {
			c.Name = text.UnguardCell(c.Name)
			t.Columns[i] = c.Map(text.UnguardCell)
		}
	}
	return t, nil
}

// Remarks returns the warnings about the text read so far.
func (f *File) Remarks() table.Remarks {
	remarks := slices.Clone(f.remarks)
	if line := f.scanner.recoded; line > 0 {
		remarks.Add(table.Remark{Text: "Read # as Windows-1252, since the text is not UTF-8", Noun: "file", Count: 1,
			Example: fmt.Sprintf("%s:%d", f.name, line)})
	}
	return remarks
}
