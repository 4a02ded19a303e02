package digest

import (
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/threadpress/threadpress/generator/internal/message"
)

// All mail in these tests is invented.
const (
	subject  = "Kiln Digest, Vol 3, Issue 7"
	envelope = "From: kiln-request@example.org\nSubject: " + subject + "\nDate: Tue, 02 Mar 2021 12:00:00 +0000\nList-Id: <kiln.example.org>\n"
	masthead = "Send Kiln mailing list submissions to\n\tkiln@example.org\n\nYou can reach the person managing the list at\n\tkiln-owner@example.org\n\n" +
		"When replying, please edit your Subject line so it is more specific\nthan \"Re: Contents of Kiln digest...\"\n\n\n" +
		"Today's Topics:\n\n   1. Firing 1 (Mira)\n   2. Firing 2\n      (Mira)\n\n"
	footer = "_______________________________________________\nKiln mailing list\nKiln@example.org\n"
	end    = "End of " + subject + "\n**********************************\n"
)

var rule70, rule30 = "\n" + strings.Repeat("-", 70) + "\n\n", "\n" + strings.Repeat("-", 30) + "\n\n"

// post is from that day of March.
func post(day int, text string) string {
	return fmt.Sprintf("Date: %d Mar 2021 09:00:07 +0000\nFrom: Mira <mira@example.org>\nSubject: Firing %[1]d\n\n%s", day, text)
}

func numbered(n int, post string) string { return fmt.Sprintf("Message: %d\n%s", n, post) }

func mailmanText(first, second string) string {
	return masthead + rule70 + numbered(1, post(1, first)) + rule30 + numbered(2, post(2, second)) +
		rule30 + "Subject: Digest Footer\n\n" + footer + rule30 + end
}

func mimeDigest(preamble, more string) string {
	return envelope + "Content-Type: multipart/mixed; boundary=a\n\n--a\n\n" + preamble + "--a\nContent-Type: multipart/digest; boundary=b\n\n" +
		"--b\n\n" + post(1, "One.\n") + "--b\nContent-Type: message/rfc822\n\n" + post(2, "Two.\n") + "--b--\n" + more + "--a\n\n" + footer + "--a--\nEnd of " + subject + "\n"
}

func TestSplit(t *testing.T) {
	old := func(n int) string { return numbered(n, strings.Replace(post(n, "Old.\n"), "Mar", "Feb", 1)) }
	pasted := "See:\n" + rule70 + old(1) + rule30 + old(2) + rule30 + old(3) + rule30 + "End of Kiln Digest, Vol 3, Issue 6\n*****\n\nThanks."
	sameDay := "See:\n" + rule70 + post(1, "Old.\n") + rule30 + post(1, "Old.\n") + rule30 + "End of Kiln Digest, Vol 3, Issue 6\n*****"
	numberedPart := "See:\n" + rule30 + numbered(2, post(1, "Old."))
	drawn := "Above." + rule30 + "Below."
	for name, test := range map[string]struct {
		raw         string
		texts, rest []string
	}{
		"Mailman":            {raw: envelope + "\n" + mailmanText("One.\n", "Two.\n")},
		"Mailman, in CRLF":   {raw: strings.ReplaceAll(envelope+"\n"+mailmanText("One.\n", "Two.\n"), "\n", "\r\n")},
		"Mailman, in base64": {raw: envelope + "Content-Transfer-Encoding: base64\n\n" + base64.StdEncoding.EncodeToString([]byte(mailmanText("One.\n", "Two.\n")))},
		"older Mailman":      {raw: envelope + "\n" + masthead + rule70 + numbered(1, post(1, "One.\n")) + rule30 + numbered(2, post(2, "Two.\n")) + rule30 + footer + "\n" + end},
		"cut short":          {raw: envelope + "\n" + masthead + rule70 + post(1, "One.\n") + rule30 + post(2, "Two.\n")},
		"MIME":               {raw: mimeDigest(masthead, "")},
		"LISTSERV": {raw: "From: Automatic digest processor <LISTSERV@EXAMPLE.ORG>\nSubject: KILN-L Digest - 1 Mar 2021 (#2021-9)\nList-Id: <kiln.example.org>\n\n" +
			"There are 2 messages totalling 12 lines in this issue.\n\nTopics of the day:\n\n  1. Firing (2)\n" + rule70 + post(1, "One.\n") + rule30 + post(2, "Two.\n") +
			rule30 + "End of KILN-L Digest - 1 Mar 2021 (#2021-9)\n*******************\n"},
		"Majordomo": {raw: "From: owner-kiln-digest@example.org\nSubject: kiln-digest V1 #2\nList-Id: <kiln.example.org>\n\n" +
			"\nkiln-digest      Tuesday, March 2 2021      Volume 01 : Number 002\n\n\n\nIn this issue:\n\nFiring 1\nFiring 2\n" + rule70 + post(1, "One.\n- -- \nMira\n") + rule30 + post(2, "Two.\n") +
			rule30 + "End of kiln-digest V1 #2\n************************\n\nTo unsubscribe, write to majordomo@example.org.\n", texts: []string{"One.\n-- \nMira", "Two."}},
		"rules that authors drew": {raw: envelope + "\n" + masthead + rule70 + post(1, drawn) + rule30 + post(2, drawn) + "\n\n" + end, texts: []string{drawn, drawn}},
		"pasted in the first":     {raw: envelope + "\n" + mailmanText(pasted, "Two.\n"), texts: []string{pasted, "Two."}},
		"pasted in the last":      {raw: envelope + "\n" + mailmanText("One.\n", pasted), texts: []string{"One.", pasted}},
		"pasted, with no numbers": {raw: envelope + "\n" + rule70 + post(1, sameDay+"\n") + rule30 + post(2, numberedPart+"\n") + rule30 + end, texts: []string{sameDay, numberedPart}},
		"in the digest's charset": {
			raw:   envelope + "Content-Type: text/plain; charset=koi8-r\n\n" + strings.Replace(mailmanText("\xc4\xc1\n", "Two.\n"), "Message: 1\n", "Message: 1\nContent-Type: text/plain; charset=iso-8859-2\n", 1),
			texts: []string{"да", "Two."},
		},
		"a moderator's note": {raw: envelope + "\nThe kiln is shut in May.\n\n" + mailmanText("One.\n", "Two.\n") + "\nBring a sieve.\n", rest: []string{`"The kiln is shut in May."`, `"Bring a sieve."`}},
		"notes like a server's text": {
			raw:  envelope + "\nSubscribers: we leave Majordomo.\n\nAdministrivia:\n    No kiln in May.\n\n" + mailmanText("One.\n", "Two.\n"),
			rest: []string{`"Subscribers: we leave Majordomo."`, `"Administrivia: No kiln in May."`},
		},
		"a file beside posts": {raw: mimeDigest("See https://example.org/may.\n", "--a\nContent-Type: image/png; name=map.png\n\nPNG\n"), rest: []string{"image/png map.png", `"See https://example.org/may."`}},
	} {
		d, ok := Split([]byte(test.raw))
		var texts []string
		for i, p := range d.Posts {
			m := message.Parse(p.Raw, message.Options{})
			texts = append(texts, strings.TrimSpace(m.Text))
			if m.Subject != fmt.Sprint("Firing ", i+1) || m.From.Address != "mira@example.org" || m.Date.Day() != i+1 || !strings.HasPrefix(string(p.Raw), "List-Id: <kiln.example.org>\n") {
				t.Errorf("%s: post %d is %q", name, i+1, p.Raw)
			}
		}
		if test.texts == nil {
			test.texts = []string{"One.", "Two."}
		}
		if !ok || !slices.Equal(texts, test.texts) || !slices.Equal(d.Rest, test.rest) {
			t.Errorf("%s: got %q and the rest %q, want %q and %q", name, texts, d.Rest, test.texts, test.rest)
		}
	}
}

