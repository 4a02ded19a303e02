package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func emlx(m string) string {
	return fmt.Sprintf("%-10d\n%s<?xml version=\"1.0\"?>\n<plist/>\n", len(m), m)
}

func TestEveryFolderGivesTheSameMail(t *testing.T) {
	for name, f := range map[string]files{
		"mboxes":    {"2020/9": mailbox(first), "2020/10": mailbox(second), "README": "From the top.\n", "logo.png": "\x89PNG\x00", "empty": ""},
		"eml":       {"a.eml": "\ufeff" + strings.ReplaceAll(first, "\n", "\r\n"), "b.txt": separator + second + "\n\n"},
		"Maildir":   {"cur/1.host:2,S": separator + first, "new/2.host": second, "tmp/3.host": other, "dovecot-uidlist": "3 V1 N3\n"},
		"Maildir++": {".maildir/.lists.kiln/cur/1": first, ".maildir/cur/2": second, ".maildir/.lists.kiln/tmp/3": other},
		"MH":        {"9": separator + first, "10": second, ",11": other, "#12": other, ".mh_sequences": "cur: 9\n"},
		"mlmmj":     {"archive/1": first, "archive/2": second, "control/owner": "o@example.org\n", "moderation/a1": other},
		"Apple":     {"Kiln.mbox/mbox": both, "Kiln.mbox/table_of_contents": "\x00\x0d\xbb\xa0"},
		"emlx":      {"K.mbox/Messages/1.emlx": emlx(first), "K.mbox/Messages/2.emlx": emlx(second), "K.mbox/Attachments/1/2/a.eml": other},
		"Mozilla":   {"Kiln": mailbox(first), "Kiln.msf": "// <!-- <mdb:mork:z v=\"1.4\"/> -->\n", "Kiln.sbd/Old": mailbox(second)},
		"hidden":    {"a": both, ".b": other, ".threadpress-tmp/raw": other, "__MACOSX/a": other},
		"month":     {"May.txt": both, "May.txt.gz": packed("gzip", mailbox(first))},
		"new month": {"May.txt": mailbox(first), "May.txt.gz": packed("gzip", both)},
		"Takeout":   {"Takeout/Mail/Kiln.mbox": both, "Takeout/archive_browser.html": "<html>"},
		"nested":    {"a": files{"b": packed("xz", files{"c": both}.tar())}.zip()},
	} {
		t.Run(name, func(t *testing.T) {
			want := []string{first, second}
			dir := f.write(t)
			scanPath(t, dir).want(t, want)
			if !LooksLikeMail(dir) {
				t.Error("it does not look like mail")
			}
			for _, archive := range []string{f.zip(), f.tar(), packed("gzip", f.tar())} {
				scanPath(t, filepath.Join(files{"x": archive}.write(t), "x")).want(t, want)
			}
		})
	}
}

func TestEveryFileGivesTheSameMail(t *testing.T) {
	for name, content := range map[string]string{
		"plain":        both,
		"gzip":         packed("gzip", both),
		"gzip members": packed("gzip", mailbox(first)) + packed("gzip", mailbox(second)),
		"gzip twice":   packed("gzip", packed("gzip", both)),
		"bzip2":        string(must(os.ReadFile("testdata/both.mbox.bz2"))),
		"xz":           packed("xz", both),
		"zstd":         packed("zstd", both),
		"UTF-16":       must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(both)),
		"UTF-8 marks":  "\ufeff" + mailbox(first) + "\ufeff" + mailbox(second),
		"CR":           strings.ReplaceAll(both, "\n", "\r"),
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(files{"wrong.zip": content}.write(t), "wrong.zip")
			scanPath(t, path).want(t, []string{first, second})
			scanWith(t, newStore(t, content), "-").want(t, []string{first, second})
		})
	}
}

func TestWarnsWhereMailMayBeLost(t *testing.T) {
	for want, f := range map[string]files{
		"file not read as mail":         {"old.pst": "!BDN\x00"},
		"text before the first message": {"z": "cut off\n\n" + separator + second},
		"deleted message left out":      {"z": separator + "X-Mozilla-Status: 0009\n" + other},
		"Maildir subfolder not read":    {"cur/": "", ".Sent/cur/1": other},
		"attachments left out":          {"z.partial.emlx": emlx(second)},
	} {
		f["a"] = first
		r := scanPath(t, f.write(t))
		if len(r.warnings) != 1 || r.warnings[0] != want || r.messages[0] != first || strings.Contains(fmt.Sprint(r.messages), other) {
			t.Errorf("%s: got %+v", want, r)
		}
	}
}

