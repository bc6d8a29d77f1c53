package delimited

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/rpslab/rpslab/datasets/internal/table"
	"github.com/rpslab/rpslab/datasets/internal/vocab"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/text"
)

// A tidyLog is a native log as rpslab writes it: a row a line, each session in
// one piece and in order, and moves in their usual spelling. It goes straight
// into sessions, without a table in between.
type tidyLog struct {
	header   []string
	columns  []string
	sessions []rps.Session
	seen     map[string]bool
	rows     int
	kept     int // the values in extra columns

	// The session being read.
	id      []byte
	rounds  []rps.Round   // since the last full block
	blocks  [][]rps.Round // a long session grows by blocks, so it is copied only once
	length  int
	last    int32
	extras  []rps.Column
	written [][]byte // each extra column's latest cell, as the file spells it

	// The text around the moves in the latest row, if more like it can be skimmed.
	before, after []byte
}

const blockRounds = 1 << 16

// Tidy reads a tidy native log. At the first row that is anything else it
// returns no sessions, and Table takes over.
func (f *File) Tidy() (sessions []rps.Session, columns []string, err error) {
	if f.header == nil || f.scanner.lines != 1 {
		return nil, nil, nil
	}
	log := &tidyLog{header: f.header, seen: map[string]bool{}}
	named := map[string]bool{"": true}
	for _, name := range f.header {
		if name = text.UnguardCell(name); named[name] {
			return nil, nil, nil
		}
		named[name], log.columns = true, append(log.columns, name)
	}
	log.columns = log.columns[len(table.Core):]
	f.tidy = log
	for s := f.scanner; ; {
		if f.pending, err = f.next(); err != nil {
			return nil, nil, err
		}
		if !f.pending || s.lines != log.rows+2 || !log.add(s.cells) {
			break
		}
		if log.skim(s) {
			f.repeats++
		}
		if err := table.CheckSessions(len(log.sessions)+1, log.rows, log.kept); err != nil {
			return nil, nil, fmt.Errorf("%s:%d: %w", f.name, s.lines, err)
		}
	}
	log.endSession()
	if f.pending {
		return nil, nil, nil
	}
	return log.sessions, log.columns, nil
}

// add takes a row if it is tidy.
func (log *tidyLog) add(cells [][]byte) bool {
	if len(cells) != len(log.header) || len(cells[0]) == 0 {
		return false
	}
	number, digits := leadingNumber(cells[1])
	player, opponent := leadingMove(cells[2]), leadingMove(cells[3])
	if number < 1 || digits != len(cells[1]) || spelling[player] != len(cells[2]) || spelling[opponent] != len(cells[3]) {
		return false
	}
	if !bytes.Equal(cells[0], log.id) {
		id := text.UnguardCell(string(cells[0]))
		if log.seen[id] || player == rps.None && vocab.IsTotal(id) {
			return false
		}
		log.endSession()
		log.seen[id], log.id = true, append(log.id[:0], cells[0]...)
	} else if number <= log.last {
		return false
	}
	log.addExtras(cells[len(table.Core):])
	log.addRound(rps.Round{Number: number, Player: player, Opponent: opponent})
	return true
}

func (log *tidyLog) addExtras(cells [][]byte) {
	if log.length == 0 {
		log.extras, log.written = make([]rps.Column, len(cells)), slices.Grow(log.written[:0], len(cells))[:len(cells)]
	}
	for i, cell := range cells {
		c := log.extras[i]
		if log.length > 0 && bytes.Equal(cell, log.written[i]) {
			if len(c) > 1 {
				log.extras[i] = append(c, c[len(c)-1])
				log.kept++
			}
			continue
		}
		if log.kept++; len(c) == 1 {
			if log.kept += log.length; log.kept > table.MaxKept {
				return
			}
			c = slices.Repeat(c, log.length)
		}
		log.extras[i] = append(c, text.UnguardCell(string(cell)))
		log.written[i] = append(log.written[i][:0], cell...)
	}
}

func (log *tidyLog) addRound(r rps.Round) {
	if len(log.rounds) == blockRounds {
		log.blocks, log.rounds = append(log.blocks, log.rounds), make([]rps.Round, 0, blockRounds)
	}
	log.rounds, log.last = append(log.rounds, r), r.Number
	log.length++
	log.rows++
}

