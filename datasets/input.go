package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"

	"github.com/rpslab/rpslab/datasets/internal/unpack"
	"github.com/rpslab/rpslab/internal/work"
)

// An input reads and hashes a file ahead of its parser, on another core. It can
// be cancelled even while a terminal or a quiet pipe keeps it waiting.
type input struct {
	ctx   context.Context
	stop  context.CancelFunc
	meter *unpack.Meter

	full  chan []byte // closed at the end, after which err and hash are final
	spare chan []byte
	err   error
	hash  hash.Hash

	block, unread []byte
}

// spareBlocks returns the buffers that one input after another reads into.
func spareBlocks() chan []byte {
	const blocks = 6
	spare := make(chan []byte, blocks)
	for range blocks {
		spare <- nil // made when first needed
	}
	return spare
}

func (l *loader) startInput(r io.Reader, task work.Task) *input {
	l.meter = unpack.Meter{}
	in := &input{meter: &l.meter, full: make(chan []byte, cap(l.spare)), spare: l.spare, hash: sha256.New()}
	in.ctx, in.stop = context.WithCancel(l.ctx)
	go func() {
		defer close(in.full)
		for in.err == nil {
			select {
			case <-in.ctx.Done():
				in.err = in.ctx.Err()
			case block := <-in.spare:
				if block == nil {
					block = make([]byte, 1<<16)
				}
				var n int
				n, in.err = r.Read(block[:cap(block)])
				in.hash.Write(block[:n])
				task.Add(int64(n))
				in.full <- block[:n]
			}
		}
	}()
	return in
}

func (in *input) Read(p []byte) (int, error) {
	for len(in.unread) == 0 {
		if in.block != nil {
			in.spare <- in.block
		}
		select {
		case <-in.ctx.Done():
			in.block = nil
			return 0, in.ctx.Err()
		case in.block = <-in.full:
			if in.unread = in.block; in.block == nil {
				return 0, in.err
			}
		}
	}
	n := copy(p, in.unread)
	in.unread = in.unread[n:]
	in.meter.Packed += int64(n)
	return n, nil
}

// sum reads what the parser has left, and returns the SHA-256 of it all.
func (in *input) sum() (string, error) {
	if _, err := io.Copy(io.Discard, in); err != nil {
		return "", err
	}
	return hex.EncodeToString(in.hash.Sum(nil)), nil
}
