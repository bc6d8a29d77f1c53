package reports

import (
	"errors"
	"io"
)

var errNotYet = errors.New("not written yet")

// WriteHTML writes the report as one self-contained page.
func (r *Report) WriteHTML(io.Writer) error { return errNotYet }

// WriteSVG writes the figure with its title and legend.
func (f Figure) WriteSVG(io.Writer) error { return errNotYet }

// WritePNG writes the figure with its title and legend.
func (f Figure) WritePNG(io.Writer) error { return errNotYet }
