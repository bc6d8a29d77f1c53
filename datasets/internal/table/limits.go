package table

import (
	"errors"
	"fmt"

	"github.com/rpslab/rpslab/internal/text"
)

// The limits on what is read. The manual states them.
const (
	MaxRows     = 20_000_000 // of a table; a tidy native log never becomes one
	MaxColumns  = 100_000
	MaxCells    = 200_000_000
	MaxKept     = 30_000_000 // cells of extra columns that sessions hold
	MaxSessions = 2_000_000
	MaxRounds   = 250_000_000
	MaxLine     = 16 << 20  // bytes in a line, and so in a cell
	MaxDepth    = 100       // nesting in JSON and R files
	MaxObjects  = 3_000_000 // values in one JSON record, or objects in an R file
)

// ErrLimit is wrapped by every refusal of something too large.
var ErrLimit = errors.New("which is the limit")

// TooMany is the error for passing a limit.
func TooMany(limit int, what string) error {
	return fmt.Errorf("more than %s %s, %w; split the log or leave out what is not needed", text.Int(limit), what, ErrLimit)
}

// CheckSessions refuses a dataset that would be too large.
func CheckSessions(sessions, rounds, kept int) error {
	switch {
	case sessions > MaxSessions:
		return TooMany(MaxSessions, "sessions")
	case rounds > MaxRounds:
		return TooMany(MaxRounds, "rounds")
	case kept > MaxKept:
		return TooMany(MaxKept, "values in extra columns")
	}
	return nil
}

// CheckSize refuses a table that would be too large.
func CheckSize(rows, columns int) error {
	switch {
	case columns > MaxColumns:
		return TooMany(MaxColumns, "columns")
	case rows > MaxRows:
		return TooMany(MaxRows, "rows")
	case int64(rows)*int64(columns) > MaxCells:
		return TooMany(MaxCells, "cells")
	}
	return nil
}
