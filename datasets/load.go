package datasets

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"

	"github.com/rpslab/rpslab/datasets/internal/unpack"
	"github.com/rpslab/rpslab/internal/work"
)

// stdinName is what messages call the path "-".
const stdinName = "stdin"

// Load reads logs into one dataset. Each path is a file in any format that
// [Read] takes, a folder of them, or "-" for standard input.
func Load(ctx context.Context, opts Options, paths ...string) (*Dataset, error) {
	l, err := newLoader(ctx, opts)
	if err != nil {
		return nil, err
	}
	files, size, err := l.list(paths)
	if err != nil {
		return nil, err
	}
	task := work.Start(ctx, "reading", size)
	defer task.Done()
	for _, f := range files {
		if err := l.open(f, task); err != nil {
			return nil, err
		}
	}
	return l.finish()
}

// Read reads one log, which messages call by name. It may be CSV or other
// text, JSON, an xlsx workbook or an R data file, perhaps compressed or in a
// zip archive. The content decides, not the name.
func Read(ctx context.Context, opts Options, name string, r io.Reader) (*Dataset, error) {
	l, err := newLoader(ctx, opts)
	if err != nil {
		return nil, err
	}
	task := work.Start(ctx, "reading", -1)
	defer task.Done()
	if err := l.source(file{path: name}, r, task); err != nil {
		return nil, err
	}
	return l.finish()
}

func (l *loader) open(f file, task work.Task) error {
	if f.path == "-" {
		r := interruptible(l.ctx, l.opts.Stdin)
		defer func() { _ = r.Close() }() // it only ends the copying
		return l.source(f, r, task)
	}
	r, err := os.Open(f.path)
	if err != nil {
		return cannotRead(f.path, err)
	}
	defer func() { _ = r.Close() }() // it was only read
	return l.source(f, r, task)
}

// source reads one input and records its hash.
func (l *loader) source(f file, r io.Reader, task work.Task) error {
	l.meter = unpack.Meter{}
	in := &input{l.ctx, r, sha256.New(), task, &l.meter}
	name := f.path
	if name == "-" {
		name = stdinName
	}
	if err := l.excuse(f.found, name, l.read(name, unpack.Buffer(in), 0)); err != nil {
		return err
	}
	if _, err := io.Copy(io.Discard, in); err != nil {
		return cannotRead(name, err)
	}
	l.sources = append(l.sources, Source{f.path, hex.EncodeToString(in.hash.Sum(nil))})
	return nil
}

// An input hashes and counts a file's bytes as they are read.
type input struct {
	ctx   context.Context
	r     io.Reader
	hash  hash.Hash
	task  work.Task
	meter *unpack.Meter
}

func (in *input) Read(p []byte) (int, error) {
	if err := in.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := in.r.Read(p)
	in.hash.Write(p[:n])
	in.task.Add(int64(n))
	in.meter.Packed += int64(n)
	return n, err
}

// interruptible returns standard input in a form that cancellation can stop,
// though a read of a terminal or a quiet pipe would wait for ever.
func interruptible(ctx context.Context, stdin io.Reader) io.ReadCloser {
	if stdin == nil {
		stdin = os.Stdin
	}
	r, w := io.Pipe()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	go func() {
		defer stop()
		_, err := io.Copy(w, stdin)
		w.CloseWithError(err)
	}()
	return r
}

func cannotRead(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", path, fs.ErrNotExist)
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}
