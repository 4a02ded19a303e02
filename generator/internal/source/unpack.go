package source

import (
	"archive/zip"
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/threadpress/threadpress/generator/internal/state"
)

// An unpacker scans what is inside a file.
type unpacker func(name string, e extent, p fileContext) error

// A decoder undoes one layer of compression or encoding.
type decoder func(io.Reader) (io.Reader, error)

// unpackerFor returns the unpacker for a file that starts with head, or nil.
func (s *scan) unpackerFor(head []byte) unpacker {
	has := func(offset int, magic string) bool {
		return len(head) >= offset && bytes.HasPrefix(head[offset:], []byte(magic))
	}
	switch {
	case has(0, "\x1f\x8b\x08"):
		return s.decoded("gzip", func(r io.Reader) (io.Reader, error) { return gzip.NewReader(r) })
	case has(0, "BZh") && (len(head) < 10 || has(4, "1AY&SY") || has(4, "\x17rE8P\x90")):
		return s.decoded("bzip2", func(r io.Reader) (io.Reader, error) { return bzip2.NewReader(r), nil })
	case has(0, "\xfd7zXZ\x00"):
		return s.xz
	case has(0, "\x28\xb5\x2f\xfd"), has(1, "\x2a\x4d\x18") && head[0]&0xf0 == 0x50: // pzstd starts with a skippable frame
		return s.decoded("zstd", func(r io.Reader) (io.Reader, error) {
			return zstd.NewReader(r, zstd.WithDecoderConcurrency(1)) // starts no goroutine, so needs no Close
		})
	case has(0, "#! ") && has(4, "unbatch\n"): // a compressed rnews batch, under the name of its unpacker
		return func(name string, e extent, p fileContext) error {
			const line = int64(len("#! gunbatch\n"))
			if has(int(line), "\x1f\x9d") {
				s.warn(Warning{notRead, name, "unpack this news batch first, with tail -n +2 FILE | gzip -d"})
				return nil
			}
			return s.content(name, extent{r: e.r, path: e.path, offset: e.offset + line, size: e.size - line}, p)
		}
	case has(0, "PK\x03\x04"):
		return s.zip
	case has(257, "ustar\x00"), has(257, "ustar  \x00"), isOldTar(head):
		return s.tar
	case hasOrderMark(head): // from Notepad, or ">" in PowerShell
		return s.decoded("text", func(r io.Reader) (io.Reader, error) {
			return transform.NewReader(r, unicode.BOMOverride(transform.Nop)), nil
		})
	case bytes.IndexByte(head, '\n') < 0 && bytes.Contains(head, []byte("\rFrom: ")):
		// Mac OS 9 ended lines with CR. In any other mail a lone CR is data, so
		// this cannot be done to every file.
		return s.decoded("text", func(r io.Reader) (io.Reader, error) { return crToLF{r}, nil })
	}
	return nil
}

// hasOrderMark reports whether BOMOverride would change a file that starts with
// head. Any other file is read where it lies, without a copy.
func hasOrderMark(head []byte) bool {
	head = head[:min(len(head), utf8.UTFMax)]
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	return !bytes.Equal(text, head)
}

// xz checks for the format's closing mark itself, because the decoder takes a file
// that is cut off between two blocks for a whole one.
func (s *scan) xz(name string, e extent, p fileContext) error {
	n := min(e.size, 4096)
	tail, err := readAt(nil, e.reader(s.ctx), e.size-n, n)
	if err != nil {
		return readError(name, err)
	}
	if tail = bytes.TrimRight(tail, "\x00"); len(tail) > 0 && !bytes.HasSuffix(tail, []byte("YZ")) {
		return unpackError(name, "xz", io.ErrUnexpectedEOF)
	}
	return s.decoded("xz", func(r io.Reader) (io.Reader, error) { return xz.NewReader(r) })(name, e, p)
}

type crToLF struct{ r io.Reader }

func (c crToLF) Read(b []byte) (int, error) {
	n, err := c.r.Read(b)
	for i := range n {
		if b[i] == '\r' {
			b[i] = '\n'
		}
	}
	return n, err
}

// sniffSize is how much of a compressed file LooksLikeMail unpacks.
const sniffSize = 1 << 20

// decoded returns an unpacker that spools a file through decode.
func (s *scan) decoded(format string, decode decoder) unpacker {
	return func(name string, e extent, p fileContext) error {
		var version state.Key
		if p.depth == 1 && e.path != "" && !s.sniffing {
			var err error
			if version, err = s.packedSum(name, e); err != nil {
				return err
			}
			if note := s.notes().Get(mailboxKey(name, p)); note != nil && note.Mailbox.Version == version {
				return s.mailbox(name, s.packedMailbox(e, decode, note.Mailbox), p)
			}
		}
		packed := e.reader(s.ctx)
		r, err := decode(bufio.NewReaderSize(packed, 64<<10))
		if err != nil {
			return unpackError(name, format, err)
		}
		if e, err = s.spoolUnpacked(r, func() int64 { return position(packed) }, p.budget); err != nil {
			return unpackError(name, format, err)
		}
		e.version = version
		return s.content(name, e, p)
	}
}

func position(r *io.SectionReader) int64 {
	n, _ := r.Seek(0, io.SeekCurrent) // cannot fail
	return n
}

// spoolUnpacked spools r, which has so far consumed that many packed bytes.
func (s *scan) spoolUnpacked(r io.Reader, consumed func() int64, budget *int64) (extent, error) {
	if s.sniffing {
		r = io.LimitReader(r, sniffSize)
	}
	return s.spool.add(&ratioLimiter{r: r, scan: s, consumed: consumed, budget: budget})
}

// A ratioLimiter holds unpacking to the limit on its ratio: for the bytes consumed so
// far, so that a refusal is quick, and for all layers together.
type ratioLimiter struct {
	r        io.Reader
	scan     *scan
	consumed func() int64
	produced int64
	budget   *int64
}

func (m *ratioLimiter) Read(b []byte) (int, error) {
	if err := m.scan.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.r.Read(b)
	m.produced += int64(n)
	*m.budget -= int64(n)
	if l := m.scan.limits; *m.budget < 0 || m.produced > l.allowance+l.ratio*m.consumed() {
		return 0, ratioError(l.ratio)
	}
	return n, err
}

type ratioError int64

func (e ratioError) Error() string {
	return fmt.Sprintf("it unpacks to over %d times its size, which mail does not; if it is sound, unpack it first", int64(e))
}

func unpackError(name, format string, err error) error {
	switch {
	case errors.As(err, new(spoolError)), errors.As(err, new(ratioError)), errors.As(err, new(*fs.PathError)):
		return fmt.Errorf("%s: %w", name, err)
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zip.ErrAlgorithm):
		return fmt.Errorf("%s: %w; unpack it first", name, err)
	}
	return fmt.Errorf("%s: the %s data is truncated or damaged (%w); download or copy the file again", name, format, err)
}