func TestNoMail(t *testing.T) {
	dir := files{"about.md": "Title: About\nDate: 2020\n\nText.\n", "empty": "", "a.zip": files{"b": "text"}.zip()}.write(t)
	for _, path := range []string{dir, filepath.Join(dir, "empty"), filepath.Join(dir, "a.zip"), "-"} {
		if r := scanPath(t, path); !errors.Is(r.err, ErrNoMail) || LooksLikeMail(path) {
			t.Errorf("%s: got %v", path, r.err)
		}
	}
	if LooksLikeMail(filepath.Join(dir, "about.md")) {
		t.Error("a page looks like mail")
	}
	if r := scanPath(t, filepath.Join(dir, "absent")); !errors.Is(r.err, os.ErrNotExist) {
		t.Errorf("got %v", r.err)
	}
}

func TestBuiltSite(t *testing.T) {
	dir := files{
		"mail": other, "public/.threadpress": "1\n",
		"public/kiln/2020-01/mail.mbox.gz": packed("gzip", both),
		"public/all/m1/t.mbox.gz":          packed("gzip", mailbox(first)),
		"public/all/m1/series.mbox.gz":     packed("gzip", mailbox(first+"Acked-by: T\n")),
		"public/all/m1/raw":                mailbox(first),
	}.write(t)
	scanPath(t, dir).want(t, []string{other})
	scanPath(t, filepath.Join(dir, "public")).want(t, []string{first, second})
	scanPath(t, filepath.Join(dir, "public/kiln")).want(t, []string{first, second})
	scanPath(t, filepath.Join(dir, "public/all")).want(t, []string{first})
}

func TestLinks(t *testing.T) {
	dir := files{"a/mail": first}.write(t)
	elsewhere := files{"mail": second}.write(t)
	for link, target := range map[string]string{"a/loop": dir, "b": elsewhere, "c": elsewhere, "d": "absent"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil && runtime.GOOS == "windows" {
			t.Skip("making a link takes a privilege on Windows: ", err)
		} else if err != nil {
			t.Fatal(err)
		}
	}
	scanPath(t, dir).want(t, []string{first, second}, "broken link")
}

func TestCancel(t *testing.T) {
	silent, w := io.Pipe()
	defer w.Close()
	s := NewStore(t.TempDir(), silent)
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	yield := func(Entry) error { calls++; cancel(); return nil }
	for _, path := range []string{files{"a": both}.write(t), "-"} {
		if err := s.Scan(ctx, path, yield, nil); !errors.Is(err, context.Canceled) || calls != 1 {
			t.Errorf("%s: got %v after %d messages", path, err, calls)
		}
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{both, emlx(first), packed("gzip", both), packed("zstd", both), files{"cur/1": first}.zip(), pipermailFolder.tar()} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		s := newStore(t, content)
		s.limits.allowance = 1 << 20
		for _, m := range scanWith(t, s, "-").messages {
			if strings.Contains(m, "\r\n") {
				t.Errorf("a CRLF is left in %q", m)
			}
		}
	})
}

func TestTarWithoutMagic(t *testing.T) {
	b := []byte(files{"a": both}.tar())
	clear(b[257:tarBlock])
	copy(b[148:], "        ")
	sum := 0
	for _, c := range b[:tarBlock] {
		sum += int(c)
	}
	copy(b[148:], fmt.Sprintf("%06o\x00", sum))
	scanWith(t, newStore(t, string(b)), "-").want(t, []string{first, second})
}

func TestFolderDataIsNoMessage(t *testing.T) {
	const dummy = "From: Mail System Internal Data <MAILER-DAEMON@example.org>\n" +
		"Subject: DON'T DELETE THIS MESSAGE -- FOLDER INTERNAL DATA\nX-IMAP: 1 2\n\nCounters.\n\n"
	scanWith(t, newStore(t, separator+dummy+both), "-").want(t, []string{first, second})
}

func TestDatedProseIsNoSeparator(t *testing.T) {
	m := mail(1, "Note:\n\nFrom about Mon Jan  6 11:00:00 2025 on, all is well\nSubject: closed\n")
	scanWith(t, newStore(t, separator+m), "-").want(t, []string{m})
}
