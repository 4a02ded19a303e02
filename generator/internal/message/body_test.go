package message

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-message/mail"
)

// multipart returns a header and body that hold the given parts.
func multipart(subtype string, parts ...string) string {
	delimiter := "\n--" + subtype
	return fmt.Sprintf("Content-Type: multipart/%[1]s; boundary=%[1]s\n", subtype) +
		delimiter + "\n" + strings.Join(parts, delimiter+"\n") + delimiter + "--\n"
}

func mixed(parts ...string) string { return multipart("mixed", parts...) }

func b64(s string) string { return base64.StdEncoding.EncodeToString([]byte(s)) + "\n" }

const (
	asBase64 = "Content-Transfer-Encoding: base64\n\n"
	asQP     = "Content-Transfer-Encoding: quoted-printable\n\n"
	asHTML   = "Content-Type: text/html\n\n"
	asFlowed = "Content-Type: text/plain; format=flowed\n\n"
	picture  = "Content-Type: image/png; name=crack.png\n" + asBase64 + "iVBORwAAAAA=\n"
	sentence = "The new element arrived today, and it fits the kiln well.\n"
	hunk     = "--- a/x\n+++ b/x\n@@ -1,3 +1,3 @@ f \n \ta \n-b \n+c \n \n"
	hash     = "da39a3ee5e6b4b0d3255bfef95601890afd80709\n"
	// A CMS SignedData up to its content, with indefinite lengths.
	signedData = "\x30\x80\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02\xa0\x80\x30\x80\x02\x01\x01\x31\x00" +
		"\x30\x80\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x07\x01\xa0\x80\x24\x80"
)

// Each file is "name:type", and then "=text" if it has any.
type bodyCase struct{ raw, text, files, problems string }

