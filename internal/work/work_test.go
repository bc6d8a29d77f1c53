package work

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
)

func TestResultsAndErrorsAreInOrder(t *testing.T) {
	ctx := WithWorkers(t.Context(), 8)
	if got, err := Map(ctx, "", 4, func(i int) (int, error) { return i * i, nil }); err != nil || !slices.Equal(got, []int{0, 1, 4, 9}) {
		t.Errorf("got %v, %v", got, err)
	}
	err := Each(ctx, "", 1000, func(i int) error {
		if i >= 17 {
			return fmt.Errorf("job %d", i)
		}
		return nil
	})
	if err == nil || err.Error() != "job 17" {
		t.Errorf("error = %v, want the first", err)
	}
}

func TestCancellingStops(t *testing.T) {
	ctx, cancel := context.WithCancel(WithWorkers(t.Context(), 1))
	ran := 0
	err := Each(ctx, "", 1000, func(int) error { ran++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || ran != 1 {
		t.Errorf("ran %d jobs and returned %v", ran, err)
	}
}
