package reports

import (
	"fmt"
	"math"

	"github.com/rpslab/rpslab/analysis/replay"
	"github.com/rpslab/rpslab/internal/text"
)

// report starts a report whose title and answer are about the first learner.
func (o overtaking) report(notes ...[]string) *Report {
	first := o.standings[0]
	r := o.who.report(fmt.Sprintf("Does %s pull ahead within %s?", first.name(), text.Count(o.Options.At, "round")), notes...)
	if first.Learner == "slow-learner" && o.Options.At == 200 {
		r.Title = "Does the book's learner pull ahead after a couple of hundred key-presses?"
	}
	r.Basis = map[string]string{"replay": "Replay on the moves of ", "live": "Live play against ", "simulation": "Simulation with "}[first.Basis] + o.who.String()
	switch {
	case first.Sessions == 1:
		r.Answer = o.answerForOne(first)
	case first.SessionsAt == 0:
		r.Answer = o.answerForShort(first)
	default:
		r.Answer = o.answerForMany(first)
	}
	r.Answer = append(r.Answer, o.basisSentence(first))
	return r
}

func (s standing) name() string {
	if s.Learner == replay.Recorded {
		return "the recorded opponent"
	}
	return s.Learner
}

func (s standing) manner() string {
	return map[string]string{"replay": "in replay", "live": "in live play", "simulation": "in simulation"}[s.Basis]
}

func (o overtaking) answerForMany(s standing) []string {
	verdict := "Not clearly"
	switch {
	case s.Ahead.Low > 0.5:
		verdict = "Yes"
	case s.Ahead.High < 0.5:
		verdict = "No"
	}
	overtakes := "It never stays clearly ahead of most of them"
	if !math.IsNaN(s.Overtake) {
		overtakes = "It is clearly ahead of most of them from round " + count.of(s.Overtake)
	}
	return []string{
		fmt.Sprintf("%s, %s: after %s, %s leads %s of %s %s (95%% interval %s), where chance would lead %s.",
			verdict, s.manner(), text.Count(o.Options.At, "round"), s.name(), percent(0).of(s.Ahead.Value), text.Int(s.SessionsAt), o.who.plural(),
			percent(0).between(s.Ahead.Low, s.Ahead.High), percent(0).of(s.Chance)),
		fmt.Sprintf("%s; it scores %s a round, and by round %s its lead is too large for luck against %s of them.",
			overtakes, signed(3).of(s.Edge.Value), o.at(), percent(0).of(s.Evidence.Value)),
	}
}

func (o overtaking) answerForShort(s standing) []string {
	reading := "which luck could explain"
	switch {
	case s.Edge.Low > 0:
		reading = "which is better than random play"
	case s.Edge.High < 0:
		reading = "which is worse than random play"
	}
	return []string{
		fmt.Sprintf("These sessions are too short to say: none has %s.", text.Count(o.Options.At, "played round")),
		fmt.Sprintf("Over the %s that there are, %s has an edge a round of %s, %s.", text.Count(s.Rounds, "round"), s.name(), signed(3).estimate(s.Edge), reading),
	}
}

// answerForOne goes by evidence, since one lead proves nothing: a coin gets one too.
func (o overtaking) answerForOne(s standing) []string {
	score := "level"
	if s.Net != 0 {
		score = text.Count(max(s.Net, -s.Net), "point") + map[bool]string{true: " ahead", false: " behind"}[s.Net > 0]
	}
	verdict, evidence := "Not clearly", "At no point was it further ahead than luck can explain."
	switch {
	case s.Median <= float64(o.Options.At):
		verdict = "Yes"
	case s.Rounds < o.Options.At:
		verdict = "Too few rounds to say"
	case !math.IsNaN(s.Median):
		verdict = "Not that soon"
	case s.Net <= 0:
		verdict = "No"
	}
	if !math.IsNaN(s.Median) {
		evidence = "Its lead became too large for luck at round " + count.of(s.Median) + "."
	}
	return []string{fmt.Sprintf("%s, %s: after %s, %s ends %s.", verdict, s.manner(), text.Count(s.Rounds, "round"), s.name(), score), evidence}
}

// basisSentence says what the answer rests on, with the live score beside it.
func (o overtaking) basisSentence(s standing) string {
	live := ""
	if last := o.standings[len(o.standings)-1]; last.Learner == replay.Recorded {
		live = signed(3).of(last.Edge.Value) + " a round"
	}
	switch {
	case s.Basis == "live":
		return "This rests on live play, against that very opponent; any other learner's score is a replay."
	case s.Basis == "simulation" && live != "":
		return "This rests on a simulation, in which learners are replayed on synthetic moves; the opponent that those players really faced scored " + live + "."
	case s.Basis == "simulation":
		return "This rests on a simulation, in which learners are replayed on synthetic moves."
	case live == "":
		return "This rests on replay, not live play: nobody saw the learner's moves or could adapt to them, and the log has no live opponent to compare."
	}
	return "This rests on replay, not live play, which flatters a learner because nobody could adapt to it: the opponent who really played scored " + live + "."
}
