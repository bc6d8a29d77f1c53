package reports

import (
	"math"
	"strings"
	"testing"

	"github.com/rpslab/rpslab/internal/frame"
)

func TestEveryRenderingKeepsValuesAndText(t *testing.T) {
	type row struct {
		ID    string  `frame:"id"`
		P     float64 `frame:"p"`
		Round float64 `frame:"round,int"`
	}
	table := Table{Name: "t", Frame: frame.Of([]row{{"=1+1", 3e-9, math.NaN()}, {"NaN", math.Inf(1), 7}, {"<i>\x1b[2J", -0.25, 1200}})}
	r := &Report{Sections: []Section{{Tables: []Table{table}}}, Notes: []string{"a note"}}
	var csv, json, text, html strings.Builder
	for _, err := range []error{table.WriteCSV(&csv), r.WriteJSON(&json), r.WriteText(&text), r.WriteHTML(&html)} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for got, want := range map[string]string{
		csv.String():  "id,p,round\n'=1+1,3e-09,\nNaN,,7\n<i>\x1b[2J,-0.25,1200\n",
		text.String(): "id              p  round\n=1+1        3e-09      –\nNaN             –      7\n<i>\\x1b[2J  -0.25  1,200\n",
		strings.Join(strings.Fields(json.String()), ""): `{"tables":{"t":[{"id":"=1+1","p":3e-09,"round":null},{"id":"NaN","p":null,"round":7},` +
			`{"id":"\u003ci\u003e\u001b[2J","p":-0.25,"round":1200}]},"notes":["anote"]}`,
	} {
		if got != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
	}
	if !strings.Contains(html.String(), "&lt;i&gt;") || strings.Contains(html.String(), "<i>") {
		t.Error("the page does not escape a cell")
	}
}

func TestFormatsNeverMislead(t *testing.T) {
	for _, c := range [][2]string{
		{percent(0).of(0.999), ">99%"}, {percent(0).of(0.001), "<1%"}, {percent(0).of(1), "100%"},
		{signed(2).of(-0.001), "0.00"}, {signed(2).of(0.5), "+0.50"}, {pValue.of(1e-9), "<0.001"}, {count.of(math.NaN()), "–"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
