package bots

import (
	"math/rand/v2"

	"github.com/rpslab/rpslab/learner/poker/internal/game"
)

// potOdds is the baseline. Each learner embeds it and changes one thing: the
// belief (aeo), the honesty (sbi), the predictions (bp) or the risk (aal).
type potOdds struct{ game *game.Game }

func newPotOdds(g *game.Game, _ *rand.Rand) game.Player { return potOdds{g} }

func (p potOdds) Act(v game.View) game.Action { return p.predict(v).best(v.At) }
func (potOdds) Learn(game.Ending)             {}

// predict values the actions by counting cards.
func (p potOdds) predict(v game.View) worth { return p.predictWith(v, p.game.Unseen(v)) }

// predictWith values the actions as if a showdown followed. A call then beats
// a fold exactly when the equity exceeds the pot odds, cost/(pot+cost).
func (p potOdds) predictWith(v game.View, b game.Belief) (w worth) {
	equity := p.game.Equity(v, b)
	edge := 2*equity - 1
	w[game.Fold] = -float64(v.At.Stakes[v.Seat])
	w[game.Call] = edge * float64(v.At.Stakes[1-v.Seat])
	if v.At.Raises > 0 {
		edge = 2*edge - 1 // a raise has to beat the better half of hands
	}
	w[game.Raise] = w[game.Call] + edge*float64(v.At.Bet)
	return w
}

// tie is the largest difference that is put down to rounding.
const tie = 1e-9

// Weak reports whether a card is no better than even against an unknown one,
// which makes a bet with it a bluff.
func Weak(g *game.Game, v game.View) bool { return g.Equity(v, g.Unseen(v)) < 0.5+tie }

// worth is the chips that a hand is expected to win after each action.
type worth [game.Actions]float64

// best returns the legal action of most worth. A tie goes to the call.
func (w worth) best(n *game.Node) game.Action {
	best := game.Call
	for _, a := range [...]game.Action{game.Fold, game.Raise} {
		if n.Allows(a) && w[a] > w[best]+tie {
			best = a
		}
	}
	return best
}
