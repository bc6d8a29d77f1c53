package fast

import "math"

// An arrow is a leaning among the three moves, as a point in the plane. The
// moves are the cube roots of 1, a third of a turn apart, so a sum of arrows is
// a tally with its even part removed, and one multiplication both weighs a
// leaning and turns it: "the move that beats this one" is a third of a turn.
type arrow = complex128

const sin120 = 0.8660254037844386

// arrows holds each move's arrow, by rps.Move.Index.
var arrows = [3]arrow{1, complex(-0.5, sin120), complex(-0.5, -sin120)}

func scale(z arrow, by float64) arrow { return complex(real(z)*by, imag(z)*by) }
func dot(a, b arrow) float64          { return real(a)*real(b) + imag(a)*imag(b) }

// turn returns what from must be multiplied by to point the way of to.
func turn(from, to arrow) arrow {
	return complex(dot(from, to), real(from)*imag(to)-imag(from)*real(to))
}

// blend moves a running mean towards z, keeping the given share of it.
func blend(mean, z arrow, keep float64) arrow { return z + scale(mean-z, keep) }

// leanings returns how far z leans towards each move.
func leanings(z arrow) [3]float64 {
	across, up := -0.5*real(z), sin120*imag(z)
	return [3]float64{real(z), across + up, across - up}
}

// chances reads z as log-odds.
func chances(z arrow) [3]float64 {
	p := leanings(z)
	most := max(p[0], p[1], p[2])
	for i, x := range p {
		p[i] = math.Exp(x - most)
	}
	sum := p[0] + p[1] + p[2]
	return [3]float64{p[0] / sum, p[1] / sum, p[2] / sum}
}

// expected returns the mean arrow of a move with the given chances.
func expected(p [3]float64) arrow { return complex(p[0]-(p[1]+p[2])/2, sin120*(p[1]-p[2])) }

// step returns how many thirds of a turn lead from one move to another: 1 if
// to beats from, and 2 if it loses.
func step(from, to uint8) uint8 { return [8]uint8{0, 1, 2, 0, 1, 2}[(3+to-from)&7] }

// likeliest returns the move that z leans towards most.
func likeliest(z arrow) uint8 {
	switch l := leanings(z); {
	case l[0] >= l[1] && l[0] >= l[2]:
		return 0
	case l[1] >= l[2]:
		return 1
	}
	return 2
}

// reply returns the move with the best expected payoff against a move whose
// mean arrow is z. Payoff is the sine of the angle between two moves, so that
// is the move nearest a quarter turn on from z.
func reply(z arrow) uint8 { return likeliest(complex(-imag(z), real(z))) }

// payoff is what our move wins against theirs.
func payoff(our, their uint8) float64 { return [4]float64{0, 1, -1}[step(their, our)&3] }
