package mbox

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestAppend(t *testing.T) {
	arrival := time.Date(2020, 1, 2, 4, 4, 5, 0, time.FixedZone("", 3600))
	got := Append(Append(nil, []byte(header+"From a\n>From b"), arrival), []byte(two), time.Time{})
	want := "From mboxrd@z Thu Jan  2 03:04:05 2020\n" + header + ">From a\n>>From b\n\n" + rdSep + two + "\n"
	if string(got) != want {
		t.Errorf("got %q", got)
	}
}

// checkLossless writes the canonical form of each text to one mbox, and reads it back.
func checkLossless(t *testing.T, texts ...[]byte) {
	t.Helper()
	arrival := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	var want [][]byte
	var file []byte
	for _, text := range texts {
		if raw := Canonical(bytes.Clone(text), false); len(raw) > 0 {
			want = append(want, raw)
			var written bytes.Buffer
			if err := Write(&written, raw, arrival); err != nil || !bytes.Equal(written.Bytes(), Append(nil, raw, arrival)) {
				t.Fatalf("Write and Append differ on %q (%v)", raw, err)
			}
			file = Append(file, raw, arrival)
		}
	}
	got := spans(t, file, 1<<30)
	if len(got) != len(want) {
		t.Fatalf("%d messages came back as %d:\n%q", len(want), len(got), file)
	}
	for i, span := range got {
		if raw := Canonical(span.Data, span.Escaped); !bytes.Equal(raw, want[i]) || !span.Arrival.Equal(arrival) || span.Deleted || span.Stray {
			t.Fatalf("%q came back as %q (%+v)", want[i], raw, span)
		}
	}
}

func TestWritingThenReadingIsLossless(t *testing.T) {
	pieces := []string{
		sep, gitSep, rdSep, header, header, "\n", "\n", "\r\n", "\r", ">", "From ", "From\n", "From\t", "text", "\ufeff", "\x00",
		"Subject: x\n", "Content-Length: 5\n", "X-Mozilla-Status: 0009\n", "From mboxrd@sealed Thu Jan  1 00:00:00 1970\n",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		texts := make([][]byte, 1+random.IntN(4))
		for i := range texts {
			for range random.IntN(12) {
				texts[i] = append(texts[i], pieces[random.IntN(len(pieces))]...)
			}
		}
		checkLossless(t, texts...)
	}
}

func FuzzLossless(f *testing.F) {
	f.Add([]byte(one+"cut"+rdSep+two), []byte("\nFrom\n"+two))
	f.Add([]byte(withLength(">From a\n", 8)), []byte(crlf(sep+two)))
	f.Fuzz(func(t *testing.T, a, b []byte) { checkLossless(t, a, b) })
}

func BenchmarkSplit(b *testing.B) {
	trace := strings.Repeat("Received: from relay.example.org by mx.example.org with ESMTPS id 4F1\n", 60)
	body := strings.Repeat("> For the second hour the curve is flat, and then it falls away.\n", 50)
	for name, text := range map[string]string{
		"mail":            sep + trace + header + body + "\n",
		"one long line":   "From From\t",
		"only separators": rdSep + "A: b\n",
		"glued":           "A: b " + sep,
	} {
		file := []byte(sep + one + strings.Repeat(text, 16<<20/len(text)))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(file)))
			s := Splitter{MaxSize: 1 << 30}
			for b.Loop() {
				if err := s.Split(bytes.NewReader(file), int64(len(file)), func(Span) error { return nil }); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
