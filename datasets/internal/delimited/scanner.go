package delimited

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/rpslab/rpslab/datasets/internal/table"
)

// A scanner cuts text into rows of cells. It differs from encoding/csv in what
// logs need: it trims only the cells that are not quoted, takes any line end,
// bounds a row's length, and tells how the last row ended.
type scanner struct {
	in        io.Reader
	separator byte // ' ' stands for any run of blanks
	stops     [256]bool

	buffer []byte
	rest   []byte // the part of buffer that is unread
	atEOF  bool
	lines  int // those read so far

	// The latest row, valid until the next.
	cells   [][]byte
	line    int
	unended bool // the text ends without a line end

	zeroed  bool // the text ended in NUL bytes, as after a power cut
	recoded int  // the first line that was not UTF-8
}

var (
	errOpenQuote = errors.New(`a quote (") opens here and is never closed; remove it, or double it inside a quoted cell`)
	errNeedMore  = errors.New("the row goes on")
)

func newScanner(in io.Reader, separator byte) *scanner {
	s := &scanner{in: in, separator: separator}
	s.stops[separator], s.stops['\n'], s.stops['\r'] = true, true, true
	s.stops['\t'] = s.stops['\t'] || separator == ' '
	return s
}

// next reads a row, and returns io.EOF after the last.
func (s *scanner) next() error {
	s.line = s.lines + 1
	for {
		if len(s.rest) == 0 && s.atEOF {
			return io.EOF
		}
		size, lines, err := s.split(s.rest)
		if errors.Is(err, errNeedMore) {
			if err := s.fill(); err != nil {
				return err
			}
			continue
		}
		if err != nil {
			return err
		}
		if !utf8.Valid(s.rest[:size]) {
			s.recode()
		}
		s.rest, s.lines = s.rest[size:], s.lines+lines
		return nil
	}
}

// fill reads until the buffer is full, which keeps rescanning a long row linear.
func (s *scanner) fill() error {
	const least = 1 << 16
	if len(s.rest) > table.MaxLine {
		return table.TooMany(table.MaxLine>>20, "MiB in one line or quoted cell")
	}
	if size := max(least, 2*len(s.rest)); size > len(s.buffer) {
		s.buffer = make([]byte, min(size, table.MaxLine+1))
	}
	n := copy(s.buffer, s.rest)
	for n < len(s.buffer) && !s.atEOF {
		read, err := s.in.Read(s.buffer[n:])
		n += read
		if s.atEOF = err == io.EOF; err != nil && !s.atEOF {
			return err
		}
	}
	if s.rest = s.buffer[:n]; s.atEOF {
		s.rest = bytes.TrimRight(s.rest, "\x00")
		s.zeroed = len(s.rest) < n
		s.rest = bytes.TrimSuffix(s.rest, []byte("\x1a")) // DOS's end-of-file mark
	}
	return nil
}

// split fills cells from the row at the start of text, and returns its length
// in bytes and lines.
func (s *scanner) split(text []byte) (size, lines int, err error) {
	s.cells, s.unended, lines = s.cells[:0], false, 1
	for i := 0; ; i++ {
		if len(s.cells) > table.MaxColumns {
			return 0, 0, table.TooMany(table.MaxColumns, "columns")
		}
		for i < len(text) && (text[i] == ' ' || text[i] == '\t' && s.separator != '\t') {
			i++
		}
		var quoted []byte
		if i < len(text) && text[i] == '"' {
			if quoted, i = unquote(text, i); quoted == nil {
				return 0, 0, s.short(errOpenQuote)
			}
		}
		start := i
		for i < len(text) && !s.stops[text[i]] {
			i++
		}
		cell := text[start:i]
		if n := len(cell); n > 0 && (cell[n-1] <= ' ' || cell[n-1] >= utf8.RuneSelf || cell[0] >= utf8.RuneSelf) {
			cell = bytes.TrimSpace(cell)
		}
		if quoted != nil {
			inner := bytes.Count(quoted, []byte{'\n'})
			if inner > 0 && len(cell) > 0 {
				return 0, 0, errOpenQuote // a stray quote has swallowed rows, up to the next one
			}
			cell, lines = append(quoted, cell...), lines+inner
		}
		s.cells = append(s.cells, cell)
		switch {
		case i == len(text):
			s.unended = true
			return i, lines, s.short(nil)
		case text[i] == '\n':
			return i + 1, lines, nil
		case text[i] != '\r':
		case i+1 == len(text):
			return i + 1, lines, s.short(nil)
		case text[i+1] == '\n':
			return i + 2, lines, nil
		default:
			return i + 1, lines, nil
		}
	}
}

// short returns what running out of text means: err, if there is no more.
func (s *scanner) short(err error) error {
	if !s.atEOF {
		return errNeedMore
	}
	return err
}

// unquote returns the cell that opens at text[open], or nil if it does not
// close, and the position after it.
func unquote(text []byte, open int) (cell []byte, end int) {
	doubled := false
	for end = open + 1; ; end++ {
		n := bytes.IndexByte(text[end:], '"')
		if n < 0 {
			return nil, 0
		}
		if end += n + 1; end == len(text) || text[end] != '"' {
			break
		}
		doubled = true
	}
	cell = text[open+1 : end-1 : end-1]
	if doubled {
		cell = bytes.ReplaceAll(cell, []byte(`""`), []byte(`"`))
	}
	return cell, end
}

// recode reads the cells that are not UTF-8 as Windows-1252.
func (s *scanner) recode() {
	if s.recoded == 0 {
		s.recoded = s.line
	}
	for i, cell := range s.cells {
		if !utf8.Valid(cell) {
			s.cells[i] = bytes.TrimSpace(table.UTF8(cell))
		}
	}
}

// texts returns a copy of the latest row.
func (s *scanner) texts() []string {
	cells := make([]string, len(s.cells))
	for i, cell := range s.cells {
		cells[i] = string(cell)
	}
	return cells
}
