package likeness

import (
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// All mail in these tests is invented.
const (
	sent     = "Received: by example.org\nFrom: Mira <mira@example.org>\nSubject: Re: [kiln] Curve\n"
	plain    = sent + "\n"
	archived = "From: mira@example.org (Mira)\nSubject: [kiln] Curve\nMessage-ID: <a@example.org>\n\n"
	page     = "X-Pipermail-Page: 000001.html\n" + archived
	exported = "From: Mira <mira@example.org>\nTo: kiln@example.org\nSubject: Curve\nDate: 1 Mar 2024\nMessage-ID: <a@example.org>\nMIME-Version: 1.0\n" +
		"Content-Type: multipart/mixed; boundary=\"===============1==\"\n\n--===============1==\n\n"
	exportedHTML = "\n--===============1==\nContent-Type: text/html\nContent-Disposition: attachment; filename=\"attachment.html\"\n\n<p>Hot.\n--===============1==--\n"

	divider  = "-------------- next part --------------\n"
	link     = "URL: </pipermail/kiln/attachments/20240301/0d15de7f/attachment"
	htmlNote = "An HTML attachment was scrubbed...\n" + link + ".html>\n"
	textNote = "An embedded and charset-unspecified text was scrubbed...\nName: not available\n" + link + ".ksh>\n"
	fileNote = "A non-text attachment was scrubbed...\nName: a.png\nType: image/png\nSize: 3 bytes\nDesc: not available\n" + link + ".png>\n"
	footer   = "________________\nkiln mailing list\nkiln@example.org\n"
)

func withFile(head, text, mediaType, data string) string {
	return strings.TrimSuffix(head, "\n") + "MIME-Version: 1.0\nContent-Type: multipart/mixed; boundary=b\n\n--b\n\n" + text +
		"\n--b\nContent-Type: " + mediaType + "\nContent-Disposition: attachment; filename=a.dat\n\n" + data + "\n--b--\n"
}

func copyOf(raw string) *Copy { return New(message.Parse([]byte(raw), message.Options{}), []byte(raw)) }

func TestDamagedCopies(t *testing.T) {
	for name, pair := range map[string][2]string{
		"HTML note":        {archived + "Hot.\n", archived + "Hot.\n" + divider + htmlNote},
		"lost file's note": {archived + "Hot.\n" + divider + fileNote, archived + "Hot.\n"},
		"file":             {withFile(archived, "Hot.", "image/png", "\x01\x02"), archived + "Hot.\n" + divider + fileNote},
		"page's file":      {withFile(page, "Hot.", "image/png", "\x01\x02"), archived + "Hot.\n" + divider + fileNote},
		"page's markup":    {archived + "&lt;\n", page + "<\n"},
		"scrubbed text":    {archived + "Hot.\n\nDry.\n", archived + textNote},
		"letters":          {archived + "Michał, señor. 窯?\n", archived + "Micha??, señor. ??\n"},
		"gateway":          {plain + "Michał\n", plain + "Micha?\n"},
		"wrong charset":    {plain + "Michał\n", archived + "Micha\xb3\n"},
		"at":               {plain + "Look at a@example.org\n", archived + "Look at a at example.org\n"},
		"Spanish":          {plain + "a@example.org\n", archived + "a en example.org\n"},
		"Russian":          {plain + "a@example.org\n", archived + "a на example.org\n"},
		"export":           {plain + "f@-1\n", exported + "f(a)-1\n" + exportedHTML},
		"both archivers":   {exported + "f(a)-1\n" + exportedHTML, archived + "f at -1\n"},
		"exported HTML":    {sent + "Content-Type: text/html\n\n<p>Hot.", exported + exportedHTML},
		"HTML alone":       {sent + "Content-Type: text/html\n\n<p>Hot.<p>Dry.", archived + htmlNote},
		"flowed":           {sent + "Content-Type: text/plain; format=flowed\n\n> Hot \n> and dry.\n", archived + "> Hot \n> and dry.\n"},
		"escaped From":     {plain + "From here.\n", archived + ">From here.\n"},
		"footer":           {plain + "Hot.\n" + footer, archived + "Hot.\n" + divider + htmlNote},
		"attached text":    {withFile(plain, "Hot.", "text/plain", "1,2"), archived + "Hot.\n" + divider + "1,2\n"},
		"skipped part":     {plain + "Hot.\n", archived + "Skipped content of type multipart/alternative" + divider + fileNote},
		"DMARC":            {plain + "Hot.\n", strings.Replace(archived, "mira@example.org (Mira)", "kiln@example.org (Mira via kiln)", 1) + "Hot.\n"},
	} {
		best, lesser := copyOf(pair[0]), copyOf(pair[1])
		if got := slices.Concat(Best([]*Copy{best, lesser}), Best([]*Copy{lesser, best})); !slices.Equal(got, []int{0, 0, 1, 1}) {
			t.Errorf("%s: in each order, the best are %v", name, got)
		}
	}
}

func TestCopiesThatReallyDiffer(t *testing.T) {
	for name, pair := range map[string][2]string{
		"word":          {plain + "Hot.\n", archived + "Cold.\n" + divider + htmlNote},
		"paragraph":     {plain + "Hot.\n\nAnd dry.\n", archived + "Hot.\n" + divider + htmlNote + divider + fileNote},
		"no text":       {plain + "Hot.\n", archived + "\n"},
		"question":      {plain + "Hot\n", archived + "Hot?\n"},
		"ASCII letter":  {archived + "Michal\n", archived + "Micha?\n"},
		"other letters": {plain + "窯は熱い\n", archived + "窯は?たい\n"},
		"other word":    {plain + "a@b\n", archived + "a or b\n"},
		"indent":        {archived + "+\tx = 1\n", archived + "+  x = 1\n"},
		"file":          {withFile(plain, "Hot.", "image/png", "\x01"), withFile(archived, "Hot.", "image/png", "\x02")},
		"file added":    {withFile(plain, "Hot.", "image/png", "\x01"), plain + "Hot.\n"},
		"author":        {plain + "Hot.\n", strings.Replace(archived, "mira@", "ilse@", 1) + "Hot.\n"},
		"subject":       {plain + "Hot.\n", strings.Replace(archived, "Curve", "Cones", 1) + "Hot.\n"},
	} {
		if a, b := copyOf(pair[0]), copyOf(pair[1]); a.covers(b) || b.covers(a) {
			t.Errorf("%s: one covers the other", name)
		}
	}
}

func TestReadingIsBounded(t *testing.T) {
	// Each paragraph would be tried against the whole run of letters.
	own, text := strings.Repeat("ł!\n\n", 5000)+strings.Repeat("?", 5000), textNote+divider+strings.Repeat("?", 5000)
	if copyOf(plain + own).covers(copyOf(archived + text)) {
		t.Error("the texts were read to their ends")
	}
}

func FuzzCovers(f *testing.F) {
	f.Add("Micha? at a\n\n> b\n"+divider+textNote, "Michał@a b")
	f.Fuzz(func(t *testing.T, a, b string) {
		c := copyOf(archived + a)
		copyOf(plain + b).covers(c)
		if !c.covers(c) {
			t.Error("a copy does not cover itself")
		}
	})
}
