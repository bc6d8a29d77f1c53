package learner

import "github.com/rpslab/rpslab/datasets/rps"

var correlationEntry = Entry{
	Name:    "correlation",
	Summary: "keeps 3x3 tables of recent rounds against both sides' earlier moves, and follows the most lopsided row",
	Source:  theBook,
	Params: []Param{
		{"size", "50", "how many rounds the tables cover"},
		{"lags", "5", "how far back it looks, on each side"},
		{"min", "1", "the fewest observations a row needs before it is followed"},
		{"pick", "strongest", "strongest (the row with the highest percentage), sum (all rows added) or first (always the player's last move)"},
	},
	Build: func(a *Args) func(Terms) Strategy {
		size, lags := a.Int("size", 1, maxWindow), a.Int("lags", 1, 50)
		least, pick := a.Int("min", 1, maxWindow), a.Choice("pick", "strongest", "sum", "first")
		return func(Terms) Strategy {
			return &correlation{
				size: size, least: least, pick: pick,
				tables:  make([][2][3]tally, lags),
				history: make([][2]rps.Move, size+lags+1),
			}
		}
	},
}

type correlation struct {
	size, least int
	pick        string
	tables      [][2][3]tally // by lag-1, side and that side's move then
	history     [][2]rps.Move // a ring of rounds: the player's move, then ours
	rounds      int
	advice      tally // the row that Move followed
}

func (c *correlation) Move() rps.Move {
	c.advice = tally{}
	for side := range 2 {
		for lag := 1; lag <= min(len(c.tables), c.rounds); lag++ {
			if row := c.row(c.rounds, lag, side); row.total() >= c.least {
				c.consider(row, side == 0 && lag == 1)
			}
		}
	}
	return c.advice.favourite().Counter()
}

// consider weighs one table's row. The earlier table wins a tie.
func (c *correlation) consider(row *tally, first bool) {
	switch c.pick {
	case "sum":
		for i, n := range row {
			c.advice[i] += n
		}
	case "first":
		if first {
			c.advice = *row
		}
	default:
		if c.advice.total() == 0 || moreLopsided(row, &c.advice) {
			c.advice = *row
		}
	}
}

// moreLopsided compares the highest percentages of two rows, without rounding.
func moreLopsided(a, b *tally) bool {
	return max(a[0], a[1], a[2])*b.total() > max(b[0], b[1], b[2])*a.total()
}

func (c *correlation) Observe(own, other rps.Move) {
	c.history[c.rounds%len(c.history)] = [2]rps.Move{other, own}
	c.count(c.rounds, +1)
	if expired := c.rounds - c.size; expired >= 0 {
		c.count(expired, -1)
	}
	c.rounds++
}

func (c *correlation) Forecast() [3]float64 { return c.advice.chances() }

// count enters a round in every table, or takes it out again.
func (c *correlation) count(round, change int) {
	move := c.history[round%len(c.history)][0]
	for side := range 2 {
		for lag := 1; lag <= min(len(c.tables), round); lag++ {
			c.row(round, lag, side)[move.Index()] += change
		}
	}
}

// row returns the counts that apply to a round, given what one side played
// lag rounds before it.
func (c *correlation) row(round, lag, side int) *tally {
	earlier := c.history[(round-lag)%len(c.history)][side]
	return &c.tables[lag-1][side][earlier.Index()]
}
