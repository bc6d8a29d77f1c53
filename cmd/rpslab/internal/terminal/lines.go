package terminal

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"time"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/recorder"
	"github.com/rpslab/rpslab/datasets/rps"
	"github.com/rpslab/rpslab/internal/text"
)

// Lines plays the keys that in holds, and writes a line for each round once it
// is saved. It ends with the input, the game or the key q.
func Lines(ctx context.Context, g *recorder.Game, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	moves, failed := make(chan rps.Move), make(chan error, 1)
	go func() { failed <- readMoves(ctx, in, moves) }() // a read cannot be interrupted; a select can

	for !g.Over() && g.Err() == nil {
		ready := time.Now()
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-failed:
			return err
		case move := <-moves:
			if err := g.Play(move, time.Since(ready)); err != nil {
				return err
			}
			// A reader that has had enough, such as head, must not cost the remaining keys.
			_, _ = fmt.Fprintln(out, line(g))
		}
	}
	return g.Err()
}

func readMoves(ctx context.Context, in io.Reader, moves chan<- rps.Move) error {
	keys, escapes := bufio.NewReader(in), ansi.NewParser()
	for {
		b, err := keys.ReadByte()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return fmt.Errorf("cannot read the keys: %w", err)
		case b >= utf8.RuneSelf:
			continue
		}
		action := escapes.Advance(b)
		switch {
		case action == parser.DispatchAction && b == 'O': // F1 sends ESC O P
			_, _ = keys.ReadByte() // the next read reports any error
		case action != parser.PrintAction: // the 1 in an arrow key's code is no move
		case quits(rune(b)):
			return nil
		case moveOf(rune(b)) != rps.None:
			select {
			case moves <- moveOf(rune(b)):
			case <-ctx.Done():
				return ctx.Err()
			}
		}
	}
}

func line(g *recorder.Game) string {
	r := g.Rounds[len(g.Rounds)-1]
	if g.Plan.Blind() {
		return fmt.Sprintf("Round %d: saved.", r.Number)
	}
	s := fmt.Sprintf("Round %d: %s against %s, %s. You %s, computer %s.",
		r.Number, r.Player, r.Opponent, verdicts[r.Outcome()], g.Points(g.Score.You), g.Points(g.Score.Computer))
	if habit := g.Exploiting(); habit != "" {
		s += " It is exploiting: " + text.Terminal(habit) + "."
	}
	return s
}