var bodies = map[string]bodyCase{
	"empty":          {raw: "Subject: a\n"},
	"line ends, NUL": {raw: asBase64 + b64(sentence+"a\r\nb\rc\x00\f\n\n\n"+sentence), text: sentence + "a\nb\nc\uFFFD\f\n\n\n" + sentence},
	"charset guess":  {raw: "\nm\xe1s", text: "más\n", problems: guessedCharset},
	"invalid bytes":  {raw: "Content-Type: text/plain; charset=euc-jp\n\na\xff", text: "a\uFFFD\n", problems: invalidText},
	"quoted U+FFFD":  {raw: "Content-Type: text/plain; charset=latin1\n\nm\xe1s\n> m\uFFFDs", text: "más\n> m\uFFFDs\n"},
	"bad parameters": {raw: "Content-Type: text; junk charset=koi8-r;;\n\n\xd6", text: "ж\n"},

	"quoted-printable":       {raw: asQP + "=c3=A9 a=b == \f\x1b br= \neak=20\nend=", text: "é a=b == \f\x1b break \nend\n"},
	"base64 with a footer":   {raw: asBase64 + b64("ab\n"+sentence) + "\nThanks\n" + mailmanFooter, text: "ab\n" + sentence + "Thanks\n" + mailmanFooter},
	"base64 unpadded":        {raw: asBase64 + strings.TrimRight(b64(sentence), "=\n"), text: sentence},
	"base64 short, unpadded": {raw: asBase64 + "SGkhCg\n", text: "Hi!\n"},
	"base64 short, footer":   {raw: asBase64 + "SGkK\n" + mailmanFooter, text: "Hi\n" + mailmanFooter},
	"base64 in two runs":     {raw: asBase64 + b64("a") + "\n" + b64("b\n"), text: "ab\n"},
	"base64 with a stray":    {raw: asBase64 + strings.Replace(b64(sentence), "G", "G!", 1), text: sentence, problems: damagedBase64},
	"base64 that is not":     {raw: asBase64 + "Hello\n\n" + sentence, text: "Hello\n\n" + sentence},
	"base64 of a file":       {raw: asBase64 + b64("\x00\x01\x02"), files: ":text/plain"},
	"undeclared base64":      {raw: "\n" + b64(sentence) + mailmanFooter, text: sentence + "\n" + mailmanFooter, problems: undeclaredBase64},
	"hashes are not base64":  {raw: "\n" + hash + hash + hash, text: hash + hash + hash},
	"uuencode":               {raw: "Content-Transfer-Encoding: x-uuencode\n\nbegin 644 a\n#0V%T\n`\nend\n", text: "Cat\n"},
	"unknown encoding":       {raw: "Content-Transfer-Encoding: rot13\n\nuv", text: "uv\n", problems: unknownEncoding},

	"flowed":                {raw: asFlowed + "a \nb\n> > c \n>> d \n> e\n From f \n-- \ng", text: "a b\n> > c d \n> e\nFrom f \n-- \ng\n"},
	"flowed with delsp":     {raw: "Content-Type: text/plain; format=Flowed; DelSp=Yes\n\ntherm \no  \nx", text: "thermo x\n"},
	"flowed, raw patch":     {raw: asFlowed + "a \nb\n" + hunk, text: "a b\n" + hunk},
	"flowed, stuffed patch": {raw: asFlowed + strings.ReplaceAll(hunk, "\n ", "\n  "), text: hunk},
	"flowed, quoted patch":  {raw: asFlowed + "> -a \n> +b \n>  \n>  c", text: "> -a \n> +b \n>  \n>  c\n"},
	"flowed, wrapped patch": {raw: asFlowed + "@@ -1 +1 @@\n+a \nb\n-c", text: "@@ -1 +1 @@\n+a b\n-c\n"},

	"HTML only":         {raw: asHTML + "<meta charset=koi8-r><p>\xd6</p>", text: "ж\n"},
	"enriched":          {raw: "Content-Type: text/enriched\n\n<color><param>red</param>a\nb <<c</color>\n\nd", text: "a b <c\nd\n"},
	"alternative":       {raw: multipart("alternative", asHTML+"b", "\na", "Content-Type: text/x-amp-html\n\nc"), text: "a\n"},
	"empty alternative": {raw: multipart("alternative", "\n \n", asHTML+"b"), text: "b\n"},
	"placeholder":       {raw: multipart("alternative", "\nGet an HTML viewer.", asHTML+"b"), text: "b\n"},
	"short note":        {raw: multipart("alternative", "\nNo HTML, *please*.", asHTML+"No HTML, <b>please</b>."), text: "No HTML, *please*.\n"},
	"file in HTML":      {raw: multipart("alternative", "\na", mixed(asHTML+"b", picture)), text: "a\n", files: "crack.png:image/png"},
	"several parts":     {raw: mixed("\na", picture, "\nb\n\n", "\n"+mailmanFooter), text: "a\n\nb\n\n" + mailmanFooter, files: "crack.png:image/png"},
	"named body":        {raw: "Content-Disposition: inline; filename=a.patch\n\n" + hunk, text: hunk},
	"textual files": {
		raw: mixed("\na", "Content-Disposition: inline; filename=a.log\n\nb", "Content-Type: application/octet-stream\n\nc\r\n",
			"Content-Type: text/html; name=d.html\n\nd", "Content-Type: application/pdf\n\n%PDF-1"),
		text: "a\n", files: "a.log:text/plain=b :application/octet-stream=c\n d.html:text/html :application/pdf",
	},
	"signed": {raw: multipart("signed", "\na", "Content-Type: application/pgp-signature; name=x.sig\n\nb"), text: "a\n"},
	"signed opaquely": {
		raw: "Content-Type: application/pkcs7-mime\n" + asBase64 + b64(signedData+"\x04\x03\r\na\x04\x81\x01b\x00\x00\x04\x01c"), text: "ab\n",
	},
	"encrypted": {raw: "Content-Type: application/pkcs7-mime; name=smime.p7m\n" + asBase64 + b64("\x30\x00"), files: "smime.p7m:application/pkcs7-mime"},
	"forwarded": {
		raw:  mixed("\na", "Content-Type: message/rfc822\n\nFrom: O <o@x>\nBcc: b@x\nSubject: =?latin1?q?=A3?=\n"+multipart("related", "\nb", picture)),
		text: "a\n\n---------- Forwarded message ----------\nFrom: O <o@x>\nSubject: £\n\nb\n", files: "crack.png:image/png",
	},
	"digest": {raw: multipart("digest", "\nSubject: a\n\nb"), text: "---------- Forwarded message ----------\nSubject: a\n\nb\n"},

	"no last delimiter":  {raw: strings.TrimSuffix(mixed("\na", "\nb"), "--mixed--\n"), text: "a\n\nb\n"},
	"boundary as prefix": {raw: mixed(multipart("mixed2", "\na"), "\n--mixedup"), text: "a\n\n--mixedup\n"},
	"mixed line ends":    {raw: "Content-Type: multipart/mixed; boundary=b\n\n--b \r\n\r\na\r\n--b\nno header\n--b--", text: "a\n\nno header\n"},
	"wrong boundary":     {raw: "Content-Type: multipart/mixed; boundary=x\n\n--b\n" + asHTML + "<b>a\n--b--", text: "a\n"},
	"no boundary":        {raw: "Content-Type: multipart/mixed; boundary=x\n\na", text: "a\n", problems: noBoundary},
	"encoded multipart":  {raw: "Content-Type: multipart/mixed; boundary=b\n" + asBase64 + b64("--b\n\na\n--b--"), text: "a\n"},
	"around the parts":   {raw: strings.Replace(mixed("\na"), "\n\n", "\n\nThis is in MIME format.\n", 1) + mailmanFooter, text: "a\n\n" + mailmanFooter},

	"password":        {raw: "\n\nApproved: s3cret\na", text: "\nApproved: [removed]\na\n"},
	"mere approval":   {raw: "\nApproved: looks good", text: "Approved: looks good\n"},
	"password, inner": {raw: mixed(asBase64 + b64("approve: s3cret\na")), text: "approve: [removed]\na\n"},
}

