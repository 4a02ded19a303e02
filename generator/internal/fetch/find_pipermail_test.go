package fetch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCharsetOfAPipermailList(t *testing.T) {
	const latin1, koi8 = "La se\xf1al lleg\xf3 tarde.", "\xf0\xd2\xc9\xd7\xc5\xd4, \xdc\xd4\xcf \xd0\xc9\xd3\xd8\xcd\xcf \xcf \xd4\xcf\xcd, \xcb\xc1\xcb \xd2\xc1\xc2\xcf\xd4\xc1\xc5\xd4 \xd0\xc5\xde\xd8."
	for _, test := range []struct {
		declared, want string
		texts          []string
	}{
		{"ISO-8859-2", "iso-8859-2", []string{latin1}},
		{"us-ascii", "", []string{"Plain."}},
		{"us-ascii", "windows-1252", []string{latin1, "señal"}},
		{"utf-8", "koi8-r", []string{koi8}},
		{"nonsense", "utf-8", []string{"señal"}},
		{"us-ascii", "", []string{latin1, koi8}},
	} {
		const head = "From ada at example.org  Mon Jan  1 12:00:00 2024\nFrom: ada at example.org (Ada)\nSubject: Firing\n\n"
		text := head + strings.Join(test.texts, "\n\n"+head) + "\n> Dev mailing list\n> Dev en lists.example.org\n\nOther mailing list\nOther en example.org\n"
		index := `<HTML><META http-equiv="Content-Type" content="text/html; charset=` + test.declared + `"><A href="2024-January.txt">Text</a>`
		want := Found{Name: "dev", Title: "Dev", Address: "dev@lists.example.org", Charset: test.want, OldPipermail: "pipermail/dev"}

		s := newSite(t)
		s.put("/pipermail/dev/", index)
		s.put("/pipermail/dev/2024-January.txt", text)
		want.URL = s.URL + "/pipermail/dev/"
		mustFind(t, want.URL, want)

		want.URL = filepath.Join(t.TempDir(), "dev")
		noError(t, os.Mkdir(want.URL, 0o777))
		noError(t, os.WriteFile(filepath.Join(want.URL, "index.html"), []byte(index), 0o666))
		noError(t, os.WriteFile(filepath.Join(want.URL, "2024-January.txt"), []byte(text), 0o666))
		mustFind(t, want.URL, want)
	}
}

func TestAddressInMailmansMbox(t *testing.T) {
	path := filepath.Join(t.TempDir(), "dev.mbox")
	for text, want := range map[string]string{
		"From x\nList-Post: <mailto:dev@old.example.org>\n\nFrom x\nList-Post: <mailto:dev@example.org>\n\n": "dev@example.org",
		"From x\nList-Post: NO\n\n": "",
	} {
		noError(t, os.WriteFile(path, []byte(text), 0o666))
		if got := addressInMbox(path); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
