package people

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/threadpress/threadpress/generator/internal/message"
)

func entryOf(properName, properAddress, name, address string) entry {
	return entry{message.Address{Name: properName, Address: properAddress}, message.Address{Name: name, Address: address}}
}

func TestMailmapForms(t *testing.T) {
	const text = `# Invented people.
Mira Okonedo <Mira@Example.org>
<mira@example.org>	<mo@example.com>

  # An indented comment, with <an@example.org> in it.
Mira  Okonedo <mira@example.org> < old@example.org >   # until 2020 <x@example.org>
"Reyes, Inés" <ines@example.org> ines <list@example.org>
C# Team <team@example.org> # not <other@example.org>
Tobin <tobin@example.org> tobin <>
Ilse <ilse@example.org> (retired)`
	want := []entry{
		entryOf("Mira Okonedo", "", "", "mira@example.org"),
		entryOf("", "mira@example.org", "", "mo@example.com"),
		entryOf("Mira Okonedo", "mira@example.org", "", "old@example.org"),
		entryOf("Reyes, Inés", "ines@example.org", "ines", "list@example.org"),
		entryOf("C# Team", "", "", "team@example.org"),
		entryOf("Tobin", "tobin@example.org", "tobin", ""),
		entryOf("Ilse", "", "", "ilse@example.org"),
	}
	windows := strings.ReplaceAll(text, "\n", " \r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for way, saved := range map[string]string{"plain": text, "with a BOM and CRLF": "\uFEFF" + windows, "as UTF-16": wide} {
		if got, err := parseMailmap("mailmap", []byte(saved)); err != nil || !slices.Equal(got, want) {
			t.Errorf("saved %s, it gives %v, %v; want %v", way, got, err, want)
		}
	}
}

func TestMailmapErrorsNameTheLine(t *testing.T) {
	for _, line := range []string{
		"Mira mira@example.org", "Mira <mira@example.org", "Mira <a@example.org> <b@example.org> <c@example.org>",
		"Mira <a@example.org> b@example.org", "In\xe9s <ines@example.org>",
	} {
		if _, err := parseMailmap("site/mailmap", []byte("# People\r\n\r\n"+line)); err == nil || !strings.HasPrefix(err.Error(), "site/mailmap:3: ") {
			t.Errorf("%q gives the error %v", line, err)
		}
	}
}