func TestBodies(t *testing.T) {
	for name, c := range bodies {
		m := parse(c.raw)
		var files []string
		for _, a := range m.Attachments {
			files = append(files, strings.TrimSuffix(a.Name+":"+a.MediaType+"="+a.Text, "="))
		}
		if got := strings.Join(files, " "); m.Text != c.text || got != c.files || kinds(m) != c.problems {
			t.Errorf("%s:\n got %q, %q, %q\nwant %q, %q, %q", name, m.Text, got, kinds(m), c.text, c.files, c.problems)
		}
	}
}

// TestReadsWhatGoMessageWrites holds the lenient readers to well-formed mail.
func TestReadsWhatGoMessageWrites(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	words := func(n int, separators ...string) string {
		vocabulary := []string{"kiln", "Größe", "窯の温度", "a=b", "x,y", `say"so`, "(it)", "<b>", "1:2;", "_?"}
		s := "Word"
		for range n {
			s += separators[random.IntN(len(separators))] + vocabulary[random.IntN(len(vocabulary))]
		}
		return s
	}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	for range 300 {
		want := &Message{
			ID: "a@example.org", Subject: words(random.IntN(30), " "), Text: words(random.IntN(200), " ", "\n", " \n", "\t") + "\n",
			From: Address{words(3, " "), "mira@example.org"}, To: []Address{{words(2, " "), "b@example.org"}, {"", "c@example.org"}},
			Date: time.Unix(1e9+random.Int64N(1e9), 0).UTC(), References: []string{"b@example.org", "c@example.org"},
		}
		file := Attachment{Name: words(2, " "), MediaType: "image/png", Data: make([]byte, 1+random.IntN(300))}
		want.Attachments = []Attachment{file}

		var h mail.Header
		h.SetMessageID(want.ID)
		h.SetSubject(want.Subject)
		h.SetDate(want.Date)
		h.SetMsgIDList("References", want.References)
		h.SetAddressList("From", []*mail.Address{(*mail.Address)(&want.From)})
		h.SetAddressList("To", []*mail.Address{(*mail.Address)(&want.To[0]), (*mail.Address)(&want.To[1])})
		var raw bytes.Buffer
		w, err := mail.CreateWriter(&raw, h)
		must(err)
		var inline mail.InlineHeader
		inline.SetContentType("text/plain", map[string]string{"charset": "utf-8"})
		body, err := w.CreateSingleInline(inline)
		must(err)
		_, err = body.Write([]byte(want.Text))
		must(err)
		must(body.Close())
		var attached mail.AttachmentHeader
		attached.SetContentType(file.MediaType, nil)
		attached.SetFilename(file.Name)
		body, err = w.CreateAttachment(attached)
		must(err)
		_, err = body.Write(file.Data)
		must(err)
		must(body.Close())
		must(w.Close())

		if got := Parse(raw.Bytes(), Options{}); !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v\nwant %+v", &raw, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range bodies {
		f.Add([]byte("From: A via B <b@x>\nReply-To: a@x\nReferences: <c@x>\nSubject: [a] Re: b\n" + c.raw))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		before := bytes.Clone(raw)
		m := Parse(raw, Options{})
		m.Digest()
		texts := append([]string{m.ID, m.Text, m.Heading(), m.ListAddress}, m.References...)
		for _, a := range m.Attachments {
			texts = append(texts, a.Name, a.MediaType, a.Text)
		}
		for _, text := range texts {
			if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00") {
				t.Errorf("not clean text: %q", text)
			}
		}
		if m.ID == "" || !bytes.Equal(raw, before) {
			t.Errorf("ID is %q, or the input changed", m.ID)
		}
	})
}

