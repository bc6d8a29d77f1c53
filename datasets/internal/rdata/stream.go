package rdata

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/rpslab/rpslab/datasets/internal/table"
)

var (
	errCut     = errors.New("the R file ends early; was it cut short?")
	errDamaged = errors.New("the R file is damaged")
)

// A stream reads R's big-endian numbers. After an error it gives zeros, so that
// callers need to check only in loops and at the end.
type stream struct {
	in   *bufio.Reader
	err  error
	text []byte
}

func (s *stream) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errCut
	}
	if s.err == nil {
		s.err = err
	}
}

// bytes returns the next n bytes, valid until the next read.
func (s *stream) bytes(n int) []byte {
	if n > table.MaxLine {
		s.fail(table.TooMany(table.MaxLine>>20, "MiB in one value"))
	}
	s.text = s.text[:0]
	for len(s.text) < n && s.err == nil { // in pieces, since the length may lie
		piece, err := s.in.Peek(min(n-len(s.text), s.in.Size()))
		s.text = append(s.text, piece...)
		_, _ = s.in.Discard(len(piece)) // they have just been seen
		s.fail(err)
	}
	return s.text
}

func (s *stream) int() int {
	if b := s.bytes(4); s.err == nil {
		return int(int32(binary.BigEndian.Uint32(b)))
	}
	return 0
}

func (s *stream) float() float64 {
	if b := s.bytes(8); s.err == nil {
		return math.Float64frombits(binary.BigEndian.Uint64(b))
	}
	return 0
}

// length reads a vector's length. R marks one of over 2^31 with -1.
func (s *stream) length() int {
	n := s.int()
	if n < 0 {
		s.fail(errDamaged)
		return 0
	}
	return n
}

func (s *stream) skip(n int64) {
	if s.err == nil {
		_, err := io.CopyN(io.Discard, s.in, n)
		s.fail(err)
	}
}
