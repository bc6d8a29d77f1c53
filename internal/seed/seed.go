// Package seed derives independent random streams from one seed, so that a
// result depends on what is computed and never on the order of computing it.
package seed

import (
	cryptorand "crypto/rand"
	"encoding/binary"
	"math/rand/v2"
)

// Default is the seed of every command that is given none.
const Default = 1

// Seeds are written to logs. With 48 bits they have at most 15 digits, which
// a spreadsheet or a JSON reader keeps exactly.
const mask = 1<<48 - 1

// Derive returns the seed of the thing with the given identity.
// Logs depend on this function: it must never change.
func Derive(parent uint64, identity ...string) uint64 {
	h := mix(parent)
	for _, part := range identity {
		for i := range len(part) {
			h = (h ^ uint64(part[i])) * 0x100000001b3 // FNV-1a
		}
		h = mix(h + uint64(len(part)))
	}
	return h & mask
}

// Rand returns the random stream of the thing with the given identity.
func Rand(parent uint64, identity ...string) *rand.Rand {
	s := Derive(parent, identity...)
	return rand.New(rand.NewPCG(mix(s), mix(^s)))
}

// Fresh returns a seed that nobody can know in advance.
func Fresh() uint64 {
	var b [8]byte
	_, _ = cryptorand.Read(b[:]) // documented never to fail
	return binary.LittleEndian.Uint64(b[:]) & mask
}

// mix is the SplitMix64 step, which spreads neighbouring seeds far apart.
func mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
