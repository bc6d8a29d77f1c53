package terminal

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/rpslab/rpslab/cmd/rpslab/internal/recorder"
	"github.com/rpslab/rpslab/datasets/rps"
)

// linger keeps the last round in view, and keeps the keys of someone who has
// not yet noticed the end from reaching the shell.
const linger = 900 * time.Millisecond

// Screen plays on the whole terminal until the game is over or the person
// stops it, and then leaves the terminal as it was.
func Screen(ctx context.Context, g *recorder.Game, in *os.File, out io.Writer) error {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	s := &screen{game: g, ready: time.Now()}
	_, err := tea.NewProgram(s, tea.WithContext(ctx), tea.WithInput(keyboard{in, hangUp}), tea.WithOutput(out), tea.WithoutSignalHandler()).Run()
	return cmp.Or(s.err, ctx.Err(), err)
}

// A keyboard notices a terminal that closes without sending a signal. Bubble
// Tea would wait on it for ever, and the log would stay locked.
type keyboard struct {
	*os.File
	hangUp func()
}

func (k keyboard) Read(b []byte) (int, error) {
	n, err := k.File.Read(b)
	if errors.Is(err, io.EOF) {
		k.hangUp()
	}
	return n, err
}

// A screen is the Bubble Tea model of a game.
type screen struct {
	game          *recorder.Game
	width, height int
	ready         time.Time // when the last round was handed to the display
	stopped       bool      // keys that arrive while the program winds down are not moves
	err           error
}

func (s *screen) Init() tea.Cmd { return nil }

func (s *screen) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		s.width, s.height = msg.Width, msg.Height
	case tea.KeyPressMsg:
		return s, s.press(msg)
	}
	return s, nil
}

// press saves the round before it returns, and so before View can show it.
func (s *screen) press(key tea.KeyPressMsg) tea.Cmd {
	typed := []rune(key.Text)
	switch name := key.String(); {
	case name == "ctrl+c", name == "ctrl+d", len(typed) == 1 && quits(typed[0]):
		s.stopped = true
		return tea.Quit
	case len(typed) != 1, moveOf(typed[0]) == rps.None, key.IsRepeat, s.stopped:
		return nil
	}
	s.err = cmp.Or(s.game.Play(moveOf(typed[0]), time.Since(s.ready)), s.game.Err())
	s.ready, s.stopped = time.Now(), s.err != nil || s.game.Over()
	switch {
	case s.err != nil:
		return tea.Quit
	case s.game.Over():
		return tea.Tick(linger, func(time.Time) tea.Msg { return tea.Quit() })
	}
	return nil
}

func (s *screen) View() tea.View {
	v := tea.NewView(draw(s.game, s.width, s.height))
	v.AltScreen = true
	return v
}
