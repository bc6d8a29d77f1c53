package learner

import "github.com/rpslab/rpslab/datasets/rps"

// maxWindow bounds the rounds that a learner is asked to remember.
const maxWindow = 100_000

var windowEntry = Entry{
	Name:    "window",
	Summary: "beats the commonest of the player's latest moves",
	Source:  theBook,
	Params:  []Param{{"size", "20", "how many moves it remembers"}, tiesParam, replyParam},
	Build: func(a *Args) func(Terms) Strategy {
		size, count := a.Int("size", 1, maxWindow), newFrequency(a)
		return func(t Terms) Strategy { return &window{frequency: count(t), recent: make([]rps.Move, size)} }
	},
}

type window struct {
	*frequency
	recent []rps.Move // a ring
	oldest int
}

func (w *window) Observe(own, other rps.Move) {
	if old := w.recent[w.oldest]; old != rps.None {
		w.seen[old.Index()]--
	}
	w.recent[w.oldest] = other
	w.oldest = (w.oldest + 1) % len(w.recent)
	w.frequency.Observe(own, other)
}
