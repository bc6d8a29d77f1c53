package reports_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/analysis"
	"github.com/rpslab/rpslab/analysis/replay"
	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/reports"
)

// noRepeat bets that the player will not repeat a move.
type noRepeat struct{ last rps.Move }

func (l *noRepeat) Move() rps.Move            { return l.last.Counter().Counter() }
func (l *noRepeat) Observe(_, other rps.Move) { l.last = other }

// Load a log, filter its frame, analyse it, replay a learner of your own, and
// write a report.
func Example() {
	ctx := context.Background()
	all := must(datasets.Load(ctx, datasets.Options{}, "testdata/synthetic.csv"))
	early := all.Frame().Filter(dataframe.F{Colname: "round", Comparator: series.LessEq, Comparando: 80})
	data := must(datasets.FromFrame(early, datasets.Options{}))
	described := must(analysis.Analyze(ctx, data, analysis.Options{}))

	mine := learner.Spec{Name: "no-repeat", New: func(learner.Terms) learner.Strategy { return &noRepeat{rps.Rock} }}
	replayed := must(replay.Run(ctx, data, replay.Options{Learners: []learner.Spec{mine}, At: 80, Sessions: true}))
	fmt.Printf("edge %+.3f\n", replayed.Learners.Col("edge").Float()[0])

	report := reports.Study(data, described, replayed)
	if err := report.WriteHTML(io.Discard); err != nil { // or to a file
		log.Fatal(err)
	}
	fmt.Println(report.Basis)
	// Output:
	// edge +0.383
	// Simulation with 3 synthetic players
}

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}
