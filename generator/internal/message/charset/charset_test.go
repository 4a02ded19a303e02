package charset

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

func encode(t *testing.T, name, text string) string {
	t.Helper()
	e, err := htmlindex.Get(name)
	if err != nil {
		t.Fatal(err)
	}
	encoded, err := e.NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	return encoded
}

func TestDecode(t *testing.T) {
	for _, c := range []struct {
		name, in, label, fallback, want string
		guessed                         bool
	}{
		{"Latin-1 is windows-1252", "\x93\x804\x94", "iso-8859-1", "", "“€4”", false},
		{"EUC-KR is code page 949", "\x8c\x63\xb9\xe6", "ks_c_5601-1987", "", "똠방", false},
		{"GB2312 is GB18030", "\xe9\x46\x81\x30\x81\x30", "GB2312", "", "镕\u0080", false},
		{"GBK that passes for UTF-8", "\xd1\xa7\xcf\xb0", "gbk", "", "学习", false},
		{"UTF-8 labelled GBK", "窑的温度", "gbk", "", "窑的温度", false},
		{"UTF-8 labelled Latin-1", "café", "iso-8859-1", "", "café", false},
		{"UTF-8 labelled UTF-16", "café", "utf-16", "", "café", false},
		{"Latin-1 labelled UTF-8", "caf\xe9", "utf-8", "", "café", true},
		{"Latin-1 labelled ASCII", "caf\xe9", "us-ascii", "", "café", true},
		{"label that names nothing", "café", "unknown-8bit", "", "café", false},
		{"label with a year", "\xb3", "ISO_8859-2:1987", "", "ł", false},
		{"label with a comment", "\xe6", `"cp1251" (Cyrillic)`, "", "ж", false},
		{"label only IANA has", "\x82", "cp850", "", "é", false},
		{"byte order mark", "\xff\xfeh\x00\xe9\x00", "us-ascii", "", "hé", false},
		{"UTF-7", "T+APw-r 1+-1 hei+AN8. +2D3eAA-", "utf-7", "", "Tür 1+1 heiß. 😀", false},
		{"patch labelled UTF-7", "+int x;\n+return 0;\n", "utf-7", "", "+int x;\n+return 0;\n", false},
		{"ISO-2022-KR", "\x1b$)C\x0e\x30\x21\x0f!", "iso-2022-kr", "", "가!", false},
		{"HZ", "~{<:~}", "hz-gb-2312", "", "己", false},
		{"undeclared ISO-2022-JP", "\x1b$B$3$s\x1b(B", "", "", "こん", false},
		{"fallback", "\xb3\xf3d\xbc", "", "iso-8859-2", "łódź", false},
		{"fallback beats a guess", "\xef\xf0\xe8\xe2\xe5\xf2", "", "windows-1252", "ïðèâåò", false},
		{"label beats fallback", "\xe9", "latin1", "koi8-r", "é", false},
		{"lines in two encodings", "a\xf1o\nseñal\nm\xe1s\n", "", "", "año\nseñal\nmás\n", true},
		{"line in two encodings", "opción y se\xf1al", "", "", "opción y señal", true},
		{"accent before no-break spaces", "est\xe1\xa0\xa0aqu\xed", "", "", "está\u00a0\u00a0aquí", true},
		{"broken no-break spaces", "a\xc2 \xc2 b", "", "", "a  b", true},
		{"French punctuation", "d\xe9j\xe0 \xe0\xa0\xab\xa0caf\xe9\xa0\xbb HYV\xc4\x94", "latin1", "", "déjà à\u00a0«\u00a0café\u00a0» HYVÄ”", false},
		{"Polish and Russian in a digest", "a\xf1o m\xe1s all\xe1\nMichał Рома\n", "", "", "año más allá\nMichał Рома\n", true},
		{"UTF-8 cut in mid-character", "Linux内核的温度问题\xe7", "utf-8", "gbk", "Linux内核的温度问题ç", true},
		{"UTF-8 with a footer in the fallback", "zażółć gęślą\n\xb3", "", "iso-8859-2", "zażółć gęślą\nł", false},
		{"seven-bit fallback", "caf\xe9", "", "iso-2022-jp", "café", true},
		{"UTF-8 labelled ISO-2022-JP", "café", "iso-2022-jp", "", "café", false},
		{"Spanish that passes for Turkish", "\xbfTe ayuda esto? \xa1\xc9l! \xbf\xc9l? \xbf\xda?", "", "", "¿Te ayuda esto? ¡Él! ¿Él? ¿Ú?", true},
		{"Mac Roman", "m\x87s simulaci\x97n.", "", "", "más simulación.", true},
	} {
		got, result := Decode([]byte(c.in), c.label, c.fallback)
		if got != c.want || result.Guessed != c.guessed {
			t.Errorf("%s: got %q, %+v; want %q, guessed %v", c.name, got, result, c.want, c.guessed)
		}
	}
}

