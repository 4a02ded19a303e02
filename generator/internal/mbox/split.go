package mbox

import (
	"bytes"
	"cmp"
	"io"
	"time"
)

// windowSize is how much is read at a time: little enough to stay in the
// processor's cache while it is searched, counted and hashed.
const windowSize = 512 << 10

// A Span is one message as an mbox stores it.
type Span struct {
	Offset, Size int64
	Data         []byte // valid until the next span; nil if Size is over the limit
	Line         int    // of the separator
	Sender       string
	Arrival      time.Time // zero if the separator has no date, or a dummy
	Escaped      bool      // for [Canonical]
	Deleted      bool      // Thunderbird deleted it, but has not compacted the folder
	Stray        bool      // text before the first separator, which is no message
	Alone        bool      // the file has no other message
}

// A Mark is the start of a file, if it is zero, or a separator in it. It has all
// that a [Splitter] needs to know of what comes before.
type Mark struct {
	Offset              int64
	Line                int
	HasMail, HasPatches bool
}

// A Stop is where splitting stopped. The spans up to it follow from the mark that
// it began at, the bytes that it read, whether those end the file, and Missed.
type Stop struct {
	Mark
	// Missed is the first offset past the file's end at which a Content-Length
	// has a message end, or 0.
	Missed int64
}

// A Splitter finds the messages in mboxes, one file at a time. It holds a
// window on the file, or one message if that is larger.
type Splitter struct {
	MaxSize int64 // of a message whose Data is wanted

	r      io.ReaderAt
	size   int64
	window []byte
	base   int64 // the offset of window
	finder separatorFinder
	start  int64 // of the message in hand
	pos    int64 // how far the search has come
	line   int   // at pos
	found  int   // messages so far; those before the mark count as one
	missed int64
}

// Split calls yield for each message in the first size bytes of r, and stops at
// the first error.
func (s *Splitter) Split(r io.ReaderAt, size int64, yield func(Span) error) error {
	_, err := s.SplitFrom(r, size, Mark{}, size, yield)
	return err
}

// SplitFrom is [Splitter.Split] from a mark up to the first separator past until.
func (s *Splitter) SplitFrom(r io.ReaderAt, size int64, from Mark, until int64, yield func(Span) error) (Stop, error) {
	*s = Splitter{MaxSize: s.MaxSize, r: r, size: size, window: s.window[:0], start: from.Offset, pos: from.Offset, line: max(from.Line, 1)}
	if s.finder.inPatches = from.HasPatches; from.HasMail {
		s.found = 1
	}
	err := s.split(until, yield)
	return Stop{Mark{s.pos, s.line, s.found > 0, s.finder.inPatches}, s.missed}, err
}

func (s *Splitter) split(until int64, yield func(Span) error) error {
	known := s.pos // where a separator is known to be, or -1
	span := Span{Offset: s.pos}
	if s.pos == 0 {
		head, err := s.view(0, Lookahead)
		if err != nil {
			return err
		}
		head = head[:min(len(head), Lookahead)]
		kind, start := Sniff(head)
		s.advance(head[:start])
		if !opensMailbox(head[start:]) {
			if f := batchFormatOf(head[start:]); f != noBatch {
				return s.splitBatch(f, yield)
			}
		}
		span = Span{Offset: s.pos, Line: s.line, Escaped: true, Stray: true}
		if known = s.pos; kind != Mailbox {
			known = -1
		}
	}
	for {
		next, err := s.seek(known)
		if err != nil {
			return err
		}
		if err := s.emit(span, yield); err != nil || s.pos == s.size {
			return err
		}
		s.finder.inPatches = s.finder.inPatches || span.Stray && next.git
		if s.pos > until {
			return nil
		}
		s.finder.current = next.envelope
		if span, known, err = s.open(next); err != nil {
			return err
		}
	}
}

// view returns the bytes from off to the end of the window: at least n, unless
// the file ends first.
func (s *Splitter) view(off, n int64) ([]byte, error) {
	n = min(n, s.size-off)
	if off < s.base || off+n > s.base+int64(len(s.window)) {
		from := off
		if s.start < off && off-s.start < windowSize/2 {
			from = s.start // or the message would have to be read again
		}
		n = min(max(off-from+n, windowSize), s.size-from)
		if int64(cap(s.window)) < n {
			s.window = make([]byte, n)
		}
		s.window, s.base = s.window[:n], from
		if got, err := s.r.ReadAt(s.window, from); got < len(s.window) {
			return nil, err
		}
	}
	return s.window[off-s.base:], nil
}

// advance moves the search past b.
func (s *Splitter) advance(b []byte) {
	s.pos += int64(len(b))
	s.line += bytes.Count(b, newline)
}

