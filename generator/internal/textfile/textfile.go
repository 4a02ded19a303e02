// Package textfile turns the files that a site's owner writes into text.
//
// The config, pages and templates all come in through [Decode], so whichever
// editor saved them, their readers see only UTF-8 with LF line ends and no byte
// order mark. Mail does not come this way: it declares its own charsets, and is
// never refused.
package textfile

import (
	"bytes"
	"fmt"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns the text of a file that is UTF-8, or UTF-16 with a byte order
// mark. For any other, the error gives name and the first line at fault.
func Decode(name string, data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator), data)
	text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	// A NUL is valid UTF-8, but no text has one.
	if good, _, hasNUL := bytes.Cut(text, []byte{0}); err != nil || hasNUL {
		return nil, fmt.Errorf("%s:%d: this line is not UTF-8; save the file as UTF-8", name, 1+bytes.Count(good, []byte("\n")))
	}
	return text, nil
}
