package message

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"
)

// All the mail in these tests is invented.

func parse(raw string) *Message { return Parse([]byte(raw), Options{}) }

func kinds(m *Message) string {
	var all []string
	for _, p := range m.Problems {
		all = append(all, p.Kind)
	}
	return strings.Join(all, ", ")
}

func TestAuthor(t *testing.T) {
	const list = "List-Post: <mailto:kiln@lists.example.org>\n"
	mira := Address{"Mira", "mira@example.org"}
	for name, c := range map[string]struct {
		header string
		want   Address
	}{
		"Mailman":        {list + "From: Mira via Kiln <kiln@lists.example.org>\nReply-To: o@example.org, Mira <mira@example.org>", mira},
		"Mailman, in Cc": {list + "From: Mira via Kiln <kiln@lists.example.org>\nReply-To: kiln@lists.example.org\nCc: T <t@example.org>, Mira <mira@example.org>", mira},
		"Mailman 3":      {list + "From: Mira via Kiln <kiln@lists.example.org>\nX-MailFrom: mira@example.org", mira},
		"List-Id only":   {"List-Id: <kiln.lists.example.org>\nFrom: Mira via Pots <kiln@lists.example.org>\nReply-To: mira@example.org", mira},
		"Google Groups":  {"From: \"'Mira' via Kiln\" <kiln@lists.example.org>\nX-Original-Sender: mira@example.org", mira},
		"B4 Relay":       {"From: Mira via B4 Relay <devnull+mira.example.org@relay.example.org>\nReply-To: mira@example.org", mira},
		"Sympa":          {"From: \"Mira\" (via kiln Mailing List) <kiln@lists.example.org>\nX-Original-From: mira@example.org", mira},
		"Groups.io":      {"From: \"Mira via groups.example\" <mira=example.org@groups.example>", mira},
		"IETF":           {"From: Mira <mira=40example.org@dmarc.example.net>", mira},
		"Apache":         {"From: Mira <mira@example.org.INVALID>", mira},
		"LISTSERV":       {"From: Mira <0001-dmarc-request@lists.example.org>\nReply-To: mira@example.org", mira},
		"not rewritten":  {list + "From: Mira <mira@example.org>\nX-Original-From: t@example.org\nReply-To: t@example.org", mira},
		"a tracker":      {list + "From: Mira via RT <bugs@example.org>\nReply-To: bug-7@example.org", Address{"Mira via RT", "bugs@example.org"}},
		"nothing kept":   {list + "From: Mira via Kiln <kiln@lists.example.org>", Address{"Mira via Kiln", "kiln@lists.example.org"}},
	} {
		if got := parse(c.header + "\n\n").From; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestListAddress(t *testing.T) {
	for field, want := range map[string]string{
		"List-Post: <https://example.org/post>, <mailto:kiln@example.org?subject=x>": "kiln@example.org",
		"X-Mailing-List: <kiln@example.org> archive/latest/7":                        "kiln@example.org",
		"Mailing-List: list kiln@example.org; contact owner@example.org":             "kiln@example.org",
		"Mailing-List: contact kiln-help@example.org; run by ezmlm":                  "",
		"List-Post: NO\nX-BeenThere: kiln@example.org":                               "",
	} {
		if got := parse(field + "\n\n").ListAddress; got != want {
			t.Errorf("%q: got %q, want %q", field, got, want)
		}
	}
}

func TestRawHeaderTakesTheBodyCharset(t *testing.T) {
	m := parse("Subject: \xb3\xf3d\xbc\nTo: a@example.org\nTo: \xa3 <b@example.org>\nContent-Type: text/plain; charset=iso-8859-2\n\nx\n")
	if want := []Address{{"", "a@example.org"}, {"Ł", "b@example.org"}}; m.Subject != "łódź" || !reflect.DeepEqual(m.To, want) {
		t.Errorf("got %q to %v", m.Subject, m.To)
	}
}

func TestDate(t *testing.T) {
	const received = "Received: by a; never\nReceived: by b; 2 Jan 2020 04:00 +0100\nReceived: by c; 1 Jan 2020 00:00 +0000\n"
	separator := time.Date(2021, 1, 1, 0, 0, 0, 0, time.UTC)
	for fields, want := range map[string]string{
		received + "Date: 2 Jan 2020 20:00 -0500\n": "2020-01-02T20:00:00-05:00",
		received + "Date: 3 Jan 2020 03:01 +0000\n": "2020-01-02T03:00:00Z",
		received + "Date: 1 Jan 1970 00:00 +0000\n": "2020-01-02T03:00:00Z",
		received:          "2020-01-02T03:00:00Z",
		"Date: someday\n": "2021-01-01T00:00:00Z",
	} {
		if got := Parse([]byte(fields), Options{Arrival: separator}).Date.Format(time.RFC3339); got != want {
			t.Errorf("%q: got %s, want %s", fields, got, want)
		}
	}
	if m := parse("Date: someday\n"); !m.Date.IsZero() || kinds(m) != unusableDate {
		t.Errorf("with no arrival: got %v and %q", m.Date, kinds(m))
	}
}

func TestReferences(t *testing.T) {
	for fields, want := range map[string]string{
		"References: <a@x> <b@x> <a@x> <own@x>":              "a@x b@x",
		"References: <a@x>\nIn-Reply-To: <c@x>":              "a@x c@x",
		"References: <c@x> <b@x> <a@x>\nIn-Reply-To: <c@x>":  "a@x b@x c@x",
		"References: <a@x> <c@x> <b@x>\nIn-Reply-To: <c@x>":  "a@x b@x c@x",
		"References: <a@x> <b@x>\nIn-Reply-To: <m@x> <b@x>":  "a@x b@x",
		"References: <a@x>\nIn-Reply-To: Note by Mira <m@x>": "a@x",
		"References: <a@x>\nIn-Reply-To: Your note <7@x>":    "a@x 7@x",
		"References: <a@x>\nIn-Reply-To: your note":          "a@x",
		"References: <a@x>\nIn-Reply-To: <own@x>":            "a@x",
		"In-Reply-To: Mira <mira77@x>":                       "",
		"In-Reply-To: Mira <12345@x>\n \"Glaze\" (Jan 2)":    "",
		"In-Reply-To: Mira <20200102.1@x>":                   "20200102.1@x",
		"In-Reply-To: Your message of Thursday. <a@x>":       "a@x",
		"In-Reply-To: %3Ca%2Bb%40x%3E":                       "a+b@x",
		"In-Reply-To: <%3ca%40x%3e>":                         "a@x",
		"In-Reply-To: <a%40x@x>":                             "a%40x@x",
		"To: mira@x\nIn-Reply-To: Mira <mira@x> <a@x>":       "a@x",
	} {
		if got := strings.Join(parse("Message-ID: <own@x>\n"+fields).References, " "); got != want {
			t.Errorf("%q: got %q, want %q", fields, got, want)
		}
	}
}

func TestMissingIDIsStable(t *testing.T) {
	// printf 'Mira <mira@example.org>\n2 Jan 2020 03:04 +0000\nKiln report\nCold.\n\nMira' | sha256sum
	const want = "1061574c469c5082e670e1940f7ca496@threadpress.invalid"
	const raw = "From: Mira <mira@example.org>\nDate: 2 Jan 2020 03:04 +0000\nSubject: Kiln report\n\nCold.\n\nMira"
	for _, form := range []string{
		raw,
		raw + "\n\n\n",
		"Received: by a\nMessage-ID: <>\n" + raw,
		"\ufeff\n" + strings.Replace(raw, " report", "\n\treport", 1),
		strings.ReplaceAll(raw+"\n", "\n", "\r\n"),
		strings.ReplaceAll(raw, "\n", "\r"),
	} {
		if m := parse(form); m.ID != want || m.Text != "Cold.\n\nMira\n" {
			t.Errorf("%q: got %s and %q", form, m.ID, m.Text)
		}
	}
}

func TestNoArchive(t *testing.T) {
	for raw, want := range map[string]bool{
		"X-No-Archive: true\n\n":                    true,
		"X-No-Archive:\n\n":                         true,
		"X-No-Archive: Yes, please\n\n":             true,
		"X-No-Archive: False\n\n":                   false,
		"To: a@x\n\nX-No-Archive: is what to use\n": false,
		"x-no-archive: Yes\n\n":                     true,
		"X-No-Archive: no\nX-No-Archive: yes\n\n":   true,
		"Archive: no\n\n":                           true,
		"To: a@x\n\nX-No-Archive: yes\n":            true,
		"X-No-Archive: no\nArchive: yes\n\n":        false,
		"To: a@x\n\nUse\nX-No-Archive: yes\n":       false,
	} {
		if parse(raw).NoArchive != want {
			t.Errorf("%q: got %v", raw, !want)
		}
	}
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestLimits(t *testing.T) {
	kept := func(m *Message) bool { return strings.HasSuffix(string(m.Attachments[0].Data), "last") }
	for name, c := range map[string]struct {
		raw, problem string
		ok           func(*Message) bool
	}{
		"subject": {"Subject: a" + strings.Repeat("é", maxValue) + "\nMessage-ID: <a@x>\n\n", headerTooLarge,
			func(m *Message) bool { return len(m.Subject) < maxSubject+9 && m.ID == "a@x" }},
		"fields": {numbered("X-%d: a\n", 20_000) + "\nlast", headerTooLarge,
			func(m *Message) bool { return m.Text == "last\n" }},
		"addresses": {"To: " + numbered("%d@x,", 6000), headerTooLarge,
			func(m *Message) bool { return len(m.To) == maxAddresses }},
		"references": {"References: " + numbered("<%d@x>\n ", 20_000), tooManyReferences, func(m *Message) bool {
			return len(m.References) == maxReferences && m.References[0] == "0@x" && m.References[maxReferences-1] == "19999@x"
		}},
		"multiparts": {numbered("Content-Type: multipart/mixed; boundary=%[1]d\n\n--%[1]d\n", 999) + "\nlast", tooDeep, kept},
		"forwards":   {strings.Repeat("Content-Type: message/rfc822\n\n", 999) + "last", tooDeep, kept},
		"parts":      {"Content-Type: multipart/mixed; boundary=b\n\n" + numbered("--b\n\n%d\n", 3000) + "last", tooManyParts, kept},
	} {
		if m := parse(c.raw); kinds(m) != c.problem || !c.ok(m) {
			t.Errorf("%s: wrong result, with problems %q", name, kinds(m))
		}
	}
}

func TestTrimReply(t *testing.T) {
	for subject, want := range map[string]string{
		"Re: RE : Re[2]: AW:Glaze":   "Glaze",
		"[kiln] Re: [pots] Re: Door": "Door",
		"Re: [PATCH 1/2] ramp":       "[PATCH 1/2] ramp",
		"回复：Glaze":                   "Glaze",
		"[kiln] Glaze":               "[kiln] Glaze",
		"[PATCH v2] re: fix matcher": "[PATCH v2] re: fix matcher",
		"Fwd: Prices":                "Fwd: Prices",
		"Reset: the probe":           "Reset: the probe",
	} {
		if got, isReply := TrimReply(subject); got != want || isReply != (want != subject) {
			t.Errorf("TrimReply(%q) = %q, %v; want %q", subject, got, isReply, want)
		}
	}
}

const mailmanFooter = "_______________________\nkiln mailing list\nkiln@example.org\n"

func TestFooter(t *testing.T) {
	for _, c := range []struct{ text, footer string }{
		{"Hi.\n-- \nMira\n\n", mailmanFooter},
		{"Hi.\n", "--\nTo unsubscribe from this list: send the line\n" + mailmanFooter + "\n"},
		{"Hi.\n", "-- \nYou received this message because you are subscribed.\n"},
		{"Hi.\n", "-=-=-=-=-=-\nGroups.io Links:\nView/Reply Online\n-=-=-=-=-=-\n"},
		{"Hi.\n> __________\n> kiln mailing list\n", ""},
		{"Hi.\n----------\nI will ask on the other mailing list\n", ""},
		{"Say how to unsubscribe.\n---\nTo unsubscribe, see README | 1 +\n", ""},
		{"-- \nTo unsubscribe\n@@ -1 +1 @@\n+a\n", ""},
		{"", ""},
	} {
		if got := Footer(c.text + c.footer); got != len(c.text) {
			t.Errorf("Footer(%q) = %d, want %d", c.text+c.footer, got, len(c.text))
		}
	}
}

func TestDigest(t *testing.T) {
	const from = "From: Mira <mira@example.org>\n"
	original := parse(from + "Subject: Re: [PATCH v2] ramp\n\nCafé.\n").Digest()
	for raw, same := range map[string]bool{
		"Received: by a\n" + from + "Subject: [kiln-patches 0042] Re: [PATCH v2]\n\tramp\n\nCafé.\n" + mailmanFooter: true,
		from + "Subject: Re: [kiln] [PATCH v2] ramp\nContent-Transfer-Encoding: base64\n\nQ2Fmw6kuDQo=\n":            true,
		from + "Subject: Re: [PATCH v2] ramp\n" + mixed("\nCafé.\n", "\n"+mailmanFooter):                             true,
		from + "Subject: Re: [PATCH v3] ramp\n\nCafé.\n":                                                             false,
		from + "Subject: Re: [PATCH v2] ramp\n\nCafé.\n-- \nMira\n":                                                  false,
		from + "Subject: Re: [PATCH v2] ramp\n" + mixed("\nCafé.\n", "Content-Type: a/b\n\n\x00"):                    false,
		"From: tobin@example.org\nSubject: Re: [PATCH v2] ramp\n\nCafé.\n":                                           false,
	} {
		if (parse(raw).Digest() == original) != same {
			t.Errorf("%q: same is %v", raw, !same)
		}
	}
}