func TestGuess(t *testing.T) {
	for text, names := range map[string][]string{
		"窯の温度について質問があります。よろしくお願いします。":                  {"euc-jp", "iso-2022-jp"},
		"新しいヒーターが届きました。取り付け方法を教えてください。明日の午後に作業する予定です。": {"shift_jis"},
		"温度について":           {"euc-jp", "iso-2022-jp"},
		"窑炉温度的问题":          {"gbk"},
		"Температура печи": {"koi8-r", "windows-1251"},
		"我有一个关于窑炉温度的问题，请大家看一下。":                         {"gbk"},
		"我有一個關於窯爐溫度的問題，請大家看一下。":                         {"big5"},
		"가마 온도에 대해 질문이 있습니다. 감사합니다.":                    {"euc-kr"},
		"Печь остывает слишком быстро, что делать?":     {"windows-1251", "koi8-r", "ibm866", "iso-8859-5"},
		"Ο φούρνος κρυώνει πολύ γρήγορα το βράδυ.":      {"windows-1253"},
		"התנור מתקרר מהר מדי בלילה, מה לעשות?":          {"windows-1255"},
		"¿Cuál es el tamaño? ¡Ñandú, pingüino, acción!": {"windows-1252"},
		"Créée à l’été, déjà « réglée » : où ça ?":      {"windows-1252"},
		"Größe, süß, Maße, äußerst, Füße, grüßen":       {"windows-1252"},
		"A configuração, as opções, não são ações.":     {"windows-1252"},
		"Þú átt að sjá það, því það er íþrótt, góðæri":  {"windows-1252"},
		"Hyvää päivää, jäätelöä, töölöläinen":           {"windows-1252"},
	} {
		for _, name := range names {
			for _, label := range []string{"", "iso-8859-1", "utf-8", "us-ascii"} {
				if got, result := Decode([]byte(encode(t, name, text)), label, ""); got != text {
					t.Errorf("%s labelled %q: got %q, %+v; want %q", name, label, got, result, text)
				}
			}
		}
	}
}

func TestKnown(t *testing.T) {
	for label, want := range map[string]bool{"UTF-8": true, "cp1252": true, "koi8-r": true, "": false, "klingon": false, "replacement": false} {
		if Known(label) != want {
			t.Errorf("Known(%q) = %v", label, !want)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte("T+APw-r \xe9"), "utf-7", "koi8-r")
	f.Add([]byte("\xff\xfea\x00"), "gbk", "utf-16")
	f.Add([]byte("\x82\xb1\x82\xf1\xa4\xcb\xa4\xc1\x8f\xb0\xa1\x81\x30\x81\x30"), "", "")
	f.Fuzz(func(t *testing.T, b []byte, label, fallback string) {
		if text, _ := Decode(b, label, fallback); !utf8.ValidString(text) {
			t.Errorf("invalid UTF-8: %q", text)
		}
	})
}

func BenchmarkDecodeUnlabelled(b *testing.B) {
	for name, text := range map[string]string{
		"Western": "\xbfCu\xe1l es la temperatura del horno?\n",
		"KOI8-R":  "\xf4\xc5\xcd\xd0\xc5\xd2\xc1\xd4\xd5\xd2\xc1 \xd0\xc5\xde\xc9\n",
	} {
		b.Run(name, func(b *testing.B) {
			data := bytes.Repeat([]byte(text), 20)
			for b.Loop() {
				Decode(data, "", "")
			}
		})
	}
}
