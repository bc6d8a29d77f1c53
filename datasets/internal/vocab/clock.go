package vocab

import (
	"regexp"
	"slices"
	"strings"
	"time"
)

// TimeOfDay is the format of a time without a date.
const TimeOfDay = "15:04:05"

// timeFormats are the usual ways to write a moment. Each also takes fractions of a second.
var timeFormats = func() []string {
	formats := []string{time.RFC3339, time.RFC1123, time.RFC1123Z, time.ANSIC, time.UnixDate, "Mon Jan 2 2006 15:04:05 GMT-0700", "20060102_150405", TimeOfDay, "3:04:05 PM"}
	for _, date := range []string{"2006-1-2", "2006/1/2", "1/2/2006", "2/1/2006", "1/2/06", "2/1/06", "2.1.2006", "2-1-2006", "1-2-2006", "2 Jan 2006", "Jan 2, 2006", "January 2, 2006"} {
		formats = append(formats, date)
		for _, clock := range []string{TimeOfDay, "15:04", "3:04:05 PM", "3:04 PM"} {
			for _, zone := range []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " MST"} {
				formats = append(formats, date+" "+clock+zone)
			}
			formats = append(formats, date+", "+clock)
		}
	}
	return append(formats, "2006-01-02T15:04", "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700")
}()

// timeLike spares most cells the trial of every format.
var timeLike = regexp.MustCompile(`\d[-/.:]\d+[-/.:]\d|\d,? (\pL{3} )?\d{4}|\d{8}_`)

// TimeFormats returns the formats in which a cell is a moment. There are two
// for a date such as 1/2/2024, and none for most cells.
func TimeFormats(cell string) []string {
	if len(cell) > 80 || !timeLike.MatchString(cell) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(timeFormats), func(format string) bool { _, ok := Moment(format, cell); return !ok })
}

// Moment reads a cell in one of the [TimeFormats], as microseconds.
func Moment(format, cell string) (int64, bool) {
	cell, _, _ = strings.Cut(cell, " (") // JavaScript names the zone there
	t, err := time.Parse(format, strings.ReplaceAll(cell, "\u202f", " "))
	return t.UnixMicro(), err == nil
}
