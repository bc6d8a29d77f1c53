package noughts_test

import (
	"fmt"
	"log"

	"github.com/rpslab/rpslab/learner/noughts"
)

func Example() {
	board, err := noughts.Parse("XX./OO./...")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("totals:", board.Lines().Col("total"))
	fmt.Println("crosses play:", board.Choices())
	// Output:
	// totals: [8 2 0 5 5 0 5 1]
	// crosses play: [3]
}
