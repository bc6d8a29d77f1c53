package datasets

import (
	"bufio"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/csv"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/text"
)

// Load reads logs: files, folders of logs, or "-" for standard input.
func Load(ctx context.Context, opts Options, paths ...string) (*Dataset, error) {
	all := &Dataset{}
	for _, path := range paths {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			files, _ = filepath.Glob(filepath.Join(path, "*.csv"))
		}
		for _, name := range files {
			in := opts.Stdin
			if name != "-" {
				f, err := os.Open(name)
				if err != nil {
					return nil, err
				}
				defer func() { _ = f.Close() }()
				in = f
			}
			d, err := Read(ctx, opts, name, in)
			if err != nil {
				return nil, err
			}
			all.Sessions, all.Sources = append(all.Sessions, d.Sessions...), append(all.Sources, d.Sources...)
			for _, c := range d.Columns {
				if !slices.Contains(all.Columns, c) {
					all.Columns = append(all.Columns, c)
				}
			}
		}
	}
	return all, nil
}

// Read reads one log, which messages call by name.
func Read(_ context.Context, _ Options, name string, r io.Reader) (*Dataset, error) {
	hash := sha256.New()
	b := bufio.NewReader(io.TeeReader(r, hash))
	r = b
	if magic, _ := b.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if r, err = gzip.NewReader(b); err != nil {
			return nil, err
		}
	}
	d, err := fromRecords(name, csv.NewReader(r).Read)
	if err != nil {
		return nil, err
	}
	d.Sources = []Source{{name, hex.EncodeToString(hash.Sum(nil))}}
	return d, nil
}

func fromRecords(name string, next func() ([]string, error)) (*Dataset, error) {
	header, err := next()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	perPlayer := len(header) == 8 && header[3] == "is_bot"
	if perPlayer {
		header = append(slices.Clone(coreColumns), "player", "bot_strategy", "rt_ms")
	}
	if len(header) < 4 || !slices.Equal(header[:4], coreColumns) {
		return nil, fmt.Errorf("%s: not a native log", name)
	}
	d, at := &Dataset{Columns: header[4:]}, map[string]int{}
	moves := map[string]rps.Move{"rock": rps.Rock, "paper": rps.Paper, "scissors": rps.Scissors, "": 0, "none": 0, "NA": 0}
	for line := 2; ; line++ {
		row, err := next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if perPlayer && row[3] == "1" {
			row = []string{row[0], row[1], "", row[5], "", row[4], ""}
		} else if perPlayer {
			row = []string{row[0], row[1], row[5], "", row[2], row[4], row[6]}
		}
		n, err := strconv.Atoi(row[1])
		p, okP := moves[row[2]]
		o, okO := moves[row[3]]
		if err != nil || !okP || !okO {
			return nil, fmt.Errorf("%s:%d: bad round or move", name, line)
		}
		i, seen := at[row[0]]
		if !seen {
			i, at[row[0]] = len(d.Sessions), len(d.Sessions)
			d.Sessions = append(d.Sessions, rps.Session{ID: text.UnguardCell(row[0]), Columns: map[string]rps.Column{}})
		}
		s := &d.Sessions[i]
		if len(s.Rounds) == 0 || int(s.Rounds[len(s.Rounds)-1].Number) != n {
			s.Rounds = append(s.Rounds, rps.Round{Number: int32(n)})
			for _, c := range d.Columns {
				s.Columns[c] = append(s.Columns[c], "")
			}
		}
		last := len(s.Rounds) - 1
		s.Rounds[last].Player |= p
		s.Rounds[last].Opponent |= o
		for j, c := range d.Columns {
			if row[4+j] != "" {
				s.Columns[c][last] = text.UnguardCell(row[4+j])
			}
		}
	}
	if len(d.Sessions) == 0 {
		return nil, fmt.Errorf("%s: no rounds", name)
	}
	for _, s := range d.Sessions {
		for _, c := range d.Columns {
			if v, constant := s.Value(c); constant {
				s.Columns[c] = rps.Column{v}
			}
		}
	}
	return d, nil
}

// Frame returns a row for each round, with the native log's columns.
func (d *Dataset) Frame() dataframe.DataFrame {
	names := slices.Concat(coreColumns, d.Columns)
	cells, rounds := make([][]string, len(names)), []int{}
	for _, s := range d.Sessions {
		for i, r := range s.Rounds {
			rounds = append(rounds, int(r.Number))
			cells[0], cells[2], cells[3] = append(cells[0], s.ID), append(cells[2], r.Player.String()), append(cells[3], r.Opponent.String())
			for j, c := range d.Columns {
				cells[4+j] = append(cells[4+j], s.Columns[c].At(i))
			}
		}
	}
	columns := make([]series.Series, len(names))
	for j, name := range names {
		columns[j] = frame.Text(name, cells[j])
	}
	columns[1] = frame.Int("round", rounds)
	return frame.New(columns...)
}

// FromFrame reads a frame of moves.
func FromFrame(df dataframe.DataFrame, _ Options) (*Dataset, error) {
	if df.Err != nil {
		return nil, df.Err
	}
	records := df.Records()
	return fromRecords("frame", func() (row []string, err error) {
		if len(records) == 0 {
			return nil, io.EOF
		}
		row, records = records[0], records[1:]
		return row, nil
	})
}
