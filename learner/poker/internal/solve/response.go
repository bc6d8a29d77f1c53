package solve

import "github.com/rpslab/rpslab/learner/poker/internal/game"

// BestResponse is the most that a seat can win a hand against a policy,
// knowing the policy but not the cards.
func BestResponse(g *game.Game, seat int, against Policy) (value float64) {
	r := responder{g.Deals(), seat, against}
	reach := make([]float64, len(r.deals))
	for i := range reach {
		reach[i] = 1 / float64(len(reach))
	}
	for _, v := range r.values(g.Root, reach) {
		value += v
	}
	return value
}

// NashConv is what the two seats together would gain by leaving a policy for
// a best response to it. It is 0 only at an equilibrium.
func NashConv(g *game.Game, p Policy) float64 {
	return BestResponse(g, 0, p) + BestResponse(g, 1, p)
}

type responder struct {
	deals   []game.Deal
	seat    int
	against Policy
}

// values returns the responder's winnings from n on in each deal, weighted by
// reach: the chance that the cards and the opponent lead there.
func (r responder) values(n *game.Node, reach []float64) []float64 {
	values := make([]float64, len(r.deals))
	switch {
	case n.Over():
		for i, d := range r.deals {
			values[i] = reach[i] * float64(d.Winnings(n)[r.seat])
		}
	case n.Seat == r.seat:
		return r.choose(n, reach)
	default:
		for a, next := range n.Next {
			if next == nil {
				continue
			}
			onward := make([]float64, len(reach))
			for i, d := range r.deals {
				onward[i] = reach[i] * r.against(d.View(n, n.Seat))[a]
			}
			for i, v := range r.values(next, onward) {
				values[i] += v
			}
		}
	}
	return values
}

// choose takes the best action, which must be the same in all the deals that
// look alike to the responder.
func (r responder) choose(n *game.Node, reach []float64) []float64 {
	values := make([]float64, len(r.deals))
	best := map[game.View]float64{}
	for _, next := range n.Next {
		if next == nil {
			continue
		}
		after, sums := r.values(next, reach), map[game.View]float64{}
		for i, d := range r.deals {
			sums[d.View(n, r.seat)] += after[i]
		}
		for i, d := range r.deals {
			view := d.View(n, r.seat)
			if most, tried := best[view]; !tried || sums[view] >= most {
				best[view], values[i] = sums[view], after[i]
			}
		}
	}
	return values
}
