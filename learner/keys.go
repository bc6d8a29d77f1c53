package learner

import "github.com/rpslab/rpslab/datasets/rps"

// keyOrder is the order of the book's keys 1, 2 and 3. Its listing settles
// ties for the lowest key, and the other learners follow it.
var keyOrder = [3]rps.Move{rps.Scissors, rps.Paper, rps.Rock}

// A tally counts moves, by rps.Move.Index.
type tally [3]int

func (t *tally) total() int { return t[0] + t[1] + t[2] }

// favourite returns the commonest move: on a tie, the one with the lowest key.
func (t *tally) favourite() rps.Move {
	best := keyOrder[0]
	for _, m := range keyOrder[1:] {
		if t[m.Index()] > t[best.Index()] {
			best = m
		}
	}
	return best
}

// chances turns the counts into a forecast. Half a count is added to each
// move (Krichevsky and Trofimov), so that none is ever called impossible.
func (t *tally) chances() (p [3]float64) {
	for i, n := range t {
		p[i] = (float64(n) + 0.5) / (float64(t.total()) + 1.5)
	}
	return p
}

// BestReply returns the move with the highest expected payoff against the
// given chances of rock, paper and scissors. That is not always the move that
// beats the likeliest one, since it also counts the risk of losing.
func BestReply(chances [3]float64) rps.Move {
	best, most := rps.None, -2.0
	for _, m := range keyOrder {
		reply := m.Counter()
		if payoff := chances[m.Index()] - chances[reply.Counter().Index()]; payoff > most {
			best, most = reply, payoff
		}
	}
	return best
}