// skim takes the rows at hand that differ from the latest only in their round
// and moves, without cutting them into cells. Nearly all rows of a large log do.
func (log *tidyLog) skim(s *scanner) (skimmed bool) {
	if s.separator != ',' || s.recoded > 0 || slices.ContainsFunc(log.extras, func(c rps.Column) bool { return len(c) > 1 }) {
		return false
	}
	log.before, log.after = append(Append(log.before[:0], log.id), ','), log.after[:0]
	for _, cell := range log.written {
		log.after = Append(append(log.after, ','), cell)
	}
	for bytes.HasPrefix(s.rest, log.before) {
		row := s.rest[len(log.before):]
		number, n := leadingNumber(row)
		if number <= log.last || n == len(row) || row[n] != ',' {
			break
		}
		player := leadingMove(row[n+1:])
		if n += 1 + spelling[player]; n == len(row) || row[n] != ',' {
			break
		}
		opponent := leadingMove(row[n+1:])
		if n += 1 + spelling[opponent]; !bytes.HasPrefix(row[n:], log.after) {
			break
		}
		if n += len(log.after); n < len(row) && row[n] == '\r' {
			n++
		}
		if n == len(row) || row[n] != '\n' {
			break
		}
		log.addRound(rps.Round{Number: number, Player: player, Opponent: opponent})
		s.rest, skimmed = row[n+1:], true
		s.lines++
		log.sprint(s)
	}
	return skimmed
}

func (log *tidyLog) endSession() {
	if log.length == 0 {
		return
	}
	s := rps.Session{ID: text.UnguardCell(string(log.id)), Rounds: slices.Concat(append(log.blocks, log.rounds)...)}
	if len(log.columns) > 0 {
		s.Columns = make(map[string]rps.Column, len(log.columns))
	}
	for i, name := range log.columns {
		s.Columns[name] = log.extras[i]
	}
	log.sessions = append(log.sessions, s)
	log.rounds, log.blocks, log.length = log.rounds[:0], nil, 0
}

// replay gives a grid the rows read so far, since the input cannot be rewound.
func (log *tidyLog) replay(grid *table.Grid) error {
	if err := grid.AddText(1, log.header); err != nil {
		return err
	}
	line, cells := 1, make([][]byte, len(log.header))
	put := func(i int, cell string) { cells[i] = append(cells[i][:0], cell...) }
	for _, s := range log.sessions {
		put(0, text.GuardCell(s.ID))
		for i, r := range s.Rounds {
			cells[1] = strconv.AppendInt(cells[1][:0], int64(r.Number), 10)
			put(2, r.Player.String())
			put(3, r.Opponent.String())
			for j, name := range log.columns {
				put(len(table.Core)+j, text.GuardCell(s.Columns[name].At(i)))
			}
			line++
			if err := grid.Add(line, cells); err != nil {
				return err
			}
		}
	}
	return nil
}

// spelling is the length of each move's name.
var spelling = [...]int{rps.Rock: len("rock"), rps.Paper: len("paper"), rps.Scissors: len("scissors")}

func leadingMove(b []byte) rps.Move {
	switch {
	case len(b) >= 4 && string(b[:4]) == "rock":
		return rps.Rock
	case len(b) >= 5 && string(b[:5]) == "paper":
		return rps.Paper
	case len(b) >= 8 && string(b[:8]) == "scissors":
		return rps.Scissors
	}
	return rps.None
}

// leadingNumber returns 0 for a number that is absent or too large.
func leadingNumber(b []byte) (number int32, digits int) {
	var n int64
	for ; digits < len(b) && b[digits]-'0' < 10; digits++ {
		if n = 10*n + int64(b[digits]-'0'); n > math.MaxInt32 {
			return 0, digits
		}
	}
	return int32(n), digits
}

// Append adds a cell to a line of CSV. It quotes outer spaces too, since a bare
// cell is trimmed when it is read.
func Append(line, cell []byte) []byte {
	if !bytes.ContainsAny(cell, ",\"\r\n\x00\x1a") && len(bytes.TrimSpace(cell)) == len(cell) {
		return append(line, cell...)
	}
	return append(append(append(line, '"'), bytes.ReplaceAll(cell, []byte(`"`), []byte(`""`))...), '"')
}
