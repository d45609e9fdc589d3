package textfile

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"unicode/utf8"
)

// Records yields the JSON objects of a file: one to a line, or spread over
// lines, or as the items of an array. It stops after the first error.
func Records(path string) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		f, err := Open(path)
		if err != nil {
			yield(Record{}, err)
			return
		}
		defer f.Close()
		Scan(f.Name, f)(yield)
	}
}

// Scan is Records for text that is already open.
func Scan(name string, text io.Reader) iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		s := splitter{in: bufio.NewReader(text), at: Record{File: name, Line: 1}}
		for {
			record, err := s.next()
			if err == io.EOF || !yield(record, err) || err != nil {
				return
			}
		}
	}
}

// A splitter finds objects by their quotes and braces, and leaves parsing to
// whoever wants their fields. encoding/json would refuse Python's NaN.
type splitter struct {
	in      *bufio.Reader
	at      Record // the current line
	inArray bool
	text    bytes.Buffer
}

// buffered returns some of the unread text.
func (s *splitter) buffered() ([]byte, error) {
	if _, err := s.in.Peek(1); err != nil {
		return nil, err
	}
	return s.in.Peek(s.in.Buffered())
}

func (s *splitter) next() (Record, error) {
	for {
		if err := s.skipBlanks(); err == io.EOF && s.inArray {
			return Record{}, s.at.Errorf("the JSON array is never closed; is the file cut short?")
		} else if err != nil {
			return Record{}, err
		}
		const bom = "\ufeff" // in mid-file where files were joined
		head, _ := s.in.Peek(24)
		switch c := head[0]; {
		case c == '{':
			return s.object()
		case c == '[' && !s.inArray, c == ']' && s.inArray:
			s.inArray = !s.inArray
			s.in.Discard(1)
		case bytes.HasPrefix(head, []byte(bom)):
			s.in.Discard(len(bom))
		default:
			head, _, _ = bytes.Cut(head, []byte("\n"))
			return Record{}, s.at.Errorf("expected a JSON object, found %q; the file must be JSON Lines or a JSON array of objects, in UTF-8", head)
		}
	}
}

func (s *splitter) skipBlanks() error {
	for {
		chunk, err := s.buffered()
		if err != nil {
			return err
		}
		rest := bytes.TrimLeft(chunk, " \t\r\n,")
		blank := chunk[:len(chunk)-len(rest)]
		s.at.Line += bytes.Count(blank, []byte("\n"))
		if s.in.Discard(len(blank)); len(rest) > 0 {
			return nil
		}
	}
}

func (s *splitter) object() (Record, error) {
	var state nesting
	for s.text.Reset(); s.text.Len() == 0 || state.depth > 0; {
		chunk, err := s.buffered()
		if err != nil && err != io.EOF {
			return Record{}, err
		}
		n := state.advance(chunk)
		if s.text.Len()+n > MaxRecord {
			return Record{}, s.at.Errorf("the record is longer than %d MiB, which is the limit, or lacks its closing }", MaxRecord>>20)
		}
		s.text.Write(chunk[:n])
		s.in.Discard(n)
		if err == io.EOF || state.broken {
			return Record{}, s.unclosed()
		}
	}
	if !utf8.Valid(s.text.Bytes()) {
		return Record{}, s.at.Errorf(saveAsUTF8)
	}
	record := s.at
	record.Text = s.text.String()
	s.at.Line += bytes.Count(s.text.Bytes(), []byte("\n"))
	return record, nil
}

// unclosed asks the parser what is wrong with a record that does not end.
func (s *splitter) unclosed() error {
	record := s.at
	record.Text = s.text.String()
	if _, err := record.Fields(); err != nil {
		return err
	}
	return record.Errorf("the JSON object is never closed; mend or remove the line")
}

// nesting is how far into an object its text has come.
type nesting struct {
	depth             int
	inString, escaped bool
	broken            bool // a line ended within a string
}

var significant = [256]bool{'"': true, '\\': true, '{': true, '}': true, '\n': true}

// advance returns how much of chunk belongs to the object.
func (n *nesting) advance(chunk []byte) int {
	for i := 0; i < len(chunk); i++ {
		if n.escaped {
			n.escaped = false
			continue
		}
		for !significant[chunk[i]] {
			if i++; i == len(chunk) {
				return i
			}
		}
		switch c := chunk[i]; {
		case c == '"':
			n.inString = !n.inString
		case n.inString && c == '\n':
			n.broken = true
			return i
		case n.inString:
			n.escaped = c == '\\'
		case c == '{':
			n.depth++
		case c == '}':
			if n.depth--; n.depth == 0 {
				return i + 1
			}
		}
	}
	return len(chunk)
}
