package jsonlog

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/rpslab/rpslab/datasets/internal/table"
)

type kind uint8

const (
	scalar kind = iota
	list
	object
)

// A value is any JSON value, with its members in order and its line.
type value struct {
	key     string // its name in the object that holds it
	text    string
	members []*value
	line    int32
	kind    kind
}

// A parser reads JSON a value at a time. Unlike encoding/json it keeps lines
// and the order of keys, and takes the NaN that Python writes.
type parser struct {
	in     *bufio.Reader
	line   int
	values int // in the current record
	word   []byte
}

var errCut = errors.New("the JSON stops in the middle of a value; was the file cut short?")

// peek returns the next byte that is not white space or in a comment, or io.EOF.
func (p *parser) peek() (byte, error) {
	for comment := false; ; {
		b, err := p.in.ReadByte()
		if err != nil {
			return 0, err
		}
		switch {
		case b == '\n':
			p.line++
			comment = false
		case b == '/' || b == '#' || b == '`':
			comment = true
		case !comment && b != ' ' && b != '\t' && b != '\r':
			return b, p.in.UnreadByte()
		}
	}
}

// accept consumes the next byte if it is the given one.
func (p *parser) accept(want byte) bool {
	b, err := p.peek()
	if err != nil || b != want {
		return false
	}
	_, _ = p.in.Discard(1) // it has just been seen
	return true
}

func (p *parser) unexpected(want string) error {
	b, err := p.peek()
	if err != nil {
		return cut(err)
	}
	return fmt.Errorf("not valid JSON: found %q where %s should be", b, want)
}

func cut(err error) error {
	if errors.Is(err, io.EOF) {
		return errCut
	}
	return err
}

// each calls member for each one up to the closing bracket.
func (p *parser) each(closing byte, member func() error) error {
	for !p.accept(closing) {
		if err := member(); err != nil {
			return err
		}
		if b, _ := p.peek(); !p.accept(',') && b != closing {
			return p.unexpected(fmt.Sprintf("a comma or %q", closing))
		}
	}
	return nil
}

func (p *parser) value(depth int) (*value, error) {
	if p.values++; p.values > table.MaxObjects {
		return nil, table.TooMany(table.MaxObjects, "values in one JSON record")
	}
	if depth > table.MaxDepth {
		return nil, table.TooMany(table.MaxDepth, "levels of nesting")
	}
	b, err := p.peek()
	if err != nil {
		return nil, cut(err)
	}
	v := &value{line: int32(p.line)}
	switch {
	case p.accept('['):
		v.kind = list
		return v, p.each(']', func() error {
			member, err := p.value(depth + 1)
			v.members = append(v.members, member)
			return err
		})
	case p.accept('{'):
		v.kind = object
		return v, p.each('}', func() error { return p.member(v, depth) })
	case b == '"':
		v.text, err = p.quoted()
	default:
		v.text, err = p.bare()
	}
	return v, err
}

func (p *parser) member(of *value, depth int) error {
	if b, _ := p.peek(); b != '"' {
		return p.unexpected("a name in double quotes")
	}
	key, err := p.quoted()
	if err != nil {
		return err
	}
	if !p.accept(':') {
		return p.unexpected("a colon")
	}
	member, err := p.value(depth + 1)
	if err != nil {
		return err
	}
	member.key, of.members = key, append(of.members, member)
	return nil
}

func (p *parser) quoted() (s string, err error) {
	p.word = p.word[:0]
	plain, escaped := true, false
	for len(p.word) < 2 || p.word[len(p.word)-1] != '"' || escaped {
		b, err := p.in.ReadByte()
		if err != nil {
			return "", cut(err)
		}
		if len(p.word) > table.MaxLine {
			return "", table.TooMany(table.MaxLine>>20, "MiB in one value")
		}
		escaped = !escaped && len(p.word) > 0 && p.word[len(p.word)-1] == '\\'
		plain = plain && b != '\\' && b >= ' ' && b <= '~'
		p.word = append(p.word, b)
	}
	if plain {
		return string(p.word[1 : len(p.word)-1]), nil
	}
	if err := json.Unmarshal(table.UTF8(p.word), &s); err != nil {
		return "", fmt.Errorf("not valid JSON: %w", err)
	}
	return s, nil
}

func (p *parser) bare() (string, error) {
	const longest = 400
	p.word = p.word[:0]
	for len(p.word) < longest {
		next, err := p.in.Peek(1)
		if err != nil || strings.IndexByte(",:[]{}\" \t\r\n", next[0]) >= 0 {
			break
		}
		p.word = append(p.word, next[0])
		_, _ = p.in.Discard(1) // it has just been seen
	}
	switch word := string(p.word); word {
	case "":
		return "", p.unexpected("a value")
	case "null", "NaN":
		return "", nil
	case "true", "false":
		return word, nil
	default:
		if _, err := strconv.ParseFloat(word, 64); err != nil {
			return "", fmt.Errorf("not valid JSON: %s needs double quotes", table.Quote(word))
		}
		return word, nil
	}
}
