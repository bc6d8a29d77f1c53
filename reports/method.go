package reports

import (
	"fmt"
	"strings"

	"github.com/rpslab/rpslab/internal/stats"
	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/learner/players"
)

const methodTitle = "Method and caveats"

func methodSection(terms []definition) Section {
	return Section{Title: methodTitle, terms: terms, pageOnly: true}
}

func (o overtaking) method() []definition {
	history := "what was really played on its side, so each round's score is what it would have won by stepping in for that round"
	if o.Options.OwnHistory {
		history = "its own earlier moves, which the player never saw unless they really faced it"
	}
	return []definition{
		{term: "The learners", meaning: "The book is a home-computing text of the 1980s. It says that people cannot play at random, and that its short BASIC program will pull ahead after a couple of hundred key-presses.", parts: o.glossary()},
		{term: "Replay", meaning: "Each learner starts afresh in every session and commits to its move before it is shown the round. It is then shown the player's move and " +
			history + ". A round without a player's move is skipped, and rounds are counted as played."},
		{term: "Replay is not live play", meaning: "People adapt to whoever they face, and nobody can adapt to a learner that is replayed afterwards. " +
			"A replayed score shows that a pattern was there; it can badly overstate what the learner would win across the table."},
		{term: "Edge", meaning: fmt.Sprintf("A round pays the learner +1, 0 or −1, and the edge is the total over all rounds divided by their number. Random play expects 0 against anyone. "+
			"Intervals are 95%%: from %s bootstrap samples of players, from Student's t below %d players or above %s, and over rounds for one. One person's sessions count as one player.",
			text.Int(stats.Resamples), stats.BootstrapFrom, text.Int(stats.BootstrapTo))},
		{term: "Ahead, and overtaking", meaning: "The share ahead counts the sessions that lasted to that round, with Wilson's interval. " +
			"A learner overtakes chance at the first round from which the lower bound stays above one half for as long as half the sessions last."},
		{term: "Evidence", meaning: fmt.Sprintf("Five gamblers stake 5%%, 10%%, 20%%, 35%% and 60%% of their wealth on the learner every round. There is evidence once their mean wealth has grown %s-fold. "+
			"By Ville's inequality a learner with no edge gets there with probability at most %s, so looking after every round is no cheat. "+
			"Each learner is tested on its own, with no correction for trying several. Sessions that end first are censored, which assumes that people do not quit because they are losing.",
			general.of(1/o.Options.Alpha), general.of(o.Options.Alpha))},
	}
}

// glossary says what each built-in learner in the result does.
func (o overtaking) glossary() (terms []definition) {
	for _, l := range o.Options.Learners {
		name, _, _ := strings.Cut(l.Name, ":")
		for _, e := range players.Registry().Entries() {
			if e.Name == name {
				terms = append(terms, definition{term: l.Name, meaning: e.Summary + ". Source: " + e.Source + "."})
			}
		}
	}
	return terms
}

func (d description) method() []definition {
	return []definition{
		{term: "Lagged correlation", meaning: "Moves are categories, so each earlier event is set against the next move in a 3×3 table, session by session. " +
			"A pair needs both values and rounds exactly that far apart. The G test judges each table, by permutation where it has under 100 pairs or a cell expects under 5. " +
			"Summaries average the sessions' own results, less what chance gives at their length; pooling would hide personal habits and invent shared ones."},
		{term: "Habits", meaning: fmt.Sprintf("Each table is tested again with the player's previous move held fixed, and a favourite move is tested allowing for repeats. "+
			"Holm's correction covers these %d tests in each session, at level %s. The strongest habit is the significant test with the largest statistic, put into words by its clearest part; "+
			"its percentages are picked after the fact, and so run high. Only the previous move is held fixed, so a longer habit of the player's own can still echo through an opponent who tracks it, and drifting tastes can pass for memory.",
			len(sourceNames)*d.Options.Lags, general.of(d.Options.Alpha))},
		{term: "Entropy", meaning: "Entropies are plug-in values in bits. The baseline is the exact mean for uniform draws at order 0, and the mean over shuffles of the same moves above it. " +
			"Intervals across sessions are Student's t over players."},
	}
}
