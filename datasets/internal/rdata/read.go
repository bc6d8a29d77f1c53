// Package rdata reads the data frames in R's .RData, .rda and .rds files, once
// they are unpacked.
package rdata

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/rpslab/rpslab/datasets/internal/table"
)

var opening = regexp.MustCompile(`^(RD[XAB][23]\n[XAB]\n|X\n\x00\x00\x00[\x02\x03]|A\n[23]\n\d{6}\n)`)

// Is reports whether a file that opens so is one of R's.
func Is(data []byte) bool { return opening.Match(data) }

// Read returns a table for each data frame, named by its variable.
func Read(name string, in *bufio.Reader) ([]*table.Table, error) {
	p := &parser{stream: stream{in: in}}
	format := string(p.bytes(2))
	workspace := format == "RD"
	if workspace {
		p.skip(3)
		format = string(p.bytes(2))
	}
	if format != "X\n" {
		p.fail(errors.New("this R file was saved with ascii = TRUE or xdr = FALSE; save it again without"))
	}
	version := p.int()
	p.skip(8) // the versions of R that wrote it and can read it
	if version == 3 {
		p.skip(int64(p.length())) // its encoding
	}
	top := p.object()
	if p.err == nil {
		_, err := in.Peek(1) // reaching the end checks a packed file's checksum
		if err != io.EOF {
			p.fail(err)
		}
	}
	if p.err != nil {
		return nil, fmt.Errorf("%s: %w", name, p.err)
	}
	f := finder{source: name}
	if workspace && top != nil {
		for _, m := range top.members {
			f.search(m.tag, m.value)
		}
	} else {
		f.search("", top)
	}
	if f.err != nil {
		return nil, fmt.Errorf("%s: %w", name, f.err)
	}
	return f.tables, nil
}

// A finder collects data frames, looking inside lists.
type finder struct {
	source string
	tables []*table.Table
	cells  int
	err    error
}

func (f *finder) search(name string, o *object) {
	if o == nil || f.err != nil {
		return
	}
	names := o.attributes.get("names")
	if !o.is("data.frame") {
		for i, m := range o.members {
			inner := names.at(i)
			if inner == "" {
				inner = strconv.Itoa(i + 1)
			}
			if name != "" {
				inner = name + "$" + inner
			}
			f.search(inner[:min(len(inner), 200)], m.value)
		}
		return
	}
	t := &table.Table{Source: f.source, Part: name, Counted: true}
	for _, m := range o.members {
		if m.value.isColumn() && m.value.cells != nil { // a sequence alone could claim any length
			t.Rows = m.value.length
			break
		}
	}
	if f.err = table.CheckSize(t.Rows, len(o.members)); f.err != nil {
		return
	}
	for i, m := range o.members {
		if m.value.isColumn() && m.value.length == t.Rows {
			if m.value.cells == nil {
				f.cells += t.Rows
			}
			if f.cells > table.MaxRows {
				f.err = table.TooMany(table.MaxRows, "numbers in sequences")
				return
			}
			c := m.value.column()
			c.Name, t.Columns = names.at(i), append(t.Columns, c)
		}
	}
	f.tables = append(f.tables, t)
}

// at returns a vector's element as text, or "" if there is none.
func (o *object) at(i int) string {
	switch {
	case o == nil || i < 0 || i >= o.length:
		return ""
	case o.cells != nil:
		return o.cells.At(i)
	case o.step != 0:
		return strconv.Itoa(o.start + i*o.step)
	}
	return ""
}

func (o *object) is(class string) bool {
	classes := o.attributes.get("class")
	return classes != nil && classes.cells != nil && slices.Contains(classes.cells.Values, class)
}

func (o *object) isColumn() bool { return o != nil && (o.cells != nil || o.step != 0) }

// column returns a vector as R would print it: factors by their levels, and
// dates as dates.
func (o *object) column() *table.Column {
	c := o.cells
	if c == nil {
		c = table.NewColumn("")
		for row := range o.length {
			table.Set(c, row, o.at(row))
		}
	}
	switch {
	case o.is("factor"):
		levels := o.attributes.get("levels")
		return c.Map(func(code string) string {
			n, _ := strconv.Atoi(code)
			return levels.at(n - 1)
		})
	case o.is("POSIXct"):
		return c.Map(asTime(1000, time.RFC3339Nano))
	case o.is("Date"):
		return c.Map(asTime(24*60*60*1000, time.DateOnly))
	}
	return c
}

func asTime(millisEach float64, layout string) func(string) string {
	return func(number string) string {
		x, err := strconv.ParseFloat(number, 64)
		if err != nil || math.IsInf(x, 0) {
			return number
		}
		return time.UnixMilli(int64(math.Round(x * millisEach))).UTC().Format(layout)
	}
}
