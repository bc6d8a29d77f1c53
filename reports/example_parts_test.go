package reports_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/reports"
)

// A figure gives its SVG for a paper, or for a Jupyter kernel to display.
func ExampleFigure_SVG() {
	ctx := context.Background()
	data := must(datasets.Load(ctx, datasets.Options{}, "testdata/synthetic.csv"))
	report := reports.Analysis(data, must(analysis.Analyze(ctx, data, analysis.Options{})))

	figure := must(report.Figure("runs"))
	fmt.Println(figure.Title)
	fmt.Println(strings.Contains(figure.SVG(), figure.Title))
	// Output:
	// How long the same move is kept
	// true
}

// Any frame can be a table, which keeps the precision that gota's own writer loses.
func ExampleTable_WriteCSV() {
	table := reports.Table{Frame: dataframe.New(
		series.New([]string{"007"}, series.String, "session"),
		series.New([]float64{3e-9}, series.Float, "p"),
	)}
	if err := table.WriteCSV(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// session,p
	// 007,3e-09
}
