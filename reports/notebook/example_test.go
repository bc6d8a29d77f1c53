package notebook_test

import (
	"context"
	"fmt"
	"io"
	"log"

	"github.com/rpslab/rpslab/learner"
	"github.com/rpslab/rpslab/reports"
	"github.com/rpslab/rpslab/reports/notebook"
)

// A program decides what its notebooks' commands are. This one knows only "list".
func Example() {
	run := func(_ context.Context, args []string) (notebook.Output, error) {
		if args[0] != "list" {
			return notebook.Output{}, fmt.Errorf("cannot %s", args[0])
		}
		return notebook.Output{Report: reports.Strategies(learner.Builtin().Entries())}, nil
	}
	n := notebook.Notebook{Name: "study.md", Markdown: []byte("# Learners\n```rpslab\nlist\nfly\n```\n")}
	page, err := n.Run(context.Background(), run)
	if err != nil {
		log.Fatal(err)
	}
	if err := page.WriteHTML(io.Discard); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Failures)
	// Output: [study.md:4: cannot fly]
}
