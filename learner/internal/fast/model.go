// Package fast is the model behind the fast learner.
package fast

import (
	"math/rand/v2"

	"github.com/rpslab/rpslab/datasets/rps"
)

// A Model plays one match, in constant time and memory a round.
type Model struct {
	weights  *Weights
	reader   *reader
	pass     pass
	guard    guard
	notebook notebook
	rng      *rand.Rand

	forecast [3]float64
	best     uint8 // the best reply to the forecast
}

// New starts a match.
func New(w *Weights, rng *rand.Rand) *Model {
	return &Model{weights: w, reader: newReader(), guard: newGuard(), rng: rng}
}

// Move commits to this round's move.
func (m *Model) Move() rps.Move {
	m.forecast = chances(m.weights.forward(m.reader, &m.pass))
	m.best = reply(expected(m.forecast))
	if m.reader.rounds == 0 || !m.guard.open() {
		return rps.MoveAt(m.rng.IntN(3))
	}
	return rps.MoveAt(int(m.best))
}

// Forecast returns the chances of the other side's move.
func (m *Model) Forecast() [3]float64 { return m.forecast }

// Observe reveals the round.
func (m *Model) Observe(own, other rps.Move) {
	our, their := uint8(own.Index()), uint8(other.Index())
	m.guard.add(payoff(m.best, their))
	m.notebook.add(m.reader, their)
	m.reader.add(our, their, expected(m.forecast))
}

// Explain names the clearest habit among those that the forecast draws on. It
// returns "" if none is clear, or while the learner is playing at random.
func (m *Model) Explain() string { return only(m.guard.open(), m.notebook.strongest()) }
