package datasets_test

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/datasets/rps"
)

type (
	options = datasets.Options
	columns = map[string]string
	where   = map[string][]string
)

var digits = map[string]rps.Move{"1": rps.Rock, "2": rps.Paper, "3": rps.Scissors}

func read(t *testing.T, opts options, content []byte) (*datasets.Dataset, error) {
	t.Helper()
	return datasets.Read(t.Context(), opts, "log.csv", bytes.NewReader(content))
}

func contentOf(tb testing.TB, path string) []byte {
	tb.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return content
}

// spell writes sessions as "a: rs p- 5:-s | b: r-": both moves of each round,
// after its number if that is not the next.
func spell(d *datasets.Dataset) string {
	var sessions []string
	for _, s := range d.Sessions {
		words, last := []string{s.ID + ":"}, int32(0)
		for _, r := range s.Rounds {
			word := cmp.Or(r.Player.String(), "-")[:1] + cmp.Or(r.Opponent.String(), "-")[:1]
			if r.Number != last+1 {
				word = fmt.Sprintf("%d:%s", r.Number, word)
			}
			words, last = append(words, word), r.Number
		}
		sessions = append(sessions, strings.Join(words, " "))
	}
	return strings.Join(sessions, " | ")
}

// A logCase is a log with the sessions it holds, or with none if it is refused.
type logCase struct {
	name, log string
	opts      options
	want      string
	says      string // in a note, or in the refusal
	keeps     string // "column=value,value" in the first session
}

func (c logCase) check(t *testing.T, d *datasets.Dataset, err error) {
	t.Helper()
	switch {
	case err != nil && c.want == "" && strings.Contains(err.Error(), c.says):
		return
	case err != nil:
		t.Fatalf("refused: %v\nwant %s%s", err, c.want, c.says)
	}
	notes := strings.Join(d.Notes, "\n")
	if got := spell(d); got != c.want || !strings.Contains(notes, c.says) {
		t.Fatalf("\n got %s\nwant %s\nnotes: %s\nwant a mention of %q", got, c.want, notes, c.says)
	}
	if strings.Contains(notes, "disagrees") && !strings.Contains(c.says, "agree") {
		t.Errorf("a false alarm: %s", notes)
	}
	if name, want, set := strings.Cut(c.keeps, "="); set {
		if got := strings.Join(d.Sessions[0].Columns[name], ","); got != want {
			t.Errorf("column %s holds %q, want %q; the columns are %q", name, got, want, d.Columns)
		}
	}
}

// checkLogs reads each case's log, in which " / " ends a line.
func checkLogs(t *testing.T, cases []logCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			d, err := read(t, c.opts, []byte(strings.ReplaceAll(c.log, " / ", "\n")))
			c.check(t, d, err)
		})
	}
}
