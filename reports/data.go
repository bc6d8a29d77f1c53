package reports

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/internal/text"
)

// WriteCSV writes every row and column in full precision. An undefined value
// is an empty cell, and text that a spreadsheet would run gets an apostrophe.
func (t Table) WriteCSV(w io.Writer) error { return writeCSV(w, t.Frame) }

func writeCSV(w io.Writer, df dataframe.DataFrame) error {
	if df.Err != nil {
		return df.Err
	}
	out := csv.NewWriter(w)
	record := df.Names()
	for i, name := range record {
		record[i] = text.GuardCell(name)
	}
	if err := out.Write(record); err != nil {
		return err
	}
	for row := range df.Nrow() {
		for i := range record {
			record[i] = spell(df.Elem(row, i), text.GuardCell)
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// WriteJSON writes {"tables": {"NAME": [{"column": value}]}, "notes": [...]}
// in full precision, with null where a value is undefined.
func (r *Report) WriteJSON(w io.Writer) error {
	b := bufio.NewWriter(w)
	put := func(parts ...string) {
		for _, s := range parts {
			_, _ = b.WriteString(s) // Flush reports any error
		}
	}
	put(`{"tables": {`)
	for i, t := range r.Tables() {
		if t.Frame.Err != nil {
			return t.Frame.Err
		}
		put(comma(i), "\n", quote(t.Name), ": [")
		keys := t.Frame.Names()
		for j, name := range keys {
			keys[j] = comma(j) + quote(name) + ":"
		}
		for row := range t.Frame.Nrow() {
			put(comma(row), "\n  {")
			for j, key := range keys {
				value := spell(t.Frame.Elem(row, j), quote)
				if value == "" {
					value = "null"
				}
				put(key, value)
			}
			put("}")
		}
		put("\n]")
	}
	put("\n}, \"notes\": [")
	for i, note := range r.Notes {
		put(comma(i), "\n  ", quote(note))
	}
	put("\n]}\n")
	return b.Flush()
}

// spell writes a cell exactly, or "" if it is undefined. gota's own writer
// would round 3e-9 to 0.
func spell(e series.Element, encodeText func(string) string) string {
	switch {
	case e.Type() == series.String && e.String() != "":
		return encodeText(e.String())
	case e.Type() == series.String, e.IsNA():
		return ""
	case e.Type() != series.Float:
		return e.String()
	}
	x := e.Float()
	if math.IsInf(x, 0) {
		return ""
	}
	if size := math.Abs(x); size != 0 && (size < 1e-5 || size >= 1e15) {
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x+0, 'f', -1, 64) // adding 0 turns -0 into 0
}

func quote(s string) string {
	quoted, _ := json.Marshal(s) // a string always marshals
	return string(quoted)
}

func comma(position int) string {
	if position == 0 {
		return ""
	}
	return ","
}
