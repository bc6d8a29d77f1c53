package analysis

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"github.com/go-gota/gota/dataframe"

	"github.com/rpslab/rpslab/analysis/internal/tally"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/frame"
	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/work"
)

// The resampling budget, which keeps large logs quick.
const (
	mostShuffles  = 200        // a session, for the entropy baselines
	shuffleBudget = 12_000_000 // moves shuffled in all, at no less than one shuffle a session
	permuteUpTo   = 4000       // sessions; in larger logs an approximation replaces permutation
)

// A frame is costly, so each covers a batch of sessions, up to these sizes.
const (
	batchSessions = 64
	batchRounds   = 1 << 18
)

// A study is one analysis in progress.
type study struct {
	Options
	sessions []rps.Session

	shuffles     int // for each session's entropy baselines
	permutations int // the most for one test; 0 is over budget
	window       int // played rounds in each step of the timeline

	profiles     []profile // by session
	sessionFrame dataframe.DataFrame
	lagFrame     dataframe.DataFrame // only with Details
}

// A profile is what the summaries keep of one session.
type profile struct {
	played          int
	moves, outcomes [3]int
	lastRound       [tally.Sources]stats.Table // the plain tables at lag 1
	shifts          [4][3]int                  // after a win, a loss, a tie, and any round
	runs            runProfile
	entropy         []entropy    // by order
	timeline        [][2]entropy // by window, at orders 0 and 1
	lags            []lagProfile // by source, then lag
	habit           habit
}

func newStudy(sessions []rps.Session, opts Options) *study {
	s := &study{Options: opts, sessions: sessions, profiles: make([]profile, len(sessions))}
	lengths, cost := make([]int, len(sessions)), 0
	for i := range sessions {
		lengths[i] = sessions[i].Played()
		cost += max(lengths[i], 1<<(2*opts.Order)) // a shuffle also clears and reads its tables
	}
	s.shuffles = min(mostShuffles, max(1, shuffleBudget/cost))
	if len(sessions) <= permuteUpTo {
		// Enough for the smallest p to survive the correction three times over.
		s.permutations = int(min(100_000, max(999, 3*float64(tally.Sources*opts.Lags)/opts.Alpha)))
	}
	slices.Sort(lengths)
	s.window = windowFor(lengths[len(lengths)/2], lengths[len(lengths)-1])
	return s
}

// describe profiles every session, a batch at a time.
func (s *study) describe(ctx context.Context) error {
	starts, rounds := []int{0}, 0
	for i := range s.sessions {
		rounds += len(s.sessions[i].Rounds)
		if i+1 == len(s.sessions) || i+1-starts[len(starts)-1] == batchSessions || rounds >= batchRounds {
			starts, rounds = append(starts, i+1), 0
		}
	}
	lags, err := work.Map(ctx, "analysing", len(starts)-1, func(b int) (dataframe.DataFrame, error) {
		return s.describeBatch(ctx, starts[b], starts[b+1])
	})
	if err != nil {
		return err
	}
	s.sessionFrame = s.sessionRows()
	if s.Details {
		s.lagFrame = frame.Stack(lags)
	}
	return nil
}

// A scratch is a batch's working space, which the next batch reuses.
type scratch struct {
	pairs []tally.Pairs
	rows  []lagRow
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func (s *scratch) sized(n int) ([]tally.Pairs, []lagRow) {
	if len(s.pairs) < n {
		s.pairs, s.rows = make([]tally.Pairs, n), make([]lagRow, n)
	}
	return s.pairs[:n], s.rows[:n]
}

// describeBatch profiles the sessions from first up to end, and with Details
// returns their rows of the lags frame.
func (s *study) describeBatch(ctx context.Context, first, end int) (lags dataframe.DataFrame, err error) {
	meter := newEntropyMeter(s.Order)
	space := scratches.Get().(*scratch)
	defer scratches.Put(space)
	pairs, rows := space.sized((end - first) * s.tests())
	pairsOf := func(session int) []tally.Pairs { return pairs[(session-first)*s.tests():][:s.tests()] }
	for i := first; i < end; i++ {
		if err := s.profile(ctx, i, pairsOf(i), meter); err != nil {
			return lags, err
		}
	}

	s.correlate(rows, s.countFrame(first, pairs), pairs)
	for i := first; i < end; i++ {
		s.judge(&s.profiles[i], rows[(i-first)*s.tests():][:s.tests()], pairsOf(i))
	}
	if s.Details {
		lags = frame.Of(rows)
	}
	return lags, nil
}

// profile counts all that is counted in one session, and fills in its lag tables.
func (s *study) profile(ctx context.Context, session int, pairs []tally.Pairs, meter *entropyMeter) (err error) {
	p, seq := &s.profiles[session], tally.Pack(s.sessions[session].Rounds, max(s.Lags, s.Order))
	passes := []func(){
		func() { p.entropy, p.timeline = meter.measure(seq, s.window, s.shuffles, s.stream(session, "shuffle")) },
		func() { p.runs = runsOf(seq) },
		func() { p.moves, p.outcomes = seq.Totals() },
		func() {
			for lag := 1; lag <= s.Lags && ctx.Err() == nil; lag++ {
				for source, counted := range seq.Lag(lag) {
					pairs[s.position(tally.Source(source), lag)] = counted
				}
			}
		},
	}
	if len(seq) > batchRounds { // one long session can use several cores too
		err = work.Each(ctx, "", len(passes), func(i int) error { passes[i](); return nil })
	} else {
		for _, pass := range passes {
			pass()
		}
	}

	p.played = p.moves[0] + p.moves[1] + p.moves[2]
	for source := range tally.Source(tally.Sources) {
		p.lastRound[source] = pairs[s.position(source, 1)].Plain()
	}
	p.shifts = shiftsOf(&pairs[s.position(tally.Player, 1)], &pairs[s.position(tally.Outcome, 1)])
	return cmp.Or(err, ctx.Err())
}

// tests is the number of lag tables in each session.
func (s *study) tests() int { return tally.Sources * s.Lags }

// position orders a session's lag tables by source, then lag.
func (s *study) position(source tally.Source, lag int) int { return int(source)*s.Lags + lag - 1 }

// test is the reverse of position.
func (s *study) test(position int) (source tally.Source, lag int) {
	return tally.Source(position / s.Lags), position%s.Lags + 1
}
