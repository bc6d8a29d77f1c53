package game

// A Belief is how likely the opponent is to hold each rank.
type Belief [Ranks]float64

// Scaled returns the belief with its weights summing to 1.
func (b Belief) Scaled() Belief {
	sum := b[Jack] + b[Queen] + b[King]
	return Belief{b[Jack] / sum, b[Queen] / sum, b[King] / sum}
}

// left counts the cards of each rank that remain once two are taken out.
func (g *Game) left(a, b Card) Belief {
	n := float64(g.suits)
	counts := [Ranks + 1]float64{n, n, n}
	counts[a]--
	counts[b]--
	return Belief(counts[:Ranks])
}

// Unseen is the belief that comes from counting cards alone.
func (g *Game) Unseen(v View) Belief { return g.left(v.Card, v.Board).Scaled() }

// Equity is the share of the pot that a view's card can expect at a showdown,
// given a belief about the opponent's.
func (g *Game) Equity(v View, b Belief) (equity float64) {
	for theirs := range Card(Ranks) {
		if v.At.Round+1 == len(g.bets) {
			equity += b[theirs] * Share(v.Card, theirs, v.Board)
			continue
		}
		for board, p := range g.left(v.Card, theirs).Scaled() {
			equity += b[theirs] * p * Share(v.Card, theirs, Card(board))
		}
	}
	return equity
}
