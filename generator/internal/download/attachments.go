package download

import (
	"github.com/threadpress/threadpress/generator/internal/route"
	"github.com/threadpress/threadpress/generator/internal/scan"
)

// Attachments are the attached files of one message.
type Attachments struct {
	Folder string
	Copies []scan.Ref // their files are numbered in one run
}

// Write writes each file.
func (a Attachments) Write(mail scan.Reader, write func(path string, data []byte) error) error {
	number := 0
	for _, ref := range a.Copies {
		decoded, err := mail.Message(ref)
		if err != nil {
			return err
		}
		for _, file := range decoded.Attachments {
			if number++; file.Dropped {
				continue
			}
			if err := write(a.Folder+route.Attachment(number, file.Name, file.MediaType, file.Data, file.Text != ""), file.Data); err != nil {
				return err
			}
		}
	}
	return nil
}
