package mbox

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// All mail in these tests is invented.
const (
	sep    = "From mira@example.org Thu Jan  2 03:04:05 2020\n"
	gitSep = "From fe05bcdcdc4928012781a5f1a2a77cbb5398e106 Mon Sep 17 00:00:00 2001\n"
	rdSep  = "From mboxrd@z Thu Jan  1 00:00:00 1970\n"
	header = "From: Mira <mira@example.org>\nSubject: Shelves\nDate: Thu, 02 Jan 2020 03:04:05 +0000\nMessage-ID: <m@example.org>\n\n"
	one    = header + "One.\n"
	two    = header + "Two.\n"
)

func spans(t testing.TB, file []byte, maxSize int64) []Span {
	t.Helper()
	split := func(stretch int64) (all []Span) {
		s, size := Splitter{MaxSize: maxSize}, int64(len(file))
		for stop := (Stop{}); stop.Offset < size; {
			var err error
			stop, err = s.SplitFrom(bytes.NewReader(file), size, stop.Mark, stop.Offset+stretch, func(span Span) error {
				if span.Data != nil && !bytes.Equal(span.Data, file[span.Offset:span.Offset+span.Size]) {
					t.Fatalf("the span at %d does not lie where it says", span.Offset)
				}
				span.Data, span.Arrival = bytes.Clone(span.Data), span.Arrival.UTC()
				all = append(all, span)
				return nil
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		return all
	}
	whole := split(int64(len(file)))
	if inSteps := split(int64(len(file)) / 50); !reflect.DeepEqual(inSteps, whole) {
		t.Fatalf("going on from marks gives %d spans, which are not the %d of one pass", len(inSteps), len(whole))
	}
	return whole
}

func messages(t testing.TB, file string) []string {
	t.Helper()
	var all []string
	for _, span := range spans(t, []byte(file), 1<<30) {
		if !span.Stray {
			all = append(all, string(Canonical(span.Data, span.Escaped)))
		}
	}
	return all
}

func crlf(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }

func withLength(body string, length int) string {
	return fmt.Sprintf("Content-Length: %d\n%s%s", length, header, body)
}

func TestTwoMessages(t *testing.T) {
	for name, file := range map[string]string{
		"plain":                 sep + one + "\n" + sep + two + "\n",
		"CRLF":                  crlf(sep + one + "\n" + sep + two + "\n"),
		"CRLF twice over":       crlf(crlf(sep + one + "\n" + sep + two + "\n")),
		"BOM":                   "\ufeff" + sep + one + "\n" + sep + two,
		"joined with BOMs":      "\ufeff" + sep + one + "\n\ufeff" + sep + two,
		"blank lines first":     "\n \t\n" + sep + one + "\n\n\n" + sep + two,
		"no blank line":         sep + one + sep + two,
		"glued":                 sep + strings.TrimSuffix(one, "\n") + sep + two,
		"glued in mboxrd":       rdSep + strings.TrimSuffix(one, "\n") + rdSep + two,
		"bare":                  "From \n" + one + "\nFrom \n" + two,
		"bare with no space":    "From\n" + one + "\nFrom\n" + two,
		"no date":               sep + one + "\nFrom tobin@example.org\n" + two,
		"half a date":           sep + one + "\nFrom tobin@example.org Thu Ja\n" + two,
		"foreign date":          sep + one + "\nFrom tobin Do Mär  5 03:04:05 2020\n" + two,
		"Thunderbird":           "From - Sat Mar 14 10:00:00 2020\n" + one + "\nFrom - Sat Mar 14 10:00:00 2020\n" + two,
		"format-patch":          gitSep + one + "\n" + gitSep + two,
		"doubled":               sep + one + "\n" + sep + sep + two,
		"escaped second":        sep + one + "\n" + sep + ">" + sep + two,
		"gap after separator":   sep + "\n" + one + "\n" + sep + "\n" + two,
		"first mangled":         sep[1:] + one + "\n" + sep + two,
		"first escaped":         ">" + sep + one + "\n" + sep + two,
		"first missing":         one + "\n" + sep + two,
		"text first":            "the end of a lost message\n\n" + sep + one + "\n" + sep + two,
		"length too long":       sep + withLength("One.\n", 40) + "\n" + sep + two,
		"length too short":      sep + withLength("One.\n", 2) + "\n" + sep + two,
		"length beyond the end": sep + withLength("One.\n", 1e9) + "\n" + sep + two,
	} {
		if got := messages(t, file); !slices.Equal(got, []string{one, two}) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestBodyDoesNotSplit(t *testing.T) {
	for name, body := range map[string]string{
		"prose":                "From the second hour on, it is flat.\n",
		"prose, then a header": "From the log of last night:\n" + two,
		"one word and a colon": "From lkml:\n" + two,
		"separator, no header": sep + "is what the line looks like.\n",
		"pasted patch":         gitSep + two,
		"indented":             " " + sep + two,
		"quoted":               "> " + sep + two,
		"in a diff":            "+" + sep + "+From: a@example.org\n+Message-ID: <a@example.org>\n",
		"in a field":           "X-Mailbox-Line: " + sep + two,
	} {
		want := []string{header + "See:\n\n" + body, two}
		if got := messages(t, sep+want[0]+"\n"+sep+two); !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}

func TestEscapes(t *testing.T) {
	got := messages(t, sep+header+">From a\n>>From b\n >From c\n>From\n")
	if want := header + "From a\n>From b\n >From c\n>From\n"; !slices.Equal(got, []string{want}) {
		t.Errorf("got %q", got)
	}
}

func TestExactLengthHoldsAPastedMail(t *testing.T) {
	for _, padding := range []int{0, 2 * windowSize} {
		body := ">From me:\n\n" + sep + two + strings.Repeat("x", padding) + "\nWho sent that?\n"
		entry := sep + withLength(body, len(body)) + "\n"
		if got := messages(t, entry+entry); !slices.Equal(got, []string{header + body, header + body}) {
			t.Errorf("padding %d: got %d messages", padding, len(got))
		}
	}
}

func TestArrival(t *testing.T) {
	for line, want := range map[string]string{
		"From a@example.org Thu Jan  2 03:04:05 2020":                 "2020-01-02T03:04:05Z",
		"From 1654@xxx Thu Jan 02 03:04:05 +0100 2020":                "2020-01-02T02:04:05Z",
		"From a@example.org Thu Jan  2 03:04 2020 -0500":              "2020-01-02T08:04:00Z",
		"From a at example.org  Thu Jan  2 03:04:05 2020":             "2020-01-02T03:04:05Z",
		"From a@example.org Thu, 2 Jan 2020 03:04:05 +0000":           "2020-01-02T03:04:05Z",
		"From a Thu Jan  2 03:04:05 UTC 2020 remote from example.org": "2020-01-02T03:04:05Z",
		"From  Thu Jan  2 03:04:05 2020":                              "2020-01-02T03:04:05Z",
		rdSep:                                                         "0001-01-01T00:00:00Z",
		gitSep:                                                        "0001-01-01T00:00:00Z",
		"From a@example.org":                                          "0001-01-01T00:00:00Z",
	} {
		if got := parseEnvelope([]byte(line)).arrival.Format(time.RFC3339); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func TestSeparatorAtEveryWindowEdge(t *testing.T) {
	for _, edge := range []int{windowSize - Lookahead - maxSeparator, windowSize} {
		for shift := -8; shift <= 8; shift++ {
			first := header + strings.Repeat("\n", edge+shift-len(sep+header)-3) + "x\n"
			file := sep + first + "\n" + sep + two
			got := spans(t, []byte(file), 1<<30)
			if len(got) != 2 || got[1].Line != strings.Count(sep+first, "\n")+2 {
				t.Fatalf("separator at %d: wrong spans or line (%d spans)", edge+shift, len(got))
			}
		}
	}
}

func TestOversizeMessageIsNotHeld(t *testing.T) {
	got := spans(t, []byte(sep+header+strings.Repeat("x", 5000)+"\n\n"+sep+two), 1000)
	if len(got) != 2 || got[0].Data != nil || got[0].Size < 5000 || got[1].Data == nil {
		t.Errorf("got %+v", got)
	}
}

func TestSniff(t *testing.T) {
	for head, want := range map[string]Kind{
		sep + one:                       Mailbox,
		one:                             Message,
		one + sep + two:                 Message,
		one + sep + two + sep + two:     Headless,
		"cut off\n\n" + sep + one:       Headless,
		"Subject: only\n\nText.\n":      Fragment,
		"From the start, a README.\n":   NotMail,
		"<html><pre>\n" + sep + one:     NotMail,
		"---\ndate: 2020\nfrom: me\n":   NotMail,
		"\x89PNG\x00\n\n" + sep + one:   NotMail,
		"// <!-- <mdb:mork:z v=\"1.4\"": NotMail,
		"":                              NotMail,
		"Content-Type: multipart/mixed; boundary=b\n" + one + sep + two + sep + two: Message,
	} {
		if got, _ := Sniff([]byte(head)); got != want {
			t.Errorf("%q: got %d, want %d", head, got, want)
		}
	}
}

func FuzzSplit(f *testing.F) {
	f.Add([]byte(controlA + sep + one + controlA + controlA + two))
	f.Add([]byte(article(one) + equalsRule + two + article(two)))
	f.Add([]byte(equalsRule + one + equalsRule + two))
	f.Add([]byte(sep + one + "\n" + gitSep + two + "cut" + sep + two))
	f.Add([]byte(crlf("\ufeff" + sep + withLength("One.\n", 6) + "\nFrom \n\n" + two)))
	f.Fuzz(func(t *testing.T, file []byte) {
		end := int64(0)
		for _, span := range spans(t, file, 1<<20) {
			if span.Offset < end {
				t.Fatalf("the span at %d overlaps the one before", span.Offset)
			}
			end = span.Offset + span.Size
		}
	})
}
