package scan

import (
	"github.com/threadpress/threadpress/generator/internal/message"
	"github.com/threadpress/threadpress/generator/internal/spam/trait"
)

// Traits reads a mail of the scan again, removed or not, and returns only hashes of it.
// It is safe for concurrent use.
func (mail Mail) Traits(key Key) (trait.Set, error) {
	at := mail.locate(key)
	buffer := readBuffers.Get().(*readBuffer)
	defer readBuffers.Put(buffer)
	raw, err := mail.Store.sources.Read(at.Locator, buffer[:0])
	if err != nil {
		return trait.Set{}, err
	}
	return trait.Of(message.Parse(raw, message.Options{Charset: mail.Store.charsets[at.list]}), raw), nil
}
