// Package unpack undoes compression and text encodings, within limits.
package unpack

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/rpslab/rpslab/datasets/internal/table"
)

// A file may unpack to Allowance bytes, and Ratio more for each of its own.
// Real logs pack about 10 to 100 times; a file made to fill memory, 1,000.
const (
	Allowance = 32 << 20
	Ratio     = 200

	columnAllowance = 128 << 20
	maxDictionary   = 256 << 20
)

// A Meter counts the bytes of one file before and after unpacking.
type Meter struct {
	Packed   int64
	ByColumn bool // the file holds one column after another, so long stretches pack to nothing
	unpacked int64
}

func (m *Meter) allowance() int64 {
	if m.ByColumn {
		return columnAllowance
	}
	return Allowance
}

// Left returns how many more bytes may be unpacked.
func (m *Meter) Left() int64 { return m.allowance() + Ratio*m.Packed - m.unpacked }

// TooLarge is the error for passing the limit.
func (m *Meter) TooLarge() error {
	return fmt.Errorf("it unpacks to more than %d MiB plus %d times its own size, %w; if it really is a log, unpack it first",
		m.allowance()>>20, Ratio, table.ErrLimit)
}

// Unpacked meters a reader of unpacked bytes, and words its errors.
func (m *Meter) Unpacked(ctx context.Context, r io.Reader) io.Reader { return &metered{ctx, r, m} }

type metered struct {
	ctx   context.Context
	r     io.Reader
	meter *Meter
}

func (m *metered) Read(p []byte) (int, error) {
	if m.meter.Left() < 0 {
		return 0, m.meter.TooLarge()
	}
	n, err := m.r.Read(p)
	m.meter.unpacked += int64(n)
	switch {
	case m.ctx.Err() != nil:
		return n, m.ctx.Err()
	case err == nil, err == io.EOF, errors.Is(err, table.ErrLimit):
		return n, err
	}
	return n, damaged(err)
}

func damaged(err error) error {
	return fmt.Errorf("the packed file is damaged or cut short (%s); copy or download it again", err.Error())
}

// Buffer returns a reader whose opening can be examined. Unlike a plain
// bufio.Reader it gives an error again after Peek has met it.
func Buffer(r io.Reader) *bufio.Reader { return bufio.NewReaderSize(&sticky{r: r}, 1<<16) }

type sticky struct {
	r   io.Reader
	err error
}

func (s *sticky) Read(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// Opening returns the first bytes of a reader without consuming them.
func Opening(in *bufio.Reader) []byte {
	opening, _ := in.Peek(in.Size()) // any error comes again when it is read
	return opening
}

var bzip2Opening = regexp.MustCompile(`^BZh[1-9](1AY&SY|\x17rE8P)`)

// Decompress returns what is inside gzip, bzip2 or xz, and nil for anything else.
func (m *Meter) Decompress(ctx context.Context, in *bufio.Reader) (inside *bufio.Reader, err error) {
	var r io.Reader
	switch opening := Opening(in); {
	case bytes.HasPrefix(opening, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(in)
	case bzip2Opening.Match(opening):
		r = bzip2.NewReader(in)
	case bytes.HasPrefix(opening, []byte("\xfd7zXZ\x00")):
		if xzDictionary(opening) > maxDictionary {
			return nil, table.TooMany(maxDictionary>>20, "MiB of xz dictionary")
		}
		r, err = xz.ReaderConfig{SingleStream: true}.NewReader(in)
	default:
		return nil, nil
	}
	if err != nil {
		return nil, damaged(err)
	}
	return Buffer(m.Unpacked(ctx, r)), nil
}

// xzDictionary returns the memory that an xz file's first block asks for,
// which the decoder would allocate unchecked.
func xzDictionary(opening []byte) (size int64) {
	const start, filter = 12, "\x21\x01" // of the block's header; LZMA2 with one property
	if len(opening) <= start {
		return 0
	}
	header := opening[start:min(len(opening), start+4*int(opening[start]))]
	if i := bytes.LastIndex(header, []byte(filter)); i >= 0 && i+len(filter) < len(header) {
		size, _ = lzma.DecodeDictCap(header[i+len(filter)]) // the decoder refuses a bad one
	}
	return size
}

// Text returns text without its byte-order mark, as UTF-8 if it was UTF-16 or UTF-32.
func Text(in *bufio.Reader) *bufio.Reader {
	opening := Opening(in)
	has := func(mark string) bool { return bytes.HasPrefix(opening, []byte(mark)) }
	zeros := func(first int) bool {
		return len(opening) >= 4 && opening[first] == 0 && opening[first+2] == 0 && opening[1-first] != 0 && opening[3-first] != 0
	}
	var wide encoding.Encoding
	switch {
	case has("\uFEFF"):
		_, _ = in.Discard(len("\uFEFF")) // it has just been seen
		return in
	case has("\xff\xfe\x00\x00"), has("\x00\x00\xfe\xff"):
		wide = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	case has("\xff\xfe"), has("\xfe\xff"), zeros(1):
		wide = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case zeros(0):
		wide = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		return in
	}
	return Buffer(wide.NewDecoder().Reader(in))
}