func TestOtherMailIsNoDigest(t *testing.T) {
	text := mailmanText("One.\n", "Two.\n")
	by := func(subject string) string { return "From: tobin@example.org\nSubject: " + subject + "\n" }
	for name, raw := range map[string]string{
		"a reply":                 by("Re: "+subject) + "\n" + text,
		"a reply in Finnish":      by("Vast: "+subject) + "\n" + text,
		"a forward":               by("[kiln] Fwd: "+subject) + "\n" + text,
		"a reply by its header":   by(subject) + "In-Reply-To: <d@example.org>\n\n" + text,
		"a reply by its history":  by(subject) + "\nYes.\n\nVon: kiln-request@example.org\nBetreff: " + subject + "\n\n" + text,
		"a quote":                 by(subject) + "\n> " + strings.ReplaceAll(text, "\n", "\n> "),
		"a paste":                 by("Firing") + "\n" + text,
		"a question about one":    by("The digest looks odd") + "\nIs this right?\n\n" + text,
		"mail that was bundled":   strings.Replace(mimeDigest("Have a look.\n", ""), envelope, by("Two mails"), 1),
		"a digest that is joined": envelope + "\n" + text + "\n" + envelope + "\n" + text,
		"a reminder":              envelope + "\nYour password is enclosed.\n",
	} {
		if Is([]byte(raw)) {
			t.Errorf("%s is taken for a digest", name)
		}
	}
}

func TestAPostWithNoDateTakesTheDigests(t *testing.T) {
	d, _ := Split([]byte(envelope + "\n" + rule70 + "Message: 1\nFrom: mira@example.org\nSubject: Firing\n\nOne.\n" + rule30 + end))
	if len(d.Posts) != 1 || d.Posts[0].Arrival.Hour() != 12 {
		t.Errorf("got %+v", d)
	}
}

func FuzzSplit(f *testing.F) {
	f.Add(envelope + "\n" + mailmanText("One.\n", "Two.\n"))
	f.Add(mimeDigest(masthead, ""))
	f.Fuzz(func(t *testing.T, raw string) {
		if d, ok := Split([]byte(raw)); ok != (len(d.Posts) > 0) {
			t.Errorf("got %d posts and %t", len(d.Posts), ok)
		}
	})
}
