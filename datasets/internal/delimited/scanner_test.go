package delimited

import (
	"encoding/csv"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// Whatever encoding/csv writes, the scanner must read back, but for the spaces
// that it trims.
func FuzzScanner(f *testing.F) {
	f.Add("a|b,c\n\"d\"| e\r\nf\n|")
	f.Fuzz(func(t *testing.T, cells string) {
		if !utf8.ValidString(cells) {
			t.Skip()
		}
		var want [][]string
		for line := range strings.SplitSeq(cells, "||") {
			row := strings.Split(line, "|")
			for i := range row {
				row[i] = strings.TrimSpace(row[i])
			}
			want = append(want, row)
		}
		var text strings.Builder
		if err := csv.NewWriter(&text).WriteAll(want); err != nil {
			t.Fatal(err)
		}
		var got [][]string
		s := newScanner(strings.NewReader(text.String()), ',')
		for err := s.next(); !errors.Is(err, io.EOF); err = s.next() {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, s.texts())
		}
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
