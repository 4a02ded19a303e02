package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// format1 is a record as released. Every later release must read it whole.
const format1 = "threadpress 1\naddresses hide\nr 2a\nm 1\nm ffffffffffff\nf 0 all/a..b@example.org/index.html\nf 21 raw\nf 0 index.html\nend 3\n"

const format2 = "threadpress 2\naddresses hide\nmoderated yes\nr 2a\ne 1 2 0 1 0\nlist kiln\nm 1\nm ffffffffffff\nlist glaze\nm 1\n" +
	"f 0 all/a..b@example.org/index.html\nf 21 raw\nf 0 index.html\nend 3\n"

func TestRecordFormat(t *testing.T) {
	first := Record{
		Addresses: "hide", Moderated: true, Removed: []uint64{42}, Lists: []RecordedList{{"", []uint64{1, 0xffffffffffff}}},
		paths: []string{"all/a..b@example.org/index.html", "all/a..b@example.org/raw", "index.html"},
	}
	second := first
	second.Lists, second.Edited = []RecordedList{{"kiln", []uint64{1, 0xffffffffffff}}, {"glaze", []uint64{1}}}, []Edited{{1, [4]uint16{2, 0, 1, 0}}}
	for stored, want := range map[string]Record{format1: first, format2: second} {
		for _, text := range []string{stored, strings.ReplaceAll(stored, "\n", "\r\n")} {
			if got, err := parseRecord(text); err != nil || !got.equal(want) {
				t.Errorf("got %+v, %v", got, err)
			}
		}
	}
	path := filepath.Join(t.TempDir(), recordName)
	if err := second.write(path); err != nil {
		t.Fatal(err)
	}
	if written, _ := os.ReadFile(path); string(written) != format2 {
		t.Errorf("the format has changed, and needs a new version:\n%s", written)
	}
}

func TestBadRecords(t *testing.T) {
	for text, want := range map[string]string{
		"":                          "damaged",
		format1[:len(format1)-6]:    "damaged",
		"threadpress 3\nanything\n": "a newer threadpress",
		"threadpress 1\nf 0 ../../etc/passwd\nend 1\n": "line 2",
		"threadpress 1\nf 0 /etc/passwd\nend 1\n":      "line 2",
	} {
		if _, err := parseRecord(text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

func TestErrorsGiveTheNextStep(t *testing.T) {
	for cause, want := range map[error]string{syscall.ENOSPC: "free some space", syscall.EROFS: "make it writable", fs.ErrPermission: "make it writable"} {
		if got := explain(&fs.PathError{Op: "write", Path: "public/x", Err: cause}).Error(); !strings.Contains(got, want) || !strings.Contains(got, "public/x") {
			t.Errorf("%v is explained as %q", cause, got)
		}
	}
}

// TestInterruptedCommit stops a commit after its first rename. The next build
// must know the files of both as its own.
func TestInterruptedCommit(t *testing.T) {
	dir := t.TempDir()
	build := func(spoil func(*Site), names ...string) error {
		s, err := Open(dir, false)
		if err != nil {
			return err
		}
		defer s.Close(true)
		err = s.Begin(t.Context())
		batch := s.Batch()
		for _, name := range names {
			if err == nil {
				err = batch.Write(name, []byte(name))
			}
		}
		if batch.Done(); err == nil {
			spoil(s)
			_, _, err = s.Commit(t.Context(), Record{})
		}
		return err
	}
	if err := build(func(*Site) {}, "all/old/page", "all/kept"); err != nil {
		t.Fatal(err)
	}
	if build(func(s *Site) { s.moves["all/second/page"] = "gone" }, "all/first/page", "all/second/page", "all/kept") == nil {
		t.Fatal("the spoiled commit succeeded")
	}
	if err := build(func(*Site) {}, "all/kept"); err != nil {
		t.Fatal(err)
	}
	if left, _ := os.ReadDir(filepath.Join(dir, "all")); len(left) != 1 || left[0].Name() != "kept" {
		t.Errorf("all/ holds %v", left)
	}
}
