package fast

// plainCues are earlier moves that serve as cues just as they are. The first is
// fixed on rock, and so carries whatever people prefer outright.
var plainCues = [...]digit{nothing, their1, their2, their3, their4, our1, our2}

const (
	cueCount = len(plainCues) + 2*networkTables + twoSidedTables + len(recallViews)
	moodSize = 16
)

// A cue is one hint at their next move, with its record so far.
type cue struct {
	arrow arrow
	doubt float64 // near 1 where it rests on little, near 0 on much

	// Running means of the turn from the cue to the move that was then played,
	// and to the part of that move which the forecast missed.
	lately, usually, missed arrow
}

// A mood sums up how the match has been going, whatever the moves were.
type mood struct {
	results  [3]arrow   // running means of result1, from short to long
	hits     [3]float64 // likewise of how well the forecast did
	repeats  float64    // how often they stay with a move
	wins     float64    // their current run of wins
	sameStep float64    // their current run of equal shifts
	losses   float64
}

var moodKeep = [3]float64{0.6, 0.88, 0.98}

// A reader turns a match into the network's inputs.
type reader struct {
	*counts
	recall recall
	cues   [cueCount]cue
	mood   mood
}

func newReader() *reader {
	r := &reader{counts: newCounts()}
	r.gather()
	return r
}

// gather sets every cue for the coming round.
func (r *reader) gather() {
	next := 0
	put := func(z arrow, doubt float64) {
		r.cues[next].arrow, r.cues[next].doubt = z, doubt
		next++
	}
	for _, d := range plainCues {
		if r.rounds < reach[d] {
			put(0, 1)
		} else {
			put(scale(arrows[r.recent[d]], 0.5), 0)
		}
	}
	for i, row := range r.now[:networkTables] {
		base, slow, quick := arrows[r.base[i]], 1/(row.slowN+3), 1/(row.quickN+1)
		put(scale(base*row.slow[theirs], slow), 3*slow)
		put(scale(base*row.quick[theirs], quick), quick)
		if i < twoSidedTables {
			put(scale(base*row.slow[ours], slow), 3*slow)
		}
	}
	for _, p := range r.recall.found {
		put(scale(arrows[p.next[theirs]], 0.5*float64(min(p.length, 1))), 4/float64(4+p.length))
	}
}

// add takes in a round, given the mean arrow of the forecast made for it.
func (r *reader) add(our, their uint8, forecast arrow) {
	move := arrows[their]
	for i := range r.cues {
		c := &r.cues[i]
		hit := turn(c.arrow, move)
		c.lately = blend(c.lately, hit, 0.6)
		c.usually = blend(c.usually, hit, 0.93)
		c.missed = blend(c.missed, turn(c.arrow, move-forecast), 0.99)
	}
	r.counts.add(our, their)
	r.recall.add(our, their)
	r.mood.add(&r.recent, dot(forecast, move))
	r.gather()
}

func (m *mood) add(r *recent, hit float64) {
	for i, keep := range moodKeep {
		m.results[i] = blend(m.results[i], arrows[r[result1]], keep)
		m.hits[i] = hit + keep*(m.hits[i]-hit)
	}
	m.repeats = 0.9*m.repeats + 0.1*real(arrows[r[shift1]])
	m.wins = extend(m.wins, r[result1] == 1)
	m.losses = extend(m.losses, r[result1] == 2)
	m.sameStep = extend(m.sameStep, r[shift1] == r[shift2])
}

// extend lengthens or ends a run, whose length is kept on a scale from 0 to 1.
func extend(run float64, goesOn bool) float64 {
	if goesOn {
		return 0.8*run + 0.2
	}
	return 0
}

// situation returns the mood as numbers, and the latest rounds as three rows of
// weights.Recent.
func (r *reader) situation() (x [moodSize]float64, rows [3]int) {
	m, n := &r.mood, float64(r.rounds)
	x = [moodSize]float64{
		real(m.results[0]), imag(m.results[0]), real(m.results[1]), imag(m.results[1]), real(m.results[2]), imag(m.results[2]),
		m.hits[0], 2 * m.hits[1], 2 * m.hits[2], m.repeats, m.wins, m.losses, m.sameStep, 5 / (5 + n), 50 / (50 + n), 1,
	}
	for i, context := range situations {
		rows[i] = 28*i + 27
		if r.rounds >= reach[context[2]] {
			rows[i] = 28*i + int(9*r.recent[context[0]]+3*r.recent[context[1]]+r.recent[context[2]])
		}
	}
	return x, rows
}

// Each situation has a row for its 27 values and one for "too early to say".
var situations = [3][3]digit{{result1, shift1, result2}, {shift1, shift2, shift3}, {result1, result2, result3}}
