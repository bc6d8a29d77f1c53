package layout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rpslab/rpslab/datasets/internal/table"
	"github.com/rpslab/rpslab/datasets/internal/vocab"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/text"
)

// readMoves fills in each row's moves.
func (r *reader) readMoves() error {
	sides := slices.DeleteFunc([]*table.Column{r.mine, r.theirs}, func(c *table.Column) bool { return c == nil })
	if err := r.checkCoding(sides); err != nil {
		return err
	}
	r.moves = make([][2]rps.Move, r.t.Rows)
	moves, known := make([][]rps.Move, len(sides)), make([][]bool, len(sides))
	var strange []string
	for side, c := range sides {
		moves[side], known[side] = make([]rps.Move, len(c.Values)), make([]bool, len(c.Values))
		for code, v := range c.Values {
			moves[side][code], known[side][code] = r.Coding.Move(v)
			if !known[side][code] && len(strange) < 100 && !slices.Contains(strange, v) {
				strange = append(strange, v)
			}
		}
	}
	for row := range r.moves {
		for side, c := range sides {
			code := c.Code(row)
			if r.moves[row][side] = moves[side][code]; known[side][code] {
				continue
			}
			problem := fmt.Sprintf("%s in column %s is not a move", table.Quote(c.Values[code]), quoted(c))
			if !r.SkipBad {
				return r.strangeMove(row, problem, strange, c, known[side])
			}
			_ = r.bad(row, problem) // it only remarks
		}
	}
	return nil
}

func (r *reader) strangeMove(row int, problem string, strange []string, c *table.Column, known []bool) error {
	value := c.At(row)
	if others := slices.DeleteFunc(strange, func(v string) bool { return v == value }); len(others) > 0 {
		problem += "; nor can rpslab read " + table.QuoteSome(others, 8)
	}
	var fixes []string
	if filter := r.filterFor(c, known); filter != "" {
		fixes = append(fixes, "keep only the rows of this game with "+filter)
	}
	if len(value) <= longestCode && !strings.Contains(value, ",") && r.layout != letterPairs && r.layout != oneHotColumns {
		fixes = append(fixes, "say what it means, as in --moves "+text.ShellWord("rock="+value)+" or --moves "+text.ShellWord("none="+value))
	}
	return r.bad(row, problem, fixes...)
}

// filterFor suggests a --where that keeps exactly the rows whose move is known.
func (r *reader) filterFor(moves *table.Column, known []bool) string {
	for _, c := range r.t.Columns {
		good, exact := -1, !r.heading(c).Has(vocab.Move|vocab.Result)
		for row := 0; row < r.t.Rows && exact; row++ {
			if known[moves.Code(row)] && good < 0 {
				good = c.Code(row)
			}
		}
		for row := 0; row < r.t.Rows && exact; row++ {
			exact = known[moves.Code(row)] == (c.Code(row) == good) || vocab.Missing(moves.At(row))
		}
		if exact && good >= 0 && c != moves {
			return "--where " + text.ShellWord(c.Name+"="+c.Values[good])
		}
	}
	return ""
}

// checkCoding refuses moves whose meaning would be a guess, even with
// --skip-bad, and otherwise notes how they are written.
func (r *reader) checkCoding(sides []*table.Column) error {
	var (
		spelled         [4]string
		usual           = map[string]int{} // r, p and s in their English meaning
		letters, strays int
		unreadable      bool
	)
	for _, c := range sides {
		n := r.census(c)
		unreadable = unreadable || n.moves == 0 && n.others > 0
		for code, count := range c.Tally() {
			v := c.Values[code]
			m, known := r.Coding.Move(v)
			if m != rps.None && spelled[m] == "" {
				spelled[m] = v
			}
			switch letter := vocab.Letter(v); {
			case letter == "" && known && m != rps.None, r.Coding.Given(v):
				letters += count // any sure move outweighs a stray letter
			case letter != "" && known:
				usual[letter] += count
				letters += count
			case letter != "":
				strays += count
			}
		}
	}
	if unreadable || strays > 1 && 10*strays > letters && len(usual) > 0 || strays > letters || usual["s"] > 0 && usual["r"] == 0 && spelled[rps.Rock] == "" {
		return r.unknownCoding(sides)
	}
	var codes []string
	for m, v := range spelled {
		if v != "" && !strings.EqualFold(v, rps.Move(m).String()) {
			codes = append(codes, rps.Move(m).String()+"="+v)
		}
	}
	r.coding = strings.Join(codes, ", ")
	return nil
}

// unknownCoding lists the values in some columns, with a flag to paste.
func (r *reader) unknownCoding(columns []*table.Column) error {
	codes := codesIn(columns)
	values, source := table.QuoteSome(codes, 12), cmp.Or(r.origin, quoted(columns...))
	found := fmt.Errorf("%s: the moves in %s are written as %s", r.t.Name(), source, values)
	if len(columns) == 1 && r.mayBeSurvey(columns[0]) {
		found = fmt.Errorf("%s: %w, unless they are %s in %s", r.t.Name(), ErrNoMoves, values, source)
	}
	if len(codes) > 6 || len(codes) == 0 {
		return fmt.Errorf("%w. Name the right column with --column player_move=NAME, or say what they mean with --moves rock=X,paper=Y,scissors=Z", found)
	}
	caution := "Logs differ on what such codes mean (s may be stone), so rpslab does not guess."
	if _, isNumber := vocab.Number(codes[0]); isNumber {
		caution = "Digits have no default: 1 is rock in many logs, but scissors in the book."
	}
	return fmt.Errorf("%w. %s Put each code beside its move in:\n    --moves %s", found, caution, movesFlag(codes))
}

