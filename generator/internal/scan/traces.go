package scan

import (
	"github.com/threadpress/threadpress/generator/internal/commits/trace"
	"github.com/threadpress/threadpress/generator/internal/message"
)

// Trace reads a patch as it was sent, which is how a repository has it, and returns
// only hashes of it. It is safe for concurrent use.
func (mail Mail) Trace(key Key) (trace.Patch, error) {
	m, err := mail.asSent(key)
	if err != nil {
		return trace.Patch{}, err
	}
	return trace.OfMail(m), nil
}

// FileEdits is like [Mail.Trace], for finding out whether the patch applies.
func (mail Mail) FileEdits(key Key) ([]trace.Edit, error) {
	m, err := mail.asSent(key)
	if err != nil {
		return nil, err
	}
	return trace.EditsOf(m), nil
}

func (mail Mail) asSent(key Key) (*message.Message, error) {
	at := mail.locate(key)
	at.treatment = nil
	m, _, err := mail.Store.parse(at, false)
	return m, err
}
