package datasets

import (
	"io"
	"time"

	"github.com/rpslab/rpslab/datasets/rps"
)

// Options settle what a log leaves open. Most logs need none.
// Messages name each option by its flag in the rpslab command.
type Options struct {
	// Columns names the log's column for a role (--column). The roles are the
	// native log's column names. Join several columns with "+" for "session".
	Columns map[string]string

	// Moves says what the log's values mean (--moves), such as "1": rps.Rock.
	// A value mapped to rps.None is a round without a move.
	Moves map[string]rps.Move

	// Where keeps only the rows that have, in every column named, one of the
	// values given (--where).
	Where map[string][]string

	Layout  string // how rounds are laid out, if the reader cannot tell (--layout)
	Sheet   string // the sheet of a workbook, or the object in an R file (--sheet)
	SkipBad bool   // count a bad value as a gap instead of stopping (--skip-bad)

	MinRounds int           // leave out sessions with fewer played rounds (--min-rounds)
	MinRT     time.Duration // turn quicker moves into gaps (--min-rt)

	Stdin io.Reader // what the path "-" reads; nil means os.Stdin
}
