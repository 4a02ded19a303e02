package scan

import (
	"errors"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/redact"
	"github.com/threadpress/threadpress/generator/internal/settings"
)

// invented is two mails, of which the second names the first.
const invented = "From x Fri Mar  1 00:00:00 2024\nFrom: Mira <mira@example.org>\nMessage-ID: <one@example.org>\nBcc: secret@example.org\n\nHello.\n\n" +
	"From x Fri Mar  1 01:00:00 2024\nFrom: Tobin <tobin@example.org>\nMessage-ID: <two@example.org>\n\nSee <one@example.org>, or ask ilse@example.org.\n\n"

func scanInvented(t *testing.T, privacy redact.Policy, cache Cache) Mail {
	t.Helper()
	s := settings.Settings{Privacy: privacy, Lists: []settings.List{{Name: "kiln", Sources: []string{"-"}}}, CacheDir: t.TempDir(), Jobs: 2, Stdin: strings.NewReader(invented)}
	return scanTwo(t, s, cache)
}

func scanTwo(t *testing.T, s settings.Settings, cache Cache) Mail {
	t.Helper()
	raw, err := Split(t.Context(), s, NoNotes(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(raw.Close)
	mail, err := Decode(t.Context(), s, raw, cache, nil)
	if err != nil || len(mail.Found) != 2 {
		t.Fatalf("found %d mails: %v", len(mail.Found), err)
	}
	return mail
}

func TestReadersCannotPassTheGate(t *testing.T) {
	open := scanInvented(t, redact.Policy{}, NoCache())
	closed := scanInvented(t, redact.Policy{Addresses: "hide", Remove: []string{"one@example.org"}}, NoCache())
	if raw, err := open.Store.Reader(t.Context()).Download(Ref{Key: open.Found[0].Key}); err != nil || strings.Contains(string(raw), "secret") {
		t.Errorf("the download is %q (%v)", raw, err)
	}
	try := func(reader Reader) error {
		if _, err := reader.Message(Ref{Key: closed.Found[0].Key}); err == nil {
			t.Error("a removed mail was read")
		}
		ref := Ref{Key: closed.Found[1].Key, Held: []uint64{Mention("one@example.org")}}
		if m, err := reader.Message(ref); err != nil || m.Text != "See <one@example.org>, or ask <hidden>.\n" {
			t.Errorf("got %+v (%v)", m, err)
		}
		if _, err := reader.Download(ref); err == nil {
			t.Error("mail with hidden addresses was downloaded")
		}
		return nil
	}
	if err := errors.Join(try(closed.Store.Reader(t.Context())), closed.Store.ReadKeeping(t.Context(), try)); err != nil {
		t.Error(err)
	}
}

func TestKnownMailIsNotDecodedAgain(t *testing.T) {
	cache := NoCache()
	if first, second := scanInvented(t, redact.Policy{}, cache), scanInvented(t, redact.Policy{}, cache); first.Found[0].Record != second.Found[0].Record {
		t.Error("the second scan made a record of its own")
	}
}
