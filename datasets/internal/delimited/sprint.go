package delimited

import (
	"encoding/binary"

	"github.com/rpslab/rpslab/datasets/rps"
)

// A word is up to eight bytes of text, compared in one step.
type word struct{ bits, mask uint64 }

func wordOf(text []byte) word {
	var padded [8]byte
	n := copy(padded[:], text)
	return word{binary.LittleEndian.Uint64(padded[:]), 1<<(8*n) - 1}
}

// differs is 0 if text, which has at least eight bytes, starts with the word.
func (w word) differs(text []byte) uint64 { return binary.LittleEndian.Uint64(text)&w.mask ^ w.bits }

type initial struct {
	word
	length int
	move   rps.Move
}

// initials gives the move that starts with each byte. Looking it up spares a
// branch that no processor can predict, since the moves are nearly random.
var initials = func() (table [256]initial) {
	for m := rps.Rock; m <= rps.Scissors; m++ {
		entry := &table[m.String()[0]]
		entry.word, entry.length, entry.move = wordOf([]byte(m.String())), len(m.String()), m
	}
	return table
}()

// sprint is skim's inner loop. It stops short of the buffer's end, so that it
// may read whole words, and leaves the last rows to skim.
func (log *tidyLog) sprint(s *scanner) {
	const middle = len("2147483647,scissors,scissors\r\n") + 8
	before, after := log.before, log.after
	opening, closing := wordOf(before), wordOf(after)
	rest, rounds, last := s.rest, log.rounds, log.last
	for len(rest) >= len(before)+middle+len(after) && len(rounds) < blockRounds {
		if opening.differs(rest) != 0 || len(before) > 8 && string(rest[:len(before)]) != string(before) {
			break
		}
		n, number := len(before), int32(0)
		for end := n + 9; n < end && rest[n]-'0' < 10; n++ { // nine digits cannot overflow
			number = 10*number + int32(rest[n]-'0')
		}
		player := &initials[rest[n+1]]
		wrong := uint64(rest[n]^',') | player.differs(rest[n+1:])
		n += 1 + player.length
		opponent := &initials[rest[n+1]]
		wrong |= uint64(rest[n]^',') | opponent.differs(rest[n+1:])
		n += 1 + opponent.length
		if wrong|closing.differs(rest[n:]) != 0 || number <= last || len(after) > 8 && string(rest[n:n+len(after)]) != string(after) {
			break
		}
		if n += len(after); rest[n] == '\r' {
			n++
		}
		if rest[n] != '\n' {
			break
		}
		rounds = append(rounds, rps.Round{Number: number, Player: player.move, Opponent: opponent.move})
		rest, last = rest[n+1:], number
	}
	taken := len(rounds) - len(log.rounds)
	s.rest, s.lines = rest, s.lines+taken
	log.rounds, log.last, log.length, log.rows = rounds, last, log.length+taken, log.rows+taken
}
