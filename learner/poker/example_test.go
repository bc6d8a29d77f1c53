package poker_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rpslab/rpslab/learner/poker"
)

func Example() {
	result, err := poker.Run(context.Background(), poker.Options{Players: []string{"pot-odds", "aeo"}, Hands: 2000, Seeds: 10})
	if err != nil {
		log.Fatal(err)
	}
	best := result.Players.Subset(0)
	fmt.Println("best:", best.Col("player").Elem(0))
	fmt.Println("beyond chance:", best.Col("winnings_low").Elem(0).Float() > 0)
	// Output:
	// best: aeo
	// beyond chance: true
}
