package cli

import (
	"context"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/internal/work"
)

const (
	progressDelay = 300 * time.Millisecond // quicker work shows no bar
	progressTick  = 100 * time.Millisecond
)

func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// withProgress shows the outermost long task as a bar, if standard error is a terminal.
func (a *app) withProgress(ctx context.Context) context.Context {
	if !isTerminal(a.stderr) {
		return ctx
	}
	var line sync.Mutex // held by the task that owns the terminal's last line
	return work.WithDisplay(ctx, func(label string, total int64) work.Task {
		t := &barTask{stop: make(chan struct{})}
		if line.TryLock() {
			t.drawing.Go(func() {
				defer line.Unlock()
				t.draw(a.stderr, label, total)
			})
		}
		return t
	})
}

type barTask struct {
	done    atomic.Int64
	stop    chan struct{}
	once    sync.Once
	drawing sync.WaitGroup
}

func (t *barTask) Add(n int64) { t.done.Add(n) }

func (t *barTask) Done() {
	t.once.Do(func() { close(t.stop) })
	t.drawing.Wait()
}

// draw ignores write errors: a bar that cannot be drawn harms no result.
func (t *barTask) draw(w io.Writer, label string, total int64) {
	select {
	case <-t.stop:
		return
	case <-time.After(progressDelay):
	}
	if total == 0 {
		total = -1
	}
	bar := progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w), progressbar.OptionSetDescription(text.Terminal(label)),
		progressbar.OptionSetWidth(30), progressbar.OptionSetPredictTime(false), progressbar.OptionSetElapsedTime(false),
		progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	for {
		_ = bar.Set64(t.done.Load())
		select {
		case <-t.stop:
			_ = bar.Clear()
			return
		case <-time.After(progressTick):
		}
	}
}
