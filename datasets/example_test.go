package datasets_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/go-gota/gota/dataframe"
	"github.com/go-gota/gota/series"

	"github.com/rpslab/rpslab/datasets"
	"github.com/rpslab/rpslab/datasets/rps"
)

// Read a log in someone else's layout, and write it as a native one.
func ExampleRead() {
	const theirs = `Trial;Computer;Choice
0;2;1
1;2;3
`
	opts := datasets.Options{Moves: map[string]rps.Move{"1": rps.Rock, "2": rps.Paper, "3": rps.Scissors}}
	data, err := datasets.Read(context.Background(), opts, "ann.csv", strings.NewReader(theirs))
	if err != nil {
		log.Fatal(err)
	}
	if err := data.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// session,round,player_move,opponent_move
	// ann,1,rock,paper
	// ann,2,scissors,paper
}

// Keep the first five rounds of each session.
func ExampleFromFrame() {
	data, err := datasets.Load(context.Background(), datasets.Options{}, "testdata/logs/native.csv")
	if err != nil {
		log.Fatal(err)
	}
	early := data.Frame().Filter(dataframe.F{Colname: "round", Comparator: series.LessEq, Comparando: 5})
	if data, err = datasets.FromFrame(early, datasets.Options{}); err != nil {
		log.Fatal(err)
	}
	for _, s := range data.Sessions {
		fmt.Println(s.ID, s.Played())
	}
	// Output:
	// s1 5
	// s2 5
}
