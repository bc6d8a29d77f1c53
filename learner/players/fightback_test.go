package players_test

import (
	"strings"
	"testing"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner/players"
)

func TestPlayersThatFightBackSpellOutTheirMoves(t *testing.T) {
	const opponent = "cycle:pattern=rrrssssss,noise=0"
	for spec, want := range map[string]string{ // ? is a random move
		"beat-last":                            "?ppprrrrr",
		"beat-commonest":                       "?ppppp?rr",
		"beat-commonest:lead=2":                "??ppp???r",
		"simulator:learner=(" + opponent + ")": "ppprrrrrr",
		"switching:first=(biased:scissors=1),then=beat-last,after=3": "sssprrrrr",
	} {
		seen := make([]map[rps.Move]bool, len(want))
		for seed := range uint64(20) {
			for i, r := range playAgainst(t, spec, opponent, len(want), seed) {
				if seen[i] == nil {
					seen[i] = map[rps.Move]bool{}
				}
				seen[i][r.Player] = true
			}
		}
		got := ""
		for _, moves := range seen {
			letter := "?"
			for m := range moves {
				if len(moves) == 1 {
					letter = m.String()[:1]
				}
			}
			got += letter
		}
		if got != want {
			t.Errorf("%s played %s, want %s", spec, got, want)
		}
	}
}

func TestSimulatorWinsEveryRoundThatItCanForesee(t *testing.T) {
	for _, c := range []struct {
		player, opponent string
		every            bool
	}{
		{"simulator", "slow-learner", true},
		{"simulator:learner=committee", "committee", true},
		{"simulator:learner=bluffer", "bluffer", true},
		{"simulator:learner=guarded,seed=7", "guarded", true},
		{"simulator:learner=guarded", "guarded", false},
		{"simulator:learner=random", "random", false},
	} {
		wins := 0
		for _, r := range playAgainst(t, c.player, c.opponent, 300, 7) {
			if r.Outcome() == rps.Win {
				wins++
			}
		}
		if c.every && wins != 300 || !c.every && wins > 140 {
			t.Errorf("%s won %d of 300 rounds", c.player, wins)
		}
	}
	if _, err := players.Registry().Parse("simulator:seed=theirs"); err == nil || !strings.Contains(err.Error(), "give own or a whole number") {
		t.Errorf("a bad seed gave %v", err)
	}
}