// searchable returns the next bytes to search as b[from:to], with their context around them.
func (s *Splitter) searchable() (b []byte, from, to int, err error) {
	const context = Lookahead + maxSeparator
	from = int(min(s.pos, lookbehind))
	b, err = s.view(s.pos-int64(from), int64(from)+context+1)
	if to = len(b); s.base+int64(len(s.window)) < s.size {
		to -= context
	}
	return b, from, to, err
}

// seek advances to the next separator, or to the end of the file.
func (s *Splitter) seek(known int64) (separator, error) {
	for s.pos < s.size {
		b, from, to, err := s.searchable()
		if err != nil {
			return separator{}, err
		}
		if known == s.pos {
			next, _ := readSeparator(b[from:])
			return next, nil
		}
		if known > s.pos {
			to = from + int(min(int64(to-from), known-s.pos))
		} else if at, next := s.finder.find(b, from, to); at >= 0 {
			s.advance(b[from:at])
			return next, nil
		}
		s.advance(b[from:to])
	}
	return separator{}, nil
}

// open advances past a separator and starts its span. known is where the next
// separator is by an exact Content-Length, or -1.
func (s *Splitter) open(sep separator) (span Span, known int64, err error) {
	b, err := s.view(s.pos, int64(sep.size)+Lookahead)
	if err != nil {
		return span, -1, err
	}
	span = Span{Line: s.line, Sender: sep.sender, Arrival: sep.arrival, Escaped: true}
	start := sep.size
	if n := blankLineSize(b[start:]); n > 0 && !sep.escapesAll() {
		if found, _ := scanHeader(b[start+n:]); found.several() {
			start += n
		}
	}
	s.advance(b[:start])
	span.Offset, s.start = s.pos, s.pos

	f := readFraming(b[start:min(len(b), sep.size+Lookahead)])
	span.Deleted = f.deleted && !sep.escapesAll()
	if f.length < 0 || sep.sender == sealedSender {
		return span, -1, nil
	}
	known, err = s.separatorAt(s.pos + int64(f.body) + f.length)
	span.Escaped = known < 0
	return span, known, err
}

// separatorAt returns the offset of the separator, or of the file's end, that is
// at end or one line end later. It returns -1 if there is none.
func (s *Splitter) separatorAt(end int64) (int64, error) {
	if end > s.size {
		s.missed = min(cmp.Or(s.missed, end), end)
		return -1, nil
	}
	var b []byte
	n := min(4*maxSeparator, s.size-end+1)
	if off := end - 1 - s.base; off+n <= int64(len(s.window)) {
		b = s.window[off : off+n]
	} else {
		b = make([]byte, n)
		if got, err := s.r.ReadAt(b, end-1); got < len(b) {
			return -1, err
		}
	}
	at := 1 + blankLineSize(b[1:])
	if at == len(b) || b[at-1] == '\n' && opensMailbox(b[at:]) {
		return end - 1 + int64(at), nil
	}
	return -1, nil
}

// emit yields span, which ends where the search stands, unless it is empty.
func (s *Splitter) emit(span Span, yield func(Span) error) error {
	span.Size = s.pos - span.Offset
	if span.Size > s.MaxSize {
		return yield(span)
	}
	b, err := s.view(span.Offset, span.Size)
	if err != nil {
		return err
	}
	b = b[:span.Size]
	if s.pos < s.size {
		b = bytes.TrimSuffix(b, bom)
	}
	// Without its last line ends, a message is the same before and after
	// another is appended.
	span.Data = bytes.TrimRight(b, "\r\n")
	if span.Size = int64(len(span.Data)); span.Size == 0 {
		return nil
	}
	if span.Stray {
		span = recoverFirstMessage(span)
	} else if span.Line == 1 && isFolderData(span.Data) {
		return nil
	}
	if !span.Stray {
		s.found++
		span.Alone = s.found == 1 && s.pos == s.size
	}
	return yield(span)
}

// isFolderData recognises the dummy message in which UW IMAP, Pine and Dovecot
// keep a folder's counters.
func isFolderData(msg []byte) bool {
	header := msg[:readFraming(msg).body]
	return bytes.Contains(header, []byte("\nX-IMAP: ")) && bytes.Contains(header, []byte("FOLDER INTERNAL DATA"))
}

// recoverFirstMessage makes a message of the text before the first separator, if that is one
// whose own separator is missing or mangled.
func recoverFirstMessage(span Span) Span {
	_, second := cutLine(span.Data)
	for _, b := range [][]byte{span.Data, second} {
		if found, _ := scanHeader(b); found.likeMail() {
			span.Offset += span.Size - int64(len(b))
			span.Data, span.Size, span.Stray = b, int64(len(b)), false
			break
		}
	}
	return span
}
