package cli

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rpslab/rpslab/internal/testenv"
)

// The sample logs hold one pair of invented games in many shapes. expected.csv
// gives the flags, exit status, summary and a message for each.
func TestSampleLogs(t *testing.T) {
	t.Chdir(filepath.Join(testenv.Root(t), "datasets", "testdata", "logs"))
	expected, err := os.ReadFile("expected.csv")
	if err != nil {
		t.Fatal(err)
	}
	cases, err := csv.NewReader(strings.NewReader(string(expected))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range cases[1:] {
		file, flags, status, summary, mention := c[0], strings.Fields(c[1]), c[2], c[3:11], c[11]
		t.Run(file, func(t *testing.T) {
			var stdout, stderr strings.Builder
			got := Run(t.Context(), append([]string{"analyze", file, "--format", "csv", "--table", "summary"}, flags...), nil, &stdout, &stderr)
			if strconv.Itoa(got) != status || !strings.Contains(stderr.String(), mention) {
				t.Fatalf("exit status %d, want %s and a mention of %q in:\n%s", got, status, mention, &stderr)
			}
			if got != exitOK {
				return
			}
			rows, err := csv.NewReader(strings.NewReader(stdout.String())).ReadAll()
			if err != nil || !slices.Equal(rows[1][:len(summary)], summary) {
				t.Errorf("got %v and\n%swant %v", err, &stdout, summary)
			}
		})
	}
}
