package rps_test

import (
	"fmt"
	"testing"

	"github.com/rpslab/rpslab/datasets/rps"
)

func ExampleMove_Against() {
	fmt.Println(rps.Rock.Against(rps.Scissors), rps.Rock.Against(rps.Rock.Counter()))
	// Output: win loss
}

func TestRules(t *testing.T) {
	for i := range 3 {
		m := rps.MoveAt(i)
		if m.Index() != i || rps.MoveAt(i-3) != m || m.Counter() != rps.MoveAt(i+1) {
			t.Errorf("%v does not sit at index %d of the cycle", m, i)
		}
		if m.Counter().Against(m).Payoff() != 1 || m.Against(m.Counter()).Payoff() != -1 || m.Against(m) != rps.Tie {
			t.Errorf("wrong outcomes for %v", m)
		}
		if m.Against(rps.None) != rps.Unknown || rps.None.Against(m) != rps.Unknown {
			t.Errorf("%v has an outcome against no move", m)
		}
	}
}

func TestValue(t *testing.T) {
	s := rps.Session{Columns: map[string]rps.Column{"one": {"a"}, "gaps": {"", "a", "a"}, "varies": {"a", "b", "a"}}}
	for column, want := range map[string]string{"one": "a true", "gaps": "a true", "varies": " false", "absent": " true"} {
		v, ok := s.Value(column)
		if got := fmt.Sprintf("%s %t", v, ok); got != want {
			t.Errorf("Value(%q) = %q, want %q", column, got, want)
		}
	}
}
