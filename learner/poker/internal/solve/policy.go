// Package solve evaluates and solves a poker game exactly, by walking its
// whole tree with every deal.
package solve

import "github.com/rpslab/rpslab/learner/poker/internal/game"

// A Mix is the chance of each action.
type Mix [game.Actions]float64

// A Policy is a fixed way to play both seats.
type Policy func(game.View) Mix

// Uniform plays every legal action equally often.
func Uniform(v game.View) Mix { return proportional(v.At, Mix{}) }

// proportional scales weights to sum to 1. If all are 0, legal actions share alike.
func proportional(n *game.Node, weights Mix) Mix {
	if weights == (Mix{}) {
		for a := range game.Action(game.Actions) {
			if n.Allows(a) {
				weights[a] = 1
			}
		}
	}
	sum := weights[0] + weights[1] + weights[2]
	return Mix{weights[0] / sum, weights[1] / sum, weights[2] / sum}
}

// Value is what the first seat wins a hand, on average.
func Value(g *game.Game, first, second Policy) float64 {
	var walk func(n *game.Node, d game.Deal) float64
	walk = func(n *game.Node, d game.Deal) (value float64) {
		if n.Over() {
			return float64(d.Winnings(n)[0])
		}
		for a, p := range [2]Policy{first, second}[n.Seat](d.View(n, n.Seat)) {
			if p > 0 {
				value += p * walk(n.Next[a], d)
			}
		}
		return value
	}
	deals, sum := g.Deals(), 0.0
	for _, d := range deals {
		sum += walk(g.Root, d)
	}
	return sum / float64(len(deals))
}
