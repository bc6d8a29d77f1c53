package work

import "context"

// A Task is a piece of long work on display. Add is safe for concurrent use.
type Task interface {
	Add(n int64)
	Done()
}

// A Display starts showing a task. A negative total is unknown.
type Display func(label string, total int64) Task

type displayKey struct{}

// WithDisplay sends the progress of all work under ctx to d.
func WithDisplay(ctx context.Context, d Display) context.Context {
	return context.WithValue(ctx, displayKey{}, d)
}

// Start announces a task. Without a display or a label, nothing shows.
func Start(ctx context.Context, label string, total int64) Task {
	if d, _ := ctx.Value(displayKey{}).(Display); d != nil && label != "" {
		return d(label, total)
	}
	return unseen{}
}

type unseen struct{}

func (unseen) Add(int64) {}
func (unseen) Done()     {}
