package learner

// Builtin returns a registry of every learner in this package.
// players.Registry adds the synthetic players to it.
func Builtin() *Registry {
	return new(Registry).With(
		randomEntry,
		frequencyEntry,
		leaningEntry,
		windowEntry,
		correlationEntry,
		slowLearnerEntry,
		committeeEntry,
		guardedEntry,
		blufferEntry,
		fastLearnerEntry,
		studyBotEntry,
		execEntry,
	)
}

const theBook = "the book"