// mayBeSurvey reports whether a column could as well hold answers to questions,
// whose files often lie beside a study's logs.
func (r *reader) mayBeSurvey(c *table.Column) bool {
	h := r.heading(c)
	return r.round == nil && h.Only(vocab.Move, 0) && slices.Contains([]string{"resp", "response", "answer"}, h.Words[0])
}

// codesIn lists the values of some columns in order, or the characters that
// they are made of if those are few.
func codesIn(columns []*table.Column) []string {
	values, characters := map[string]bool{}, map[string]bool{}
	for _, c := range columns {
		for _, v := range c.Values {
			if vocab.Missing(v) {
				continue
			}
			if letter := vocab.Letter(v); letter != "" {
				v = letter
			}
			values[v] = true
			for _, r := range strings.ToLower(v) {
				if letter := vocab.Letter(string(r)); letter != "" && len(characters) <= 4 {
					characters[letter] = true
				}
			}
		}
	}
	long := slices.ContainsFunc(slices.Collect(maps.Keys(values)), func(v string) bool { return utf8.RuneCountInString(v) > 3 })
	if (len(values) > 4 || long) && len(characters) >= 2 && len(characters) <= 4 {
		values = characters
	}
	return slices.Sorted(maps.Keys(values))
}

// movesFlag proposes a meaning for each code, for the user to put right.
func movesFlag(codes []string) string {
	var settings []string
	for len(codes) > 3 && (codes[0] == "0" || strings.HasPrefix(codes[0], "-")) {
		settings, codes = append(settings, "none="+codes[0]), codes[1:]
	}
	codes = append(slices.Clone(codes), []string{"X", "Y", "Z"}[min(3, len(codes)):]...)
	if p := slices.Index(codes[:3], "p"); p >= 0 {
		codes[1], codes[p] = codes[p], codes[1]
	}
	for _, extra := range codes[3:] {
		settings = append(settings, "none="+extra)
	}
	return text.ShellWord(strings.Join(append([]string{"rock=" + codes[0], "paper=" + codes[1], "scissors=" + codes[2]}, settings...), ","))
}

// noMoves explains a table in which no column is known to hold moves.
func (r *reader) noMoves() error {
	if later := r.t.Columns[len(r.t.Columns)/2:]; len(later) > 3 && r.t.Headless {
		if n := len(codesIn(later)); n > 1 && n <= 4 { // each row may be a session
			r.origin = "each row"
			return r.unknownCoding(later)
		}
	}
	likely := r.columns(func(c *table.Column, h vocab.Heading) bool {
		if h.Has(notMoves) || len(c.Values) > 1000 && !r.t.Headless || r.comesInRuns(c) {
			return false
		}
		codes := codesIn([]*table.Column{c})
		return len(codes) >= 2 && len(codes) <= 4 && (len(codes) > 2 || len(r.t.Columns) > r.t.Rows) &&
			!slices.ContainsFunc(codes, func(code string) bool { return len(code) > longestCode })
	})
	if len(likely) == 0 {
		return fmt.Errorf("%s: %w among the columns %s. Name the right one with --column player_move=NAME, and any codes with --moves rock=X,paper=Y,scissors=Z",
			r.t.Name(), ErrNoMoves, table.QuoteSome(r.t.Header(), 12))
	}
	if first := codesIn(likely[:1]); len(codesIn(likely)) > 4 {
		likely = slices.DeleteFunc(likely, func(c *table.Column) bool { return !slices.Equal(codesIn([]*table.Column{c}), first) })
	}
	if r.t.Headless || slices.ContainsFunc(likely, func(c *table.Column) bool { return r.heading(c).Has(vocab.Move) }) {
		return r.unknownCoding(likely)
	}
	codes := codesIn(likely)
	return fmt.Errorf("%s: %w. If they are the values %s in %s, put each beside its move in:\n    --moves %s",
		r.t.Name(), ErrNoMoves, table.QuoteSome(codes, 6), quoted(likely...), movesFlag(codes))
}

// checkOverlong deals with rows that have more cells than the header. A stray
// separator may have shifted them, which words for moves would show and digits
// would not.
func (r *reader) checkOverlong() error {
	if len(r.t.Overlong) > 0 && !r.native && !r.Coding.HasDigits() {
		r.remark("Found more cells than the header has in #; a separator inside a cell needs quotes around the cell", "row", len(r.t.Overlong), int(r.t.Overlong[0]))
		return nil
	}
	for _, row := range r.t.Overlong {
		if err := r.bad(int(row), "the row has more cells than the header", "put quotes around a cell that holds the separator"); err != nil {
			return err
		}
		r.moves[row] = [2]rps.Move{}
	}
	return nil
}
