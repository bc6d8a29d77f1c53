package learner

import "github.com/rpslab/rpslab/datasets/rps"

var slowLearnerEntry = Entry{
	Name:    "slow-learner",
	Summary: "the BASIC listing: counts what followed the player's last three moves, and beats the highest count",
	Source:  theBook,
	Build: func(*Args) func(Terms) Strategy {
		// The listing opens with an illegal move. Guessing scissors opens with rock.
		return func(Terms) Strategy { return &slowLearner{guess: rps.Scissors} }
	},
}

// slowLearner plays as the listing does, which is not as the book's prose
// says: raw counts since the start, with no window, percentages or own moves.
type slowLearner struct {
	// counts[k][m] tallies the moves that came k+1 rounds after m. The row for
	// rps.None is the listing's row 0, and decides rounds 2 and 3.
	counts [3][4][4]int
	past   [3]rps.Move
	guess  rps.Move // kept while every count is zero
}

func (s *slowLearner) Move() rps.Move {
	a, b, c := &s.counts[0][s.past[0]], &s.counts[1][s.past[1]], &s.counts[2][s.past[2]]
	most := 0
	for _, m := range keyOrder {
		if n := max(a[m], b[m], c[m]); n > most {
			s.guess, most = m, n
		}
	}
	return s.guess.Counter()
}

func (s *slowLearner) Observe(_, other rps.Move) {
	for k, earlier := range s.past {
		s.counts[k][earlier][other]++
	}
	s.past = [3]rps.Move{other, s.past[0], s.past[1]}
}
