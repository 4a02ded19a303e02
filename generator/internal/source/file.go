package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/threadpress/threadpress/generator/internal/digest"
	"github.com/threadpress/threadpress/generator/internal/mbox"
	"github.com/threadpress/threadpress/generator/internal/pipermail"
)

// content scans the bytes of the file called name, whatever their format.
func (s *scan) content(name string, e extent, p fileContext) error {
	if e.size == 0 {
		return nil
	}
	head := s.head[:min(e.size, int64(len(s.head)))]
	if n, err := e.reader(s.ctx).ReadAt(head, 0); n < len(head) {
		return readError(name, err)
	}
	if unpack := s.unpackerFor(head); unpack != nil {
		if p.depth++; p.depth > s.limits.nesting {
			return fmt.Errorf("%s: packed more than %d layers deep; unpack it first", name, s.limits.nesting)
		}
		if p.budget == nil {
			p.budget = new(s.limits.allowance + s.limits.ratio*e.size)
		}
		return unpack(name, e, p)
	}
	if start, size, ok := emlxMessage(head); ok {
		if strings.HasSuffix(name, ".partial.emlx") {
			s.warn(Warning{"attachments left out", name, "Apple Mail keeps them apart; use Mailbox > Export Mailbox"})
		}
		return s.single(name, e, p, head, start, min(size, e.size-start))
	}

	kind, start := mbox.Sniff(head)
	switch {
	case kind == mbox.Message, kind != mbox.NotMail && p.oneMessage && !mbox.IsBatch(head[start:]), kind == mbox.Fragment && p.named && !s.sniffing:
		return s.single(name, e, p, head, int64(start), e.size-int64(start))
	case kind == mbox.Mailbox, kind == mbox.Headless, p.named && e.size > int64(len(head)) && isText(head):
		return s.mailbox(name, e, p)
	}
	if why := whyNotRead(name, head, kind, p); why != "" {
		s.warn(Warning{notRead, name, why})
	}
	return nil
}

func readError(name string, err error) error {
	if errors.Is(err, io.EOF) {
		err = errChanged
	}
	return fmt.Errorf("%s: %w", name, err)
}

// isText reports whether head is neither binary nor markup.
func isText(head []byte) bool {
	return bytes.IndexByte(head, 0) < 0 && !bytes.HasPrefix(bytes.TrimSpace(head), []byte("<"))
}

const notRead = "file not read as mail"

// unreadFormats are those that may hold mail, but that are not read.
var unreadFormats = []struct{ magic, advice string }{
	{"!BDN", "convert this Outlook folder to mbox with readpst"},
	{"7z\xbc\xaf\x27\x1c", "unpack this 7z archive first"},
	{"Rar!\x1a\x07", "unpack this RAR archive first"},
	{"\x1f\x9d", "unpack this .Z file first, with gzip -d"},
	{"\x04\x22\x4d\x18", "unpack this LZ4 file first"},
	{"LZIP", "unpack this lzip file first"},
	{"BABYL OPTIONS", "convert this Rmail file to mbox with M-x unrmail"},
	{"version https://git-lfs.", "this is a Git LFS pointer; run git lfs pull"},
}

// whyNotRead explains a skipped file if mail may be lost with it, or returns "".
func whyNotRead(name string, head []byte, kind mbox.Kind, p fileContext) string {
	for _, f := range unreadFormats {
		if bytes.HasPrefix(head, []byte(f.magic)) {
			return f.advice
		}
	}
	suffix := strings.ToLower(filepath.Ext(strings.TrimSuffix(name, ".gz")))
	if p.oneMessage || slices.Contains([]string{".mbox", ".mbx", ".eml", ".emlx", ".msg"}, suffix) ||
		isText(head) && (kind == mbox.Fragment || bytes.Contains(bytes.ToLower(head), []byte("\nmessage-id: <")) || holdsHeaders(head)) {
		return "it starts with neither a mail header nor an mbox separator"
	}
	return ""
}

func holdsHeaders(text []byte) bool {
	count, _ := mbox.LaterHeaders(text)
	return count > 1
}

// emlxMessage finds the message in one of Apple Mail's files: a line with its
// length comes before it, and a property list after.
func emlxMessage(head []byte) (start, size int64, ok bool) {
	end := bytes.IndexByte(head[:min(len(head), 24)], '\n')
	if end < 0 || head[0] < '1' || head[0] > '9' {
		return 0, 0, false
	}
	size, err := strconv.ParseInt(string(bytes.TrimSpace(head[:end])), 10, 64)
	kind, _ := mbox.Sniff(head[end+1:])
	return int64(end + 1), size, err == nil && kind != mbox.NotMail
}

// locate returns the entry for stored bytes that lie at offset in e.
func locate(e extent, origin uint32, offset int64, line int, f storage, stored []byte) Entry {
	return entryAt(e, origin, offset, uint32(len(stored)), uint32(line), f, f.hash(stored))
}

