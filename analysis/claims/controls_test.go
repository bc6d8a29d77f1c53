package claims

import (
	"math"
	"testing"

	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/testenv"
)

func TestClaimsHoldOfPlayersBuiltForThemAndNotOfTheConfounds(t *testing.T) {
	const sticky = "avoid-repeat:repeat=0.6"
	for _, c := range []struct {
		id      string
		players []string
		holds   bool
	}{
		{"favourite-object", []string{"biased"}, true},
		{"favourite-object", []string{sticky}, false},
		{"favourite-drifts", []string{"drifting"}, true},
		{"favourite-drifts", []string{sticky, "biased"}, false},
		{"counting-wins", []string{"biased"}, true},
		{"counting-wins", []string{"avoid-repeat"}, false},
		{"window-helps", []string{"drifting"}, true},
		{"window-helps", []string{"biased"}, false},
		{"past-predicts", []string{"markov"}, true},
		{"past-predicts", []string{"drifting"}, false},
		{"formula-individual", []string{"step:up=0.6", "step:down=0.6"}, true},
		{"formula-individual", []string{"markov"}, false},
		{"formula-changes", []string{"switching"}, true},
		{"formula-changes", []string{"markov"}, false},
		{"correlation-wins", []string{"markov"}, true},
		{"strongest-table", []string{"reactive:beat=0.95"}, true},
		{"strongest-table", []string{"markov"}, false}, // the first table is all there is to know
		{"committee-marks", []string{"drifting:favour=0.7", "reactive:beat=0.7", "step"}, true},
		{"committee-marks", []string{"reactive"}, false},
	} {
		v := run(t, logOf(t, "random", 60, 300, 1, c.players...), only(c.id)).verdict(c.id)
		// "Depends on the person" would still report a habit that is not there.
		if (v.Verdict == holds) != c.holds || v.DependsOn == "the person" {
			t.Errorf("%s of %s: %s, %.3f (%.3f to %.3f). %s", c.id, c.players, v.Verdict, v.Estimate, v.Low, v.High, v.Reason)
		}
	}
}

func TestShufflingTellsAFavouriteFromASequence(t *testing.T) {
	const id = "two-hundred-presses"
	for player, kept := range map[string]float64{"biased": 1, "step": 0} {
		o := run(t, logOf(t, listing, 40, 300, 1, player), only(id))
		if v := o.verdict(id); v.Verdict != holds || v.Basis != onLivePlay {
			t.Errorf("%s: %s, %s", player, v.Verdict, v.Basis)
		}
		played, shuffled := o.value(id, "shuffling", "as played", math.NaN()), o.value(id, "shuffling", "shuffled: favourite alone", math.NaN())
		if !(math.Abs(shuffled/played-kept) < 0.15) {
			t.Errorf("%s: shuffling takes the edge from %.3f to %.3f", player, played, shuffled)
		}
		// A learner that knew a favourite of 50% from the start would lead four
		// games in five after about 12 presses; one that must learn it needs more.
		if weak, strong := o.value(id, "presses needed", "a favourite move", 0.4), o.value(id, "presses needed", "a favourite move", 0.5); !(12 < strong && strong < 200 && 200 < weak) {
			t.Errorf("presses needed: %g and %g", weak, strong)
		}
	}
}

func TestFalseAlarmsOnRandomPlay(t *testing.T) {
	testenv.Long(t)
	const seeds = 200
	counts := map[string]map[string]int{}
	for _, id := range aboutPeople() {
		counts[id] = map[string]int{}
	}
	for s := range uint64(seeds) {
		o := run(t, logOf(t, "study-bot", 100, 300, s, "uniform"), Options{Claims: aboutPeople(), Seed: s})
		for _, v := range frame.Rows[verdictRow](o.Claims) {
			counts[v.Claim][v.Verdict]++
		}
	}
	for _, id := range aboutPeople() {
		if t.Log(id, counts[id]); counts[id][holds] > seeds/10 {
			t.Errorf("%s holds of random play in %d of %d seeds", id, counts[id][holds], seeds)
		}
	}
}
