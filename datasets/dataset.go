// Package datasets reads and writes logs of rock-paper-scissors.
//
// [Load] and [Read] take logs as people save them, in many formats and layouts,
// and say in [Dataset.Notes] what they understood. They refuse what they would
// have to guess, and [Options] settle it. A [Writer] writes the native log: CSV
// with the columns session, round, player_move and opponent_move, then any
// others. [Dataset.Frame] and [FromFrame] go to and from gota frames, and
// [Studies] lists public data.
package datasets

import "github.com/rpslab/rpslab/datasets/rps"

// A Dataset is the sessions of one or more logs.
type Dataset struct {
	Sessions []rps.Session
	Columns  []string // the names of the sessions' other columns, in the log's order
	Sources  []Source // the files it was read from
	Notes    []string // what the reader understood, and its warnings
}

// A Source identifies an input file, so that a result can be traced to it.
type Source struct {
	Name   string
	SHA256 string // of the file's bytes, in hexadecimal
}
