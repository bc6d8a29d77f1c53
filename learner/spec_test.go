package learner_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/learner/players"
)

func ExampleRegistry_Parse() {
	spec, err := learner.Builtin().Parse("window:size=3")
	if err != nil {
		panic(err)
	}
	s := spec.New(learner.Terms{})
	for _, player := range []rps.Move{rps.Rock, rps.Rock, rps.Rock} {
		move := s.Move()
		fmt.Println(move, "against", player)
		s.Observe(move, player)
	}
	// Output:
	// rock against rock
	// paper against rock
	// paper against rock
}

func TestBadSpecsSayWhatToFix(t *testing.T) {
	for spec, want := range map[string]string{
		"windwo":                        `did you mean "window"`,
		"window:sise=3":                 `did you mean "size"? Choose from: size, ties, reply`,
		"window:size=0":                 "size=0: give a whole number from 1 to",
		"window:size=3,size=4":          "size is given twice",
		"window:20":                     "is not key=value",
		"leaning:lean=NaN":              "give a number from 0 to 1",
		"random:x=1":                    "there are none",
		"guarded:inner=(window":         "never closed",
		"guarded:inner=(window:size=x)": "guarded: inner: window: size=x",
		strings.Repeat("guarded:inner=(", 20) + "random" + strings.Repeat(")", 20): "nest more than 8 deep",
	} {
		if _, err := learner.Builtin().Parse(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) = %v, want an error with %q", spec, err, want)
		}
	}
}

func TestSpellingsOfOneSpec(t *testing.T) {
	spec := learner.Builtin().MustParse(" guarded: inner = (window:size=20) ")
	if spec.Name != "guarded:inner=(window:size=20)" {
		t.Errorf("name = %q", spec.Name)
	}
	for text, want := range map[string]bool{"guarded:inner=window": true, "guarded:inner=(window:size=21)": false, "guarded": false, "window": false, "": false} {
		if spec.Is(text) != want {
			t.Errorf("Is(%q) = %t", text, !want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("committee:advisers=(window:size=3,(guarded:inner=random))")
	f.Add("markov:after-rock=(0.1,0.8,0.1)")
	f.Fuzz(func(t *testing.T, text string) {
		spec, err := players.Registry().Parse(text)
		if err != nil {
			return
		}
		if again, err := players.Registry().Parse(spec.Name); err != nil || !spec.Is(again.Name) || !spec.Is(text) {
			t.Errorf("%q is named %q, which parses as %q, %v", text, spec.Name, again.Name, err)
		}
	})
}