// BenchmarkParse has an ordinary message, and large ones whose cost must be linear.
func BenchmarkParse(b *testing.B) {
	const size = 5 << 20
	fill := func(s string) string { return strings.Repeat(s, size/len(s)) }
	for name, raw := range map[string]string{
		"ordinary": numbered("Received: from relay%d.example.org\n\tby example.org; 2 Jan 2020 03:04:05 +0000\n", 20) +
			"From: Mira <mira@example.org>\nMessage-ID: <a@example.org>\nSubject: Ramp\n\n" + strings.Repeat(sentence, 50),
		"attachment":  mixed("\na", "Content-Type: a/b\n"+asBase64+strings.Repeat(fill(b64(sentence[:57])), 10)+mailmanFooter),
		"line":        asQP + fill("caf=E9 "),
		"flowed":      asFlowed + fill("a \n"),
		"HTML":        asHTML + fill("<blockquote><ul><li><a href=http://example.org>a"),
		"multiparts":  numbered("Content-Type: multipart/mixed; boundary=%[1]d\n\n--%[1]d\n", size/60),
		"references":  "References: " + numbered("<%d@example.org> ", size/20),
		"addresses":   fill("To: " + strings.Repeat(`(<"a,`, 200) + "\n"),
		"stray lines": fill("To: a\nb\nc\n"),
		"footers":     "\n" + fill(mailmanFooter),
	} {
		b.Run(name, func(b *testing.B) {
			data := []byte(raw)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				Parse(data, Options{}).Digest()
			}
		})
	}
}

func TestInlineSignatureLosesItsDashEscapes(t *testing.T) {
	const begin, end = "-----BEGIN PGP SIGNED MESSAGE-----\n\n", "-----BEGIN PGP SIGNATURE-----\n- footer\n"
	got := parse("Subject: s\n\n" + begin + "- --- a/f\n- - x\n" + end).Text
	if want := begin + "--- a/f\n- x\n" + end; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
