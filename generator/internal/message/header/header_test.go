package header

import (
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func TestScan(t *testing.T) {
	for _, c := range []struct{ name, in, fields, body string }{
		{"folded", "A: 1\n\t2\nB:3\n\nbody\n", "A=1 2|B=3", "body\n"},
		{"CRLF", "A: 1\r\n\r\nbody", "A=1", "body"},
		{"no body", "A: 1", "A=1", ""},
		{"no header", "\nA: 1\n", "", "A: 1\n"},
		{"space before the colon", "Subject : 1\n\n", "Subject=1", ""},
		{"lost indent", "Subject: 1\n2\nTo: a\n\nbody", "Subject=1 2|To=a", "body"},
		{"lost indent in the last field", "Content-Type: a/b;\nname=c\n\nbody", "Content-Type=a/b; name=c", "body"},
		{"separators left by delivery", "From a Thu Jan  2 03:04:05 2020\nA: 1\n>From b\nTo: a\n\n", "A=1|To=a", ""},
		{"no blank line", "A: 1\nHello there.\nNote: prose\n\nmore", "A=1", "Hello there.\nNote: prose\n\nmore"},
	} {
		var fields []string
		s := Scan([]byte(c.in))
		for f, ok := s.Next(); ok; f, ok = s.Next() {
			fields = append(fields, string(f.Name())+"="+Unfold(f.Value()))
		}
		if got := strings.Join(fields, "|"); got != c.fields || string(s.Body()) != c.body {
			t.Errorf("%s: got %q and %q, want %q and %q", c.name, got, s.Body(), c.fields, c.body)
		}
	}
}

func TestText(t *testing.T) {
	for in, want := range map[string]string{
		"=?utf-8?Q?Gr=C3?= =?UTF-8?q?=B6=C3=9Fe_der?= Tür": "Größe der Tür",
		"=?utf-8?B?56qv44Gu5rip5Q==?= =?utf-8?B?uqY?=":     "窯の温度",
		"=?utf-8?b?Y2F?= =?utf-8?b?mw6k=?=":                "café",
		"=?utf-8?b?YQ?= =?utf-8?b?Yg?=":                    "ab",
		"=?utf-8?q?caf= C3=A9?=":                           "café",
		"=?ISO_8859-15:1998?q?=A4?=":                       "€",
		"=?latin1?q?=E9?= =?koi8-r?q?=D6?=":                "éж",
		"a=?utf-8?q?b c?d?=e":                              "ab c?de",
		"=?utf-8*de?q?T=C3=BCr?=":                          "Tür",
		"=?utf-8?q?cut_sh=C3=B6rt":                         "cut shört",
		"=?utf-8?q?a=0D=0Ab=00c?=":                         "a b c",
		"=?x-unknown?q?caf=E9?=":                           "café",
		"x =? y ?= z":                                      "x =? y ?= z",
		"raw caf\xe9":                                      "raw café",
		"\x1b$B$3$s\x1b(B":                                 "こん",
	} {
		if got := (Decoder{}).Text(in); got != want {
			t.Errorf("Text(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestAddresses(t *testing.T) {
	for in, want := range map[string]string{
		"a@x.org, B C <b@x.org>,, <c@x.org>":      "/a@x.org|B C/b@x.org|/c@x.org",
		"Mira <(the) a(b (c))@(d)x.org (e)>":      "Mira/a@x.org",
		"a(b)@(c)x.org (Mira)":                    "Mira/a@x.org",
		`<"a(b)"@x.org>`:                          `/"a(b)"@x.org`,
		"Mira <a(a)x.org>":                        "Mira/a(a)x.org",
		"Mira [mailto:a@x.org]":                   "Mira/a@x.org",
		"Mira <a@x.org> (by way of B <b@x.org>)":  "Mira/a@x.org",
		"Okonedo, Mira <a@x.org>, b@x.org":        "Okonedo, Mira/a@x.org|/b@x.org",
		"=?utf-8?Q?V=C3=A1rga,_T?= <a@x.org>":     "Várga, T/a@x.org",
		`"=?utf-8?Q?V=C3=A1rga?=" <a@x.org>`:      "Várga/a@x.org",
		"=?utf-8?Q?V=C3=A1rga_=3Ca=40x.org=3E?=":  "Várga/a@x.org",
		"a@x.org (Mira (QA), kiln)":               "Mira (QA), kiln/a@x.org",
		"Mira (QA) [x] <a@x.org>":                 "Mira (QA) [x]/a@x.org",
		`"Mira \"M\" <O>" <a@x.org>`:              `Mira "M" <O>/a@x.org`,
		`"'Mira'" <a@x.org>`:                      "Mira/a@x.org",
		`"Mira <a@x.org>, b@x.org`:                "Mira/a@x.org|/b@x.org",
		"Mira :-( <a@x.org>":                      "Mira :-(/a@x.org",
		"Kiln: the list <a@x.org>":                "Kiln: the list/a@x.org",
		"b@x.org <a@x.org>":                       "b@x.org/a@x.org",
		"Mira a@x.org":                            "Mira/a@x.org",
		"Mira <a@x.org":                           "Mira/a@x.org",
		"Mira<<a@x.org>>":                         "Mira/a@x.org",
		"A <a@x.org> B <b@x.org>":                 "A/a@x.org|B/b@x.org",
		"a@x.org; b@x.org":                        "/a@x.org|/b@x.org",
		"Potters: a@x.org, B <b@x.org>;, c@x.org": "/a@x.org|B/b@x.org|/c@x.org",
		"undisclosed-recipients:;":                "",
		`"a b"@x.org`:                             `/"a b"@x.org`,
		"<@relay.x.org:a@x.org>":                  "/a@x.org",
		"a at x.org (Mira)":                       "Mira/a@x.org",
		"root (Cron Daemon)":                      "Cron Daemon/root",
		"Mira Okonedo":                            "Mira Okonedo/",
	} {
		var list []string
		for name, address := range (Decoder{}).Addresses(in) {
			list = append(list, name+"/"+address)
		}
		if got := strings.Join(list, "|"); got != want {
			t.Errorf("Addresses(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestParseDate(t *testing.T) {
	const none = "0001-01-01T00:00:00Z"
	for in, want := range map[string]string{
		"Thu, 02 Jan 2020 03:04:05 -0330 (NST)": "2020-01-02T03:04:05-03:30",
		"Mon, 13 Jan 2003 21:30:00 EST":         "2003-01-13T21:30:00-05:00",
		"1736157600":                            "2025-01-06T10:00:00Z",
		"20250106T100000+0100":                  "2025-01-06T10:00:00+01:00",
		"13 Jul 2003 21:30 MET DST":             "2003-07-13T21:30:00+02:00",
		"13 Jul 2003 21:30 (CEST)":              "2003-07-13T21:30:00+02:00",
		"13 Jul 2003 21:30 GMT+2":               "2003-07-13T21:30:00+02:00",
		"13 Jul 2003 21:30 +0100 (GMT+09:00)":   "2003-07-13T21:30:00+01:00",
		"13 Jul 2003 21:30 0200":                "2003-07-13T21:30:00+02:00",
		"13 Jul 2003 21:30 +9900":               "2003-07-13T21:30:00Z",
		"Tue, 3 Mar 98 8:5:3":                   "1998-03-03T08:05:03Z",
		"Fri,8 Feb 102 08.15.00 +0100":          "2002-02-08T08:15:00+01:00",
		"8 Feb 19100 08:15":                     "2000-02-08T08:15:00Z",
		"Thu Jan  2 03:04:05 PST 2020":          "2020-01-02T03:04:05-08:00",
		"Thu Jan 2 03:04:05 2020 +0100":         "2020-01-02T03:04:05+01:00",
		"Monday, April 4, 2005 12:15 AM":        "2005-04-04T00:15:00Z",
		"4-Apr-05 0815 EDT":                     "2005-04-04T08:15:00-04:00",
		"2020-01-02T03:04:05.678+05:30":         "2020-01-02T03:04:05+05:30",
		"1/2/2020 3:04:05 PM":                   "2020-01-02T15:04:05Z",
		"02.01.2020 03:04":                      "2020-01-02T03:04:00Z",
		"2020年1月2日 下午 3:04":                     "2020-01-02T15:04:00Z",
		"Di, 13 Okt 2015 14:30:00 +0200":        "2015-10-13T14:30:00+02:00",
		"mer., 16 d\xe9c. 2015 09:00:00 +0100":  "2015-12-16T09:00:00+01:00",
		"mar, 5 de abril de 2005 08:15":         "2005-04-05T08:15:00Z",
		"5 июля 2005 08:15 MSD":                 "2005-07-05T08:15:00+04:00",
		"31 Feb 2020 03:04:05":                  none,
		"2 Jan 9999 03:04:05":                   none,
		"2 Jan 2020 99:04:05":                   none,
		"yesterday":                             none,
	} {
		if got := ParseDate(in).Format(time.RFC3339); got != want {
			t.Errorf("ParseDate(%q) = %s, want %s", in, got, want)
		}
	}
}

func TestID(t *testing.T) {
	for in, want := range map[string]string{
		"\n <a@x> (added by relay)": "a@x",
		"a@x":                       "a@x",
		"<<a@x>>":                   "a@x",
		"<a@x":                      "a@x",
		"a@x>":                      "a@x",
		"<a 7\n b@x>":               "a7b@x",
		"25fdb2e4-e6d3":             "25fdb2e4-e6d3",
		"<caf\xe9\x00@x>":           "café@x",
		"<>":                        "",
		"<@>":                       "",
	} {
		if got := ID([]byte(in)); got != want {
			t.Errorf("ID(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestIDs(t *testing.T) {
	for in, want := range map[string]string{
		"<a@x>,<b@x> prose <cut@ <c@x> <>":       "a@x b@x c@x",
		"a@x b@x":                                "a@x b@x",
		"<a@x>; from mira@x on Monday":           "a@x",
		"Mail from Mira <m@x> of Monday <a@x>":   "a@x",
		"Your message of Monday":                 "",
		"=?utf-8?q?=3Ca=40?=\n =?utf-8?q?x=3E?=": "a@x",
		"https://example.org/all/a%2Bb@x/T/":     "a+b@x",
	} {
		if got := strings.Join(slices.Collect(IDs([]byte(in))), " "); got != want {
			t.Errorf("IDs(%q) = %q, want %q", in, got, want)
		}
	}
}

func TestParam(t *testing.T) {
	for in, want := range map[string]string{
		`a/b; NAME="x; y.png"`:                                 "x; y.png",
		`a/b; junk; name=x y.png; size=1`:                      "x y.png",
		`a/b name=x.png size=1`:                                "x.png",
		`a/b; name="x.png`:                                     "x.png",
		`a/b; name="x.png"; name="y.png"`:                      "x.png",
		`a/b; name="C:\new\x.png"`:                             `C:\new\x.png`,
		`a/b; name="=?utf-8?q?=C3=A9?=.png"`:                   "é.png",
		`a/b; name==?utf-8?q?=C3?= =?utf-8?q?=A9?=`:            "é",
		`a/b; name="e"; name*=latin1'fr'%E9%20x`:               "é x",
		`a/b; name*1*=%BC; name*0*=utf-8''f%C3; name*2="r%20"`: "für%20",
	} {
		if got := (Decoder{}).Param(ParseParams(in), "name"); got != want {
			t.Errorf("name in %q = %q, want %q", in, got, want)
		}
	}
}

func FuzzValues(f *testing.F) {
	f.Add(`"A, =?utf-8?b?w6k=?=" (c) <a@x.org>, g: b@x.org;`)
	f.Add("Thu, 02 Jan 2020 03:04:05 -0330 (NST)")
	f.Add(`a/b; name*0*=utf-8''f%C3; name*1="x"`)
	f.Fuzz(func(t *testing.T, raw string) {
		var d Decoder
		value := Unfold([]byte(raw))
		texts := append(slices.Collect(IDs([]byte(raw))), ID([]byte(raw)), d.Text(value), d.Param(ParseParams(value), "name"))
		for name, address := range d.Addresses(value) {
			texts = append(texts, name, address)
		}
		for _, text := range texts {
			if !utf8.ValidString(text) || strings.ContainsAny(text, "\x00\r\n") {
				t.Errorf("not one line of UTF-8: %q", text)
			}
		}
		if date := ParseDate(value); !date.IsZero() {
			if again := ParseDate(date.Format(time.RFC1123Z)); !again.Equal(date) {
				t.Errorf("%v read back as %v", date, again)
			}
		}
	})
}
