package cli

import (
	"context"
	"fmt"
	"maps"
	"net"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rpslab/rpslab/internal/text"
	"github.com/rpslab/rpslab/reports/notebook"
)

// watchTick is how often --watch looks at the files. Looking works on every
// system and network drive, and with editors that save by renaming.
const watchTick = 200 * time.Millisecond

// watch serves the notebook, and reruns it on every change until ctx ends.
func (s *session) watch(ctx context.Context, port int) error {
	if _, err := s.read(); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w: choose another --port, or leave it out", err)
	}
	pages := make(chan *notebook.Page)
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return notebook.Serve(ctx, listener, pages) })
	group.Go(func() error {
		if _, err := fmt.Fprintf(s.stdout, "http://%s/\n", listener.Addr()); err != nil {
			return err
		}
		s.say("Open that address in a browser. It refreshes when you save " + s.name + "; Ctrl-C stops.")
		for ctx.Err() == nil {
			for files := s.refresh(ctx, pages); ctx.Err() == nil && !files.changed(); {
				pause(ctx, watchTick)
			}
			pause(ctx, watchTick/4) // an editor may be half way through its save
		}
		return nil
	})
	return group.Wait()
}

// refresh runs the notebook once, and returns the files that the run rests on.
// No fault ends the watch: the next save may mend it.
func (s *session) refresh(ctx context.Context, pages chan<- *notebook.Page) stamps {
	files := stamps{}
	files.add(s.name)
	page, err := s.run(ctx)
	if err == nil {
		select {
		case pages <- page:
		case <-ctx.Done():
		}
		err = s.publish(page)
		s.say(fmt.Sprintf("Ran %s of %s.", text.Int(s.memory.ran), text.Count(s.memory.asked, "command")))
		maps.Copy(files, s.memory.files)
	}
	if err != nil && ctx.Err() == nil {
		s.say("rpslab: " + err.Error())
	}
	return files
}

// pause waits, unless ctx ends first.
func pause(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
