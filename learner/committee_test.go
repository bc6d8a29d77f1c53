package learner_test

import (
	"math"
	"slices"
	"testing"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/learner/players"
)

type trusting interface {
	learner.Strategy
	Trust() ([]string, []float64)
}

const twoRocksAndAPaper = "committee:advisers=((biased:rock=1),(biased:rock=1),(biased:paper=1))"

func TestMarksOverturnAMajority(t *testing.T) {
	// Against rock, paper earns a mark a round. Its vote passes two others when
	// e^(marks/2) > 2, which takes two marks.
	for settings, want := range map[string]string{",memory=1": "rrpppp", ",vote=majority": "rrrrrr"} {
		got := ""
		for _, r := range duel(t, "biased:rock=1", twoRocksAndAPaper+settings, learner.Terms{Rounds: len(want)}) {
			got += r.Opponent.String()[:1]
		}
		if got != want {
			t.Errorf("%s played %s, want %s", settings, got, want)
		}
	}
}

func TestTrustFollowsTheAdviceAndNotTheRecordedMove(t *testing.T) {
	c := players.Registry().MustParse(twoRocksAndAPaper + ",memory=0.5,rate=1").New(learner.Terms{}).(trusting)
	for range 2 {
		c.Move()
		c.Observe(rps.Scissors, rps.Rock)
	}
	names, shares := c.Trust()
	if !slices.Equal(names, []string{"biased:rock=1", "biased:rock=1", "biased:paper=1"}) {
		t.Errorf("advisers %q", names)
	}
	total := 2 + math.Exp(1.5)
	for i, want := range []float64{1 / total, 1 / total, math.Exp(1.5) / total} {
		if math.Abs(shares[i]-want) > 1e-12 {
			t.Errorf("share %d is %g, want %g", i, shares[i], want)
		}
	}
}

func TestTheEarliestAdviserSettlesATie(t *testing.T) {
	spec := "committee:vote=majority,advisers=((biased:scissors=1),(biased:rock=1),(biased:paper=1))"
	if m := duel(t, "uniform", spec, learner.Terms{Rounds: 1})[0].Opponent; m != rps.Scissors {
		t.Errorf("played %s", m)
	}
}

func TestAdvisersHaveSeedsOfTheirOwn(t *testing.T) {
	c := learner.Builtin().MustParse("committee:advisers=(random,random)").New(learner.Terms{}).(trusting)
	for range 50 {
		c.Observe(c.Move(), rps.Rock)
	}
	if _, shares := c.Trust(); shares[0] == shares[1] {
		t.Error("two random advisers earned the same marks")
	}
}
