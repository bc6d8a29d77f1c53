package main

import (
	"slices"

	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/learner"
)

// botColumn is where the study's log names each session's bot.
const botColumn = "bot_strategy"

// A studyBot pairs a bot's name in the log with its cue in the learner study-bot.
type studyBot struct{ name, cue string }

var studyBots = []studyBot{
	{"opponent_courn_transitions", "reply"},
	{"bot_prev_move", "bot-move"},
	{"opponent_transitions", "step"},
	{"opponent_prev_move", "last-move"},
	{"opponent_outcome_transitions", "outcome"},
	{"opponent_bot_prev_move", "both-moves"},
	{"opponent_outcome_prev_transition_dual", "outcome-and-step"},
	{"opponent_prev_two_moves", "two-moves"},
}

func (b studyBot) spec() learner.Spec { return learner.Builtin().MustParse("study-bot:cue=" + b.cue) }

// facedBy returns the sessions that were played against the bot.
func (b studyBot) facedBy(sessions []rps.Session) []rps.Session {
	return slices.DeleteFunc(slices.Clone(sessions), func(s rps.Session) bool {
		name, _ := s.Value(botColumn)
		return name != b.name
	})
}
