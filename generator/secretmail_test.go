package generator_test

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"fmt"
	"html"
	"math/rand/v2"
	"mime"
	"mime/quotedprintable"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// An inventor makes up mail, and puts its text under random wrappings and encodings.
type inventor struct {
	*rand.Rand
	boundaries int
}

func pick[T any](v *inventor, choices ...T) T { return choices[v.IntN(len(choices))] }

// wrap breaks text into quoted lines, as some mailer might.
func (v *inventor) wrap(text string, flowed bool) string {
	marks, width := pick(v, "", "> ", ">> ", "> > > ", "| ", "  Bo> "), 8+v.IntN(50)
	if flowed {
		marks = pick(v, "", "> ", ">> ")
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		length := 0
		for i, word := range strings.Fields(line) {
			switch {
			case i == 0:
				out.WriteString(marks)
			case length > width && flowed:
				out.WriteString("  \n" + marks) // with DelSp
				length = 0
			case length > width:
				out.WriteString("\n" + marks)
				length = 0
			default:
				out.WriteString(pick(v, " ", " ", " ", "  ", "\u00a0"))
			}
			if cut := 1 + v.IntN(12); flowed && cut < len(word) && word[cut] < 0x80 && v.IntN(4) == 0 {
				word = word[:cut] + " \n" + marks + word[cut:]
			}
			out.WriteString(word)
			length += len(word) + 1
		}
		out.WriteString("\n")
	}
	return out.String()
}

// markUp writes text as HTML, with tags and entities within its words.
func (v *inventor) markUp(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch n := v.IntN(12); {
		case r == '\n':
			out.WriteString("<br>\n")
		case r == ' ':
			out.WriteString(pick(v, " ", " ", "&nbsp;", "\n", " <span style='color:red'></span>"))
		case n == 0:
			fmt.Fprintf(&out, pick(v, "&#%d;", "&#x%X;"), r)
		case n == 1:
			out.WriteString(pick(v, "<wbr>", "<b></b>", "&shy;", "<!-- x -->") + html.EscapeString(string(r)))
		default:
			out.WriteString(html.EscapeString(string(r)))
		}
	}
	return "<html><body><blockquote>" + out.String() + "</blockquote></body></html>\n"
}

func inBase64(data string) (lines string) {
	for chunk := range slices.Chunk([]byte(data), 57) {
		lines += base64.StdEncoding.EncodeToString(chunk) + "\n"
	}
	return lines
}

// leaf returns a part in some charset and transfer encoding.
func (v *inventor) leaf(contentType, fields, text string) string {
	label, encoding := pick(v, "utf-8", "utf-8", "iso-8859-1", "utf-16"), pick(v, "8bit", "quoted-printable", "base64")
	switch label {
	case "iso-8859-1":
		text, _ = charmap.ISO8859_1.NewEncoder().String(text)
	case "utf-16":
		text, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		encoding = "base64"
	}
	switch encoding {
	case "base64":
		text = inBase64(text)
	case "quoted-printable":
		var out strings.Builder
		w := quotedprintable.NewWriter(&out)
		_, _ = w.Write([]byte(text))
		_ = w.Close()
		text = strings.NewReplacer("\r\n", "\n", "x", pick(v, "x", "=78", "x=\n")).Replace(out.String())
	}
	return fmt.Sprintf("Content-Type: %s; charset=%s\nContent-Transfer-Encoding: %s\n%s\n%s", contentType, label, encoding, fields, text)
}

func (v *inventor) multipart(subtype string, parts ...string) string {
	v.boundaries++
	boundary := fmt.Sprintf("cut%dz", v.boundaries)
	return fmt.Sprintf("Content-Type: multipart/%s; boundary=%s\n\n--%[2]s\n%s\n--%[2]s--\n", subtype, boundary, strings.Join(parts, "\n--"+boundary+"\n"))
}

func (v *inventor) plain(text string) string {
	if v.IntN(3) == 0 {
		return v.leaf("text/plain; format=flowed; delsp=yes", "", v.wrap(text, true))
	}
	return v.leaf("text/plain", "", v.wrap(text, false))
}

func (v *inventor) file(name, text string) string {
	return v.leaf("text/plain", "Content-Disposition: "+mime.FormatMediaType("attachment", map[string]string{"filename": name})+"\n", text)
}

// words returns text as a header field may have it.
func (v *inventor) words(text string) string {
	switch v.IntN(3) {
	case 0:
		return strings.ReplaceAll(text, " ", "\n ")
	case 1:
		return mime.QEncoding.Encode("utf-8", text)
	}
	var words []string
	for chunk := range slices.Chunk([]byte(text), 12) {
		words = append(words, "=?utf-8?B?"+base64.StdEncoding.EncodeToString(chunk)+"?=")
	}
	return strings.Join(words, "\n ")
}

// shapes is the number of ways in which body holds a text.
const shapes = 11

// body returns the MIME fields and the body of a mail that has own, and in some shape secret.
func (v *inventor) body(shape int, own, secret string) string {
	first := "Content-Type: text/plain\n\n" + own
	switch shape % shapes {
	case 0:
		return v.multipart("alternative", v.plain(own+secret), v.leaf("text/html", "", v.markUp(own+secret)))
	case 1:
		return v.leaf("text/html", "", v.markUp(own+secret))
	case 2:
		return v.multipart("mixed", first, v.file("notes.txt", v.wrap(secret, false)))
	case 3:
		inner := "From: bo@example.org\nSubject: " + v.words(strings.Join(strings.Fields(secret), " ")) + "\n" + v.body(v.IntN(shapes), "Inner.\n", secret)
		return v.multipart("mixed", first, "Content-Type: message/rfc822\n"+pick(v, "", "Content-Disposition: attachment; filename=old.eml\n")+"\n"+inner)
	case 4:
		return v.multipart("signed", v.plain(own+secret), "Content-Type: application/pgp-signature\n\nsigned")
	case 5:
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, _ = w.Write([]byte(secret))
		_ = w.Close()
		return v.multipart("mixed", first, "Content-Type: application/gzip; name=log.gz\nContent-Transfer-Encoding: base64\n\n"+inBase64(packed.String()))
	case 6:
		return v.multipart("mixed", first) + v.wrap(secret, false)
	case 7:
		return v.multipart("alternative", first, v.leaf("text/html", "", `<a href="https://example.org/?q=`+url.PathEscape(secret)+`">`+own+"</a>"))
	case 8:
		return first + "The bounce said:\n\n" + inBase64(secret)
	case 9:
		return v.multipart("mixed", first, v.leaf("text/html", "Content-Disposition: attachment; filename=page.html\n", v.markUp(secret)))
	}
	return v.plain(own + secret)
}