func entryAt(e extent, origin uint32, offset int64, size, line uint32, f storage, hash xxh3.Uint128) Entry {
	if e.path == "" {
		f |= spooled
	}
	return Entry{Key: hash.Bytes(), Locator: Locator{offset: e.offset + offset, sum: hash.Lo, origin: origin, size: size, line: line, storage: f}}
}

func (s *scan) tooLarge(size int64, where string) Warning {
	return Warning{"message too large", where, fmt.Sprintf("left out: it has %d bytes, and the limit is %d", size, s.limits.message)}
}

// single yields the one message of a file that starts with head.
func (s *scan) single(name string, e extent, p fileContext, head []byte, start, size int64) error {
	if size > s.limits.message {
		s.warn(s.tooLarge(size, name))
		return nil
	}
	var stored []byte
	if start+size <= int64(len(head)) {
		stored = head[start : start+size]
	} else {
		var err error
		if stored, err = readAt(nil, e.reader(s.ctx), start, size); err != nil {
			return readError(name, err)
		}
	}
	if !p.oneMessage {
		if w := joinedWarning(name, 1+bytes.Count(head[:start], []byte("\n")), stored); w != nil {
			s.warn(*w)
		}
	}
	origin := s.register(origin{name: name, path: e.path}, false)
	return s.emit(locate(e, origin, start, 1, 0, stored))
}

// joinedWarning returns nil unless the only message of a file, which starts at that line, seems to be several.
func joinedWarning(name string, line int, stored []byte) *Warning {
	count, below := mbox.LaterHeaders(stored)
	if count == 0 || digest.Is(stored) {
		return nil
	}
	return &Warning{"many messages read as one", where(name, line+below), fmt.Sprintf(
		"another mail header starts here (%d in all), in no known format; if they are messages, convert the file to mbox, as with formail -ds", count+1)}
}

// mailbox yields the messages of an mbox.
func (s *scan) mailbox(name string, e extent, p fileContext) error {
	packed, _ := e.r.(*packedMailbox)
	origin := s.register(origin{name: name, path: e.path, packed: packed}, packed == nil && e.path != "" && e.size > mbox.Lookahead)
	return s.pieces(name, e, p, func(m piece, data []byte) error {
		if m.Warning != nil {
			s.warn(*m.Warning)
			return nil
		}
		return s.message(m.entry(e, origin), data, m.Scrubbed, p)
	})
}

// piecesOf returns what a span stands for, whatever the surroundings of its file.
func (s *scan) piecesOf(name string, span mbox.Span) (pieces []piece) {
	if span.Alone {
		if w := joinedWarning(name, span.Line+min(int(span.Offset), 1), span.Data); w != nil { // the header is below any separator
			pieces = append(pieces, piece{Warning: w})
		}
	}
	var m piece
	switch {
	case span.Stray:
		m.Warning = &Warning{"text before the first message", where(name, span.Line), fmt.Sprintf("%d bytes left out", span.Size)}
	case span.Deleted:
		m.Warning = &Warning{"deleted message left out", where(name, span.Line), "Thunderbird marked it as deleted; compact the folder"}
	case span.Size > s.limits.message:
		m.Warning = new(s.tooLarge(span.Size, where(name, span.Line)))
	default:
		m = piece{Offset: span.Offset, Size: uint32(len(span.Data)), Line: uint32(span.Line), Arrival: span.Arrival.Unix(), Scrubbed: isScrubbed(span.Data)}
		if span.Escaped {
			m.Storage |= escaped
		}
		if pipermail.IsObscured(span.Sender) {
			m.Storage |= obscured
		}
		hash := m.Storage.hash(span.Data)
		m.Hi, m.Lo = hash.Hi, hash.Lo
	}
	return append(pieces, m)
}

// message yields a message of an mbox. If data is nil, it is read when needed.
func (s *scan) message(entry Entry, data []byte, scrubbed bool, p fileContext) (err error) {
	if p.seen != nil {
		if p.seen[entry.Key] {
			return nil
		}
		p.seen[entry.Key] = true
	}
	stored, arrival, reattaches := entry.Locator, entry.Arrival, scrubbed && p.attachments != nil
	if data == nil && (reattaches || s.old != nil) {
		if data, err = s.stored(stored, nil); err != nil {
			return readError(s.Where(stored), err)
		}
	}
	if reattaches {
		if entry, err = s.reattach(entry, data, p.attachments); err != nil {
			return err
		}
	}
	if s.old != nil {
		s.old.index.Add(p.volume, entry.Key, data, arrival)
		s.old.files.addMail(p.volume, entry.Key, data)
	}
	entry.Arrival = arrival
	s.addText(p.volume, textMail{entry, stored})
	return s.emit(entry)
}
